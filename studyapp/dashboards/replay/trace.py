"""One trial, as the replay draws it."""

from dataclasses import dataclass
from itertools import compress
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from analysis.areas import BOX
from analysis.results import plain
from studyapp.capture.selectors import areas_table, cursor_chunks, cursor_table, shown_layouts
from studyapp.capture.thinning import is_very_long, thinned_table
from studyapp.dashboards import theme, wording
from studyapp.dashboards.blocks import Chart
from studyapp.models import Run, Trial
from studyapp.runs.storage import load_tables
from studyapp.trials.fixations import fixations_table

MAX_ROWS = 12_000  # Of each kind, which keeps a page under 2 MB however long the trial.
THINNED_ROWS = 100_000
MAX_LAYOUTS = 100
MAX_CHARTED = 3000  # Gestures.


@dataclass(frozen=True)
class Trace:
    """A trial's cursor table (thinned if very long), its positions on the page, and its gestures with their names."""

    cursor: pd.DataFrame
    positions: pd.DataFrame
    gestures: pd.DataFrame
    from_run: bool
    all_gestures: bool  # Whether they cover the whole trial, and not just its beginning.


def trace_of(trial: Trial, run: Run | None) -> Trace:
    """Read the trial. Its gestures have the run's types if the run analysed it, and are moves and rests otherwise."""
    from analysis.gestures import extract, page_positions

    very_long = is_very_long(trial)
    cursor = thinned_table(trial, THINNED_ROWS) if very_long else cursor_table([trial])
    tables = load_tables(run, "gestures", "gesture_types") if run else {}
    gestures = tables["gestures"][tables["gestures"]["trial_id"] == trial.code] if tables else pd.DataFrame()
    if from_run := not gestures.empty:
        types = tables["gesture_types"].query("protocol == 'robust'")
        names = {number: f"{number} · {name}" for number, name in zip(types["type"], types["name"], strict=True)}
        number = gestures["robust_type"]
    else:
        gestures = extract(next(cursor_chunks([trial])) if very_long else cursor).tables["gestures"]
        names, number = {0: "rest", 1: "move"}, (gestures["type"] == "move").astype(int)
    named = gestures[["start_ms", "end_ms"]].assign(type=number, name=number.map(names))
    return Trace(cursor, page_positions(cursor), named.reset_index(drop=True), from_run, from_run or not very_long)


