"""Positions relative to areas, which carry over between layouts of one page whatever the size of the window."""

import math

import numpy as np
import pandas as pd
from numba import types
from numba.typed import Dict

from analysis.areas.boxes import BOTTOM, LEFT, RIGHT, SINCE, TOP, UNTIL, Boxes, contains, holds_at, index_boxes
from analysis.areas.positions import Positions, weighted_positions
from analysis.areas.table import BOX, WORD, complete_areas
from analysis.arrays import Bools, Floats, Ints
from analysis.compiled import kernel, subroutine

PLACE = ["across", "down", "dx", "dy"]
CELL_PX = 24
ROWS_AT_ONCE = 100_000
OUTSIDE_PX = 0.01  # The least distance of a position that is not in its box.
_CELL_KEY = types.UniTuple(types.int64, 3)  # Its box, column and line.


def innermost(boxes: pd.DataFrame) -> pd.DataFrame:
    """Return the boxes, indexed by name, that hold no smaller one: paragraphs but not the body, from the top down."""
    boxes = boxes[(boxes["width"] > 0) & (boxes["height"] > 0) & ~boxes.index.duplicated()]
    return boxes.iloc[innermost_rows(*np.hsplit(boxes[BOX].to_numpy(np.float64), 2))]


def innermost_rows(corner: Floats, size: Floats) -> Ints:
    """Return the rows that `innermost` keeps, given each box's top left corner and its size."""
    order = np.lexsort(corner.T)
    return order[_are_innermost(np.column_stack([corner, corner + size]), order)]


def relative_positions(positions: pd.DataFrame, areas: pd.DataFrame) -> pd.DataFrame:
    """Return what `relative_cells` does for a table of trial_id, t_ms, x, y and duration_ms."""
    weighted = weighted_positions(positions)
    areas = complete_areas(areas)
    cells = relative_cells(weighted, index_boxes(areas[~areas["fixed"]], weighted.trial_ids))
    return cells.astype({"trial_id": "str", "name": "str"})


def relative_cells(positions: Positions, boxes: Boxes) -> pd.DataFrame:
    """Return trial_id, name, across, down, dx, dy and duration_ms: each trial's time, summed in small cells.

    A cell's mean position is given by the nearest innermost area: its share of the way across and down that, and its
    pixels outside it. Where a trial has no areas, the name is empty and dx and dy are page pixels. The trial_id
    and name are categories.
    """
    chosen = np.flatnonzero((boxes.areas["kind"] != WORD).to_numpy()[boxes.area])
    area, edges = boxes.area[chosen], boxes.edges[chosen]
    where = positions.bounds, positions.t_ms, positions.page, positions.offset, positions.duration_ms
    cells = _sum_cells(*where, np.searchsorted(chosen, boxes.bounds), area, edges, boxes.fixed[chosen])
    trial, owner = cells[:, 0].astype(np.intp), cells[:, 1].astype(np.intp)
    name, names = pd.factorize(pd.concat([boxes.areas["name"], pd.Series([""], dtype="str")]))  # No area is -1.
    labels = {
        "trial_id": pd.Categorical.from_codes(trial, positions.trial_ids, validate=False),
        "name": pd.Categorical.from_codes(name[owner], names, validate=False),
    }
    means = {side: cells[:, 2 + place] / cells[:, 6] for place, side in enumerate(PLACE)}
    return pd.DataFrame(labels | means | {"duration_ms": cells[:, 6]}, copy=False)


def place_cells(cells: pd.DataFrame, boxes: pd.DataFrame) -> Floats:
    """Return where cells lie, as (n, 2), among boxes that are indexed by name; NaN where their area is not there."""
    names = cells["name"].astype("category").cat
    on_page = pd.DataFrame([[0.0] * 4], [""], BOX)
    x, y, width, height = pd.concat([boxes[BOX], on_page]).reindex(names.categories).to_numpy(float).T[:, names.codes]
    across, down, dx, dy = (cells[name].to_numpy() for name in PLACE)
    return np.column_stack([x + across * width + dx, y + down * height + dy])


@kernel(allocates=True)
def _are_innermost(edges: Floats, boxes: Ints) -> Bools:
    innermost = np.ones(boxes.size, np.bool_)
    for place, outer in enumerate(boxes):
        for inner in boxes:
            if (
                edges[outer, LEFT] <= edges[inner, LEFT] + 1
                and edges[outer, TOP] <= edges[inner, TOP] + 1
                and edges[outer, RIGHT] >= edges[inner, RIGHT] - 1
                and edges[outer, BOTTOM] >= edges[inner, BOTTOM] - 1
                and _surface(edges, outer) > _surface(edges, inner) * (1 + 1e-9)
            ):
                innermost[place] = False
    return innermost


@subroutine(inline="always")
def _surface(edges: Floats, box: int) -> float:
    return (edges[box, RIGHT] - edges[box, LEFT]) * (edges[box, BOTTOM] - edges[box, TOP])


