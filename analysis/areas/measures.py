"""The measures of each area, from the cursor or from fixations."""

import numpy as np
import pandas as pd

from analysis.areas.boxes import Boxes, index_boxes
from analysis.areas.meanings import AREA_MEASURES
from analysis.areas.moments import Moments
from analysis.areas.page_views import PageViews, read_inputs, read_page_views
from analysis.areas.positions import Positions, fixation_positions
from analysis.areas.reading import SKIPPED, first_passes
from analysis.areas.table import WORD, complete_areas
from analysis.areas.viewports import time_in_view
from analysis.areas.visits import Visits, find_visits
from analysis.arrays import Bools, Floats, Ints, Ints16
from analysis.compiled import kernel
from analysis.gestures.log import CLICK, POSITION, require_columns

# The cursor's stays on a word count only between these lengths, as in Wilcox, Ding, Sachan & Jäger (2024).
STAY_MS = (160.0, 4000.0)


def area_measures(
    positions: pd.DataFrame,
    areas: pd.DataFrame,
    *,
    cursor: pd.DataFrame | None = None,
    layouts: pd.DataFrame | None = None,
    trials: pd.DataFrame | None = None,
    stay_ms: tuple[float, float] = STAY_MS,
) -> pd.DataFrame:
    """Measure the time, visits and reading of each area, from the cursor or from fixations.

    Parameters
    ----------
    positions
        A cursor table or, if it has ``duration_ms``, a fixations table.
    areas
        An areas table: ``trial_id``, ``name``, ``x``, ``y``, ``width`` and ``height``, and optionally ``kind``,
        ``index``, ``t_ms``, ``end_ms`` and ``fixed``. Areas of one kind with an index are in reading order.
    cursor
        With fixations, the cursor table, which tells when the page was hidden and how far it was scrolled.
    layouts, trials
        With a cursor table, where to find the viewport's size, for time in view: an export's layouts table, or a
        trials table with ``viewport_width`` and ``viewport_height``.
    stay_ms
        With a cursor table, the lengths between which a stay is taken for reading. A stay on a word counts only between
        them. In other areas, a shorter stay is passing through, and is left out of the measures of reading order.

    Returns
    -------
    A row for each area of each trial that has positions: ``trial_id``, ``name``, ``kind``, ``index``, ``in_view_ms``,
    ``first_in_view_ms``, ``in_view_at_end``, ``total_ms``, ``visits``, ``first_visit_ms``, ``clicks``, and for areas in
    reading order ``first_pass_ms``, ``go_past_ms``, ``regression_out`` and ``skipped``. What the tables cannot tell is
    NaN.

    Examples
    --------
    >>> words = pd.DataFrame({"name": ["word_1", "word_2", "word_3"], "x": [0, 50, 100]})
    >>> words = words.assign(trial_id="a", y=0, width=50, height=20)
    >>> fixations = pd.DataFrame({"t_ms": [0, 300, 600], "x": [10, 110, 60], "duration_ms": [200, 250, 100]})
    >>> area_measures(fixations.assign(trial_id="a", y=10), words)[["name", "total_ms", "go_past_ms", "skipped"]]
         name  total_ms  go_past_ms  skipped
    0  word_1     200.0       200.0      0.0
    1  word_2     100.0         0.0      1.0
    2  word_3     250.0       350.0      0.0
    """
    require_columns(positions, "positions", ["trial_id", "t_ms", "x", "y"])
    areas = complete_areas(areas)
    if "duration_ms" not in positions:
        return cursor_area_measures(read_page_views(read_inputs(positions), areas, layouts, trials), stay_ms)
    fixations = fixation_positions(positions, cursor, scrolled=areas["fixed"].any())
    return gaze_area_measures(fixations, index_boxes(areas, fixations.trial_ids))


def gaze_area_measures(fixations: Positions, boxes: Boxes) -> pd.DataFrame:
    """Return the table of `area_measures` for fixations."""
    visits = find_visits(fixations, boxes)
    duration_ms = visits.sums(fixations.duration_ms)
    onset_ms = fixations.onset_ms[visits.first]
    return _table(boxes, _of_visits(visits, onset_ms, duration_ms) | _of_reading(boxes, visits, duration_ms))


