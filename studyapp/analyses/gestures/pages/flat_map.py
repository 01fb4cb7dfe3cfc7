"""The map of all gestures."""

import numpy as np
import pandas as pd

from studyapp.analyses.gestures.pages.shared import rows, type_names, with_names
from studyapp.analyses.gestures.summary import GestureResults
from studyapp.dashboards import plots, theme
from studyapp.dashboards.blocks import Chart
from studyapp.dashboards.wording import count

MOST_MARKS = 10_000
FINEST_GRID = (256, 128)
MOST_IN_LEGEND = 16
LABEL_ROOM = (0.03, 0.06)  # The shares of the map's width and height that a type's number covers.


def marks_of(gestures: pd.DataFrame) -> pd.DataFrame:
    """Return the gestures to draw, and in `gestures` how many each stands for: all of its type in its cell.

    The cells grow until the marks fit. A mark is a real gesture, since cells' means would lie in rows, on one another.
    """
    if len(gestures) <= MOST_MARKS:
        return gestures.assign(gestures=1)
    types, x, y = (gestures[name].to_numpy() for name in ("type", "x", "y"))
    shape = (types.max() + 1, *FINEST_GRID)
    cells = np.ravel_multi_index((types, _cells(x, shape[1]), _cells(y, shape[2])), shape, mode="clip")
    counts = np.bincount(cells)
    used, last = np.flatnonzero(counts), np.zeros_like(counts)
    np.maximum.at(last, cells, np.arange(len(cells)))
    marks = pd.DataFrame(np.transpose(np.unravel_index(used, shape)), columns=["type", "column", "row"])
    marks = marks.assign(last=last[used], gestures=counts[used])
    while len(marks) > MOST_MARKS:
        marks[["column", "row"]] //= 2
        marks = marks.groupby(["type", "column", "row"], as_index=False).agg({"last": "max", "gestures": "sum"})
    return gestures.iloc[marks["last"]].assign(gestures=marks["gestures"].to_numpy())


def _cells(values: np.ndarray, number: int) -> np.ndarray:
    return ((values - values.min()) * (number / (np.ptp(values) or 1))).astype(np.intp)


def _labels(marks: pd.DataFrame) -> list[dict[str, object]]:
    """Put each type's number at its median, unless that of a commoner type is there."""
    room, labels, taken = np.ptp(marks[["x", "y"]].to_numpy(), axis=0) * LABEL_ROOM, [], np.empty((0, 2))
    for number, own in marks.groupby("type"):
        weights = own["gestures"].to_numpy()
        x, y = (np.quantile(own[axis].to_numpy(), 0.5, weights=weights, method="inverted_cdf") for axis in "xy")
        if not (np.abs(taken - (x, y)) < room).all(axis=1).any():
            taken = np.r_[taken, [(x, y)]]
            frame = {"bgcolor": theme.CARD, "bordercolor": theme.colour(number), "borderwidth": 1.5, "borderpad": 3}
            labels.append({"x": x, "y": y, "text": str(number)} | frame)
    return labels


def gesture_map(results: GestureResults, protocol: str) -> Chart | None:
    table = rows(results, "gesture_map")
    if table.empty:
        return None
    marks = marks_of(table[["trial_id", "start_ms", "x", "y"]].assign(type=table[f"{protocol}_type"]))
    names, merged, traces = type_names(results, protocol), len(table) > MOST_MARKS, []
    full = marks["gestures"].quantile(0.95)
    for number, own in marks.groupby("type"):
        marker = {"color": theme.colour(number), "symbol": theme.symbol(number), "size": 5, "opacity": 0.7}
        trace = {"x": own["x"].to_numpy(float).round(2), "y": own["y"].to_numpy(float).round(2), "mode": "markers"}
        note = plots.hover(names[number])
        if merged:
            marker |= {"size": (8 * np.sqrt(own["gestures"].to_numpy() / full)).clip(2.5, 14).round(1)}
            marker |= {"line": {"width": 0}}
            trace["customdata"], note = own["gestures"].to_numpy(), note + "<br>Gestures here: %{customdata:,}"
        named = {"name": theme.text(names[number], 40, 1), "hovertemplate": f"{note}<extra></extra>"}
        traces.append(trace | named | {"marker": marker})
    every = results.summary["gestures"]
    # A withdrawal erases rows, and the first release stored only the sample's.
    which = f"all {count(every, 'gesture')}" if len(table) == every else f"{len(table):,} of the {every:,} gestures"
    mark = "A mark stands for those of its type around it, and grows with them" if merged else "Each is a mark"
    sentence = (
        f"The map has {which}. {mark}; alike gestures lie close. It is a flat view of many features, so types that "
        "overlap here may still be apart. Point at a mark for its type, drag to zoom, and double-click to go back."
    )
    free = {"fixedrange": False, "showticklabels": False}
    figure = theme.figure(
        traces,
        height=440,
        min_width=min(20 * len(names), 640),  # Any narrower, the numbers of many types cover one another.
        annotations=_labels(marks),
        dragmode="zoom",
        showlegend=1 < len(names) <= MOST_IN_LEGEND,
        legend={"itemsizing": "constant"},
        xaxis=theme.axis("First principal component", **free),
        yaxis=theme.axis("Second principal component", **free),
    )
    return Chart(
        f"map-{protocol}", "Map of the gestures", sentence, with_names(marks, results, protocol), figure=figure
    )
