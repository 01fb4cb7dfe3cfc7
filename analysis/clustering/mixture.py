"""Expectation maximisation for a mixture of diagonal Gaussians, started from k-means."""

import math
from collections.abc import Sequence

import numpy as np

from analysis import simd
from analysis.arrays import Floats, Indices
from analysis.clustering.exponential import decay
from analysis.clustering.kmeans import fit_kmeans
from analysis.clustering.space import Fits, Labels, Space
from analysis.compiled import kernel

# scikit-learn's defaults, so that likelihoods compare.
ADDED_VARIANCE = 1e-6
TOLERANCE = 1e-3
MAX_ITERATIONS = 100
# A component this far behind a point's best, in log-likelihood, takes no share of it.
_NEGLIGIBLE = 20.0
# Points whose densities are found together, and features whose moments are. Arrays are padded to whole vectors.
_POINTS = 16
_FEATURES = 8


def fit_mixture(space: Space, ks: Sequence[int], seed: int) -> Fits:
    """Give each point its likeliest component, for each k."""
    mixture = Mixture(space)
    for _, start in fit_kmeans(space, ks, seed):
        yield "Diagonal Gaussians", mixture.maximise_likelihood(np.asarray(start))[0]


class Mixture:
    """A space's distinct points, laid out for EM: as rows, and as blocks of (features, _POINTS)."""

    def __init__(self, space: Space) -> None:
        (n, self._features), self._weights = space.distinct.shape, space.weights
        self._rows = simd.aligned(np.pad(space.distinct, [(0, -n % _POINTS), (0, -self._features % _FEATURES)]))
        unpadded = self._rows[:, : self._features]
        self._blocks = simd.aligned(unpadded.reshape(-1, _POINTS, self._features).transpose(0, 2, 1))

    def maximise_likelihood(self, start: Labels) -> tuple[Labels, float]:
        """Return the labels and the mean log-likelihood of a point, after EM from a partition of the points."""
        weights, n, total = self._weights, len(self._weights), self._weights.sum()
        names, first = np.unique(start, return_index=True)
        means = simd.aligned(self._rows[first])
        log_densities = simd.aligned_zeros((len(means), len(self._rows)), np.float64)
        log_densities[:, :n] = np.where(names[:, None] == start, 0.0, -2 * _NEGLIGIBLE)
        sums, squares = moments = simd.aligned_zeros((2, *means.shape), np.float64)
        tops, ends, totals = np.empty((1, len(self._rows))), np.empty(n, np.uint64), np.empty(n)
        components, odds = np.empty(log_densities.size + 1, np.uint32), np.empty(log_densities.size + 1)
        likelihood = -math.inf
        for iteration in range(MAX_ITERATIONS + 1):
            _list_components(log_densities, tops, ends, components, odds)
            mass, moments[:] = np.full(len(means), 1e-15), 0
            _add_moments(self._rows, weights, ends, components, odds, means, totals, mass, sums, squares)
            before, likelihood = likelihood, float(weights @ (tops[0, :n] + np.log(totals)) / total)
            if iteration == MAX_ITERATIONS or (iteration > 1 and abs(likelihood - before) < TOLERANCE):
                break
            drift = sums / mass[:, None]
            means += drift
            variances = np.maximum(squares / mass[:, None] - drift**2, 0)[:, : self._features]
            precisions = 1 / (variances + ADDED_VARIANCE)
            peaks = np.log(mass / total) + np.log(precisions / (2 * math.pi)).sum(axis=1) / 2
            _log_densities(self._blocks, means, precisions / 2, peaks, log_densities)
        return log_densities[:, :n].argmax(axis=0).astype(np.int32), likelihood


@kernel()
def _log_densities(blocks: Floats, means: Floats, curvatures: Floats, peaks: Floats, out: Floats) -> None:
    """Write each component's weighted log-density at each point. A block is (features, _POINTS)."""
    for number in range(len(blocks)):
        block = blocks[number]
        for component in range(len(means)):
            density = simd.full(_POINTS, peaks[component])
            for feature in range(len(block)):
                gap = simd.load(block, feature, 0, _POINTS) - means[component, feature]
                density -= gap * gap * curvatures[component, feature]
            simd.store(out, component, number * _POINTS, density)


@kernel(error_model="numpy")
def _list_components(log_densities: Floats, tops: Floats, ends: Indices, components: Indices, odds: Floats) -> None:
    """List, point by point, the components that take a share, and each one's odds against the point's top one."""
    listed = np.uint64(0)
    for i in range(len(ends)):
        if i % _POINTS == 0:
            highest = simd.load(log_densities, 0, i, _POINTS)
            for component in range(1, len(log_densities)):
                highest = simd.maximum(highest, simd.load(log_densities, component, i, _POINTS))
            simd.store(tops, 0, i, highest)
        top = tops[0, i]
        for component in range(len(log_densities)):
            gap = top - log_densities[component, i]
            components[listed], odds[listed] = component, gap
            listed += np.uint64(gap < _NEGLIGIBLE)
        ends[i] = listed
    for j in range(listed):  # The gaps become odds in a loop of their own, which is vectorised.
        odds[j] = decay(odds[j])


@kernel(fastmath=True, error_model="numpy")
def _add_moments(
    points: Floats,
    weights: Floats,
    ends: Indices,
    components: Indices,
    odds: Floats,
    means: Floats,
    totals: Floats,
    mass: Floats,
    sums: Floats,
    squares: Floats,
) -> None:
    """Share each point among its listed components by their odds, and write the total of those odds.

    Moments are taken about the present means: about zero, a narrow component far out would lose all its digits.
    """
    start = np.uint64(0)
    for i in range(len(weights)):
        total = 0.0
        for j in range(start, ends[i]):
            total += odds[j]
        for j in range(start, ends[i]):
            c, share = components[j], weights[i] * odds[j] / total
            mass[c] += share
            for f in range(0, means.shape[1], _FEATURES):
                gap = simd.load(points, i, f, _FEATURES) - simd.load(means, c, f, _FEATURES)
                simd.store(sums, c, f, simd.load(sums, c, f, _FEATURES) + gap * share)
                simd.store(squares, c, f, simd.load(squares, c, f, _FEATURES) + gap * share * gap)
        totals[i], start = total, ends[i]
