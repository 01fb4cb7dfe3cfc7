"""A log's state at each timestamp (viewport position and scroll offset), and its uninterrupted segments."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis import scratch
from analysis.arrays import Bools, Floats, Ints, Ints16
from analysis.compiled import kernel
from analysis.gestures.log import (
    END,
    HIDDEN,
    LEAVE,
    LOAD,
    POSITION,
    SCROLL,
    START,
    VISIBLE,
    Log,
    read_log,
)
from analysis.gestures.scrolling import subtract_scrolling

MAX_SILENCE_MS = 60_000.0


@dataclass(frozen=True)
class Timeline:
    """A moment is all the rows of one trial and timestamp. A segment is a run of moments with no interruption."""

    trial_ids: pd.Index
    # For each trial. Its moments are bounds[trial]:bounds[trial + 1].
    bounds: Ints
    complete: Bools
    offsets_known: Bools
    reading_ms: Floats
    # For each moment. The cursor is at hand + offset on the page; both have shape (n, 2).
    t_ms: Floats
    flags: Ints16
    hand: Floats
    offset: Floats
    visible: Bools  # Whether the page is on show from this moment to the next.
    # For each segment: its trial, and its first and last moment.
    trial: Ints
    first: Ints
    last: Ints

    @property
    def segment_numbers(self) -> Ints:
        """For each segment, the number of interruptions before it in its trial."""
        return np.arange(self.trial.size) - np.searchsorted(self.trial, self.trial)


def build_timeline(cursor: pd.DataFrame) -> Timeline:
    """Return the moments and segments of a cursor table, whatever the order of its rows and however often repeated."""
    return timeline_of(read_log(cursor))


def timeline_of(log: Log) -> Timeline:
    bounds, size, trials = log.bounds.copy(), log.t_ms.size, len(log.trial_ids)
    complete, known = np.zeros((2, trials), np.bool_)
    numbers = scratch.empty(5 * size)  # One large array is quicker to get than three.
    merged = numbers[:size], scratch.empty(size, np.int16), *numbers[size:].reshape(2, size, 2)
    _merge_moments(bounds, log.t_ms, log.x, log.y, log.flags, complete, known, *merged)
    t_ms, flags, hand, offset = (column[: bounds[-1]] for column in merged)
    subtract_scrolling(bounds, complete, known, t_ms, flags, hand, offset)

    reading_ms, segments = np.zeros(trials), scratch.empty((3, t_ms.size), np.int64)
    visible = scratch.empty(t_ms.size, np.bool_)
    count = _find_segments(bounds, complete, t_ms, flags, hand, reading_ms, visible, segments)
    trial, first, last = segments[:, :count].copy()
    return Timeline(
        log.trial_ids, bounds, complete, known, reading_ms, t_ms, flags, hand, offset, visible, trial, first, last
    )


@kernel()
def _merge_moments(
    bounds: Ints,
    row_ms: Floats,
    x: Floats,
    y: Floats,
    row_flags: Ints16,
    complete: Bools,
    known: Bools,
    t_ms: Floats,
    flags: Ints16,
    page: Floats,
    offset: Floats,
) -> None:
    """Fill one entry for each moment, carrying offsets forward, and turn `bounds` from rows into moments."""
    row = m = 0
    for trial in range(bounds.size - 1):
        page_x = page_y = scroll_x = scroll_y = 0.0
        stop = bounds[trial + 1]
        while row < stop:
            now_ms, flag = row_ms[row], row_flags[row]
            if flag == POSITION and (row + 1 == stop or row_ms[row + 1] != now_ms):  # The usual case, kept quick.
                page_x, page_y = x[row], y[row]
                row += 1
            else:
                # Of several values with one timestamp, the latest is taken to be the farthest from the value before.
                position, scroll = (-1.0, page_x, page_y), (-1.0, scroll_x, scroll_y)
                while row < stop and row_ms[row] == now_ms:
                    flag |= row_flags[row]
                    if row_flags[row] & POSITION:
                        other = (abs(x[row] - page_x) + abs(y[row] - page_y), x[row], y[row])
                        position = other if other > position else position
                    elif row_flags[row] & SCROLL:
                        other = (abs(x[row] - scroll_x) + abs(y[row] - scroll_y), x[row], y[row])
                        scroll = other if other > scroll else scroll
                        known[trial] |= x[row] != 0 or y[row] != 0
                    row += 1
                _, page_x, page_y = position
                _, scroll_x, scroll_y = scroll
                if flag & LOAD and not flag & SCROLL:
                    scroll_x = scroll_y = 0.0
                if flag & START:
                    complete[trial] = known[trial] = True
            t_ms[m], flags[m] = now_ms, flag
            page[m, 0], page[m, 1], offset[m, 0], offset[m, 1] = page_x, page_y, scroll_x, scroll_y
            m += 1
        bounds[trial + 1] = m


@kernel()
def _find_segments(
    bounds: Ints,
    complete: Bools,
    t_ms: Floats,
    flags: Ints16,
    hand: Floats,
    reading_ms: Floats,
    visible: Bools,
    segments: Ints,
) -> int:
    """Fill a column of `segments` (trial, first moment, last moment) for each, add up reading time, and count them."""
    count = 0
    for trial in range(bounds.size - 1):
        begin, stop = bounds[trial], bounds[trial + 1]
        shown_ms, whole = 0.0, complete[trial]
        first, placed = -1, False  # Where the open segment began, and whether it has had a position.
        showing, inside, seen = True, True, False  # The tab shows; the pointer is in it; it has had a position.
        own_ms, own_flags, own_visible = t_ms[begin:stop], flags[begin:stop], visible[begin:stop]
        for place in range(own_ms.size):
            m, flag = begin + place, own_flags[place]
            if placed and place + 1 < own_ms.size and flag | own_flags[place + 1] == POSITION:
                gap_ms = own_ms[place + 1] - own_ms[place]
                if gap_ms <= MAX_SILENCE_MS:  # The usual case, kept quick: the cursor goes on within a segment.
                    shown_ms, own_visible[place] = shown_ms + gap_ms, True
                    continue
            if flag & (LOAD | START | VISIBLE | POSITION):
                showing = True
            if flag & (START | POSITION):
                inside = True
            if flag & POSITION:
                first = m if first < 0 else first
                if not placed:
                    for earlier in range(first, m):
                        hand[earlier, 0], hand[earlier, 1] = hand[m, 0], hand[m, 1]
                placed = seen = True
            if (flag & HIDDEN and not flag & VISIBLE) or (flag & END and not flag & (LOAD | START)):
                showing = False
            if flag & LEAVE:
                inside = False

            # Whether the time up to the next moment is unaccounted for.
            lost = m + 1 == stop
            if not lost:
                gap_ms, coming = t_ms[m + 1] - t_ms[m], flags[m + 1]
                lost = coming & (LOAD | START | VISIBLE) > 0 and coming & (HIDDEN | END) == 0
                lost = lost or (gap_ms > MAX_SILENCE_MS and not whole)
                if showing and not lost:
                    shown_ms += gap_ms
            visible[m] = showing and not lost

            # A page that closes and opens again within one timestamp still ends the segment that led up to it.
            if first >= 0 and (lost or not showing or not inside or (flag & (HIDDEN | END) and first < m)):
                if placed or (seen and first < m):
                    segments[0, count], segments[1, count], segments[2, count] = trial, first, m
                    count += 1
                first, placed = -1, False
            # In a complete record the cursor rests from the moment the page shows until it first moves.
            if first < 0 and whole and flag & (START | VISIBLE) and showing and inside and not lost:
                first = m
        reading_ms[trial] = shown_ms
    return count
