"""Several networks as one distribution of gaze, calibrated on people whom each had not seen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.gaze.alignment import THRESHOLDS_PX
from analysis.gaze.context import Context
from analysis.gaze.mixture import Mixture, Numbers
from analysis.gaze.network import Network, fit_network
from analysis.gestures.log import Ints

MEMBERS = 6
REGION = 0.8
MAX_Z = 4.0  # A feature far outside the training data counts as if it were at their edge.
ROWS_AT_ONCE = 1024
CALIBRATION_ROWS = 3000
IN_FOCUS = {threshold: f"in_focus_{threshold}" for threshold in THRESHOLDS_PX}


@dataclass(frozen=True)
class Predictor:
    """`standard` holds each feature's mean and SD. The 80% region reaches `reach` SDs from the expected gaze."""

    standard: Numbers
    networks: tuple[Network, ...]
    reach: float

    def inputs(self, context: Context) -> Numbers:
        """Return the standardised features. One that is unknown, for want of areas, is at its mean."""
        return np.nan_to_num((context.features - self.standard[0]) / self.standard[1], copy=False).clip(-MAX_Z, MAX_Z)

    def mixtures(self, context: Context) -> Iterator[Mixture]:
        """Yield the distribution of the gaze's offset from the cursor in page pixels, for some rows at a time."""
        for start in range(0, max(len(context), 1), ROWS_AT_ONCE):
            part = context[start : start + ROWS_AT_ONCE]
            inputs = self.inputs(part)
            pooled = Mixture.pooled([network.mixture(inputs, part.anchors) for network in self.networks])
            yield pooled.moved(1 / part.scale, -part.anchors[..., 0] / part.scale)

    def predict(self, context: Context, cursor_xy: Numbers) -> pd.DataFrame:
        """Return x and y (the expected gaze), region_x and region_y (half-axes), and each probability of InFocus."""
        rows = [
            np.column_stack([*mixture.mean_and_sd(), *map(mixture.within, THRESHOLDS_PX)])
            for mixture in self.mixtures(context)
        ]
        table = pd.DataFrame(
            np.vstack(rows), columns=["x", "y", "region_x", "region_y", *IN_FOCUS.values()], dtype=float
        )
        table[["x", "y"]] += cursor_xy
        table[["region_x", "region_y"]] *= self.reach
        return table


def fit_predictor(context: Context, offset: Numbers, people: Ints, seed: int) -> Predictor:
    """Learn the gaze's offset from the cursor, (samples, 2) in page pixels, from two or more people.

    Each network leaves out a different group of people, and its errors on them set the size of the region.
    """
    rng = np.random.default_rng(seed)
    features = pd.DataFrame(context.features)
    sd = features.std(ddof=0)
    # Dividing by infinity silences a feature that never varied, since nothing can have been learned about it.
    standard = np.array([features.mean().fillna(0), sd.where(sd > 1e-4, np.inf)], np.float32)
    inputs = Predictor(standard, (), 1.0).inputs(context)
    gaze = (context.anchors[..., 0] + offset * context.scale).astype(np.float32)

    person = np.unique(people, return_inverse=True)[1]
    groups = min(MEMBERS, person.max() + 1)
    group = rng.permutation(person.max() + 1)[person] % groups
    networks, errors = [], []
    for member in range(MEMBERS):
        unseen = group == member % groups
        networks.append(fit_network(inputs, context.anchors, gaze, np.flatnonzero(~unseen), rng))
        rows = rng.choice(np.flatnonzero(unseen), CALIBRATION_ROWS)
        mean, spread = networks[-1].mixture(inputs[rows], context.anchors[rows]).mean_and_sd()
        errors.append(np.linalg.norm((gaze[rows] - mean) / spread, axis=1))
    return Predictor(standard, tuple(networks), float(np.quantile(errors, REGION)))
