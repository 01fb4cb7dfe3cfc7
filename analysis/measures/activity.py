"""How much the hand moved the cursor. Scrolling moves it over the page but not in the viewport, and does not count."""

import math

import numpy as np

from analysis.areas.moments import Moments
from analysis.arrays import Floats, Ints, Ints32
from analysis.compiled import kernel

REST_MS = 250.0  # Longer than the interval of the slowest loggers, so that the sampling rate makes no rests.


def activity_measures(moments: Moments) -> dict[str, Floats]:
    """Return path_px, moving_share, rests and speed_px_s for each trial."""
    path_px, moving_px, moving_ms, present_ms, rests = _activity(
        moments.bounds, moments.t_ms, moments.hand, moments.segment
    ).T
    with np.errstate(invalid="ignore"):  # A cursor that never moved has no speed.
        return {
            "path_px": path_px,
            "moving_share": moving_ms / present_ms,
            "rests": rests,
            "speed_px_s": 1000 * moving_px / moving_ms,
        }


@kernel(allocates=True)
def _activity(bounds: Ints, t_ms: Floats, hand: Floats, segment: Ints32) -> Floats:
    """Return for each trial the path, the path and the time outside rests, the time on the page, and the rests."""
    found = np.zeros((bounds.size - 1, 5))
    for trial in range(bounds.size - 1):
        path_px = moving_px = moving_ms = present_ms = rests = still_since = 0.0
        own = slice(bounds[trial], bounds[trial + 1])
        own_ms, own_hand, own_segment = t_ms[own], hand[own], segment[own]
        for m in range(own_ms.size):
            if own_segment[m] < 0:
                continue
            if m == 0 or own_segment[m - 1] != own_segment[m]:
                still_since = own_ms[m]
                continue
            present_ms += own_ms[m] - own_ms[m - 1]
            dx, dy = own_hand[m, 0] - own_hand[m - 1, 0], own_hand[m, 1] - own_hand[m - 1, 1]
            squared_px, still_ms = dx * dx + dy * dy, own_ms[m] - still_since
            if squared_px > 1e-12:  # Taking the scroll offset from a position leaves a rounding error.
                step_px = math.sqrt(squared_px)
                path_px, still_since = path_px + step_px, own_ms[m]
                if still_ms < REST_MS:
                    moving_px, moving_ms = moving_px + step_px, moving_ms + still_ms
                else:
                    rests += 1
            elif still_ms >= REST_MS and (m + 1 == own_ms.size or own_segment[m + 1] != own_segment[m]):
                rests += 1
        for column, value in enumerate((path_px, moving_px, moving_ms, present_ms, rests)):
            found[trial, column] = value
    return found
