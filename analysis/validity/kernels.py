"""The compiled loops behind the indices.

Points are distinct rows with weights. A matrix over pairs is stored as tiles of TILE columns, so that one tile stays in
the processor's cache while every partition of a batch reads it.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]

TILE = 64
STRIDE = 4  # Rows summed in one pass of an inner loop.
# Sums may be reordered, which vectorises them. Nothing is assumed about infinities.
_FAST = {"reassoc", "contract"}


@njit(cache=True)
def list_members(labels: Ints, most: int) -> tuple[Ints, Ints]:
    """Return each partition's points sorted by cluster, and where each cluster starts in that list.

    A cluster is padded to a multiple of STRIDE with point n, which has no weight.
    """
    m, n = labels.shape
    members = np.empty((m, n + STRIDE * most), np.int32)
    starts = np.zeros((m, most + 1), np.int32)
    filled = np.zeros(most, np.int32)
    for p in range(m):
        for i in range(n):
            starts[p, labels[p, i] + 1] += 1
        for c in range(most):
            filled[c] = starts[p, c]
            starts[p, c + 1] = starts[p, c] + (starts[p, c + 1] + STRIDE - 1) // STRIDE * STRIDE
        for i in range(members.shape[1]):
            members[p, i] = n
        for i in range(n):
            members[p, filled[labels[p, i]]] = i
            filled[labels[p, i]] += 1
    return members, starts


@njit(cache=True, fastmath=_FAST, error_model="numpy")
def distance_sums(
    tiles: Floats, totals: Floats, weights: Floats, labels: Ints, members: Ints, starts: Ints, sizes: Floats
) -> tuple[Floats, Floats]:
    """Return each partition's sum of distances within clusters, and its sum of silhouette widths."""
    m, n = labels.shape
    within, widths = np.zeros(m), np.zeros(m)
    sums, rest, own, nearest = np.empty(TILE), np.empty(TILE), np.empty(TILE), np.empty(TILE)
    for b in range(len(tiles)):
        tile, first = tiles[b], b * TILE
        columns = min(TILE, n - first)
        for p in range(m):
            k = largest = 0
            while k < sizes.shape[1] and sizes[p, k] > 0:
                if starts[p, k + 1] - starts[p, k] > starts[p, largest + 1] - starts[p, largest]:
                    largest = k
                k += 1
            for t in range(TILE):
                rest[t], nearest[t] = totals[first + t], np.inf
            here = labels[p, first:]
            # The largest cluster comes last: its sums are what the others leave of the totals.
            for turn in range(1, k + 1):
                c = (largest + turn) % k
                for t in range(TILE):
                    sums[t] = rest[t] if c == largest else 0.0
                for at in range(starts[p, c], starts[p, c + (c != largest)], STRIDE):
                    i, j = np.uint32(members[p, at]), np.uint32(members[p, at + 1])
                    u, v = np.uint32(members[p, at + 2]), np.uint32(members[p, at + 3])
                    for t in range(TILE):
                        sums[t] += tile[i, t] + tile[j, t] + tile[u, t] + tile[v, t]
                share = 1 / sizes[p, c]
                for t in range(columns):
                    rest[t] -= sums[t]
                    own[t] = sums[t] if here[t] == c else own[t]
                    nearest[t] = nearest[t] if here[t] == c else min(nearest[t], sums[t] * share)
            for t in range(columns):
                within[p] += weights[first + t] * own[t] / 2
                a = own[t] / (sizes[p, here[t]] - 1)
                if sizes[p, here[t]] > 1 and max(a, nearest[t]) > 0:
                    widths[p] += weights[first + t] * (nearest[t] - a) / max(a, nearest[t])
    return within, widths


@njit(cache=True, fastmath=_FAST)
def rank_sums(tiles: Ints, weights: Floats, labels: Ints, members: Ints, starts: Ints) -> tuple[Longs, Longs]:
    """Return the weighted sum and the highest of the ranks of each partition's pairs within clusters.

    The tiles hold each pair once, above the diagonal.
    """
    m, n = labels.shape
    total, highest = np.zeros(m, np.int64), np.zeros(m, np.int64)
    sums, tops = np.empty(TILE), np.empty(TILE, np.int32)
    visited = np.zeros(starts.shape[1], np.int64)
    for b in range(len(tiles)):
        tile, first = tiles[b], b * TILE
        columns = min(TILE, n - first)
        for p in range(m):
            here, visit = labels[p, first:], b * m + p + 1
            for column in range(columns):
                c = here[column]
                if visited[c] == visit:
                    continue
                visited[c] = visit
                for t in range(TILE):
                    sums[t], tops[t] = 0.0, 0
                for at in range(starts[p, c], starts[p, c + 1], STRIDE):
                    i, j = np.uint32(members[p, at]), np.uint32(members[p, at + 1])
                    u, v = np.uint32(members[p, at + 2]), np.uint32(members[p, at + 3])
                    if i >= first + TILE:
                        break
                    wi, wj, wu, wv = weights[i], weights[j], weights[u], weights[v]
                    for t in range(TILE):
                        ri, rj, ru, rv = tile[i, t], tile[j, t], tile[u, t], tile[v, t]
                        sums[t] += wi * ri + wj * rj + wu * ru + wv * rv
                        tops[t] = max(tops[t], ri, rj, ru, rv)
                part, top = 0, 0
                for t in range(columns):
                    part += np.int64(sums[t] * weights[first + t]) * (here[t] == c)
                    top = max(top, tops[t] * (here[t] == c))
                total[p] += part
                highest[p] = max(highest[p], top)
    return total, highest


@njit(cache=True)
def tie_counts(pairs: Ints, starts: Longs, labels: Ints) -> Longs:
    """Count, for each partition, the comparisons of a distance within clusters with an equal one between them.

    `pairs` has a row of two points and their weight for each tied pair; `starts` divides it into runs of one distance.
    `labels` has a column for each partition.
    """
    m = labels.shape[1]
    ties, within = np.zeros(m, np.int64), np.zeros(m, np.int32)
    for run in range(len(starts) - 1):
        size = 0
        for at in range(starts[run], starts[run + 1]):
            i, j, weight = np.uint32(pairs[at, 0]), np.uint32(pairs[at, 1]), pairs[at, 2]
            size += weight
            for p in range(m):
                within[p] += weight * (labels[i, p] == labels[j, p])
        for p in range(m):
            ties[p] += within[p] * (size - within[p])
            within[p] = 0
    return ties


@njit(cache=True, fastmath=_FAST, error_model="numpy")
def centroid_sums(points: Floats, weights: Floats, members: Ints, starts: Ints, sizes: Floats) -> Floats:
    """Return, for each partition of centred points, a row of the terms named in `indices.CENTROID_TERMS`."""
    (m, most), (n, d) = sizes.shape, points.shape
    terms = np.zeros((m, 9))
    centres, radii, squares = np.empty((most, d)), np.empty(most), np.empty(d)
    for p in range(m):
        k = 0
        within = between = mean_square = spread = scatter = 0.0
        while k < most and sizes[p, k] > 0:
            centre, size = centres[k], sizes[p, k]
            start, stop = starts[p, k], starts[p, k + 1]
            while members[p, stop - 1] == n:
                stop -= 1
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
    return terms
