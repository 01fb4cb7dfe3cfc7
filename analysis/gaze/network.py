"""A mixture density network (Bishop 1994) with one hidden layer, in NumPy.

Some components are tied to anchors, such as the cursor or the coming click, and the rest to the window.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from analysis.gaze.mixture import Mixture, Numbers
from analysis.gestures.log import Ints

# The anchor of each component: the cursor, its next stop, the next click, its last stop, and the window's corner.
ANCHOR_OF = np.repeat(np.arange(5), [4, 2, 2, 2, 6])
OUTPUTS = 5 * ANCHOR_OF.size  # A weight, a centre and two spreads each.
UNIT_PX = 100.0
LOG_SPREAD = (-1.6, 2.0)  # From 20 to 740 px.
HIDDEN = 192
BATCH = 256
MAX_STEPS, MAX_PASSES = 1500, 40
RATE = 4e-3
# A few dozen people are soon learned by heart, so training blurs the inputs and shrinks the weights, both strongly.
NOISE_SD = 1.0
DECAY = 2.0


@dataclass(frozen=True)
class Network:
    """Two weight matrices, each with its biases as the last row."""

    first: Numbers
    second: Numbers

    def _forward(self, inputs: Numbers) -> tuple[Numbers, Numbers]:
        hidden = np.maximum(inputs @ self.first[:-1] + self.first[-1], 0)
        return hidden, (hidden @ self.second[:-1] + self.second[-1]).reshape(len(inputs), 5, ANCHOR_OF.size)

    def mixture(self, inputs: Numbers, anchors: Numbers) -> Mixture:
        """Return the distribution of gaze, given standardised features and anchors (moments, 2, 5)."""
        outputs = self._forward(inputs)[1]
        centre = anchors[..., ANCHOR_OF] + UNIT_PX * outputs[:, 1:3]
        return Mixture(softmax(outputs[:, 0], axis=1), centre, UNIT_PX * np.exp(outputs[:, 3:].clip(*LOG_SPREAD)))

    def gradients(self, inputs: Numbers, anchors: Numbers, gaze: Numbers) -> tuple[Numbers, Numbers]:
        """Return the slopes of the mean negative log likelihood of the gaze. One stray sample's pull is capped."""
        hidden, outputs = self._forward(inputs)
        log_spread = outputs[:, 3:].clip(*LOG_SPREAD)
        precision = np.exp(-log_spread)
        z = ((gaze[..., None] - anchors[..., ANCHOR_OF]) / UNIT_PX - outputs[:, 1:3]) * precision
        share = softmax(outputs[:, 0] - (log_spread + z * z / 2).sum(axis=1), axis=1)[:, None]
        widen = share * (1 - z * z)
        widen[(outputs[:, 3:] - log_spread) * widen < 0] = 0  # A spread past its limit may only come back.
        slopes = np.concatenate([softmax(outputs[:, :1], axis=2) - share, -share * z * precision, widen], axis=1)
        outer = slopes.reshape(len(inputs), OUTPUTS).clip(-5, 5) / len(inputs)
        inner = (outer @ self.second[:-1].T) * (hidden > 0)
        return np.vstack([inputs.T @ inner, inner.sum(axis=0)]), np.vstack([hidden.T @ outer, outer.sum(axis=0)])


def fit_network(inputs: Numbers, anchors: Numbers, gaze: Numbers, rows: Ints, rng: np.random.Generator) -> Network:
    """Train on some rows by AdamW. The number of steps is bounded, whatever the data."""
    network = _untrained(inputs.shape[1], gaze[rows], rng)
    steps = int(np.clip(MAX_PASSES * len(rows) / BATCH, 100, MAX_STEPS))
    # Drawing fresh noise for every step would take longer than the step.
    noise = NOISE_SD * rng.standard_normal((16 * BATCH, inputs.shape[1]), np.float32)
    moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in (network.first, network.second)]
    for step in range(steps):
        batch, start = rng.choice(rows, BATCH), rng.integers(len(noise) - BATCH)
        slopes = network.gradients(inputs[batch] + noise[start : start + BATCH], anchors[batch], gaze[batch])
        rate = RATE * min((step + 1) / 30, 1 - step / steps)
        for layer, slope, (mean, square) in zip((network.first, network.second), slopes, moments, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            layer[:-1] *= 1 - rate * DECAY
            layer -= rate * mean / (np.sqrt(square / (1 - 0.99 ** (step + 1))) + 1e-8)
    return network


def _untrained(features: int, gaze: Numbers, rng: np.random.Generator) -> Network:
    first = rng.standard_normal((features + 1, HIDDEN), np.float32) / features**0.5
    second = 0.1 * rng.standard_normal((HIDDEN + 1, OUTPUTS), np.float32) / HIDDEN**0.5
    biases, free = second[-1].reshape(5, -1), ANCHOR_OF.max() == ANCHOR_OF
    biases[1:3, free] = ((rng.choice(gaze, free.sum()) + gaze.mean(axis=0)) / 2 / UNIT_PX).T
    biases[3:] = rng.uniform(-0.7, 0.3, biases[3:].shape)
    return Network(first, second)
