"""A sample in one representation, with what the algorithms share: its distinct points and their distances."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis import simd
from analysis.arrays import Floats, Floats32, Ints
from analysis.compiled import kernel, subroutine

EUCLIDEAN, MANHATTAN, CHEBYSHEV = range(3)
METRICS = {"euclidean": EUCLIDEAN, "manhattan": MANHATTAN, "chebyshev": CHEBYSHEV}
_LANES = 32  # Points that are measured together.
_FIRST: Any = np.intp(0)  # For a Python constant, Numba would compile `_distances` a second time.

Labels = NDArray[np.int32]
# An algorithm answers each member of a family with its setting in words, and either a label for each distinct point or
# the reason why there is none.
Fits = Iterator[tuple[str, Labels | str]]


class Space:
    """Repeated points, such as equal rests, are clustered once, with a weight."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        centred = np.ascontiguousarray(points - np.median(points, axis=0)) + 0.0  # -0.0 and 0.0 get the same bytes.
        rows = centred.view(f"V{centred[0].nbytes}").ravel()
        _, first, self.inverse, counts = np.unique(rows, return_index=True, return_inverse=True, return_counts=True)
        self.distinct = centred[first]
        self.weights = counts.astype(np.float64)
        # Measured in this power of two, features of any size can be squared in single precision.
        self.unit = float(2.0 ** np.frexp(np.abs(centred).max())[1])
        self.columns = np.ascontiguousarray(self.distinct.T / self.unit, dtype=np.float32)
        self._latest_pairwise: dict[int, Floats32] = {}

    def __len__(self) -> int:
        return len(self.distinct)

    def pairwise(self, metric: int) -> Floats32:
        """Return the distances between all distinct points, in `unit`; Euclidean ones are squared."""
        if metric == EUCLIDEAN:
            return self._squared_distances
        if metric not in self._latest_pairwise:
            self._latest_pairwise.clear()
            self._latest_pairwise[metric] = _pairwise(self.columns, metric)
        return self._latest_pairwise[metric]

    @cached_property
    def spacing(self) -> tuple[float, float]:
        """The median Euclidean distance, and the longest from a point to its neighbour, in `unit`."""
        squared = self._squared_distances
        apart = squared > 1e-30
        if not apart.any():
            return 1.0, 1.0
        some = slice(None, None, len(self) // 256 + 1)
        typical, longest_link = (
            np.median(squared[some][apart[some]]),
            squared.min(axis=1, where=apart, initial=np.inf).max(),
        )
        return float(np.sqrt(typical)), float(np.sqrt(longest_link))

    @cached_property
    def products(self) -> Floats32:
        """The dot products of all distinct points, in `unit` squared."""
        return self.columns.T @ self.columns

    @cached_property
    def _squared_distances(self) -> Floats32:
        return _pairwise(self.columns, EUCLIDEAN)


def _pairwise(columns: Floats32, metric: int) -> Floats32:
    n = columns.shape[1]
    points, distances = columns.T.copy(), np.empty((n, n), dtype=np.float32)
    for rows in np.array_split(np.arange(n), n // _LANES + 1):
        measure(columns, points, rows, metric, distances)
    return distances


@kernel(allocates=True)
def measure(columns: Floats32, points: Floats32, rows: Ints, metric: int, out: Floats32) -> None:
    """For each of the rows, write the distances from points[row] to the (features, n) columns into out[row].

    Euclidean ones are squared. A block of columns stays in the processor's cache for all the rows.
    """
    features, n = columns.shape
    whole = n - n % _LANES
    for start in range(0, whole, _LANES):
        for row in rows:
            simd.store(out, row, start, _distances(columns, start, points, row, metric))
    rest = np.empty((features + 1, _LANES), np.float32)  # The last columns, padded, and then a row for their distances.
    for feature in range(features):
        for i in range(_LANES):
            rest[feature, i] = columns[feature, whole + i] if whole + i < n else 0
    for row in rows:
        simd.store(rest, features, 0, _distances(rest, _FIRST, points, row, metric))
        for i in range(n - whole):
            out[row, whole + i] = rest[features, i]


@subroutine(forceinline=True)
def _distances(columns: Floats32, start: int, points: Floats32, row: int, metric: int) -> Any:
    total = simd.full(_LANES, np.float32(0))
    if metric == EUCLIDEAN:  # A loop of its own keeps the sums in registers.
        for feature in range(points.shape[1]):
            gap = simd.load(columns, feature, start, _LANES) - points[row, feature]
            total += gap * gap
        return total
    for feature in range(points.shape[1]):
        gap = simd.load(columns, feature, start, _LANES) - points[row, feature]
        size = simd.maximum(gap, gap * -1)
        total = total + size if metric == MANHATTAN else simd.maximum(size, total)
    return total
