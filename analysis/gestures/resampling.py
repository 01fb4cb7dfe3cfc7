"""Put the hand's path on an even time grid, so that gestures do not depend on how often the mouse reports."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Bools, Floats, Ints, Ints16
from analysis.compiled import kernel
from analysis.gestures.log import END, HIDDEN, LEAVE, POSITION
from analysis.gestures.segmentation import MIN_STEP_PX
from analysis.gestures.timeline import MAX_SILENCE_MS, Timeline

STEP_MS = 40.0
MAX_INTERPOLATED_STEPS = 2.5
# A poll is slower than the standard step by more than a timer's jitter, and no slower than once a second.
SLOW_POLL_MS = (44.0, 1100.0)
# Up to this, one interval is evidence enough of a poll. A slower one must show itself three times.
USUAL_POLL_MS = 250.0
MAX_READING_MS = 24 * 3_600_000.0
MAX_SPAN_MS = 366 * MAX_READING_MS
TOO_LONG = "over 24 hours of reading, or over a year from first row to last"
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Grid:
    """Each trial's step and whether it is too long to resample; each segment's first grid time and point count."""

    step_ms: Floats
    too_long: Bools
    start_ms: Floats
    points: Ints


def plan_grid(timeline: Timeline) -> Grid:
    """Return the grid times of every segment. They count from the trial's first row, across interruptions."""
    t_ms, bounds, trial, last = timeline.t_ms, timeline.bounds, timeline.trial, timeline.last
    step_ms = _steps(timeline)
    too_long = timeline.reading_ms > MAX_READING_MS
    origin_ms, step = t_ms[bounds[trial]], step_ms[trial]
    too_long[trial[t_ms[bounds[trial + 1] - 1] - origin_ms > MAX_SPAN_MS]] = True

    lowest = np.ceil((t_ms[timeline.first] - origin_ms) / step - _ROUNDING)
    end = (t_ms[last] - origin_ms) / step
    # Where the log just falls silent the cursor stays put, so one more point keeps the end of its last move.
    silent = (last + 1 == bounds[trial + 1]) | (t_ms.take(last + 1, mode="clip") - t_ms[last] > MAX_SILENCE_MS)
    silent &= timeline.flags[last] & (POSITION | HIDDEN | LEAVE | END) == POSITION
    highest = np.where(silent, np.ceil(end - _ROUNDING), np.floor(end + _ROUNDING))
    points = np.where(too_long[trial], 0, highest - lowest + 1).astype(np.int64)
    return Grid(step_ms, too_long, origin_ms + lowest * step, points)


def resample(timeline: Timeline, grid: Grid, segments: Ints) -> tuple[Floats, Floats, Ints]:
    """Return the viewport x and y of the segments' grid points, end to end, and the bounds of each segment in them."""
    bounds = np.concatenate([[0], np.cumsum(grid.points[segments])])
    x, y = np.empty(bounds[-1]), np.empty(bounds[-1])
    first, last, step_ms = timeline.first[segments], timeline.last[segments], grid.step_ms[timeline.trial[segments]]
    _interpolate(
        timeline.t_ms, timeline.flags, timeline.hand, first, last, grid.start_ms[segments], step_ms, bounds, x, y
    )
    return x, y, bounds


def _steps(timeline: Timeline) -> Floats:
    """Return each trial's step: 40 ms, or its logger's interval if it was polled more slowly.

    Long intervals alone prove nothing, since a browser is silent while the hand is still. But a browser reports
    within a frame once the hand moves, so only a poll shows whole strides after long intervals.
    """
    step_ms = np.full(len(timeline.trial_ids), STEP_MS)
    samples = np.flatnonzero(timeline.flags & POSITION)
    edges = np.searchsorted(samples, timeline.bounds)
    gap_ms = np.diff(timeline.t_ms[samples], prepend=-np.inf)
    gap_ms[edges[edges < samples.size]] = np.inf
    slow = np.flatnonzero((gap_ms > SLOW_POLL_MS[0]) & (gap_ms <= SLOW_POLL_MS[1]))
    strides = slow[np.hypot(*(timeline.hand[samples[slow]] - timeline.hand[samples[slow - 1]]).T) >= MIN_STEP_PX]
    stride_edges = np.searchsorted(strides, edges)
    quick = np.diff(np.searchsorted(np.flatnonzero(gap_ms <= SLOW_POLL_MS[0]), edges))
    for trial in np.flatnonzero((np.diff(stride_edges) > quick) & ~timeline.complete):
        intervals = np.sort(gap_ms[strides[stride_edges[trial] : stride_edges[trial + 1]]])
        # Longer intervals are polls that were skipped because nothing had moved.
        quartile = intervals[(intervals.size - 1) // 4]
        polls = intervals[np.abs(intervals - quartile) <= quartile / 4]
        if quartile <= USUAL_POLL_MS or polls.size >= max(3, intervals.size / 2):
            step_ms[trial] = np.round(polls[(polls.size - 1) // 2], 3)
    return step_ms


@kernel()
def _interpolate(
    t_ms: Floats,
    flags: Ints16,
    hand: Floats,
    first: Ints,
    last: Ints,
    start_ms: Floats,
    step_ms: Floats,
    bounds: Ints,
    x: Floats,
    y: Floats,
) -> None:
    for segment in range(first.size):
        step = step_ms[segment]
        before = after = first[segment]
        for point in range(bounds[segment], bounds[segment + 1]):
            now = start_ms[segment] + (point - bounds[segment]) * step
            while after <= last[segment] and (t_ms[after] <= now + _ROUNDING or not flags[after] & POSITION):
                if flags[after] & POSITION:
                    before = after
                after += 1
            x[point], y[point] = hand[before, 0], hand[before, 1]
            if after <= last[segment] and t_ms[after] - t_ms[before] <= MAX_INTERPOLATED_STEPS * step + _ROUNDING:
                share = (now - t_ms[before]) / (t_ms[after] - t_ms[before])
                x[point] += share * (hand[after, 0] - hand[before, 0])
                y[point] += share * (hand[after, 1] - hand[before, 1])
