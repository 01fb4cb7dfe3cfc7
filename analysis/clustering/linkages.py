"""Single, complete and centroid linkage on a square matrix of distances. Merge i makes node n + i.

Single and complete linkage give SciPy's merges, ties included (Müllner 2011). SciPy reads a condensed matrix by
columns as well as rows, which takes five times as long, and its centroid linkage has no weights and only one distance.
"""

from typing import Any

import numpy as np

from analysis.arrays import Floats, Floats32, Ints
from analysis.clustering.space import Space, measure
from analysis.compiled import kernel, subroutine


def single_linkage(distances: Floats32) -> Ints:
    """Return the merges along the minimum spanning tree."""
    links, heights = np.empty((len(distances) - 1, 2), np.intp), np.empty(len(distances) - 1, np.float32)
    _prim(distances, distances[0].copy(), np.zeros(len(distances), np.float32), links, heights)
    return _as_merges(links, heights)


def complete_linkage(distances: Floats32) -> Ints:
    """Return the merges of the two clusters whose farthest points are nearest, again and again."""
    links, heights = np.empty((len(distances) - 1, 2), np.intp), np.empty(len(distances) - 1, np.float32)
    (chain, merges_seen), gone = np.zeros((2, len(distances)), np.intp), np.zeros(len(distances), np.float32)
    _nearest_neighbour_chain(distances.copy(), chain, merges_seen, gone, links, heights)
    return _as_merges(links, heights)


def centroid_linkage(space: Space, metric: int) -> Ints:
    """Return the merges of the two clusters whose means are nearest, again and again.

    Each cluster keeps a lower bound on the distance to its neighbour, which is measured again only when it is the
    smallest of all.
    """
    n = len(space)
    columns, mass, nodes = space.columns.copy(), space.weights.copy(), np.arange(n)
    bounds = _neighbour_distances(space.pairwise(metric))
    merges, done = np.empty((n - 1, 2), np.intp), 0
    while done < n - 1:
        # Merged clusters are dropped now and then, so that they are not measured any more.
        stop = done + len(nodes) // 8 + 1
        left = _merge_centroids(columns, mass, nodes, bounds, metric, merges[done:stop], n + done) == 0
        columns, mass, nodes, bounds = columns.compress(left, axis=1), mass[left], nodes[left], bounds[left]
        done = stop
    return merges


def _as_merges(links: Ints, heights: Floats32) -> Ints:
    """Turn links between points into merges of nodes, lowest first."""
    merges = links[np.argsort(heights, kind="stable")]
    _replace_by_roots(merges, np.arange(2 * len(links) + 1))
    return merges


@kernel()
def _replace_by_roots(merges: Ints, parent: Ints) -> None:
    for step in range(len(merges)):
        for side in range(2):
            node = merges[step, side]
            while parent[node] != node:
                parent[node] = parent[parent[node]]
                node = parent[node]
            merges[step, side], parent[node] = node, len(merges) + 1 + step


def _neighbour_distances(distances: Floats32) -> Floats32:
    np.fill_diagonal(distances, np.inf)
    nearest = distances.min(axis=1)
    np.fill_diagonal(distances, 0)
    return nearest


@subroutine()
def _nearest(distances: Floats32, gone: Floats32) -> int:
    """Return the first of the smallest distances, passing over those for which `gone` is infinite and not 0.

    Distances order as their bits do, and unlike an argmin, a minimum of integers is found many at a time.
    """
    smallest: Any = 2**63 - 1
    for i in range(len(distances)):
        bits = max(np.float32(distances[i]).view(np.int32), np.float32(gone[i]).view(np.int32))
        smallest = min(smallest, np.int64(bits) << 32 | i)
    return smallest % 2**32


@kernel()
def _prim(distances: Floats32, to_tree: Floats32, gone: Floats32, links: Ints, heights: Floats32) -> None:
    latest = 0
    for step in range(len(links)):
        gone[latest] = np.inf
        for i in range(len(to_tree)):
            to_tree[i] = min(to_tree[i], distances[latest, i])
        nearest = _nearest(to_tree, gone)
        links[step, 0], links[step, 1], heights[step] = latest, nearest, to_tree[nearest]
        latest = nearest


@kernel()
def _nearest_neighbour_chain(
    distances: Floats32, chain: Ints, merges_seen: Ints, gone: Floats32, links: Ints, heights: Floats32
) -> None:
    """Follow nearest neighbours until two are each other's, and merge them. A row learns of merges when it is read."""
    n = len(distances)
    length = step = first_left = 0
    while step < len(links):
        if length == 0:
            while gone[first_left]:
                first_left += 1
            chain[0], length = first_left, 1
        a = chain[length - 1]
        _catch_up(distances[a], links[merges_seen[a] : step])
        merges_seen[a], distances[a, a] = step, np.inf
        b = _nearest(distances[a], gone)
        if length == 1 or distances[a, b] < distances[a, chain[length - 2]]:
            chain[length] = b
            length += 1
            continue
        b = chain[length - 2]
        _catch_up(distances[b], links[merges_seen[b] : step])
        low, high = min(a, b), max(a, b)
        links[step, 0], links[step, 1], heights[step] = low, high, distances[a, b]
        for i in range(n):
            distances[high, i] = max(distances[high, i], distances[low, i])
        gone[low] = np.inf
        step, length = step + 1, length - 2
        merges_seen[high] = step


@subroutine()
def _catch_up(row: Floats32, links: Ints) -> None:
    for at in range(len(links)):
        low, high = np.uint64(links[at, 0]), np.uint64(links[at, 1])
        row[high] = max(row[high], row[low])


@kernel(allocates=True)
def _merge_centroids(
    columns: Floats32, mass: Floats, nodes: Ints, bounds: Floats32, metric: int, merges: Ints, first_node: int
) -> Floats32:
    """Fill in the merges. Return infinity for each cluster that went into another, and 0 for the others."""
    gone = np.zeros(len(mass), np.float32)
    done = 0
    while done < len(merges):
        kept = _nearest(bounds, gone)
        lowest = bounds[kept]
        other = _find_neighbour(columns, kept, metric, gone, bounds)
        if bounds[kept] <= lowest:
            merges[done, 0], merges[done, 1] = nodes[kept], nodes[other]
            mass[kept] += mass[other]
            share = mass[other] / mass[kept]
            for feature in range(len(columns)):
                columns[feature, kept] += (columns[feature, other] - columns[feature, kept]) * share
            nodes[kept] = first_node + done
            gone[other] = np.inf
            _find_neighbour(columns, kept, metric, gone, bounds)
            done += 1
    return gone


@subroutine()
def _find_neighbour(columns: Floats32, cluster: int, metric: int, gone: Floats32, bounds: Floats32) -> int:
    """Return the cluster's nearest neighbour, and make that distance its bound."""
    centre, distances = np.empty((1, len(columns)), np.float32), np.empty((1, len(gone)), np.float32)
    for feature in range(len(columns)):
        centre[0, feature] = columns[feature, cluster]
    measure(columns, centre, np.zeros(1, np.intp), metric, distances)
    row = distances[0]
    row[cluster] = np.inf
    nearest = _nearest(row, gone)
    bounds[cluster] = row[nearest]
    return nearest
