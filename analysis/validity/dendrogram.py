"""A dendrogram of the points, by which a cluster is read as a few whole subtrees instead of point by point.

Any tree gives the same scores. One that keeps neighbours together leaves a partition far fewer subtrees than points.
"""

from typing import NamedTuple

import numpy as np

from analysis.arrays import Bools, Floats, Indices, Ints, Ints16, Ints32
from analysis.compiled import kernel, subroutine

_ITERATIONS = 5


class Subtrees(NamedTuple):
    """For each partition, the largest subtrees that lie within one cluster."""

    nodes: Ints16  # Sorted by cluster, and then by first point.
    starts: Ints32  # Where each cluster starts in `nodes`.
    opens: Bools  # For each point, whether it is the first of its subtree.


def bisect(points: Floats) -> tuple[Ints, Ints]:
    """Split the points in two by 2-means, again and again. Return the order of the leaves, and each merge's children.

    Node i is the i-th point in that order, and merge i makes node n + i. Children come before their parents.
    """
    n = len(points)
    order, children = np.arange(n), np.empty((n - 1, 2), np.intp)
    centred = points - np.median(points, axis=0)
    spans, means, side = np.empty((n - 1, 2), np.intp), np.empty((3, points.shape[1])), np.empty(n, np.intp)
    _bisect(centred / (np.abs(centred).max() or 1), order, children, spans, means, side)
    return order, children


@kernel(fastmath=True)
def _bisect(points: Floats, order: Ints, children: Ints, spans: Ints, means: Floats, side: Ints) -> None:
    n = len(order)
    spans[-1, 0], spans[-1, 1], unused = 0, n, n - 3
    for merge in range(n - 2, -1, -1):
        start, stop = spans[merge, 0], spans[merge, 1]
        middle = start + _split(points, order[start:stop], means, side)
        for child, (low, high) in enumerate(((start, middle), (middle, stop))):
            if high - low == 1:
                children[merge, child] = low
            else:
                children[merge, child], spans[unused, 0], spans[unused, 1] = n + unused, low, high
                unused -= 1


@subroutine(inline="always")
def _split(points: Floats, rows: Ints, means: Floats, side: Ints) -> int:
    """Move the rows of one half to the front, and return how many they are."""
    count, features = len(rows), points.shape[1]
    for at in range(count):
        side[at] = 2 * at // count
    second = count // 2
    for _ in range(_ITERATIONS):
        for f in range(features):
            means[0, f] = means[1, f] = 0
        for at in range(count):
            for f in range(features):
                means[side[at], f] += points[rows[at], f]
        boundary = 0.0
        for f in range(features):
            a, b = means[0, f] / (count - second), means[1, f] / second
            means[2, f] = b - a
            boundary += (b - a) * (a + b) / 2
        second = 0
        for at in range(count):
            along = 0.0
            for f in range(features):
                along += points[rows[at], f] * means[2, f]
            side[at] = along > boundary
            second += side[at]
        if second == 0 or second == count:  # The points are too close to tell apart.
            return count // 2
    front = 0
    for at in range(count):
        if side[at] == 0:
            rows[front], rows[at] = rows[at], rows[front]
            front += 1
    return front


def find_subtrees(labels: Ints16, children: Ints, most_clusters: int) -> Subtrees:
    """Return the subtrees of each row of labels."""
    found = Subtrees(
        np.empty(labels.shape, np.int16),
        np.zeros((len(labels), most_clusters + 1), np.int32),
        np.zeros(labels.shape, np.bool_),
    )
    n = labels.shape[1]
    _find_subtrees(labels, children, *found, *np.empty((2, 2 * n - 1), np.uint32), *np.zeros((2, n), np.int32))
    return found


@kernel()
def _find_subtrees(
    labels: Ints16,
    children: Ints,
    nodes: Ints16,
    starts: Ints32,
    opens: Bools,
    first_point: Indices,
    stop_point: Indices,
    changes: Ints32,
    largest_from: Ints32,
) -> None:
    m, n = labels.shape
    for i in range(n):
        first_point[i], stop_point[i] = i, i + 1
    for merge in range(n - 1):
        first_point[n + merge], stop_point[n + merge] = first_point[children[merge, 0]], stop_point[children[merge, 1]]
    for p in range(m):
        largest_from[0] = 0
        for i in range(1, n):
            changes[i], largest_from[i] = changes[i - 1] + (labels[p, i] != labels[p, i - 1]), i
        for node in range(n, 2 * n - 1):  # Children come before their parents.
            first = first_point[node]
            within_one_cluster = changes[first] == changes[stop_point[node] - 1]
            largest_from[first] = node if within_one_cluster else largest_from[first]
        i = 0
        while i < n:
            opens[p, i] = True
            starts[p, labels[p, i]] += 1
            i = stop_point[largest_from[i]]
        for c in range(1, starts.shape[1]):
            starts[p, c] += starts[p, c - 1]
        for i in range(n - 1, -1, -1):
            if opens[p, i]:
                starts[p, labels[p, i]] -= 1
                nodes[p, starts[p, labels[p, i]]] = largest_from[i]
