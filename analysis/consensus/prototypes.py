"""Labelling points by their nearest prototype, and finding prototypes that stand for a partition."""

import numpy as np

from analysis import simd
from analysis.arrays import Floats, Ints
from analysis.compiled import kernel

# So many points are compared with so many prototypes at once: as many as fit in any processor's registers.
_POINTS, _PROTOTYPES = 16, 2


def nearest(points: Floats, prototypes: Floats) -> Ints:
    """Return the index of each point's nearest prototype."""
    return PointBlocks(points).nearest(prototypes)


class PointBlocks:
    """Points that are laid out once, as blocks of (features, _POINTS), to be labelled by many sets of prototypes."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        padded = np.asarray(points, np.float64)
        if lacking := -len(points) % _POINTS:
            padded = np.pad(padded, [(0, lacking), (0, 0)])
        self._blocks = simd.aligned(padded.reshape(-1, _POINTS, points.shape[1]).transpose(0, 2, 1))

    def nearest(self, prototypes: Floats) -> Ints:
        """Return the index of each point's nearest prototype."""
        # Measured from the prototypes' middle, far from the origin loses no precision.
        middle = np.sort(prototypes, axis=0)[len(prototypes) // 2]
        shifted = np.ascontiguousarray(prototypes - middle, np.float64)
        offsets = (shifted**2).sum(axis=1) / 2 + shifted @ middle
        indices = np.zeros((len(self._blocks), _POINTS), np.intp)
        _first_highest(self._blocks, shifted, offsets, indices)
        return indices.ravel()[: len(self.points)]


@kernel(allocates=True, nogil=True)
def _first_highest(blocks: Floats, rows: Floats, offsets: Floats, out: Ints) -> None:
    """Write, for each point, the row whose product with it, less the row's offset, is highest."""
    last, winners = len(rows) - 1, np.empty((1, _POINTS))
    for number in range(len(blocks)):
        block = blocks[number]
        highest, winner = simd.full(_POINTS, -np.inf), simd.full(_POINTS, 0.0)
        for a in range(0, len(rows), _PROTOTYPES):
            b = min(a + 1, last)
            with_a = with_b = simd.full(_POINTS, 0.0)
            for feature in range(len(block)):
                values = simd.load(block, feature, 0, _POINTS)
                with_a += values * rows[a, feature]
                with_b += values * rows[b, feature]
            for row, product in ((a, with_a), (b, with_b)):
                closeness = product - offsets[row]
                winner = simd.where_greater(closeness, highest, row, winner)
                highest = simd.maximum(closeness, highest)
        simd.store(winners, 0, 0, winner)
        for i in range(_POINTS):
            out[number, i] = winners[0, i]


def centres(points: Floats, labels: Ints) -> Floats:
    """Return the mean of each cluster that has points, in the order of the labels."""
    sizes = np.bincount(labels)
    sums = np.zeros((len(sizes), points.shape[1]))
    _add_rows(points, labels, sums)
    return sums[sizes > 0] / sizes[sizes > 0, None]


@kernel(nogil=True)
def _add_rows(points: Floats, labels: Ints, sums: Floats) -> None:
    for i in range(len(labels)):
        label = np.uint64(labels[i])
        for feature in range(points.shape[1]):
            sums[label, feature] += points[i, feature]


def condense(points: Floats, labels: Ints) -> Ints:
    """Return a few of the points, among which every point's nearest has its label: Hart's rule, in rounds."""
    k = labels.max() + 1
    kept = np.unique(labels, return_index=True)[1]
    blocks = PointBlocks(points)
    while True:
        guesses = labels[kept[blocks.nearest(points[kept])]]
        wrong = np.setdiff1d(np.flatnonzero(guesses != labels), kept)
        if not wrong.size:
            return kept
        # One point for each kind of mistake, and more as the rounds go on, so that ragged borders end too.
        kinds = np.unique(labels[wrong] * k + guesses[wrong], return_index=True)[1]
        kept = np.union1d(kept, np.concatenate([wrong[kinds], wrong[: len(kept) // 8]]))
