"""How far and how a page was scrolled, up and down."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.areas.boxes import BOTTOM, TOP, Boxes
from analysis.areas.page_views import PageViews
from analysis.areas.viewports import Views, scrolling_known, time_in_view
from analysis.arrays import Bools, Floats, Ints, Ints16
from analysis.compiled import kernel
from analysis.gestures.log import LOAD

REVERSAL_PX = 20.0  # A smaller turn is a finger's tremor, or the bounce at the end of a page.


def scroll_measures(pages: PageViews) -> dict[str, Floats]:
    """Return scroll_depth, exit_depth, scroll_depth_px, scroll_px, scroll_reversals and time_to_end_ms by trial."""
    moments, views = pages.moments, pages.views
    travel = _travel(moments.bounds, moments.offset, moments.flags)
    travel[~scrolling_known(moments)] = np.nan
    deepest, at_exit, end_ms = np.full((3, len(travel)), np.nan)
    if views and (seen := np.diff(views.bounds) > 0).any():
        _, height, page_height = views.sizes.T
        lowest_px = views.offset[:, 1] + height
        reached = (lowest_px / page_height).clip(0, 1)
        deepest[seen] = np.fmax.reduceat(reached, views.bounds[:-1][seen])
        at_exit[seen] = reached[views.bounds[1:][seen] - 1]
        end_ms = _time_to_end(views, pages.boxes, lowest_px >= page_height - 1)
    return {
        "scroll_depth": deepest,
        "exit_depth": at_exit,
        **dict(zip(["scroll_depth_px", "scroll_px", "scroll_reversals"], travel.T, strict=True)),
        "time_to_end_ms": end_ms,
    }


def _time_to_end(views: Views, boxes: Boxes | None, at_bottom: Bools) -> Floats:
    """Return when the lower edge of the text first came into view or, for a trial with no text, that of the page."""
    end_ms = np.full(len(views.bounds) - 1, np.nan)
    view = np.flatnonzero(at_bottom)
    trials, first = np.unique(np.searchsorted(views.bounds, view, side="right") - 1, return_index=True)
    end_ms[trials] = views.onset_ms[view[first]]
    if boxes:
        last = _last_areas(boxes)
        wanted = np.isin(np.arange(len(boxes.areas)), last)
        end_ms[boxes.trial[last]] = time_in_view(views, _text_ends(boxes, wanted), wanted)["first_in_view_ms"][last]
    return end_ms


def _last_areas(boxes: Boxes) -> Ints:
    """Return the area that ends each trial's text: its last paragraph, or else its body, or else its last result."""
    areas = boxes.areas
    rank = np.select([areas["kind"] == "paragraph", areas["name"] == "body", areas["kind"] == "result"], [3, 2, 1], 0)
    shown = np.isin(np.arange(len(areas)), boxes.area)
    candidates = pd.DataFrame({"trial": boxes.trial, "rank": rank, "index": areas["index"]})[(rank > 0) & shown]
    return candidates.sort_values(["rank", "index"]).drop_duplicates("trial", keep="last").index.to_numpy()


def _text_ends(boxes: Boxes, wanted: Bools) -> Boxes:
    """Return the boxes, with those of the wanted areas cut down to their last line of pixels."""
    edges, cut = boxes.edges.copy(), wanted[boxes.area]
    edges[cut, TOP] = edges[cut, BOTTOM] - 1
    return replace(boxes, edges=edges)


@kernel(allocates=True)
def _travel(bounds: Ints, offset: Floats, flags: Ints16) -> Floats:
    """Return for each trial its furthest offset, the distance scrolled and the number of reversals."""
    found = np.zeros((bounds.size - 1, 3))
    for trial in range(bounds.size - 1):
        direction, extreme = 0.0, 0.0  # The way that it last went, and the furthest offset that way.
        own, own_flags = offset[bounds[trial] : bounds[trial + 1]], flags[bounds[trial] : bounds[trial + 1]]
        y = np.nan
        for m in range(own_flags.size):
            before, y = y, own[m, 1]
            if y == before and not own_flags[m] & LOAD:
                continue
            found[trial, 0] = max(found[trial, 0], y)
            if m == 0 or own_flags[m] & LOAD:  # The browser put the page there, not the reader.
                direction, extreme = 0.0, y
                continue
            found[trial, 1] += abs(y - before)
            if (y - extreme) * direction > 0:
                extreme = y
            elif abs(y - extreme) >= REVERSAL_PX:
                found[trial, 2] += direction != 0
                direction, extreme = 1.0 if y > extreme else -1.0, y
    return found
