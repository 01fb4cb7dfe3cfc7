"""A trial's path as one reach from its first position to its last, as the R package mousetrap measures it.

Positions are taken as they were logged, with no resampling. Of several with one timestamp, the last counts.
"""

import math

import numpy as np

from analysis import scratch
from analysis.arrays import Floats, Ints, Ints16
from analysis.compiled import kernel, subroutine
from analysis.gestures.log import LOAD, POSITION, START, VISIBLE, Log
from analysis.measures.activity import REST_MS
from analysis.measures.variables import TIME_STEPS

REACH = ["max_deviation_px", "mean_deviation_px", "path_area_px2", "x_flips", "initiation_ms"]


def reach_measures(log: Log) -> dict[str, Floats]:
    """Return the measures of REACH for each trial. One that ends where it began has no line to deviate from."""
    return dict(zip(REACH, _measure(*_columns(log)).T, strict=True))


def time_normalised(log: Log) -> Floats:
    """Return each trial's path as (trials, TIME_STEPS, 2), at equal steps of time; NaN for a trial with none.

    A path starts at (0, 0), and is mirrored to end at a negative x and a positive y.
    """
    return _normalise(*_columns(log))


def _columns(log: Log) -> tuple[Ints, Floats, Floats, Floats, Ints16, Ints]:
    """Return the log's columns, and space for the rows of its longest trial."""
    bounds = log.bounds
    space = scratch.empty(int(np.diff(bounds).max(initial=0)), np.intp)
    return bounds, log.t_ms, log.x, log.y, log.flags, space


@subroutine()
def _samples(first: int, stop: int, t_ms: Floats, flags: Ints16, rows: Ints) -> Ints:
    """Return a trial's rows that count, in the space that `rows` lends."""
    own_ms, own_flags, count, last_ms = t_ms[first:stop], flags[first:stop], 0, np.nan
    for place in range(own_ms.size):
        if own_flags[place] & POSITION:
            count += own_ms[place] != last_ms
            rows[count - 1], last_ms = first + place, own_ms[place]
    return rows[:count]


@subroutine()
def _mirror(x: Floats, y: Floats, first: int, last: int) -> tuple[float, float]:
    """Return the signs that turn a path to end at a negative x and a positive y."""
    return -1.0 if x[last] > x[first] else 1.0, -1.0 if y[last] < y[first] else 1.0


@kernel(allocates=True)
def _measure(bounds: Ints, t_ms: Floats, x: Floats, y: Floats, flags: Ints16, space: Ints) -> Floats:
    found = np.full((bounds.size - 1, 5), np.nan)
    for trial in range(bounds.size - 1):
        rows = _samples(bounds[trial], bounds[trial + 1], t_ms, flags, space)
        if not rows.size:
            continue
        first, last = rows[0], rows[-1]
        sign_x, sign_y = _mirror(x, y, first, last)
        end_x, end_y = sign_x * (x[last] - x[first]), sign_y * (y[last] - y[first])
        largest = total = twice_area = flips = heading = before_x = before_y = 0.0
        still, moved = first, False
        for row in rows:
            across, along = sign_x * (x[row] - x[first]), sign_y * (y[row] - y[first])
            deviation = across * end_y - along * end_x  # Times the line's length. The other option is to its right.
            largest = deviation if abs(deviation) > abs(largest) else largest
            total += deviation
            twice_area += before_x * along - across * before_y
            if across != before_x:
                flips += heading * (across - before_x) < 0
                heading = across - before_x
            moved = moved or across != 0 or along != 0
            still = still if moved else row
            before_x, before_y = across, along
        length = math.hypot(end_x, end_y)
        if length > 0:
            found[trial, 0] = largest / length
            found[trial, 1] = total / rows.size / length
            found[trial, 2] = twice_area / 2
        found[trial, 3] = flips
        found[trial, 4] = t_ms[still] - _appeared_ms(bounds[trial], still, t_ms, flags)
    return found


@subroutine()
def _appeared_ms(first: int, row: int, t_ms: Floats, flags: Ints16) -> float:
    """Return when the page last appeared before a row, or else when the trial's log begins."""
    while row > first and not flags[row] & (LOAD | START | VISIBLE):
        row -= 1
    return t_ms[row]


@kernel(allocates=True)
def _normalise(bounds: Ints, t_ms: Floats, x: Floats, y: Floats, flags: Ints16, space: Ints) -> Floats:
    paths = np.full((bounds.size - 1, TIME_STEPS, 2), np.nan)
    for trial in range(bounds.size - 1):
        rows = _samples(bounds[trial], bounds[trial + 1], t_ms, flags, space)
        if rows.size < 2:
            continue
        first, last, place = rows[0], rows[-1], 1
        sign_x, sign_y = _mirror(x, y, first, last)
        start_ms = _appeared_ms(bounds[trial], first, t_ms, flags)
        for step in range(TIME_STEPS):
            now_ms = start_ms + (t_ms[last] - start_ms) * step / (TIME_STEPS - 1)
            while place + 1 < rows.size and t_ms[rows[place]] < now_ms:
                place += 1
            before, after = rows[place - 1], rows[place]
            # A logger that writes only on a change is silent during a rest, so the move came at the end of a long gap.
            share = 1 - min((t_ms[after] - now_ms) / min(t_ms[after] - t_ms[before], REST_MS), 1)
            paths[trial, step, 0] = sign_x * (x[before] + share * (x[after] - x[before]) - x[first])
            paths[trial, step, 1] = sign_y * (y[before] + share * (y[after] - y[before]) - y[first])
    return paths
