"""What a cursor table says of each moment, in the form that areas and measures use."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from analysis import scratch
from analysis.arrays import Bools, Floats, Ints, Ints16, Ints32
from analysis.compiled import kernel
from analysis.gestures.log import Log
from analysis.gestures.timeline import timeline_of


@dataclass(frozen=True)
class Moments:
    """The logged moments of some trials, in order. Each holds until the next."""

    # For each trial. Its moments are bounds[trial]:bounds[trial + 1].
    trial_ids: pd.Index
    bounds: Ints
    offsets_known: Bools
    time_ms: Floats  # The time on task.
    # For each moment.
    t_ms: Floats
    flags: Ints16  # Those of `analysis.gestures.log`.
    hand: Floats  # (n, 2): the cursor in the viewport.
    offset: Floats  # (n, 2): how far the page is scrolled.
    visible: Bools  # Whether the page is on show until the next moment.
    segment: Ints32  # The number of its unbroken stretch of cursor; -1 where the cursor's place is unknown.

    @cached_property
    def trial(self) -> Ints:
        return np.repeat(np.arange(len(self.trial_ids)), np.diff(self.bounds))

    @cached_property
    def visible_ms(self) -> Floats:
        """For how long the page is on show, until the next moment."""
        return _visible_ms(self.t_ms, self.visible, scratch.empty(len(self.t_ms)))

    @cached_property
    def cursor_ms(self) -> Floats:
        """For how long the cursor is on the page, until the next moment."""
        return _cursor_ms(self.visible_ms, self.segment, scratch.empty(len(self.t_ms)))

    @cached_property
    def elapsed_ms(self) -> Floats:
        """The time on task so far: since the trial's first moment, without the time that the page was hidden."""
        return _elapsed_ms(self.bounds, self.visible_ms, scratch.empty(len(self.t_ms)))

    def count(self, flag: int) -> Ints:
        """Return each trial's number of moments that have a flag."""
        return count_flagged(self.bounds, self.flags, flag, 0)

    def latest(self, trial: Ints, t_ms: Floats) -> Ints:
        """Return for each trial and time the last moment that is not after it, or -1."""
        return latest_rows(self.bounds, self.t_ms, np.array(trial), np.array(t_ms))

    def split_at(self, trial: Ints, t_ms: Floats) -> "Moments":
        """Add a moment, at which nothing is logged, for each of these times that lies between two."""
        if not len(trial):
            return self
        order = np.lexsort((t_ms, trial))
        trial, t_ms = trial[order], t_ms[order].astype(np.float64)
        before = self.latest(trial, t_ms)
        between = (before >= 0) & (before + 1 < self.bounds[trial + 1])
        between[1:] &= (trial[1:] != trial[:-1]) | (t_ms[1:] != t_ms[:-1])
        between[between] = self.t_ms[before[between]] < t_ms[between]
        if not between.any():
            return self
        trial, t_ms, before = trial[between], t_ms[between], before[between]
        columns = {}
        for name in ("t_ms", "flags", "hand", "offset", "visible", "segment"):
            old = getattr(self, name)
            columns[name] = scratch.empty((len(old) + len(before), *old.shape[1:]), old.dtype)
            _repeat_rows(old.reshape(-1), old[0].size, before, columns[name].reshape(-1))
        added = before + np.arange(1, len(before) + 1)
        columns["t_ms"][added], columns["flags"][added] = t_ms, 0
        columns["segment"][added[self.segment[before] != self.segment[before + 1]]] = -1
        return replace(self, bounds=self.bounds + np.searchsorted(trial, np.arange(len(self.bounds))), **columns)


def read_moments(log: Log) -> Moments:
    timeline = timeline_of(log)
    segment = _number_segments(timeline.first, timeline.last, scratch.empty(len(timeline.t_ms), np.int32))
    columns = timeline.t_ms, timeline.flags, timeline.hand, timeline.offset, timeline.visible
    return Moments(timeline.trial_ids, timeline.bounds, timeline.offsets_known, timeline.reading_ms, *columns, segment)


@kernel()
def _number_segments(first: Ints, last: Ints, segment: Ints32) -> Ints32:
    segment[:] = -1
    for number in range(first.size):
        segment[first[number] : last[number] + 1] = number
    return segment


@kernel()
def _visible_ms(t_ms: Floats, visible: Bools, found: Floats) -> Floats:
    for m in range(t_ms.size - 1):
        found[m] = (t_ms[m + 1] - t_ms[m]) if visible[m] else 0.0
    found[-1:] = 0.0
    return found


@kernel()
def _cursor_ms(visible_ms: Floats, segment: Ints32, found: Floats) -> Floats:
    for m in range(segment.size - 1):
        found[m] = visible_ms[m] if segment[m] >= 0 and segment[m] == segment[m + 1] else 0.0
    found[-1:] = 0.0
    return found


@kernel()
def _elapsed_ms(bounds: Ints, visible_ms: Floats, found: Floats) -> Floats:
    for trial in range(bounds.size - 1):
        elapsed_ms = 0.0
        for m in range(bounds[trial], bounds[trial + 1]):
            found[m] = elapsed_ms
            elapsed_ms += visible_ms[m]
    return found


@kernel()
def _repeat_rows(values: np.ndarray, width: int, rows: Ints, found: np.ndarray) -> None:
    """Copy a flattened table of that width, with each of `rows` once more after itself."""
    start = 0
    for added in range(rows.size + 1):
        stop = (rows[added] + 1) * width if added < rows.size else values.size
        source, target = values[start:stop], found[start + added * width :]
        for place in range(source.size):
            target[place] = source[place]
        start = stop - width


@kernel(allocates=True)
def count_flagged(bounds: Ints, flags: Ints16, flag: int, without: int) -> Ints:
    """Return each trial's number of rows that have one flag and not another."""
    counts = np.zeros(bounds.size - 1, np.int64)
    for trial in range(counts.size):
        own, count = flags[bounds[trial] : bounds[trial + 1]], 0
        for row in range(own.size):
            count += own[row] & (flag | without) == flag
        counts[trial] = count
    return counts


@kernel(allocates=True)
def latest_rows(bounds: Ints, times: Floats, trial: Ints, t_ms: Floats) -> Ints:
    """Return for each trial and time the last of the trial's rows that is not after it, or -1, as for trial -1."""
    rows = np.full(trial.size, -1)
    for i in range(trial.size):
        if trial[i] >= 0:
            low, high = bounds[trial[i]], bounds[trial[i] + 1]
            while low < high:
                middle = (low + high) // 2
                if times[middle] <= t_ms[i]:
                    rows[i], low = middle, middle + 1
                else:
                    high = middle
    return rows
