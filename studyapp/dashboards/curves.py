"""ROC curves and confusion matrices."""

from collections.abc import Mapping, Sequence

import pandas as pd

from studyapp.dashboards import plots, theme
from studyapp.dashboards.wording import column_name, percent, whole

_DASHES = ("solid", "dash", "dot", "dashdot")


def roc_figure(curves: Mapping[str, pd.DataFrame]) -> theme.Figure:
    """Draw named curves, each with the columns false_positive_rate and true_positive_rate, over chance."""
    traces = [
        {
            "x": curve["false_positive_rate"].to_numpy(float).round(4),
            "y": curve["true_positive_rate"].to_numpy(float).round(4),
            "name": theme.text(name, 44, 1),
            "mode": "lines",
            "line": {"color": theme.colour(place), "width": 2, "dash": _DASHES[place % len(_DASHES)]},
            "hovertemplate": "%{y:.0%} found at %{x:.0%} false alarms",
        }
        for place, (name, curve) in enumerate(curves.items())
    ]
    chance = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1, "line": {"color": theme.GREY, "width": 1}}
    rate = {"range": [-0.01, 1.01], "tickformat": ".0%", "dtick": 0.25}
    return theme.figure(
        traces,
        height=300,
        showlegend=True,
        margin={"r": 22},
        shapes=[chance | {"layer": "below"}],
        hoverlabel={"namelength": -1},
        xaxis=theme.axis("False positive rate", **rate),
        yaxis=theme.axis("True positive rate", **rate),
    )


def confusion_figure(table: pd.DataFrame, classes: Sequence[str], outcome: str) -> theme.Figure:
    """Draw a table of actual, predicted and trials, shaded by each cell's share of its actual class."""
    counts = table.pivot(index="actual", columns="predicted", values="trials").loc[classes, classes].to_numpy()
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    cells = [
        [f"<b>{whole(number)}</b><br>{theme.text(percent(share))}" for number, share in zip(*row, strict=True)]
        for row in zip(counts, shares, strict=True)
    ]
    figure = plots.matrix(shares, classes, classes, title="Share of the row", form=".0%", cells=cells, top=1)
    figure["data"][0] |= {"showscale": False, "textfont": {"size": 14, "color": theme.INK}, "xgap": 3, "ygap": 3}
    figure["layout"]["xaxis"] |= theme.axis("Predicted")
    figure["layout"]["yaxis"] |= {"title": {"text": theme.text(f"Actual {column_name(outcome)}", 22)}}
    return figure
