"""Cursor samples, fixations and predicted gaze in one form: positions that each hold for a while."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis import scratch
from analysis.areas.moments import Moments, read_moments
from analysis.areas.pauses import paused_ms, pauses_of, shows_page
from analysis.arrays import Bools, Floats, Ints, Ints32
from analysis.compiled import kernel
from analysis.errors import InputError
from analysis.gestures.log import read_log, require_columns

FIXATION = ["t_ms", "x", "y", "duration_ms"]
# A trial whose first row comes later than this is on a device's own clock, whose zero is not the trial's start.
LATEST_FIRST_ROW_MS = 10_000


@dataclass(frozen=True)
class Positions:
    """The positions of some trials, in order. Those of a trial are bounds[trial]:bounds[trial + 1]."""

    trial_ids: pd.Index
    bounds: Ints
    t_ms: Floats  # The time, on the trial's clock, whose boxes the position is held against.
    page: Floats  # (n, 2)
    offset: Floats  # (n, 2): how far the page was scrolled.
    onset_ms: Floats  # The time on task before it.
    duration_ms: Floats
    interrupted: Bools  # Whether an interruption came just before it.


def cursor_positions(moments: Moments) -> Positions:
    """Return the cursor's position at each moment, NaN where unknown. A resting cursor goes along with the scroll."""
    page, interrupted = scratch.empty(moments.hand.shape), scratch.empty(len(moments.t_ms), np.bool_)
    _place_cursor(moments.hand, moments.offset, moments.segment, page, interrupted)
    times = moments.elapsed_ms, moments.cursor_ms
    return Positions(moments.trial_ids, moments.bounds, moments.t_ms, page, moments.offset, *times, interrupted)


@kernel()
def _place_cursor(hand: Floats, offset: Floats, segment: Ints32, page: Floats, interrupted: Bools) -> None:
    for m in range(segment.size):
        for axis in range(2):
            page[m, axis] = hand[m, axis] + offset[m, axis] if segment[m] >= 0 else np.nan
        interrupted[m] = m == 0 or segment[m] != segment[m - 1]


def weighted_positions(table: pd.DataFrame, cursor: pd.DataFrame | None = None) -> Positions:
    """Return the rows of a table of trial_id, x, y and duration_ms as they are. `cursor` tells the scroll offsets."""
    require_columns(table, "positions", ["trial_id", "x", "y", "duration_ms"])
    trial, trial_ids = pd.factorize(table["trial_id"].astype("str"), sort=True)
    order = np.argsort(trial, kind="stable")[np.count_nonzero(trial < 0) :]
    trial, (t_ms, x, y, duration_ms) = trial[order], _numbers(table.reindex(columns=FIXATION), "positions")[order].T
    middle = t_ms + duration_ms / 2
    offset = scroll_offsets(_moments_of(cursor), trial_ids, trial, middle)
    bounds, unbroken = np.searchsorted(trial, np.arange(len(trial_ids) + 1)), np.zeros(len(trial), bool)
    return Positions(trial_ids, bounds, middle, np.column_stack([x, y]), offset, t_ms, duration_ms.copy(), unbroken)


def fixation_positions(
    fixations: pd.DataFrame, cursor: pd.DataFrame | None, *, scrolled: bool, moments: Moments | None = None
) -> Positions:
    """Return the fixations that fall while the page was on show, which the cursor table tells.

    With `scrolled`, they get its scroll offsets too, which only fixed boxes need. `moments` saves reading them.
    """
    log = pd.DataFrame(columns=["trial_id", "t_ms"]) if cursor is None else cursor
    require_columns(fixations, "fixations", ["trial_id", *FIXATION])
    require_columns(log, "cursor", ["trial_id", "t_ms"])
    fixations = fixations.dropna(subset=["trial_id", *FIXATION])
    values = _numbers(fixations[FIXATION], "fixations")
    trial, trial_ids = pd.factorize(fixations["trial_id"].astype("str"), sort=True)
    order = np.lexsort((values[:, 0], trial))
    trial, (t_ms, x, y, duration_ms) = trial[order], values[order].T
    bounds = np.searchsorted(trial, np.arange(len(trial_ids) + 1))

    logged = log.groupby(log["trial_id"].astype("str")).indices
    log_ms, showing = log["t_ms"].to_numpy(float), shows_page(log)
    middle, times = t_ms + duration_ms / 2, np.empty((3, len(trial)))
    for number, trial_id in enumerate(trial_ids):
        own, rows = slice(bounds[number], bounds[number + 1]), logged.get(trial_id, np.empty(0, int))
        first_ms = np.nanmin(log_ms[rows], initial=t_ms[own][0])
        start_ms = first_ms if first_ms > LATEST_FIRST_ROW_MS else 0.0
        times[:, own] = _on_task(t_ms[own], duration_ms[own], start_ms, pauses_of(log_ms[rows], showing[rows]))
    kept = times[1] > times[0]
    trial, middle, (onset, end, paused) = trial[kept], middle[kept], times[:, kept]
    return Positions(
        trial_ids,
        np.searchsorted(trial, np.arange(len(trial_ids) + 1)),
        middle,
        np.column_stack([x[kept], y[kept]]),
        scroll_offsets((moments or _moments_of(cursor)) if scrolled else None, trial_ids, trial, middle),
        onset,
        end - onset,
        np.diff(paused, prepend=0) > 0,
    )


def _moments_of(cursor: pd.DataFrame | None) -> Moments | None:
    return read_moments(read_log(cursor)) if cursor is not None and {"x", "y"} <= set(cursor.columns) else None


def scroll_offsets(moments: Moments | None, trial_ids: pd.Index, trial: Ints, t_ms: Floats) -> Floats:
    """Return how far the page was scrolled in each trial at each time: not at all, where the cursor table is silent."""
    offset = np.zeros((len(trial), 2))
    if moments:
        moment = moments.latest(moments.trial_ids.get_indexer(trial_ids)[trial], t_ms)
        offset[moment >= 0] = moments.offset[moment[moment >= 0]]
    return offset


def _on_task(t_ms: Floats, duration_ms: Floats, start_ms: float, pauses: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the time on task at each fixation's onset and end, and the time paused before its middle."""
    # A fixation that was under way at the start counts from there.
    onset, end = np.maximum(t_ms, start_ms), np.maximum(t_ms + duration_ms, start_ms)
    onset, end = (time - start_ms - paused_ms(time, pauses) for time in (onset, end))
    return onset, end, paused_ms(t_ms + duration_ms / 2, pauses)


def _numbers(table: pd.DataFrame, name: str) -> Floats:
    try:
        return table.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"The {name} table must hold numbers in {', '.join(table.columns)}: {error}.") from error
