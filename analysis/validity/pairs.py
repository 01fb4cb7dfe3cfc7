"""What is known about the pairs of points before any partition is seen: distances, their ranks and their ties."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

from analysis.validity.kernels import TILE, Floats, Ints, Longs


class Pairs:
    """The pairs of two or more weighted points. A point of weight w stands for w identical ones."""

    def __init__(self, points: Floats, weights: Ints) -> None:
        n = len(points)
        distances = pdist(points)
        self.links, self.link_heights = _single_links(distances, n)
        self.distance_tiles = _tiles(squareform(distances), weights.astype(np.float64))
        self.distance_totals = self.distance_tiles.sum(axis=1).ravel()

        order = np.argsort(distances)
        distances = distances[order]
        counts = squareform(np.outer(weights, weights), checks=False)[order]
        self._distances = distances
        self._counted = np.cumsum(counts, dtype=np.int32)
        self._summed = np.cumsum(distances * counts)
        self.count = int(weights.sum()) * (int(weights.sum()) - 1) // 2
        self.identical = self.count - int(self._counted[-1])
        self.total = self._summed[-1]
        mean = self.total / self.count
        self.sd = np.sqrt((((distances - mean) ** 2 * counts).sum() + self.identical * mean**2) / self.count)

        # A rank is twice the number of shorter pairs plus the number of equal ones, which keeps mid-ranks whole.
        ranks = 2 * self._counted - counts
        tied, self.tie_starts = _runs(distances)
        first, last = tied[self.tie_starts[:-1]], tied[self.tie_starts[1:] - 1]
        ranks[tied] = np.repeat(self._counted[first] - counts[first] + self._counted[last], np.diff(self.tie_starts))
        self.tied_pairs = np.column_stack([*_ends(order[tied], n), counts[tied]]).astype(np.int32)
        placed = np.empty_like(ranks)
        placed[order] = ranks
        self.rank_tiles = _tiles(np.triu(squareform(placed)), np.ones(n, np.int32))

    def distance_at(self, ranks: Longs) -> Floats:
        """Return the distance that has each rank; rank 0 is that of identical points."""
        places = np.searchsorted(self._counted, (ranks // 2).astype(np.int32), side="right")
        return np.where(ranks > 0, self._distances[places], 0.0)

    def shortest_sum(self, counts: Longs) -> Floats:
        """Return the sum of the shortest distances, for each count of them."""
        counts = (counts - self.identical).astype(np.int32)
        places = np.searchsorted(self._counted, counts)
        return self._summed[places] - (self._counted[places] - counts) * self._distances[places]

    def separation(self, labels: Ints) -> Floats:
        """Return each partition's shortest distance between clusters: the height of the first link that it cuts."""
        cut = labels[:, self.links[:, 0]] != labels[:, self.links[:, 1]]
        return self.link_heights[cut.argmax(axis=1)]


def _single_links(distances: Floats, n: int) -> tuple[Longs, Floats]:
    """Return a point from either side of each single-linkage merge, and its height, lowest first."""
    merges = linkage(distances, "single")
    sides = merges[:, :2].astype(np.int64)
    point_in = list(range(n))
    for left in sides[:, 0].tolist():
        point_in.append(point_in[left])
    return np.array(point_in)[sides], merges[:, 2]


def _tiles(square: NDArray[Any], row_weights: NDArray[Any]) -> NDArray[Any]:
    """Cut the weighted matrix into tiles of columns, each with a last row of zeros."""
    n = len(square)
    shape = (-(-n // TILE), n + 1, TILE)
    # A row that starts on a cache line is read in half as many steps.
    memory = np.zeros(np.prod(shape) + TILE, square.dtype)
    tiles = memory[-memory.ctypes.data % 64 // memory.itemsize :][: np.prod(shape)].reshape(shape)
    for tile, first in zip(tiles, range(0, n, TILE), strict=True):
        np.multiply(square[:, first : first + TILE], row_weights[:, None], out=tile[:n, : n - first])
    return tiles


def _runs(ascending: Floats) -> tuple[Longs, Longs]:
    """Return the places of the values that occur more than once, and the bounds of each run among those places."""
    repeats = np.concatenate([[False], ascending[1:] == ascending[:-1], [False]])
    tied = np.flatnonzero(repeats[:-1] | repeats[1:])
    return tied, np.append(np.flatnonzero(~repeats[tied]), len(tied))


def _ends(places: Longs, n: int) -> tuple[Longs, Longs]:
    """Return the two points of the pairs at these places in SciPy's condensed order."""
    row_starts = np.concatenate([[0], np.cumsum(np.arange(n - 1, 0, -1))])
    rows = np.searchsorted(row_starts, places, side="right") - 1
    return rows, places - row_starts[rows] + rows + 1
