"""Separate the hand's movement from the page's. The private functions take the moments of one trial."""

from analysis.arrays import Bools, Floats, Ints, Ints16
from analysis.compiled import kernel, subroutine
from analysis.gestures.log import LOAD, POSITION, SCROLL

# Half a frame. A browser sends a frame's pointer move before its scroll, though the move includes the new offset.
SCROLL_LAG_MS = 8.0
# A first offset beyond two notches of the wheel may mean that the page was already scrolled when the log began.
FIRST_SCROLL_PX = 250.0
# Vertical over sideways travel. In AdSERP's trials, it is over 6 across scrolls, and under 4.3 elsewhere.
STEEPEST_HAND = 5.0
POLLED_SHARE = 0.9
FEWEST_STEPS = 10  # Across scroll rows, to judge a whole trial by.


@kernel()
def subtract_scrolling(
    bounds: Ints, complete: Bools, known: Bools, t_ms: Floats, flags: Ints16, position: Floats, offset: Floats
) -> None:
    """Mend the offsets of imported logs, then turn page positions into viewport positions, held between samples."""
    for trial in range(bounds.size - 1):
        own = slice(bounds[trial], bounds[trial + 1])
        own_flags, own_page, own_offset = flags[own], position[own], offset[own]
        if not known[trial]:
            _infer_offsets(own_flags, own_page, own_offset)
        elif not complete[trial]:
            _advance_late_offsets(t_ms[own], own_flags, own_page, own_offset)
            _infer_first_offset(own_flags, own_page, own_offset)
        x = y = 0.0
        for m in range(bounds[trial], bounds[trial + 1]):
            if flags[m] & POSITION:
                x, y = position[m, 0] - offset[m, 0], position[m, 1] - offset[m, 1]
            position[m, 0], position[m, 1] = x, y


@subroutine(inline="always")
def _infer_offsets(flags: Ints16, page: Floats, offset: Floats) -> None:
    """With no offsets logged, tell from a step between two samples with a scroll between them who made it.

    A page moves straight up or down, so a step that is no steeper than the diagonal is the hand's.
    """
    scrolls_at_all = _page_moves(flags, page)
    before, scrolled, depth = -1, False, 0.0
    for m in range(flags.size):
        scrolled = scrolled or flags[m] & SCROLL > 0
        if flags[m] & POSITION:
            if scrolls_at_all and scrolled and before >= 0:
                down = page[m, 1] - page[before, 1]
                depth += down if abs(down) > abs(page[m, 0] - page[before, 0]) else 0
            before, scrolled = m, False
        offset[m, 1] = depth


@subroutine(inline="always")
def _page_moves(flags: Ints16, page: Floats) -> bool:
    """Tell whether scroll rows of 0,0 stand for unknown offsets, or say truly that the page stood still.

    They are true if the logger wrote them with nearly every sample, or if the steps across them look like a hand's.
    """
    before, scrolled, steps, crossing, across_px, down_px = -1, False, 0, 0, 0.0, 0.0
    for m in range(flags.size):
        scrolled = scrolled or flags[m] & SCROLL > 0
        if flags[m] & POSITION:
            steps += before >= 0
            if scrolled and before >= 0:
                crossing += 1
                across_px += abs(page[m, 0] - page[before, 0])
                down_px += abs(page[m, 1] - page[before, 1])
            before, scrolled = m, False
    if crossing < FEWEST_STEPS:
        return True
    return crossing < POLLED_SHARE * steps and down_px > STEEPEST_HAND * across_px


@subroutine(inline="always")
def _advance_late_offsets(t_ms: Floats, flags: Ints16, page: Floats, offset: Floats) -> None:
    """Give each sample the offset logged just after it, if over the whole trial that leaves a shorter path."""
    saved_px = 0.0
    for applying in (False, True):
        ahead, before, ahead_before = 0, -1, -1
        for m in range(flags.size):
            if not flags[m] & POSITION:
                continue
            ahead = max(ahead, m)
            while ahead + 1 < flags.size and t_ms[ahead + 1] - t_ms[m] <= SCROLL_LAG_MS and not flags[ahead + 1] & LOAD:
                ahead += 1
            for axis in range(2):
                if applying:
                    offset[m, axis] = offset[ahead, axis]
                elif before >= 0:
                    travel = page[m, axis] - page[before, axis]
                    as_logged = abs(travel - (offset[m, axis] - offset[before, axis]))
                    saved_px += as_logged - abs(travel - (offset[ahead, axis] - offset[ahead_before, axis]))
            before, ahead_before = m, ahead
        if saved_px <= 0:
            return


@subroutine(inline="always")
def _infer_first_offset(flags: Ints16, page: Floats, offset: Floats) -> None:
    """If the hand would seem to leap up by about the first offset logged, the page stood near there all along."""
    before = scroll = -1
    for m in range(flags.size):
        if scroll < 0 and flags[m] & SCROLL:
            scroll = m
        if flags[m] & POSITION and scroll < 0:
            before = m
        elif flags[m] & POSITION:
            leap = page[before, 1] - (page[m, 1] - offset[m, 1])
            if before >= 0 and offset[scroll, 1] > FIRST_SCROLL_PX and leap > offset[scroll, 1] / 2:
                for earlier in range(scroll):
                    offset[earlier, 1] = leap
            return
