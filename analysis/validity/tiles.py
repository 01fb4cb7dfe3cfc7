"""Reading a matrix over pairs of points by tiles: a few columns at a time, which stay in the processor's cache.

A tile has a row for each point, and then one for each merge of a dendrogram, which combines its two children's rows.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis import simd
from analysis.arrays import Floats, Ints, Ints16
from analysis.compiled import kernel, subroutine

TILE = 16


def new_tile(n: int) -> Floats:
    """Return room for the 2n - 1 nodes of a dendrogram of n points."""
    return simd.aligned_zeros((2 * n - 1, TILE), np.float64)


@kernel()
def fill_above_diagonal(tile: Floats, condensed: NDArray[Any], n: int, first: int) -> None:
    """Copy the columns from `first` out of SciPy's condensed form, down to the last one's diagonal."""
    width = min(TILE, n - first)
    for i in range(first + width):
        start = i * (2 * n - i - 3) // 2 - 1 + first
        for t in range(width):
            tile[i, t] = condensed[np.uint64(start + t)] if first + t > i else 0


@kernel()
def fill_below_diagonal(tile: Floats, condensed: Floats, n: int, first: int) -> None:
    """Copy the rest of those columns."""
    for j in range(first, min(first + TILE, n)):
        start = j * (2 * n - j - 3) // 2 - 1
        for i in range(j + 1, n):
            tile[np.uint64(i), np.uint64(j - first)] = condensed[np.uint64(start + i)]


@subroutine(inline="always")
def sum_rows(tile: Floats, rows: Ints16, start: int, stop: int) -> Any:
    """Return the vector of each column's sum over rows[start:stop]."""
    total = simd.full(TILE, 0.0)
    for at in range(np.uint64(start), np.uint64(stop)):
        total += simd.load(tile, rows[at], 0, TILE)
    return total


@subroutine(inline="always")
def max_rows(tile: Floats, rows: Ints16, start: int, stop: int) -> Any:
    """Return the vector of each column's maximum over rows[start:stop], or 0."""
    highest = simd.full(TILE, 0.0)
    for at in range(np.uint64(start), np.uint64(stop)):
        highest = simd.maximum(highest, simd.load(tile, rows[at], 0, TILE))
    return highest


@kernel()
def sum_merges(tile: Floats, weights: Floats, children: Ints) -> None:
    """Weight the points' rows, and give each merge the sum of its children."""
    n = len(weights)
    for i in range(n):
        simd.store(tile, i, 0, simd.load(tile, i, 0, TILE) * weights[i])
    for merge in range(n - 1):
        simd.store(tile, n + merge, 0, sum_rows(tile, children[merge], 0, 2))


@kernel()
def max_merges(tile: Floats, children: Ints) -> None:
    """Give each merge the maximum of its children."""
    n = len(children) + 1
    for merge in range(n - 1):
        simd.store(tile, n + merge, 0, max_rows(tile, children[merge], 0, 2))
