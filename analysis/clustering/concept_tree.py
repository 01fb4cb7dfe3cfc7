"""Cobweb's tree (Fisher 1987; Gennari, Langley & Fisher 1989), grown by the rules of Weka 3.6.

Points are measured in acuities. A node's impurity is its count times the sum over features of 1 - 1 / max(1, SD). The
category utility of a parent's children is then the parent's impurity less theirs, over the parent's count times the
number of children, in units of 1 / (2 sqrt(pi) acuity).
"""

import math
from typing import Any, cast

import numpy as np

from analysis import simd
from analysis.arrays import Floats, Ints
from analysis.clustering.space import Labels
from analysis.compiled import kernel, subroutine

# NumPy integers, because Numba compiles a function again for each Python constant that it is called with.
# Nodes with a fixed role: one that stays empty (and stands for "no node"), the point being placed, and the root.
_NONE, _POINT, _ROOT = cast("list[int]", np.arange(3))
_EMPTY, _ONE, _TWO = cast("list[int]", np.arange(3))
_NEW_LEAF, _HOST, _MERGE, _SPLIT = cast("list[int]", np.arange(4))

# A node's row holds its count, its impurity, then the sum of each feature and the sum of its square.
_COUNT, _IMPURITY, _SUMS = range(3)
_LANES = 8  # Features are padded with constants, which add no impurity, to a multiple of this.
# A node's links. The list of free nodes hangs from the children of _NONE.
_CHILD, _SIBLING = range(2)


# Scores this close are a tie, which the first wins. Left to rounding, the tree would depend on the processor.
_TIE = 1e-9


class Cobweb:
    """Grows trees at one acuity, the floor on a standard deviation, by adding `points[arrivals]` one by one."""

    def __init__(self, points: Floats, arrivals: Ints, acuity: float) -> None:
        self.utility_unit = 1 / (2 * math.sqrt(math.pi) * acuity)
        # A feature whose SD cannot pass the acuity, even between its two extremes, changes no utility.
        scaled = points[:, np.ptp(points, axis=0) > math.sqrt(2) * acuity] / acuity
        scaled = np.pad(scaled, [(0, 0), (0, -scaled.shape[1] % _LANES)])
        leaves = np.column_stack([np.ones(len(points)), np.zeros(len(points)), scaled, scaled**2])
        self._leaves, self._arrivals = np.ascontiguousarray(leaves), arrivals
        self._same_between = (math.inf, math.inf)

    def labels(self, cutoff: float) -> Labels:
        """Return the node at which each point comes to rest, in the tree pruned at this positive category utility."""
        cutoff /= self.utility_unit
        # The last tree stands while a higher cutoff would have pruned nothing more as it grew.
        if not self._same_between[0] <= cutoff <= self._same_between[1]:
            size = 2 * len(self._arrivals) + 8
            nodes, links = np.zeros((size, self._leaves.shape[1])), np.zeros((size, 2), dtype=np.int64)
            links[_NONE, _CHILD], links[_ROOT + 1 : -1, _SIBLING] = _ROOT + 1, np.arange(_ROOT + 2, size)
            kids, promoted = np.empty((2, size), dtype=np.int64)
            self._same_between = cutoff, _grow(self._leaves, self._arrivals, cutoff, nodes, links, kids, promoted)
            self._labels = np.empty(len(self._leaves), dtype=np.int32)
            _classify(self._leaves, nodes, links, kids, self._labels)
        return self._labels


_kernel = kernel(fastmath=True, error_model="numpy")
_inlined = subroutine(fastmath=True, error_model="numpy", forceinline=True)


@_inlined
def _impurity(nodes: Floats, a: int, b: int, c: int) -> float:
    """Return the impurity of three nodes together."""
    n = nodes[a, _COUNT] + nodes[b, _COUNT] + nodes[c, _COUNT]
    share, freedom = 1 / n, 1 / max(n - 1, 1.0)
    features = (nodes.shape[1] - _SUMS) // 2
    one, total = simd.full(_LANES, 1.0), simd.full(_LANES, 0.0)
    for column in range(_SUMS, _SUMS + features, _LANES):
        sums, squares = _pooled(nodes, a, b, c, column), _pooled(nodes, a, b, c, column + features)
        total += one - one / simd.sqrt(simd.maximum((squares - sums * sums * share) * freedom, one))
    return n * simd.total(total)


@_inlined
def _pooled(nodes: Floats, a: int, b: int, c: int, column: int) -> Any:
    first, second = simd.load(nodes, a, column, _LANES), simd.load(nodes, b, column, _LANES)
    return first + second + simd.load(nodes, c, column, _LANES)


@_inlined
def _combine(nodes: Floats, into: int, a: int, b: int, impurity: float) -> None:
    for i in range(nodes.shape[1]):
        nodes[into, i] = nodes[a, i] + nodes[b, i]
    nodes[into, _IMPURITY] = impurity


@_inlined
def _list_children(links: Ints, parent: int, kids: Ints, size: int) -> int:
    """Append the parent's children to the first `size` kids, and return the new size."""
    node = links[parent, _CHILD]
    while node != _NONE:
        kids[size] = node
        node, size = links[node, _SIBLING], size + 1
    return size


@_inlined
def _adopt(links: Ints, parent: int, kids: Ints, size: int) -> None:
    """Put the first `size` kids before the parent's children."""
    for i in range(size - 1, -1, -1):
        links[kids[i], _SIBLING], links[parent, _CHILD] = links[parent, _CHILD], kids[i]


