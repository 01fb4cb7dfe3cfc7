"""The size of the viewport over time, and how long each area was in it."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis import scratch
from analysis.areas.boxes import BOTTOM, LEFT, RIGHT, TOP, Boxes, contains, holds_at
from analysis.areas.moments import Moments, latest_rows
from analysis.arrays import Bools, Floats, Ints, Ints16
from analysis.compiled import kernel, subroutine
from analysis.errors import InputError
from analysis.gestures.log import SCROLL, require_columns

SIZES = ["viewport_width", "viewport_height", "page_height"]
IN_VIEW_SHARE = 0.5  # Of the area or, if that is smaller, of the viewport; across and down.


@dataclass(frozen=True)
class Views:
    """The stretches of time in which the viewport showed one part of the page, in order of trial and time."""

    bounds: Ints  # Those of a trial are bounds[trial]:bounds[trial + 1]. It has none if its viewport is unknown.
    t_ms: Floats
    onset_ms: Floats  # The time on task before it.
    duration_ms: Floats
    offset: Floats  # (n, 2)
    sizes: Floats  # (n, 3): SIZES. The page's height may be NaN.


def viewport_sizes(layouts: pd.DataFrame | None, trials: pd.DataFrame | None, trial_ids: pd.Index) -> pd.DataFrame:
    """Return trial (its number), t_ms and SIZES for each change: from a layouts table, or else a trials table."""
    parts, laid_out = [np.empty((0, 5))], np.zeros(0, np.intp)
    if layouts is not None:
        require_columns(layouts, "layouts", ["trial_id", "t_ms", "content", "page"])
        laid_out = trial_ids.get_indexer(layouts["trial_id"].astype("str"))
        sizes = _pairs(layouts["content"]), _pairs(layouts["page"])[:, 1]
        parts.append(np.column_stack([laid_out, _numbers(layouts, "t_ms"), *sizes]))
    if trials is not None:
        require_columns(trials, "trials", ["trial_id"])
        trial = trial_ids.get_indexer(trials["trial_id"].astype("str"))
        stated = np.column_stack([trial, np.zeros(len(trial)), *(_numbers(trials, name) for name in SIZES)])
        parts.append(stated[~np.isin(trial, laid_out)])
    rows = np.vstack(parts)
    rows[:, 2:] = np.where(rows[:, 2:] > 0, rows[:, 2:], np.nan)
    rows = rows[(rows[:, 0] >= 0) & ~np.isnan(rows[:, 1:4]).any(axis=1)]
    rows = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
    return pd.DataFrame({"trial": rows[:, 0].astype(np.intp), **dict(zip(["t_ms", *SIZES], rows.T[1:], strict=True))})


def _numbers(table: pd.DataFrame, name: str) -> Floats:
    if name not in table:
        return np.full(len(table), np.nan)
    return pd.to_numeric(table[name], errors="coerce").to_numpy(np.float64, na_value=np.nan)


def _pairs(cells: pd.Series) -> Floats:
    try:
        pairs = [json.loads(cell) if isinstance(cell, str) else cell for cell in cells]
        return np.array([pair if np.ndim(pair) else [np.nan] * 2 for pair in pairs], float).reshape(len(cells), 2)
    except (ValueError, TypeError) as error:
        raise InputError(f"Column {cells.name} of the layouts table must hold pairs, such as [1280, 720].") from error


def scrolling_known(moments: Moments) -> Bools:
    """Say for each trial whether its offsets can be trusted: they are logged, or it never scrolled."""
    return moments.offsets_known | (moments.count(SCROLL) == 0)


def find_views(moments: Moments, sizes: pd.DataFrame, box_changes: tuple[Ints, Floats]) -> Views:
    """Return the views, given moments that are split wherever the viewport's size or a box changed."""
    size_trial, size_ms = sizes["trial"].to_numpy(copy=True), sizes["t_ms"].to_numpy(copy=True)
    size_bounds = np.searchsorted(size_trial, np.arange(len(moments.bounds)))

    begins = _mark_scrolls(moments.flags, moments.offset, scratch.empty(len(moments.flags), np.bool_))
    changes = np.concatenate([moments.latest(*box_changes), moments.latest(size_trial, size_ms)])
    begins[changes[changes >= 0]] = True
    begins[moments.bounds[:-1][np.diff(moments.bounds) > 0]] = True
    first = np.flatnonzero(begins)
    duration_ms = np.add.reduceat(moments.visible_ms, first) if len(first) else np.zeros(0)

    known = (np.diff(size_bounds) > 0) & scrolling_known(moments)
    trial = np.repeat(np.arange(len(known)), np.diff(np.searchsorted(first, moments.bounds)))
    kept = known[trial] & (duration_ms > 0)
    first, trial = first[kept], trial[kept]
    # The first size holds from the start.
    size = np.maximum(latest_rows(size_bounds, size_ms, trial, moments.t_ms[first]), size_bounds[trial])
    return Views(
        np.searchsorted(first, moments.bounds),
        moments.t_ms[first],
        moments.elapsed_ms[first],
        duration_ms[kept],
        moments.offset.take(first, axis=0),
        np.ascontiguousarray(sizes[SIZES].to_numpy()).take(size, axis=0),
    )


