"""Expectation maximisation for a mixture of diagonal Gaussians, started from k-means."""

import math
from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from analysis.clustering.kmeans import fit_kmeans
from analysis.clustering.space import Fits, Labels, Space

# scikit-learn's defaults, so that likelihoods compare.
ADDED_VARIANCE = 1e-6
TOLERANCE = 1e-3
MAX_ITERATIONS = 100
# A component this far behind a point's best, in log-likelihood, takes no share of it.
_NEGLIGIBLE = 30.0


def fit_mixture(space: Space, ks: Sequence[int], seed: int) -> Fits:
    """Give each point its likeliest component, for each k."""
    for _, start in fit_kmeans(space, ks, seed):
        yield "Diagonal Gaussians", maximise_likelihood(space, np.asarray(start))[0]


def maximise_likelihood(space: Space, start: Labels) -> tuple[Labels, float]:
    """Return the labels and the mean log-likelihood of a point, after EM from a partition of the distinct points."""
    points, total = space.distinct, space.weights.sum()
    _, first, labels = np.unique(start, return_index=True, return_inverse=True)
    labels = labels.astype(np.int32)
    means = points[first]
    precisions, offsets = np.zeros_like(means), np.zeros(len(means))
    likelihood = -math.inf
    for iteration in range(MAX_ITERATIONS + 1):
        before = likelihood
        mass, moments = np.full(len(means), 1e-15), np.zeros((2, *means.shape))
        summed = _share_out(points, space.weights, means, precisions, offsets, iteration == 0, labels, mass, moments)
        likelihood = summed / total if iteration else -math.inf
        if abs(likelihood - before) < TOLERANCE:
            break
        drift, square = moments / mass[:, None]
        means = means + drift
        precisions = 1 / (np.maximum(square - drift**2, 0) + ADDED_VARIANCE)
        offsets = np.log(mass / total) + np.log(precisions / (2 * math.pi)).sum(axis=1) / 2
    return labels, likelihood


@njit(cache=True, fastmath=True)
def _share_out(
    points: NDArray[np.float64],
    weights: NDArray[np.float64],
    means: NDArray[np.float64],
    precisions: NDArray[np.float64],
    offsets: NDArray[np.float64],
    by_label: bool,
    labels: Labels,
    mass: NDArray[np.float64],
    moments: NDArray[np.float64],
) -> float:
    """Share each point among the components (or give it to its label's), and return the log-likelihood.

    Moments are taken about the present means: about zero, a narrow component far out would lose all its digits.
    """
    k, features = means.shape
    shares = np.empty(k)
    likelihood = 0.0
    for i in range(len(points)):
        best = 0
        for component in range(k):
            distance = 0.0
            for feature in range(features):
                gap = points[i, feature] - means[component, feature]
                distance += gap * gap * precisions[component, feature]
            shares[component] = offsets[component] - distance / 2
            if by_label and component != labels[i]:
                shares[component] = -2 * _NEGLIGIBLE
            if shares[component] > shares[best]:
                best = component
        labels[i] = best
        top, total = shares[best], 0.0
        for component in range(k):
            behind = shares[component] - top
            shares[component] = math.exp(behind) if behind > -_NEGLIGIBLE else 0.0
            total += shares[component]
        likelihood += weights[i] * (top + math.log(total))
        for component in range(k):
            if shares[component] > 0:
                share = weights[i] * shares[component] / total
                mass[component] += share
                for feature in range(features):
                    gap = points[i, feature] - means[component, feature]
                    moments[0, component, feature] += share * gap
                    moments[1, component, feature] += share * gap * gap
    return likelihood
