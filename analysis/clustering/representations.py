"""The spaces in which gestures are clustered (Arapakis, Lalmas & Valkanas 2014, section 4.3)."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.arrays import Floats

PAPER_REPRESENTATIONS = ("original", "scaled", "pca", "scaled_pca")
REPRESENTATIONS = (*PAPER_REPRESENTATIONS, "log_scaled")
PCA_VARIANCE = 0.95
HEAVY_TAIL = 1.5  # Mean over median. An exponential distribution has 1.44.
TAIL_QUANTILE = 0.95


@dataclass(frozen=True, eq=False)
class Representation:
    """A map fitted on a sample: compress heavy tails, shift, then stretch or rotate."""

    name: str
    knee: Floats  # (features,): where the logarithm takes over; 0 for a feature that takes none.
    shift: Floats  # (features,)
    matrix: Floats  # (features,) stretches each feature; (features, components) rotates.

    @classmethod
    def fit(cls, name: str, points: ArrayLike) -> "Representation":
        """Fit the named representation on an (n, features) array. A constant feature adds no distance in any."""
        if name not in REPRESENTATIONS:
            raise ValueError(f"The representation must be one of {', '.join(REPRESENTATIONS)}, not {name!r}.")
        values = np.ascontiguousarray(points, dtype=np.float64)
        knee, shift, matrix = np.zeros(values.shape[1]), np.zeros(values.shape[1]), np.ones(values.shape[1])
        if name == "log_scaled":
            knee = np.array([_knee(column[column != 0]) for column in values.T])
            values = _compress(values, knee)
        if "scaled" in name:
            shift, span = values.min(axis=0), np.ptp(values, axis=0)
            for feature in np.flatnonzero(knee):  # A few extreme gestures must not set the unit.
                span[feature] = np.quantile(values[values[:, feature] > 0, feature], TAIL_QUANTILE)
            # Stretched to [0, 1], the rounding errors of a constant would look like structure.
            matrix = 1 / np.where(span > 1e-12 * np.abs(shift), span, np.inf)
        if "pca" in name:
            shift = shift + (values - shift).mean(axis=0)
            matrix = matrix[:, None] * _principal_axes((values - shift) * matrix)
        return cls(name, knee, shift, matrix)

    def transform(self, points: ArrayLike) -> Floats:
        """Return the (n, features) points in this representation."""
        values = np.ascontiguousarray(points, dtype=np.float64)
        values = _compress(values, self.knee) - self.shift
        # Unlike BLAS, einsum rounds each row alike wherever it stands, so equal gestures stay equal.
        return values * self.matrix if self.matrix.ndim == 1 else np.einsum("ij,jk->ik", values, self.matrix)

    def to_arrays(self, prefix: str = "") -> dict[str, NDArray[Any]]:
        """Return arrays for `Results.arrays`, with names that start with the prefix."""
        return {prefix + field.name: np.asarray(getattr(self, field.name)) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> "Representation":
        """Read what `to_arrays` wrote."""
        name, *parts = (arrays[prefix + field.name] for field in fields(cls))
        return cls(str(name), *parts)


def _knee(values: Floats) -> float:
    """Return the median of a feature's non-zero values if they are positive and heavy-tailed, and otherwise 0."""
    heavy = values.size and values.min() > 0 and values.mean() > HEAVY_TAIL * np.median(values)
    return float(np.median(values)) if heavy else 0.0


def _compress(values: Floats, knee: Floats) -> Floats:
    if not knee.any():
        return values
    heavy, compressed = knee > 0, values.copy()
    compressed[:, heavy] = np.arcsinh(values[:, heavy] / knee[heavy])
    return compressed


def _principal_axes(centred: Floats) -> Floats:
    """Return, as columns, the fewest leading axes that hold `PCA_VARIANCE` of the variance."""
    _, lengths, axes = np.linalg.svd(centred, full_matrices=False)
    held = np.cumsum(lengths**2)
    return np.ascontiguousarray(axes[: np.searchsorted(held, PCA_VARIANCE * held[-1]) + 1].T)
