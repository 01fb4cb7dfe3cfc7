"""Follow, bookmarking and incidental use of the cursor: Figures 3 and 4 of the 2010 paper."""

import numpy as np
import pandas as pd

from studyapp.analyses.gaze.summary import GazeResults
from studyapp.dashboards import plots, theme
from studyapp.dashboards.blocks import Chart
from studyapp.dashboards.wording import count, duration, percent

THRESHOLD_PX = 150
PATTERNS = ("follow", "bookmarking", "incidental")
RULES = (
    "An episode is a rest of a second or more, or the activity between two rests. It counts as “follow” if the gaze "
    "is within 150 px for half of it, as “bookmarking” if it is a rest on one spot that the gaze leaves and returns "
    "to, and as “incidental” otherwise."
)
_TRIANGLES = (
    "A triangle under the 150 px line predicts InFocus, and one over it Away; it is right when the distance is on the "
    "same side. The model did not learn from this trial."
)


def shares(results: GazeResults) -> Chart | None:
    table = results.tables["patterns"]
    if not table["episodes"].any():
        return None
    names = table["pattern"].str.capitalize().tolist()
    notes = [
        plots.hover(name, count(row.episodes, "episode"), f"Median length {duration(row.median_ms)}")
        for name, row in zip(names, table.itertuples(), strict=True)
    ]
    points = pd.DataFrame(
        {"row": table.index, "value": table["share"], "hover": notes, "text": table["share"].map(percent)}
    )
    figure = plots.bars(names, {"Share": points}, "Share of the time", tickformat=".0%")
    return Chart("gaze-patterns", "How the cursor was used", RULES, table, figure=figure, half=True)


def _episode(results: GazeResults, pattern: str) -> tuple[pd.Series, pd.DataFrame] | None:
    """Return a pattern's example, and its samples with their `seconds` from its start."""
    samples = results.tables["example_samples"]
    samples = samples[samples["pattern"] == pattern]
    if not (samples["protocol"] == "robust").any():
        return None
    episode = results.tables["examples"].set_index("pattern").loc[pattern]
    return episode, samples.assign(seconds=((samples["t_ms"] - episode["start_ms"]) / 1000).round(2))


def example(results: GazeResults, pattern: str, protocol: str | None) -> Chart | None:
    """Draw an episode on the page, and its distance over time with the predictions of a protocol's model, if any."""
    if not (found := _episode(results, pattern)):
        return None
    episode, samples = found
    during = samples[samples["t_ms"].between(episode["start_ms"], episode["end_ms"], inclusive="left")]
    during = during[during["protocol"] == "robust"]
    page = plots.Panel(
        "On the page, during the episode",
        [_path(during, "gaze_x", "gaze_y", "Gaze", theme.colour(0)), _path(during, "x", "y", "Cursor", theme.INK)],
        theme.axis("x, px"),
        theme.axis("y, px", autorange="reversed", scaleanchor="x"),
    )
    sentence = (
        f"{duration(episode['end_ms'] - episode['start_ms'])} of trial {episode['trial_id']}, the {pattern} episode "
        "nearest to six seconds long. A larger circle is a longer stay."
    )
    if not _scored(samples, protocol).empty:
        sentence += f" {_TRIANGLES}"
    parts = [page, _over_time(episode, samples, protocol)]
    figure = plots.panels(parts, width=280, height=280, left=60, bottom=56, showlegend=True)
    key, source = (
        (f"gaze-example-{pattern}", "") if protocol else (f"gaze-path-{pattern}", "Figure 3 of the 2010 paper")
    )
    return Chart(key, "An example of each use", sentence, samples, figure=figure, source=source)


def predictions(results: GazeResults, pattern: str) -> Chart | None:
    """Draw an episode's distance over time, with LogitBoost's predictions."""
    if not (found := _episode(results, pattern)) or _scored(found[1], "paper").empty:
        return None
    figure = plots.panels([_over_time(*found, "paper")], width=280, height=240, left=60, bottom=56, showlegend=True)
    key, source = f"gaze-predictions-{pattern}", "Figure 4 of the 2010 paper"
    return Chart(key, "Predictions for the examples", _TRIANGLES, found[1], figure=figure, source=source, half=True)


def _path(samples: pd.DataFrame, x: str, y: str, name: str, colour: str) -> theme.Trace:
    places = samples[[x, y]].to_numpy(float).round()
    arrivals = np.flatnonzero((np.diff(places, axis=0, prepend=np.nan) != 0).any(axis=1))
    ms = 50 * np.diff(arrivals, append=len(places))
    return {
        **{"x": places[arrivals, 0], "y": places[arrivals, 1], "mode": "lines+markers", "name": name},
        "line": {"color": colour, "width": 0.6},
        "marker": {"color": colour, "size": np.sqrt(ms / 2).clip(4, 36).round(1), "opacity": 0.5},
        **{"customdata": ms, "hovertemplate": "%{customdata} ms at %{x}, %{y}", "cliponaxis": False},
    }


def _scored(samples: pd.DataFrame, protocol: str | None) -> pd.DataFrame:
    """Return the samples that a protocol's model classified, at most four a second."""
    scored = samples[(samples["protocol"] == protocol) & samples["score"].notna()]
    return scored[~(scored["seconds"] // 0.25).duplicated()]


def _over_time(episode: pd.Series, samples: pd.DataFrame, protocol: str | None) -> plots.Panel:
    robust = samples[samples["protocol"] == "robust"]
    line = {"x": robust["seconds"].to_numpy(), "y": robust["distance"].to_numpy().round(), "mode": "lines"}
    traces = [line | {"name": "Distance", "line": {"color": theme.GREY}, "hovertemplate": "%{y} px at %{x} s"}]
    if not (scored := _scored(samples, protocol)).empty:
        near = (scored["score"] > 0.5).to_numpy()
        traces.append(
            {
                "x": scored["seconds"].to_numpy(),
                "y": THRESHOLD_PX + np.where(near, -25, 25),
                "mode": "markers",
                "marker": {"color": theme.ORANGE, "size": 7, "symbol": np.where(near, "triangle-down", "triangle-up")},
                "name": "Robust model" if protocol == "robust" else "LogitBoost, at moves",
                "customdata": scored["score"].to_numpy().round(2),
                "hovertemplate": "%{customdata:.0%} likely InFocus",
            }
        )
    length_ms = min(episode["end_ms"], episode["to_ms"]) - episode["start_ms"]
    return plots.Panel(
        "Over time",
        traces,
        theme.axis("Seconds from the episode’s start"),
        theme.axis("Eye to cursor, px", rangemode="tozero"),
        rules=[{"y": THRESHOLD_PX}, {"x": 0}, {"x": length_ms / 1000}],
    )