@_inlined
def _new_node(nodes: Floats, links: Ints, a: int, b: int, impurity: float) -> int:
    """Return a childless node that holds what a and b hold."""
    node = links[_NONE, _CHILD]
    links[_NONE, _CHILD] = links[node, _SIBLING]
    links[node, _CHILD] = links[node, _SIBLING] = _NONE
    _combine(nodes, node, a, b, impurity)
    return node


@_inlined
def _best_action(
    nodes: Floats, kids: Ints, size: int, parent_impurity: float, may_merge: np.bool_
) -> tuple[float, int, int]:
    """Return the best way to place the point among the kids: utility times the parent's count, action, and best host.

    As in Weka, a merge is tried only if the best host is not the first, and trying it moves the pair to the end.
    """
    gain, best, second, best_cost, second_cost = parent_impurity, 0, 0, 0.0, 0.0
    for i in range(size):
        gain -= nodes[kids[i], _IMPURITY]
        cost = _impurity(nodes, kids[i], _NONE, _POINT) - nodes[kids[i], _IMPURITY]
        if i == 0 or cost < best_cost - _TIE:
            second, second_cost = best, best_cost if i else cost
            best, best_cost = i, cost
        elif cost < second_cost - _TIE:
            second, second_cost = i, cost
    a, b = kids[best], kids[second]
    utility, action = gain / (size + 1), _NEW_LEAF
    if (gain - best_cost) / size > utility + _TIE:
        utility, action = (gain - best_cost) / size, _HOST
    if may_merge and a != b:
        merged = (gain + nodes[a, _IMPURITY] + nodes[b, _IMPURITY] - _impurity(nodes, a, b, _POINT)) / (size - 1)
        if merged > utility + _TIE:
            utility, action = merged, _MERGE
        _remove(kids, _remove(kids, size, a), b)
        kids[size - 2], kids[size - 1] = a, b
    return utility, action, a


@_inlined
def _remove(kids: Ints, size: int, node: int) -> int:
    kept = 0
    for i in range(size):
        kids[kept] = kids[i]
        kept += kids[i] != node
    return kept


@_kernel
def _grow(
    leaves: Floats, arrivals: Ints, cutoff: float, nodes: Floats, links: Ints, kids: Ints, promoted: Ints
) -> float:
    """Grow the tree, and return the lowest utility that passed the cutoff."""
    lowest_kept = 1e300
    for arrival in arrivals:
        for i in range(leaves.shape[1]):
            nodes[_POINT, i] = leaves[arrival, i]
        node = _ROOT
        while node != _NONE:
            impurity = _impurity(nodes, node, _NONE, _POINT)
            size = _list_children(links, node, kids, _EMPTY)
            if size == 0:
                utility, action, host = (impurity - nodes[node, _IMPURITY]) / 2, _NEW_LEAF, _NONE
            else:
                utility, action, host = _best_action(nodes, kids, size, impurity, np.True_)
            if size and links[host, _CHILD] != _NONE:
                for i in range(size):
                    promoted[i] = kids[i]
                promoted_size = _list_children(links, host, promoted, _remove(promoted, size, host))
                split = _best_action(nodes, promoted, promoted_size, impurity, np.True_)[0]
                if split > utility + _TIE:
                    utility, action = split, _SPLIT
            utility /= nodes[node, _COUNT] + 1
            links[node, _CHILD] = _NONE
            if utility < cutoff:
                while size:  # Free all that was below the node.
                    promoted[0] = kids[size - 1]
                    size = _list_children(links, promoted[0], kids, size - 1)
                    _adopt(links, _NONE, promoted, _ONE)
                _combine(nodes, node, node, _POINT, impurity)
                break
            lowest_kept = min(lowest_kept, utility)
            if action == _SPLIT:  # The host's children take its place, and the point is weighed here again.
                _adopt(links, node, promoted, promoted_size)
                kids[0] = host
                _adopt(links, _NONE, kids, _ONE)
                continue
            if action == _MERGE:
                a, b = promoted[0], promoted[1] = kids[size - 2], kids[size - 1]
                size -= 1
                host = kids[size - 1] = _new_node(nodes, links, a, b, _impurity(nodes, a, b, _NONE))
                _adopt(links, host, promoted, _TWO)
            elif action == _NEW_LEAF:
                if size == 0:  # A leaf hands what it held to its first child.
                    kids[0], size = _new_node(nodes, links, node, _NONE, nodes[node, _IMPURITY]), 1
                kids[size] = _new_node(nodes, links, _POINT, _NONE, 0.0)
                host, size = _NONE, size + 1
            _adopt(links, node, kids, size)
            _combine(nodes, node, node, _POINT, impurity)
            node = host
    return lowest_kept


@_kernel
def _classify(leaves: Floats, nodes: Floats, links: Ints, kids: Ints, labels: Labels) -> None:
    """Send each point down the finished tree, until it reaches a leaf or would do better as a new one."""
    for point in range(len(leaves)):
        for i in range(leaves.shape[1]):
            nodes[_POINT, i] = leaves[point, i]
        node = _ROOT
        while links[node, _CHILD] != _NONE:
            size = _list_children(links, node, kids, _EMPTY)
            # As in Weka, the point counts towards the parent's size here, but not towards its SDs.
            impurity = nodes[node, _IMPURITY] * (1 + 1 / nodes[node, _COUNT])
            _, action, host = _best_action(nodes, kids, size, impurity, np.False_)
            if action == _NEW_LEAF:
                break
            node = host
        labels[point] = node
