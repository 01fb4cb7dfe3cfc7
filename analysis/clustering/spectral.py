"""Spectral clustering (Ng, Jordan & Weiss 2002): one set of eigenvectors for each kernel, sliced for every k."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh
from sklearn.utils.extmath import randomized_range_finder

from analysis.clustering.grid import TANH_STEPS, WIDTH_STEPS, ladder
from analysis.clustering.kmeans import grow
from analysis.clustering.space import EUCLIDEAN, Fits, Space


def fit_spectral(space: Space, ks: Sequence[int], seed: int, kernel: str, *steps: int) -> Fits:
    """Cluster the rows of the k leading eigenvectors, for each k."""
    squared = space.pairwise(EUCLIDEAN)
    scale = float(squared.mean()) or 1.0
    if kernel == "tanh":
        gain, offset = ladder(0.3, 30, steps[0], TANH_STEPS), ladder(0.05, 2, steps[1], TANH_STEPS)
        affinity = np.maximum(np.tanh(space.columns.T @ space.columns * (gain / scale) + offset), 0)
    else:
        ratio = squared / (scale * ladder(0.2, 3, steps[0], WIDTH_STEPS) ** 2)
        affinity = np.exp(-np.minimum(ratio if kernel == "rbf" else np.sqrt(ratio), 30))
    factor = np.sqrt(space.weights / (affinity @ space.weights.astype(np.float32))).astype(np.float32)
    affinity *= factor * factor[:, None]
    basis = randomized_range_finder(affinity, size=min(max(ks) + 8, len(space)), n_iter=1, random_state=seed)
    vectors = np.ascontiguousarray((basis @ eigh(basis.T @ affinity @ basis)[1][:, ::-1]).T)
    for labels in grow(lambda k: vectors[:k] / (np.linalg.norm(vectors[:k], axis=0) + 1e-20), space.weights, ks, seed):
        yield f"{kernel} {steps}", labels
