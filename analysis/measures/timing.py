"""Time on task, engaged time and reading speed."""

import numpy as np
import pandas as pd

from analysis.areas.page_views import PageViews
from analysis.arrays import Bools, Floats, Ints, Ints16, Ints32
from analysis.compiled import kernel
from analysis.gestures.log import CLICK, LOAD, POSITION, SCROLL, START, VISIBLE

ENGAGED_MS = 5000.0  # Chartbeat's rule: a reader counts as engaged for this long after each input.


def time_measures(pages: PageViews, trials: pd.DataFrame | None) -> dict[str, Floats]:
    """Return time_ms, engaged_ms and words_per_minute for each trial."""
    moments, time_ms = pages.moments, pages.moments.time_ms
    trial, t_ms = pages.inputs.other_trial, pages.inputs.other_ms
    moments = moments.split_at(trial, t_ms)
    touched = np.unique(np.append(moments.latest(trial, t_ms), len(moments.t_ms)))
    where = moments.bounds, moments.t_ms, moments.flags, moments.hand, moments.segment
    minutes = np.where(time_ms > 0, time_ms / 60_000, np.nan)
    return {
        "time_ms": time_ms,
        "engaged_ms": _engaged_ms(*where, moments.visible, touched),
        "words_per_minute": _words(trials, moments.trial_ids) / minutes,
    }


def _words(trials: pd.DataFrame | None, trial_ids: pd.Index) -> Floats:
    if trials is None or "words" not in trials:
        return np.full(len(trial_ids), np.nan)
    words = pd.to_numeric(trials["words"], errors="coerce").groupby(trials["trial_id"].astype("str")).first()
    return words.where(words > 0).reindex(trial_ids).to_numpy(np.float64, na_value=np.nan)


@kernel(allocates=True)
def _engaged_ms(
    bounds: Ints, t_ms: Floats, flags: Ints16, hand: Floats, segment: Ints32, visible: Bools, touched: Ints
) -> Floats:
    """`touched` lists the moments of other inputs in order, and ends with one that is past them all."""
    engaged_ms, touch = np.zeros(bounds.size - 1), int(touched[0] < 0)
    for trial in range(bounds.size - 1):
        first, stop = bounds[trial], bounds[trial + 1]
        own_ms, own_flags, own_hand = t_ms[first:stop], flags[first:stop], hand[first:stop]
        own_segment, own_visible = segment[first:stop], visible[first:stop]
        until_ms, total_ms = -np.inf, 0.0  # When the latest input wears off.
        last_x, last_y, last_segment = np.nan, np.nan, -1  # The latest position.
        for m in range(own_ms.size):
            acted = (m == 0) | (own_flags[m] & (CLICK | SCROLL | LOAD | START | VISIBLE) > 0)
            if first + m == touched[touch]:
                acted, touch = True, touch + 1
            if own_flags[m] & POSITION:
                # Some programs log the position on every frame, whether or not it changed.
                x, y = own_hand[m, 0], own_hand[m, 1]
                acted |= (x != last_x) | (y != last_y) | (own_segment[m] != last_segment)
                last_x, last_y, last_segment = x, y, own_segment[m]
            until_ms = own_ms[m] + ENGAGED_MS if acted else until_ms
            if own_visible[m]:
                total_ms += max(min(own_ms[m + 1], until_ms) - own_ms[m], 0.0)
        engaged_ms[trial] = total_ms
    return engaged_ms
