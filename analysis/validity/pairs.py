"""What is known about the pairs of points before any partition is seen: distances, their ranks and their ties."""

import numpy as np
from scipy.cluster.hierarchy import linkage

from analysis.arrays import Floats, Ints, Ints16, Ints32
from analysis.compiled import kernel, subroutine

_POINT_BITS = 13  # Enough to number MAX_POINTS.
_POINT_MASK = 2**_POINT_BITS - 1
_PAIR_BITS = 2 * _POINT_BITS


class Pairs:
    """The pairs of two or more weighted points. A point of weight w stands for w identical ones."""

    def __init__(self, distances: Floats, weights: Floats) -> None:
        """`distances` is in SciPy's condensed form."""
        n = len(weights)
        self.distances = distances
        self._links, self._link_heights = _single_links(distances, n)
        keys, ascending = _sorted_pairs(distances, n)
        self.count = int(weights.sum() * (weights.sum() - 1) / 2)

        # Memory is only claimed as it is written, so room for every pair to be tied costs nothing.
        self.ranks, tied = np.empty(len(keys), np.int32), np.empty((len(keys), 4), np.int32)
        self._counted = np.zeros(len(keys) + 1, np.int32)
        self.tied = tied[: _rank_pairs(keys, ascending[1:], weights, self.ranks, self._counted[1:], tied)].copy()
        self.identical = self.count - int(self._counted[-1])

        self.sd = _standard_deviation(ascending[1:], self._counted, self.identical)
        self._summed = _accumulate(ascending, self._counted)
        self.total = self._summed[-1]

    def shortest_sum(self, counts: Ints) -> Floats:
        """Return the sum of the shortest distances, for each count of them."""
        counts = np.maximum(counts - self.identical, 0).astype(np.int32)
        above = np.searchsorted(self._counted[1:], counts) + 1
        below = above - 1
        unused = (self._counted[above] - counts) / (self._counted[above] - self._counted[below])
        return self._summed[above] - unused * (self._summed[above] - self._summed[below])

    def separation(self, labels: Ints16) -> Floats:
        """Return each partition's shortest distance between clusters: the height of the first link that it cuts."""
        cuts = np.zeros(len(labels), np.intp)
        _find_first_cuts(labels, self._links, cuts)
        return self._link_heights[cuts]


def _single_links(distances: Floats, n: int) -> tuple[Ints, Floats]:
    """Return a point from either side of each single-linkage merge, and its height, lowest first."""
    merges = linkage(distances, "single")
    sides = merges[:, :2].astype(np.intp)
    point_in = list(range(n))
    for left in sides[:, 0].tolist():
        point_in.append(point_in[left])
    return np.array(point_in)[sides], merges[:, 2]


@kernel()
def _find_first_cuts(labels: Ints16, links: Ints, cuts: Ints) -> None:
    for p in range(len(labels)):
        for link in range(len(links)):
            if labels[p, links[link, 0]] != labels[p, links[link, 1]]:
                cuts[p] = link
                break


def _sorted_pairs(distances: Floats, n: int) -> tuple[Ints, Floats]:
    """Return a key for each pair, shortest first, and their distances after a leading 0.

    A key is the leading bits of the distance, then the numbers of the two points. Sorting these is several times
    faster than an argsort, and leaves only distances that agree in 8 digits to be put in order.
    """
    keys, ascending = np.empty(len(distances), np.intp), np.zeros(len(distances) + 1)
    _write_keys(distances.view(np.intp), n, keys)
    keys.sort()
    _look_up(keys, distances, n, ascending[1:])
    inversions = np.flatnonzero(ascending[2:] < ascending[1:-1])
    leading = np.unique(keys[inversions] >> _PAIR_BITS)
    starts, stops = (np.searchsorted(keys, bits << _PAIR_BITS) for bits in (leading, leading + 1))
    lengths = stops - starts
    unsorted = np.repeat(stops - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
    order = unsorted[np.argsort(ascending[1:][unsorted])]
    keys[unsorted], ascending[1:][unsorted] = keys[order], ascending[1:][order]
    return keys, ascending


@kernel()
def _write_keys(distance_bits: Ints, n: int, keys: Ints) -> None:
    at = np.uint64(0)
    for i in range(n):
        for j in range(i + 1, n):
            keys[at] = (distance_bits[at] >> _PAIR_BITS << _PAIR_BITS) | (i << _POINT_BITS) | j
            at += np.uint64(1)


@subroutine()
def _read_key(key: int, n: int) -> tuple[int, int, int]:
    """Return the two points, and their place in the condensed form."""
    i, j = (key >> _POINT_BITS) & _POINT_MASK, key & _POINT_MASK
    return i, j, i * (2 * n - i - 3) // 2 - 1 + j


@kernel()
def _look_up(keys: Ints, distances: Floats, n: int, out: Floats) -> None:
    for at in range(len(keys)):
        out[at] = distances[_read_key(keys[at], n)[2]]


@kernel()
def _rank_pairs(keys: Ints, ascending: Floats, weights: Floats, ranks: Ints32, counted: Ints32, tied: Ints32) -> int:
    """Walk the pairs from shortest to longest, fill in the last three arrays, and return the number of tied pairs.

    A rank is twice the weight of the shorter pairs plus that of the equal ones, which keeps mid-ranks whole.
    `counted` is the running weight. A row of `tied` is two points, their weight, and 1 if it ends a run of ties.
    """
    n = len(weights)
    start = shorter = total = ties = 0
    for at in range(len(keys)):
        i, j, place = _read_key(keys[at], n)
        weight = int(weights[i] * weights[j])
        total += weight
        counted[at] = total
        ends = at + 1 == len(keys) or ascending[at + 1] != ascending[at]
        if at > start or not ends:
            tied[ties, 0], tied[ties, 1], tied[ties, 2], tied[ties, 3] = i, j, weight, ends
            ties += 1
        if ends:
            ranks[place] = shorter + total
            for equal in range(start, at):
                ranks[_read_key(keys[equal], n)[2]] = shorter + total
            start, shorter = at + 1, total
    return ties


@kernel(fastmath={"reassoc"})
def _standard_deviation(ascending: Floats, counted: Ints32, identical: int) -> float:
    """Return the SD of all distances, of which `identical` are 0. Measuring from the median keeps its digits."""
    median, count = ascending[len(ascending) // 2], counted[-1] + identical
    total, squares = -median * identical, median**2 * identical
    for at in range(len(ascending)):
        weight, deviation = counted[at + 1] - counted[at], ascending[at] - median
        total += weight * deviation
        squares += weight * deviation * deviation
    return np.sqrt(max(squares / count - (total / count) ** 2, 0.0))


@kernel()
def _accumulate(values: Floats, counted: Ints32) -> Floats:
    """Replace the values by their weighted running sums, formed block by block to limit rounding errors."""
    before = block = 0.0
    for at in range(1, len(values)):
        block += values[at] * (counted[at] - counted[at - 1])
        values[at] = before + block
        if at % 1024 == 0:
            before, block = values[at], 0.0
    return values
