"""Any table of samples whose columns and units the user names."""

from pathlib import Path

import numpy as np
import pandas as pd

from analysis.readers.contents import Contents, Recording, file_stem, in_time, named_after_file
from analysis.readers.recordings import refuse_many_recordings
from analysis.readers.settings import MS_PER_UNIT, MissingSettings, Settings, to_pixels
from analysis.readers.table import Table, list_names
from analysis.readers.tidy import event_names, people_of_trials

# Other programs' scroll rows hold a position or a wheel's turn, not the page's offset as a tidy one does.
EVENTS = {"scroll": "wheel", "pressed": "click", "mousedown": "click"} | dict.fromkeys(
    ("move", "moved", "drag", "pointermove"), "mousemove"
)
NO_POSITION = (65535, 32767, -32768)  # The ends of a 16-bit number.


def layout(settings: Settings) -> tuple[str, ...]:
    return tuple(({"x": "x", "y": "y"} | dict(settings.columns)).values())


def read_cursor(table: Table, path: Path, settings: Settings) -> Contents:
    samples, trials = _samples(table, settings)
    given = event_names(table, settings.columns.get("event", "event|state"))
    names = EVENTS | ({"mousedown": "mousedown"} if (given == "click").any() else {})
    events = given.replace(names | settings.renamed_events)
    if not (events == "mousemove").any():
        raise MissingSettings(table.name, "events", detail=f" It has: {list_names(given.unique())}.")
    nowhere = samples["x"].isna() & events.isin(("mousemove", "click"))
    notes = [f"Skipped {nowhere.sum():,} moves or clicks without a position."] if nowhere.any() else []
    return Contents(cursor=samples.assign(event=events)[~nowhere].reset_index(drop=True), trials=trials, notes=notes)


def read_gaze(table: Table, path: Path, settings: Settings) -> Contents:
    samples, trials = _samples(table, settings)
    if column := settings.columns.get("duration"):
        duration_ms = table.numbers(column, required=True) * MS_PER_UNIT[settings.time_unit or ""]
        table.refuse(duration_ms < 0, column, "is negative")
        table.refuse(samples["x"].isna().to_numpy(), settings.columns.get("x", "x"), "is not a position")
        return Contents(fixations=samples.assign(duration_ms=duration_ms), trials=trials)
    refuse_many_recordings(samples["trial_id"].nunique(), table.name)
    recordings = [
        Recording(str(name), gaze=in_time(*rows[["t_ms", "x", "y"]].to_numpy().T))
        for name, rows in samples.groupby("trial_id")
    ]
    return Contents(recordings=recordings, trials=trials)


def _samples(table: Table, settings: Settings) -> tuple[pd.DataFrame, pd.DataFrame]:
    columns = {role: role for role in ("trial_id", "participant_id", "time", "x", "y") if table.has(role)}
    columns |= settings.columns
    for name in columns.values():
        table.column(name)
    if not {"time", "x", "y"} <= set(columns):
        raise MissingSettings(table.name, "columns", detail=f" It has: {list_names(table.header)}.")
    settings.need_units(table.name)

    if "trial_id" in columns or "participant_id" in columns:
        ids = table.ids(columns.get("trial_id") or columns["participant_id"])
    else:
        ids = pd.Series(named_after_file(file_stem(table.name), settings), index=range(len(table)), dtype="str")
    if "participant_id" in columns:
        people = table.ids(columns["participant_id"])
        if people.groupby(ids).nunique().max() > 1:  # Each person's trials are numbered 1, 2, …
            ids = people + "-" + ids
    trials = people_of_trials(table, ids, columns.get("participant_id", "participant_id"))
    x, y = table.numbers(columns["x"]), table.numbers(columns["y"])
    x = np.where(np.isin(x, NO_POSITION) | np.isin(y, NO_POSITION) | np.isnan(y), np.nan, x)
    x, y = to_pixels(x, np.where(np.isnan(x), np.nan, y), settings.position_unit, settings.origin, settings.screen)
    t_ms = table.numbers(columns["time"], required=True) * MS_PER_UNIT[settings.time_unit or ""]
    return pd.DataFrame({"trial_id": ids, "t_ms": t_ms.round(3), "x": x, "y": y}), trials
