"""k-means, and k-medians for Manhattan distance. Each k starts from the solution for k - 1 and one new centre."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from analysis.arrays import Floats, Floats32, Ints
from analysis.clustering.space import EUCLIDEAN, MANHATTAN, METRICS, Fits, Labels, Space, measure
from analysis.compiled import kernel, subroutine

MAX_ITERATIONS = 100
CANDIDATES = 32
TOLERANCE = 1e-4


def fit_kmeans(space: Space, ks: Sequence[int], seed: int, metric: str = "euclidean") -> Fits:
    """Cluster the space for each k, in rising order."""
    order = np.argsort(space.columns, axis=1, kind="stable") if METRICS[metric] == MANHATTAN else None
    for labels in grow(lambda _: space.columns, space.weights, ks, seed, order):
        yield metric.capitalize(), labels


def grow(
    columns_for: Callable[[int], Floats32],
    weights: Floats,
    ks: Sequence[int],
    seed: int,
    order: Ints | None = None,
) -> Iterator[Labels]:
    """Yield labels for each of the rising ks. The result for one k does not depend on which others are asked for.

    `columns_for(k)` gives the (features, n) points. With `order`, the argsort of each feature, centres are medians.
    """
    order = np.empty((0, 0), dtype=np.int64) if order is None else order
    labels = np.zeros(len(weights), dtype=np.int32)
    for k, draw in enumerate(np.random.default_rng(seed).random(max(ks, default=0)), start=1):
        if k > 1:
            labels = _lloyd(columns_for(k), weights, order, labels, k, draw)
        if k in ks:
            yield labels


@subroutine(inline="always")
def _place_medians(
    columns: Floats32,
    weights: Floats,
    order: Ints,
    labels: Labels,
    mass: Floats,
    below: Floats,
    centres: Floats32,
) -> None:
    for feature in range(len(columns)):
        for cluster in range(len(mass)):
            below[cluster] = mass[cluster] / 2
        for i in order[feature]:
            label = np.uint32(labels[np.uint64(i)])
            before = below[label]
            below[label] = after = before - weights[np.uint64(i)]
            if (before > 0) & (after <= 0):  # One rare branch, which the processor predicts.
                centres[label, feature] = columns[feature, i]


@subroutine(fastmath=True)
def _cost(weights: Floats, first: Floats32, second: Floats32) -> float:
    """Return the weighted sum of each point's smaller distance."""
    total = 0.0
    for i in range(len(weights)):
        total += weights[i] * min(first[i], second[i])
    return total


@subroutine(inline="always")
def _best_candidate(
    columns: Floats32,
    weights: Floats,
    nearest: Floats32,
    metric: int,
    draw: float,
    points: Floats32,
    rows: Ints,
    trials: Floats32,
    out: Floats32,
) -> None:
    """Write the distances to a new centre: the best of some points drawn in proportion to their cost (k-means++)."""
    best = _cost(weights, nearest, nearest)
    stride = best / CANDIDATES
    ahead, drawn = draw * stride, 0
    for i in range(len(out)):
        ahead -= weights[i] * nearest[i]
        if ahead < 0 < stride and drawn < len(points):
            ahead %= stride
            for feature in range(len(columns)):
                points[drawn, feature] = columns[feature, i]
            rows[drawn] = drawn
            drawn += 1
    measure(columns, points, rows[:drawn], metric, trials)
    for candidate in range(drawn):
        cost = _cost(weights, nearest, trials[candidate])
        if cost <= best:
            best = cost
            for i in range(len(out)):
                out[i] = trials[candidate, i]


@subroutine(fastmath=True)
def _assign_if_nearer(distances: Floats32, cluster: int, nearest: Floats32, labels: Labels) -> None:
    """Give the cluster each point that is nearer to it than to any before."""
    for i in range(len(labels)):
        labels[i] = np.int32(cluster) if distances[i] < nearest[i] else labels[i]
        nearest[i] = min(distances[i], nearest[i])


def _lloyd(columns: Floats32, weights: Floats, order: Ints, start: Labels, k: int, draw: float) -> Labels:
    """Run Lloyd's iterations from the labels, seeding every empty cluster."""
    (features, n), rows = columns.shape, k + CANDIDATES + 1
    labels, counted, nearest = start.copy(), np.full(n, -1, np.int32), np.empty(n, np.float32)
    sums, (mass, changed, below) = np.zeros((k, features)), np.zeros((3, k))
    centres, distances = np.empty((rows, features), np.float32), np.empty((rows, n), np.float32)
    _iterate(
        columns,
        weights,
        order,
        draw,
        labels,
        counted,
        nearest,
        sums,
        mass,
        changed,
        below,
        centres,
        distances,
        np.empty(rows, np.intp),
    )
    return labels


@kernel(fastmath=True, nogil=True)
def _iterate(
    columns: Floats32,
    weights: Floats,
    order: Ints,
    draw: float,
    labels: Labels,
    counted: Labels,
    nearest: Floats32,
    sums: Floats,
    mass: Floats,
    changed: Floats,
    below: Floats,
    centres: Floats32,
    distances: Floats32,
    to_measure: Ints,
) -> None:
    """Only clusters that changed are measured. After the clusters' rows, `centres` and `distances` have candidates'."""
    (features, n), k = columns.shape, len(mass)
    metric = MANHATTAN if len(order) else EUCLIDEAN
    far, before = np.float32(1e30), 1e300
    for _ in range(MAX_ITERATIONS):
        for i in range(n):
            new, old, weight = labels[i], counted[i], weights[i]
            if new != old:
                counted[i] = new
                mass[new] += weight
                changed[new] = 1
                for feature in range(features):
                    sums[new, feature] += weight * columns[feature, i]
                if old >= 0:
                    mass[old] -= weight
                    changed[old] = 1
                    for feature in range(features):
                        sums[old, feature] -= weight * columns[feature, i]
        if metric == MANHATTAN:
            _place_medians(columns, weights, order, labels, mass, below, centres)
        for i in range(n):
            nearest[i] = far
        moved = 0
        for cluster in range(k):
            if mass[cluster] > 0 and changed[cluster]:
                changed[cluster], to_measure[moved] = 0, cluster
                moved += 1
                for feature in range(features if metric == EUCLIDEAN else 0):
                    centres[cluster, feature] = sums[cluster, feature] / mass[cluster]
        measure(columns, centres, to_measure[:moved], metric, distances)
        for cluster in range(k):
            if mass[cluster] > 0:
                _assign_if_nearer(distances[cluster], cluster, nearest, labels)
        for cluster in range(k):
            if mass[cluster] == 0:
                for i in range(n):
                    distances[cluster, i] = far
                _best_candidate(
                    columns, weights, nearest, metric, draw, centres[k:], to_measure, distances[k:], distances[cluster]
                )
                _assign_if_nearer(distances[cluster], cluster, nearest, labels)
                before = 1e300
        cost = _cost(weights, nearest, nearest)
        if cost == 0 or cost >= before * (1 - TOLERANCE):
            break
        before = cost
