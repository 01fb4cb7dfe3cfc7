"""The compiled loops behind the indices. Points are distinct rows with weights; partitions come in batches."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis import simd
from analysis.arrays import Bools, Floats, Ints, Ints16, Ints32
from analysis.compiled import kernel
from analysis.validity.dendrogram import Subtrees
from analysis.validity.tiles import (
    TILE,
    fill_above_diagonal,
    fill_below_diagonal,
    max_merges,
    max_rows,
    sum_merges,
    sum_rows,
)

# Sums may be reordered, which vectorises them. Nothing is assumed about infinities.
_FAST = {"reassoc", "contract"}


def renumbered(labels: Ints32) -> Ints32:
    """Number the clusters 0, 1, … in order of first appearance. No label may be negative."""
    result = np.empty(len(labels), np.int32)
    _renumber(labels, np.zeros(labels.max() + 1, np.int32), result)
    return result


@kernel()
def _renumber(labels: Ints32, numbers: Ints32, result: Ints32) -> None:
    seen = 0
    for i in range(len(labels)):
        label = np.uint32(labels[i])
        if numbers[label] == 0:
            seen += 1
            numbers[label] = seen
        result[i] = numbers[label] - 1


def list_members(labels: Ints16, weights: Floats, most: int) -> tuple[Ints16, Ints32, Floats]:
    """Return each partition's points sorted by cluster, where each cluster starts in that list, and its weight."""
    m, n = labels.shape
    members, starts, sizes = np.empty((m, n), np.int16), np.zeros((m, most + 1), np.int32), np.zeros((m, most))
    _list_members(labels, weights, members, starts, sizes)
    return members, starts, sizes


@kernel()
def _list_members(labels: Ints16, weights: Floats, members: Ints16, starts: Ints32, sizes: Floats) -> None:
    (m, n), most = labels.shape, sizes.shape[1]
    for p in range(m):
        for i in range(n):
            starts[p, labels[p, i]] += 1
            sizes[p, labels[p, i]] += weights[i]
        for c in range(most):
            starts[p, c + 1] += starts[p, c]
        for i in range(n - 1, -1, -1):
            starts[p, labels[p, i]] -= 1
            members[p, starts[p, labels[p, i]]] = i


def distance_sums(
    tile: Floats, distances: Floats, weights: Floats, children: Ints, labels: Ints16, subtrees: Subtrees, sizes: Floats
) -> tuple[Floats, Floats]:
    """Return each partition's sum of distances within clusters, and its sum of silhouette widths."""
    nodes, starts, _ = subtrees
    within, widths = np.zeros((2, len(labels)))
    clusters, largest = np.count_nonzero(sizes, axis=1), np.diff(starts).argmax(axis=1)
    sums, (nearest, own) = simd.aligned_zeros((sizes.shape[1], TILE), np.float64), np.empty((2, 1, TILE))
    for first in range(0, len(weights), TILE):
        fill_above_diagonal(tile, distances, len(weights), first)
        fill_below_diagonal(tile, distances, len(weights), first)
        sum_merges(tile, weights, children)
        _add_distances(
            tile, first, weights, labels, nodes, starts, sizes, clusters, largest, sums, nearest, own[0], within, widths
        )
    return within, widths


@kernel(fastmath=_FAST, error_model="numpy")
def _add_distances(
    tile: Floats,
    first: int,
    weights: Floats,
    labels: Ints16,
    nodes: Ints16,
    starts: Ints32,
    sizes: Floats,
    clusters: Ints,
    largest: Ints,
    sums: Floats,
    nearest: Floats,
    own: Floats,
    within: Floats,
    widths: Floats,
) -> None:
    m, n = labels.shape
    width = min(TILE, n - first)
    for p in range(m):
        # The largest cluster's sums are what the others leave of the root's.
        own_nodes, rest = nodes[p], simd.load(tile, 2 * n - 2, 0, TILE)
        for c in range(clusters[p]):
            if c != largest[p]:
                total = sum_rows(tile, own_nodes, starts[p, c], starts[p, c + 1])
                simd.store(sums, c, 0, total)
                rest -= total
        simd.store(sums, largest[p], 0, rest)
        for t in range(width):
            own[t] = sums[labels[p, first + t], t]
            sums[labels[p, first + t], t] = np.inf
        lowest_mean = simd.full(TILE, np.inf)
        for c in range(clusters[p]):
            lowest_mean = simd.minimum(lowest_mean, simd.load(sums, c, 0, TILE) * (1 / sizes[p, c]))
        simd.store(nearest, 0, 0, lowest_mean)
        for t in range(width):
            weight, size = weights[first + t], sizes[p, labels[p, first + t]]
            a, b = own[t] / (size - 1), nearest[0, t]
            within[p] += weight * own[t] / 2
            if size > 1 and max(a, b) > 0:
                widths[p] += weight * (b - a) / max(a, b)


def reduce_within(
    tile: Floats,
    condensed: NDArray[Any],
    weights: Floats,
    children: Ints,
    labels: Ints16,
    subtrees: Subtrees,
    summed: bool,
) -> Floats:
    """Return, over each partition's pairs within clusters, the weighted sum of their values or else the highest.

    Sums of ranks are whole numbers below 2**53, and so exact.
    """
    m, n = labels.shape
    nodes, starts, opens = subtrees
    result, begun = np.zeros(m), starts.copy()
    columns, pending = np.empty((starts.shape[1], TILE)), np.zeros(starts.shape[1], np.bool_)
    tile.fill(0)
    for first in range(0, n, TILE):
        fill_above_diagonal(tile, condensed, n, first)
        if summed:
            sum_merges(tile, weights, children)
        else:
            max_merges(tile, children)
        _reduce_tile(tile, first, weights, labels, nodes, starts, opens, summed, begun, columns, pending, result)
    return result