def cursor_area_measures(pages: PageViews, stay_ms: tuple[float, float] = STAY_MS) -> pd.DataFrame:
    """Return the table of `area_measures` for the cursor."""
    moments, boxes = pages.moments, pages.boxes
    assert boxes
    positions = pages.positions
    visits = find_visits(positions, boxes)
    stays = visits.first, visits.last, moments.flags, positions.interrupted, positions.duration_ms
    visit_clicks, unmoved_ms = _clicks_and_unmoved_ms(*stays)
    clicks = visits.by_area(visit_clicks)

    # Until the cursor first moves on a page, its place is inferred, and the spotlight is not yet there.
    is_word = (boxes.areas["kind"] == WORD).to_numpy()
    on_word = is_word[visits.area]
    unlit_ms = on_word * unmoved_ms
    onset_ms = positions.onset_ms[visits.first] + unlit_ms
    duration_ms = (visits.sums(positions.duration_ms) - unlit_ms).round(3)
    counted = ~on_word | ((duration_ms > stay_ms[0]) & (duration_ms < stay_ms[1]))
    visits, onset_ms, duration_ms = visits.take(counted), onset_ms[counted], duration_ms[counted]

    read = duration_ms > stay_ms[0]
    read[read] = ~_left_behind(boxes, visits.take(read), moments)
    measures = _of_visits(visits, onset_ms, duration_ms) | _of_reading(boxes, visits.take(read), duration_ms[read])
    measures = {
        name: np.where(pages.inputs.has_mouse[boxes.trial], values, np.nan) for name, values in measures.items()
    }
    in_view = time_in_view(pages.views, boxes, ~is_word) if pages.views else {}
    return _table(boxes, measures | in_view | {"clicks": clicks})


@kernel(allocates=True)
def _clicks_and_unmoved_ms(
    first: Ints, last: Ints, flags: Ints16, interrupted: Bools, duration_ms: Floats
) -> tuple[Floats, Floats]:
    """Return each visit's clicks, and its time before the first position that was logged since an interruption."""
    clicks, unmoved_ms = np.zeros(first.size), np.zeros(first.size)
    for visit in range(first.size):
        earlier = first[visit]
        while not (flags[earlier] & POSITION or interrupted[earlier]):
            earlier -= 1
        moved = flags[earlier] & POSITION > 0
        for m in range(first[visit], last[visit] + 1):
            moved = moved or flags[m] & POSITION > 0
            if flags[m] & CLICK:
                clicks[visit] += 1
            if not moved:
                unmoved_ms[visit] += duration_ms[m]
    return clicks, unmoved_ms


@kernel(allocates=True)
def _second_positions(bounds: Ints, flags: Ints16) -> Ints:
    """Return the moment of each trial's second logged position, or else the trial's end."""
    found = bounds[1:].copy()
    for trial in range(found.size):
        logged = 0
        for m in range(bounds[trial], bounds[trial + 1]):
            logged += flags[m] & POSITION > 0
            if logged == 2:
                found[trial] = m
                break
    return found


def _left_behind(boxes: Boxes, visits: Visits, moments: Moments) -> Bools:
    """Mark the stay that a trial opens with, if the cursor next goes to an earlier area of that kind.

    The page before left the cursor there. Taken for reading, it would have all the text above it skipped.
    """
    opening = visits.first < _second_positions(moments.bounds, moments.flags)[boxes.trial[visits.area]]
    index = pd.Series(_reading_order(boxes)[visits.area])
    return opening & (index.groupby(_texts(boxes)[visits.area]).shift(-1) < index).to_numpy()


def _of_visits(visits: Visits, onset_ms: Floats, duration_ms: Floats) -> dict[str, Floats]:
    return {
        "total_ms": visits.by_area(duration_ms),
        "visits": visits.by_area(),
        "first_visit_ms": visits.of_first(onset_ms),
    }


def _of_reading(boxes: Boxes, visits: Visits, duration_ms: Floats) -> dict[str, Floats]:
    index = _reading_order(boxes)
    ordered = ~np.isnan(index)
    area, duration_ms = visits.area[ordered[visits.area]], duration_ms[ordered[visits.area]]
    visit, passes = first_passes(_texts(boxes)[area], index[area], duration_ms)
    measures = {name: np.where(ordered, value, np.nan) for name, value in SKIPPED.items()}
    for name, values in passes.items():
        measures[name][area[visit]] = values
    return measures


def _reading_order(boxes: Boxes) -> Floats:
    return boxes.areas["index"].to_numpy(np.float64, na_value=np.nan)


def _texts(boxes: Boxes) -> np.ndarray:
    """Number each area by its trial and kind, which together have one reading order."""
    kind, kinds = pd.factorize(boxes.areas["kind"], use_na_sentinel=False)
    return boxes.trial * len(kinds) + kind


def _table(boxes: Boxes, measures: dict[str, Floats]) -> pd.DataFrame:
    return pd.concat([boxes.areas, pd.DataFrame(measures, columns=list(AREA_MEASURES), dtype=float).round(3)], axis=1)