@subroutine()
def _anchors(first: int, stop: int, t_ms: float, area: Ints, edges: Floats, fixed: Bools) -> tuple[Ints, float, float]:
    """Return a trial's fixed and innermost boxes at a time, one for each area, and from when to when they hold."""
    since, until = -np.inf, np.inf
    held, count = np.empty(stop - first, np.int64), 0
    for box in range(first, stop):
        for change in (edges[box, SINCE], edges[box, UNTIL]):
            since, until = (max(since, change), until) if change <= t_ms else (since, min(until, change))
        wanted = holds_at(edges, box, t_ms)
        for other in held[: count if wanted else 0]:
            wanted = wanted and area[other] != area[box]
        if wanted:
            held[count] = box
            count += 1
    held = held[:count]
    scrolling = held[~fixed[held]]
    return np.concatenate((held[fixed[held]], scrolling[_are_innermost(edges, scrolling)])), since, until


@kernel(allocates=True)
def _sum_cells(
    bounds: Ints,
    t_ms: Floats,
    page: Floats,
    offset: Floats,
    duration_ms: Floats,
    box_bounds: Ints,
    area: Ints,
    edges: Floats,
    fixed: Bools,
) -> Floats:
    """Return a row for each cell: its trial and area, the sums of PLACE times duration, and its duration."""
    cells, count = np.empty((ROWS_AT_ONCE, 7)), 0
    for trial in range(bounds.size - 1):
        rows, first = Dict.empty(_CELL_KEY, types.int64), count  # Each cell's row, from the trial's first.
        start = stop = bounds[trial]
        while start < bounds[trial + 1]:
            anchors, since, until = _anchors(box_bounds[trial], box_bounds[trial + 1], t_ms[start], area, edges, fixed)
            stop, limit = start + 1, min(bounds[trial + 1], start + ROWS_AT_ONCE)
            while stop < limit and not (t_ms[stop] < since or t_ms[stop] >= until):
                stop += 1
            if count + stop - start > len(cells):
                cells = _doubled(cells, count)
            own = slice(start, stop)
            _add_cells(page[own], offset[own], duration_ms[own], anchors, area, edges, fixed, rows, cells[first:])
            start, count = stop, first + len(rows)
        cells[first:count, 0] = trial
    return cells[:count]


@subroutine()
def _doubled(cells: Floats, count: int) -> Floats:
    more = np.empty((2 * len(cells), cells.shape[1]))
    for row in range(count):
        for column in range(cells.shape[1]):
            more[row, column] = cells[row, column]
    return more


@subroutine()
def _add_cells(
    page: Floats,
    offset: Floats,
    duration_ms: Floats,
    anchors: Ints,
    area: Ints,
    edges: Floats,
    fixed: Bools,
    rows: dict[tuple[int, int, int], int],
    cells: Floats,
) -> None:
    """Add positions that share their anchors to one trial's cells."""
    last_key, cell, count = (-2, 0, 0), 0, len(rows)
    for row in range(duration_ms.size):
        x, y = page[row, 0], page[row, 1]
        if not (duration_ms[row] > 0 and np.isfinite(x + y)):
            continue
        # The first box that holds the position, or else the nearest that scrolls with the page.
        box, least = -1, np.inf
        for other in anchors:
            if contains(edges, other, x - offset[row, 0] * fixed[other], y - offset[row, 1] * fixed[other]):
                box = other
                break
        for place in range(anchors.size if box < 0 else 0):
            other = anchors[place]
            dx = max(edges[other, LEFT] - x, x - edges[other, RIGHT], 0.0)
            dy = max(edges[other, TOP] - y, y - edges[other, BOTTOM], 0.0)
            if dx * dx + dy * dy < least and not fixed[other]:
                box, least = other, dx * dx + dy * dy
        if box < 0:
            across, down, dx, dy = 0.0, 0.0, x, y
            key = (box, math.floor(x / CELL_PX), math.floor(y / CELL_PX))
        else:
            if fixed[box]:
                x, y = x - offset[row, 0], y - offset[row, 1]
            across, dx, column = _along(x, edges[box, LEFT], edges[box, RIGHT])
            down, dy, line = _along(y, edges[box, TOP], edges[box, BOTTOM])
            key = (box, column, line)
        if key != last_key:
            last_key, cell = key, rows.setdefault(key, count)
            if cell == count:
                count += 1
                cells[cell, 1] = area[box] if box >= 0 else -1
                cells[cell, 2:] = 0.0
        weight = duration_ms[row]
        cells[cell, 2] += across * weight
        cells[cell, 3] += down * weight
        cells[cell, 4] += dx * weight
        cells[cell, 5] += dy * weight
        cells[cell, 6] += weight


@subroutine()
def _along(value: float, low: float, high: float) -> tuple[float, float, int]:
    """Return the share of the way from low to high, the pixels outside them, and a cell that never spans either."""
    cell = math.floor((value - low) / CELL_PX)
    if value < low:
        return 0.0, min(value - low, -OUTSIDE_PX), cell
    if value >= high:
        return 1.0, max(value - high, OUTSIDE_PX), cell + 1
    return (value - low) / (high - low), 0.0, cell