@kernel()
def _reduce_tile(
    tile: Floats,
    first: int,
    weights: Floats,
    labels: Ints16,
    nodes: Ints16,
    starts: Ints32,
    opens: Bools,
    summed: bool,
    begun: Ints32,
    columns: Floats,
    pending: Bools,
    result: Floats,
) -> None:
    m, n = labels.shape
    width = min(TILE, n - first)
    for p in range(m):
        # Subtrees that begin after this tile have only zeros in it.
        for i in range(first, first + width):
            c = np.uint64(labels[p, i])
            begun[p, c] += opens[p, i]
            pending[c] = True
        value, own_nodes = result[p], nodes[p]
        for t in range(width):
            c = np.uint64(labels[p, first + t])
            if pending[c]:
                pending[c] = False
                if summed:
                    simd.store(columns, c, 0, sum_rows(tile, own_nodes, starts[p, c], begun[p, c]))
                else:
                    simd.store(columns, c, 0, max_rows(tile, own_nodes, starts[p, c], begun[p, c]))
            value = value + weights[first + t] * columns[c, t] if summed else max(value, columns[c, t])
        result[p] = value


def tie_counts(tied: Ints32, labels: Ints16) -> Ints:
    """Count, for each column of labels, the comparisons of a distance within clusters with an equal one between."""
    ties = np.zeros(labels.shape[1], np.int64)
    _count_ties(tied, labels, np.zeros(len(ties), np.int32), ties)
    return ties


@kernel()
def _count_ties(tied: Ints32, labels: Ints16, within: Ints32, ties: Ints) -> None:
    m, size = len(ties), 0
    for at in range(len(tied)):
        i, j, weight = np.uint32(tied[at, 0]), np.uint32(tied[at, 1]), tied[at, 2]
        size += weight
        for p in range(m):
            within[p] += weight * (labels[i, p] == labels[j, p])
        if tied[at, 3]:
            for p in range(m):
                ties[p] += within[p] * (size - within[p])
                within[p] = 0
            size = 0


def centroid_sums(points: Floats, weights: Floats, members: Ints16, starts: Ints32, sizes: Floats) -> Floats:
    """Return, for each partition of centred points, a row of the nine terms of the indices that use centres.

    They are the sums of squares within and between clusters; the clusters' summed mean squares; the points' summed
    distances to their centres; the clusters' summed norms of variances; the least and greatest distance between
    centres; and the sums over clusters in Davies-Bouldin and in SD's dispersion.
    """
    (m, most), d = sizes.shape, points.shape[1]
    terms = np.zeros((m, 9))
    _sum_centroids(points, weights, members, starts, sizes, np.empty((most, d)), np.empty(most), np.empty(d), terms)
    return terms


@kernel(fastmath=_FAST, error_model="numpy")
def _sum_centroids(
    points: Floats,
    weights: Floats,
    members: Ints16,
    starts: Ints32,
    sizes: Floats,
    centres: Floats,
    radii: Floats,
    squares: Floats,
    terms: Floats,
) -> None:
    (m, most), d = sizes.shape, points.shape[1]
    for p in range(m):
        k = 0
        within = between = mean_square = spread = scatter = 0.0
        while k < most and sizes[p, k] > 0:
            centre, size = centres[k], sizes[p, k]
            start, stop = starts[p, k], starts[p, k + 1]
            # Measured from one of its points, a cluster of identical points has a centre with no rounding error.
            origin = points[members[p, start]]
            for f in range(d):
                centre[f] = squares[f] = 0.0
            for at in range(start, stop):
                i = np.uint32(members[p, at])
                weight = weights[i]
                for f in range(d):
                    centre[f] += weight * (points[i, f] - origin[f])
            for f in range(d):
                centre[f] = origin[f] + centre[f] / size
                between += size * centre[f] ** 2
            radius = square_sum = variances = 0.0
            for at in range(start, stop):
                i = np.uint32(members[p, at])
                weight, square = weights[i], 0.0
                for f in range(d):
                    gap = (points[i, f] - centre[f]) ** 2
                    squares[f] += weight * gap
                    square += gap
                radius += weight * np.sqrt(square)
            for f in range(d):
                square_sum += squares[f]
                variances += squares[f] ** 2
            within += square_sum
            mean_square += square_sum / size
            spread += radius
            scatter += np.sqrt(variances) / size
            radii[k] = radius / size
            k += 1
        closest, farthest, overlap, isolation = np.inf, 0.0, 0.0, 0.0
        for a in range(k):
            worst = reach = 0.0
            for b in range(k):
                if a != b:
                    square = 0.0
                    for f in range(d):
                        square += (centres[a, f] - centres[b, f]) ** 2
                    gap = np.sqrt(square)
                    closest, farthest = min(closest, gap), max(farthest, gap)
                    worst = max(worst, (radii[a] + radii[b]) / gap)
                    reach += gap
            overlap += worst
            isolation += 1 / reach
        for at, term in enumerate(
            (within, between, mean_square, spread, scatter, closest, farthest, overlap, isolation)
        ):
            terms[p, at] = term