@kernel()
def _mark_scrolls(flags: Ints16, offset: Floats, marked: Bools) -> Bools:
    for m in range(flags.size):
        moved = m > 0 and (offset[m, 0] != offset[m - 1, 0] or offset[m, 1] != offset[m - 1, 1])
        marked[m] = moved or flags[m] & SCROLL > 0
    return marked


def time_in_view(views: Views, boxes: Boxes, wanted: Bools) -> dict[str, Floats]:
    """Return in_view_ms, first_in_view_ms and in_view_at_end for each area; NaN if unknown or not `wanted`.

    As for visits, a fixed box covers the page that scrolls under it.
    """
    found = np.tile([0.0, np.nan, 0.0], (len(boxes.areas), 1))
    chosen = np.flatnonzero(wanted[boxes.area] | boxes.fixed)
    where = np.searchsorted(chosen, boxes.bounds), boxes.area[chosen], boxes.edges[chosen], boxes.fixed[chosen]
    _add_views(views.bounds, views.t_ms, views.onset_ms, views.duration_ms, views.offset, views.sizes, *where, found)
    found[~wanted | (np.diff(views.bounds) == 0)[boxes.trial]] = np.nan
    return dict(zip(["in_view_ms", "first_in_view_ms", "in_view_at_end"], found.T, strict=True))


@kernel(allocates=True)
def _add_views(
    bounds: Ints,
    t_ms: Floats,
    onset_ms: Floats,
    duration_ms: Floats,
    offset: Floats,
    sizes: Floats,
    box_bounds: Ints,
    area: Ints,
    edges: Floats,
    fixed: Bools,
    found: Floats,
) -> None:
    counted = np.full(len(found), -1)  # Each area's latest view, so that two of its boxes count once.
    for trial in range(bounds.size - 1):
        first, stop = box_bounds[trial], box_bounds[trial + 1]
        covers = edges[first:stop][fixed[first:stop]]
        for view in range(bounds[trial], bounds[trial + 1]):
            for box in range(first, stop):
                x, y = (0.0, 0.0) if fixed[box] else (offset[view, 0], offset[view, 1])
                top, bottom, least_height = _shown(edges[box, TOP] - y, edges[box, BOTTOM] - y, sizes[view, 1])
                left, right, least_width = _shown(edges[box, LEFT] - x, edges[box, RIGHT] - x, sizes[view, 0])
                if bottom - top < least_height or right - left < least_width:
                    continue
                if counted[area[box]] == view or not holds_at(edges, box, t_ms[view]):
                    continue
                if len(covers) and not fixed[box]:
                    covered = _covered_px2(left, top, right, bottom, covers, t_ms[view])
                    if bottom - top - covered / (right - left) < least_height:
                        continue
                if counted[area[box]] < 0:
                    found[area[box], 1] = onset_ms[view]
                found[area[box], 0] += duration_ms[view]
                found[area[box], 2] = view == bounds[trial + 1] - 1
                counted[area[box]] = view


@subroutine(inline="always")
def _shown(low: float, high: float, size: float) -> tuple[float, float, float]:
    """Return the ends of a span's part within a viewport of this size, and how long that must be to be in view."""
    return max(low, 0.0), min(high, size), IN_VIEW_SHARE * min(high - low, size)


@subroutine()
def _covered_px2(left: float, top: float, right: float, bottom: float, covers: Floats, t_ms: float) -> float:
    """Return how much of a rectangle lies under any of the boxes. They may overlap, so it is cut at all their edges."""
    covered, x = 0.0, left
    while x < right:
        next_x, y = _next_edge(covers, LEFT, RIGHT, x, right), top
        while y < bottom:
            next_y = _next_edge(covers, TOP, BOTTOM, y, bottom)
            for box in range(len(covers)):
                if contains(covers, box, x, y) and holds_at(covers, box, t_ms):
                    covered += (next_x - x) * (next_y - y)
                    break
            y = next_y
        x = next_x
    return covered


@subroutine(inline="always")
def _next_edge(edges: Floats, low: int, high: int, after: float, limit: float) -> float:
    for box in range(len(edges)):
        for edge in (edges[box, low], edges[box, high]):
            if after < edge < limit:
                limit = edge
    return limit
