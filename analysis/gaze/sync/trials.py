"""What the browser recorded of a trial, in terms that an eye tracker shares: the wall clock and the screen.

A place on the screen is a fraction of its width and height, since the two systems may count pixels differently.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.areas.pauses import pauses_of, shows_page
from analysis.arrays import Bools, Floats
from analysis.gaze.fixations.detection import COLUMNS, FixationParams
from analysis.gaze.sync.viewports import Layout, device_scale, is_fitted, layout_of_targets, locate

POINTING = ("mousemove", "click")
LOSING_THE_POINTER = ("leave", "hidden", "end")
USUAL_PRESS_MS = 109.0  # The median of 9,572 clicks in the Balabit Mouse Dynamics Challenge's logs.


class Points(NamedTuple):
    t_ms: Floats
    xy: Floats


class RecordedTrial:
    """One trial. `names` are what a recording may call its participant, beside the participant's id."""

    def __init__(
        self,
        trial_id: str,
        participant_id: str,
        cursor: pd.DataFrame,
        layouts: Sequence[Layout],
        targets: Sequence[Mapping[str, Any]] = (),
        names: Sequence[str] = (),
    ) -> None:
        self.trial_id, self.participant_id = trial_id, participant_id
        self.names = {name.casefold() for name in (participant_id, *names) if name}
        layouts = sorted(layouts, key=lambda layout: layout["t_ms"])
        targets = [target for target in targets if target["geometry"] == targets[0]["geometry"]]
        checks = [{**layout_of_targets(targets), "t_ms": -np.inf}] if targets else []
        self._place([*layouts, *checks])
        self._begins, self._ends, clocks = np.array(
            [[each[key] for each in layouts] for key in ("t_ms", "end_ms", "clock_ms")], float
        )
        # The browser's own clock relates two page loads better than the server's, which placed them in the trial.
        self._to_clock = clocks - self._begins
        self.start_clock_ms = float(self._to_clock[0])

        if not cursor["t_ms"].is_monotonic_increasing:
            cursor = cursor.sort_values("t_ms", kind="stable")
        t_ms, xy = cursor["t_ms"].to_numpy(float), np.column_stack([cursor[axis].to_numpy(float) for axis in "xy"])
        event, events = cursor["event"].factorize(use_na_sentinel=False)

        def is_event(*names: str) -> Bools:
            return np.array([each in names for each in map(str, events.tolist())], bool)[event]

        scrolled = is_event("scroll", "load")
        self._scrolls = Points(np.append(-np.inf, t_ms[scrolled]), np.vstack([[0, 0], np.nan_to_num(xy[scrolled])]))
        self._find_spans(pauses_of(t_ms, shows_page(cursor)))

        at = self._layout_at(t_ms)
        places = self._corners[at] + self._scales[at] * (xy - self._scroll_at(t_ms))
        places[~is_event(*POINTING)] = np.nan
        clock_ms = t_ms + self._to_clock[at]
        kept = is_event(*POINTING, *LOSING_THE_POINTER)
        self.path = _in_order(np.append(-np.inf, clock_ms[kept]), np.vstack([[np.nan, np.nan], places[kept]]))

        keys = ("shown_at_ms", "clicked_at_ms", "x", "y", "click_x", "click_y")
        shown = np.array([[target[key] for key in keys] for target in targets], float).reshape(-1, len(keys))
        centres, hits = (self._corners[-1] + self._scales[-1] * shown[:, i : i + 2] for i in (2, 4))
        self.targets = np.column_stack([shown[:, :2], centres])[~np.isnan(centres[:, 0])]  # Shown, clicked, x, y.
        clicked = is_event("click")
        # A browser logs a click as the button comes up, and a tracker as it goes down. The targets time both.
        presses = np.array([target.get("press_ms") for target in targets], float)
        self.presses_timed = bool(np.isfinite(presses).any())
        usual_ms = np.nanmedian(presses) if self.presses_timed else USUAL_PRESS_MS
        click_ms = np.append(shown[:, 1] - np.nan_to_num(presses, nan=usual_ms), clock_ms[clicked] - usual_ms)
        clicks = np.vstack([hits, places[clicked]])
        known = ~np.isnan(clicks[:, 0])
        self.clicks = _in_order(click_ms[known], clicks[known])

    def _place(self, layouts: Sequence[Layout]) -> None:
        """Find each layout's corner and the size of its pixels on the screen; NaN where they cannot be known."""
        fitted = [layout for layout in layouts if is_fitted(layout)]
        self._viewports = np.array([layout["viewport"] for layout in layouts], float)
        self._corners, self._scales = np.full((2, len(layouts), 2), np.nan)
        self.device_scale, self.screen = 1.0, np.maximum(layouts[0]["screen"], 1.0)
        for at, layout in reversed(list(enumerate(layouts))):
            nearest = sorted(fitted, key=lambda other: abs(other["t_ms"] - max(layout["t_ms"], 0)))
            if found := locate(layout, nearest):
                screen = np.array(layout["screen"], float)
                self._corners[at], self._scales[at] = found[0] / screen, found[1] / screen
                self.device_scale = device_scale(layout, found[1])
                self.screen = screen * self.device_scale  # In the monitor's own pixels.

    def _find_spans(self, pauses: Floats) -> None:
        """Find when the page was on show in a known place: start and end on the wall clock, and that clock's lead."""
        spans: list[list[float]] = []
        self.shown_ms = 0.0
        for since, until in np.concatenate([[-np.inf], pauses.ravel(), [np.inf]]).reshape(-1, 2):
            starts, ends = np.maximum(self._begins, since), np.minimum(self._ends, until)
            for at in np.flatnonzero(ends > starts):
                self.shown_ms += ends[at] - starts[at]
                if np.isnan(self._corners[at, 0]):
                    continue
                lead = self._to_clock[at]
                if spans and abs(spans[-1][1] - starts[at] - lead) < 0.5 and abs(spans[-1][2] - lead) < 0.5:
                    spans[-1][1] = ends[at] + lead
                else:
                    spans.append([starts[at] + lead, ends[at] + lead, lead])
        self.spans = np.array(spans).reshape(-1, 3)

    def covered_share(self, first_ms: float, last_ms: float) -> float:
        """Return the share of the page's time on show that lies between two moments, and has a known place."""
        return float(np.diff(self.spans[:, :2].clip(first_ms, last_ms)).sum() / max(self.shown_ms, 1))

    def on_page(self, fixations: Floats) -> pd.DataFrame:
        """Turn rows of wall clock, x, y and duration into the trial's fixations, dropping those beside the viewport."""
        parts = [np.empty((0, 4))]
        for since, until, lead in self.spans:
            onset, end = np.maximum(fixations[:, 0], since), np.minimum(fixations[:, 0] + fixations[:, 3], until)
            # Of a fixation that is cut short, enough must be left to be one.
            kept = end - onset >= np.minimum(fixations[:, 3] - 0.01, FixationParams.min_duration_ms)
            middle = (onset + end)[kept] / 2 - lead
            at = self._layout_at(middle)
            xy = (fixations[kept, 1:3] - self._corners[at]) / self._scales[at]
            rows = np.column_stack([onset[kept] - lead, xy + self._scroll_at(middle), (end - onset)[kept]])
            parts.append(rows[((xy >= 0) & (xy < self._viewports[at])).all(axis=1)])
        return pd.DataFrame(np.vstack(parts).round(1), columns=COLUMNS)

    def _layout_at(self, t_ms: Floats) -> np.ndarray:
        return np.maximum(np.searchsorted(self._begins, t_ms, "right") - 1, 0)

    def _scroll_at(self, t_ms: Floats) -> Floats:
        return self._scrolls.xy[np.searchsorted(self._scrolls.t_ms, t_ms, "right") - 1]


def _in_order(t_ms: Floats, xy: Floats) -> Points:
    order = np.argsort(t_ms, kind="stable")
    return Points(t_ms[order], xy[order])