def _thinned(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep the last row of each short span of time, so that what then holds for long is kept."""
    if len(rows) <= MAX_ROWS:
        return rows
    span = np.minimum(rows["t_ms"].diff().fillna(0), 1000).cumsum()
    return rows[~(span * MAX_ROWS // (span.iloc[-1] + 1)).duplicated(keep="last")]


def _columns(rows: pd.DataFrame, *names: str) -> dict[str, list[int]]:
    return {name: rows[name].round().astype(int).tolist() for name in names}


def _layouts(trial: Trial) -> list[dict[str, Any]]:
    """Return the trial's layouts. One imported with areas alone gets a layout for each change of those."""
    shown = shown_layouts([trial])
    if shown[trial.pk]:
        return shown[trial.pk]
    areas, keys = areas_table([trial], shown), ["name", *BOX, "fixed"]
    boxes = [dict(zip(keys, box, strict=True)) for box in zip(*(areas[key].tolist() for key in keys), strict=True)]
    begins, ends = areas["t_ms"].to_numpy(na_value=-np.inf), areas["end_ms"].to_numpy(na_value=np.inf)
    changes = np.unique([-np.inf, *begins, *ends])
    return [
        {"t_ms": max(t_ms, -1e15), "areas": list(compress(boxes, (begins <= t_ms) & (t_ms < ends)))}
        for t_ms in changes[changes < np.inf][:MAX_LAYOUTS]
    ]


def _numbered_words(layouts: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Give each layout, as `words`, the place of the latest one that holds the words' boxes."""
    numbered, latest = [], None
    for place, layout in enumerate(layouts):
        latest = place if layout.get("words") else latest
        numbered.append(layout | {"words": latest})
    return numbered


def _presence(trace: Trace) -> dict[str, list[float]]:
    """Return when each stretch with a cursor began and ended, and when the cursor first moved in it."""
    times = trace.positions["t_ms"].groupby(trace.positions["segment"])
    first, last = times.min()[:MAX_ROWS], times.max()[:MAX_ROWS]
    moves = np.sort(trace.cursor["t_ms"].to_numpy()[trace.cursor["event"].isin(["mousemove", "click"])])
    moved = np.append(moves, last.max() + 1)[np.searchsorted(moves, first)]
    return {"min": first.tolist(), "max": last.tolist(), "moved": moved.tolist()}


def replay_data(trial: Trial, trace: Trace, gaze: pd.DataFrame | None = None) -> dict[str, Any] | None:
    """Return what static/dashboards/replay/player.js plays, if anything. `gaze` stands in for fixations."""
    events = trace.cursor.dropna(subset=["x", "y"]).sort_values("t_ms", kind="stable")
    scrolls, clicks = (events[events["event"] == name] for name in ("scroll", "click"))
    positions = trace.positions
    hand = positions.assign(x=positions["x"] - positions["scroll_x"], y=positions["y"] - positions["scroll_y"])
    gaze = fixations_table([trial]) if gaze is None else gaze
    times = np.concatenate([trace.cursor["t_ms"], gaze["t_ms"], gaze["t_ms"] + gaze["duration_ms"]])
    if events.empty and gaze.empty:
        return None
    layouts = _layouts(trial)
    longest = sorted(_numbered_words(layouts), key=lambda layout: layout["t_ms"] - layout.get("end_ms", 0))
    kept = sorted(longest[:MAX_LAYOUTS], key=itemgetter("t_ms"))
    # An import that names no window gets one that holds every position and is as wide as its areas.
    edges = [[area["x"] + area["width"], 0] for area in layouts[0]["areas"]]
    reach = np.vstack([(gaze if hand.empty else hand)[["x", "y"]], [600, 440], *edges]) + 40
    corner = np.minimum(hand[["x", "y"]].min().fillna(0), 0)
    window = {"viewport": reach.max(axis=0) - corner.to_numpy(), "corner": corner.to_numpy()}
    types = trace.gestures.drop_duplicates("type").sort_values("type")
    return plain(
        {
            "start_ms": times.min(),
            "end_ms": times.max(),
            "hand": _columns(_thinned(hand), "t_ms", "x", "y"),
            "present": _presence(trace),
            "scroll": _columns(_thinned(scrolls), "t_ms", "x", "y"),
            "clicks": _columns(_thinned(clicks), "t_ms", "x", "y"),
            "gaze": _columns(
                _thinned(gaze.sort_values("t_ms")), "t_ms", "x", "y", "duration_ms", *gaze.filter(like="region_")
            ),
            "gestures": _columns(trace.gestures.head(MAX_ROWS), "start_ms", "end_ms", "type"),
            "gestures_cut": len(trace.gestures) > MAX_ROWS or not trace.all_gestures,
            "types": {row.type: {"name": row.name, "colour": theme.colour(row.type)} for row in types.itertuples()},
            "layouts": [
                {"t_ms": layout["t_ms"], "areas": layout["areas"], "words": layout["words"]}
                | ({"viewport": layout["content"], "corner": [0, 0]} if "content" in layout else window)
                for layout in kept
            ],
            "words": {place: layouts[place]["words"] for place in {each["words"] for each in kept} - {None}},
        }
    )


def depth_chart(trace: Trace, start_ms: float) -> Chart | None:
    """Draw how far down the page the cursor was over the replay's time, coloured by gesture type."""
    if trace.gestures.empty:
        return None
    positions = _thinned(trace.positions)
    t_ms, y = positions["t_ms"].to_numpy(), positions["y"].to_numpy()
    traces = []
    for number, gestures in trace.gestures.head(MAX_CHARTED).groupby("type"):
        times = np.concatenate(
            [
                [start, *t_ms[np.searchsorted(t_ms, start) : np.searchsorted(t_ms, end)], end, np.nan]
                for start, end in zip(gestures["start_ms"], gestures["end_ms"], strict=True)
            ]
        )
        held = y[np.maximum(np.searchsorted(t_ms, times, side="right") - 1, 0)]
        traces.append(
            {
                **{"x": ((times - start_ms) / 1000).round(2), "y": held.round(), "mode": "lines"},
                "name": theme.text(gestures["name"].iloc[0], 36, 1),
                "line": {"color": theme.colour(number), "width": 2.5, "shape": "hv"},
                "hovertemplate": "%{x} s, %{y} px",
            }
        )
    kinds = "the types of this run" if trace.from_run else "moves and rests, since no run has typed this trial"
    charted = min(len(trace.gestures), MAX_CHARTED)
    which = "its" if trace.all_gestures and charted == len(trace.gestures) else "its first"
    return Chart(
        "depth",
        "Down the page over time",
        f"The cursor's place during {which} {wording.count(charted, 'gesture')}, coloured by {kinds}.",
        trace.gestures,
        figure=theme.figure(
            traces,
            showlegend=True,
            xaxis=theme.axis("Seconds from the first event"),
            yaxis=theme.axis("Pixels from the top of the page", autorange="reversed"),
        ),
    )
