"""What each measure of a trial means, and the measures that a named area adds to its trial."""

import re
from collections.abc import Container, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.variables import Type, Variable, by_name

MAX_NAMED_AREAS = 50
TIME_STEPS = 101  # Of a path that is to be averaged.


def _measure(name: str, type: Type, label: str, description: str) -> Variable:
    return Variable(name, "outcome", type, label=label, description=description)


REACH_MEASURES = by_name(
    [
        _measure(
            "max_deviation_px",
            "number",
            "Maximum deviation",
            "The largest distance from the straight line from start to end; positive towards the other option.",
        ),
        _measure(
            "mean_deviation_px", "number", "Mean deviation", "The mean of that distance over the logged positions."
        ),
        _measure("path_area_px2", "number", "Area under the path", "The signed area between the path and that line."),
        _measure("x_flips", "count", "Flips along x", "The cursor's changes of direction along x."),
        _measure(
            "initiation_ms",
            "duration",
            "Initiation time",
            "The time on task at the last position before the first movement.",
        ),
    ]
)
TRIAL_MEASURES = (
    by_name(
        [
            _measure("time_ms", "duration", "Time on task", "The time for which the page was on show."),
            _measure(
                "engaged_ms",
                "duration",
                "Engaged time",
                "The time on task within 5 s after an input, or after the page appeared.",
            ),
            _measure("words_per_minute", "number", "Words a minute", "The words of the text for each minute on task."),
            _measure(
                "scroll_depth",
                "number",
                "Scroll depth",
                "The lowest point that came into view, as a share of the page's height.",
            ),
            _measure(
                "exit_depth",
                "number",
                "Depth at the end",
                "The lowest point in view when the trial ended, as a share of the page's height.",
            ),
            _measure("scroll_depth_px", "number", "Furthest scroll", "The largest vertical scroll offset."),
            _measure("scroll_px", "number", "Scroll distance", "The distance scrolled, down and up together."),
            _measure(
                "scroll_reversals",
                "count",
                "Scroll reversals",
                "The changes between scrolling down and up, by 20 px or more.",
            ),
            _measure(
                "time_to_end_ms",
                "duration",
                "Time to the end of the text",
                "The time on task until the end of the text came into view; empty if it never did.",
            ),
            _measure("path_px", "number", "Cursor path length", "The length of the cursor's path in the viewport."),
            _measure(
                "moving_share",
                "number",
                "Share of time moving",
                "The share of the cursor's time on the page that was not a rest.",
            ),
            _measure("rests", "count", "Cursor rests", "The times that the cursor stood still for 250 ms or more."),
            _measure("speed_px_s", "number", "Cursor speed", "The cursor's mean speed outside rests."),
            _measure("clicks", "count", "Clicks", "The clicks and taps."),
        ]
    )
    | REACH_MEASURES
)

# By source and area measure. The names and labels follow the area's own.
OF_NAMED_AREA = {
    ("cursor", "in_view_ms"): _measure(
        "in_view_ms", "duration", "time in view", "The time for which the area was in view."
    ),
    ("cursor", "total_ms"): _measure("cursor_ms", "duration", "cursor time", "The cursor's time in the area."),
    ("cursor", "visits"): _measure("visits", "count", "cursor visits", "The cursor's visits to the area."),
    ("cursor", "first_visit_ms"): _measure(
        "first_visit_ms",
        "duration",
        "time to the first cursor visit",
        "The time on task before the cursor first entered the area; empty if it never did.",
    ),
    ("cursor", "clicks"): _measure("clicks", "count", "clicks", "The clicks and taps in the area."),
    ("gaze", "total_ms"): _measure("gaze_ms", "duration", "gaze time", "The length of all fixations in the area."),
    ("gaze", "visits"): _measure("gaze_visits", "count", "gaze visits", "The unbroken runs of fixations in the area."),
    ("gaze", "first_visit_ms"): _measure(
        "gaze_first_visit_ms",
        "duration",
        "time to the first fixation",
        "The time on task before the first fixation in the area; empty if there was none.",
    ),
}


def area_title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def area_variables(counts: Mapping[str, int], sources: Container[str]) -> dict[tuple[str, str, str], Variable]:
    """Return the variables of the named areas that most trials have, by area, source and area measure."""
    commonest = sorted(counts, key=lambda name: (-counts[name], name))[:MAX_NAMED_AREAS]
    found, taken = {}, set(TRIAL_MEASURES)
    for name in sorted(commonest):
        stem = re.sub(r"\W+", "_", name).strip("_") or "area"
        # Areas such as "#ad" and ".ad" must not share a column, nor "ad_gaze" with the gaze in "ad".
        while not taken.isdisjoint(columns := [f"{stem}_{each.name}" for each in OF_NAMED_AREA.values()]):
            stem += "_"
        taken.update(columns)
        for ((source, measure), each), column in zip(OF_NAMED_AREA.items(), columns, strict=True):
            if source in sources:
                found[name, source, measure] = replace(each, name=column, label=f"{area_title(name)}: {each.label}")
    return found


def named_area_counts(areas: pd.DataFrame) -> dict[str, int]:
    """Return the number of trials that have each area with no place in a reading order."""
    named = areas[areas["index"].isna()].drop_duplicates(["trial_id", "name"])
    return named["name"].astype("str").value_counts().to_dict()


def named_area_columns(
    measured: pd.DataFrame, variables: dict[tuple[str, str, str], Variable] | None = None
) -> pd.DataFrame:
    """Turn area measures, with their `source`, into a column for each variable, indexed by trial_id."""
    if variables is None:
        variables = area_variables(named_area_counts(measured), set(measured["source"]))
    rows = measured.groupby(["name", "source"]).indices
    trial, trial_ids = measured["trial_id"].astype("str").factorize()
    values = np.full((len(trial_ids), len(variables)), np.nan)
    for column, (name, source, measure) in enumerate(variables):
        own = rows.get((name, source), [])
        values[trial[own], column] = measured[measure].to_numpy(float, na_value=np.nan)[own]
    index = pd.Index(trial_ids.tolist(), "str", name="trial_id")  # An empty one from `factorize` breaks a join.
    return pd.DataFrame(values, index, [variable.name for variable in variables.values()])
