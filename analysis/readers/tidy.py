"""The tidy tables: cursor, trials, fixations, gaze samples and areas."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.errors import InputError
from analysis.readers.contents import COLUMNS, Contents, Recording, empty, in_time, plain
from analysis.readers.recordings import refuse_many_recordings
from analysis.readers.settings import Settings
from analysis.readers.table import Table, as_text, list_names

SAMPLES = ("trial_id", "t_ms", "x", "y")
TRIALS, FIXATIONS, AREAS = COLUMNS["trials"], COLUMNS["fixations"], COLUMNS["areas"]


def event_categories(table: Table, column: str = "event", renamed: Mapping[str, str] | None = None) -> pd.Series:
    """Return each row's event in lower case; a row without one is a move."""
    if not table.has(column):
        return pd.Series(pd.Categorical.from_codes(np.zeros(len(table), np.int8), pd.Index(["mousemove"])))

    def rename(cell: str) -> str:
        name = cell.lower() or "mousemove"
        return (renamed or {}).get(name, name)

    return table.categories(column, rename)


def event_names(table: Table, column: str = "event") -> pd.Series:
    return as_text(event_categories(table, column))


def read_cursor(table: Table, path: Path, settings: Settings) -> Contents:
    if table.has("duration_ms") and not table.has("event"):
        raise InputError(f"{table.name} has duration_ms, like fixations. If it holds the cursor, add an event column.")
    ids, events = table.id_categories("trial_id"), event_categories(table, "event", settings.renamed_events)
    trials = people_of_trials(table, ids)
    table.free("trial_id")
    table.free("event")
    numbers = {name: table.numbers(name, required=name == "t_ms") for name in SAMPLES[1:]}
    cursor = pd.DataFrame({"trial_id": ids, **numbers, "event": events}, copy=False)
    notes = []
    if not (cursor["event"] == "mousemove").any():
        notes.append(
            f"No row is a mousemove. Give events to say which of these are: {list_names(cursor['event'].unique())}."
        )
    if blank := cursor["event"][cursor["x"].isna() | cursor["y"].isna()].isin(("mousemove", "click")).sum():
        notes.append(f"{blank:,} moves or clicks have no position, and are not analysed.")
    return Contents(cursor=cursor, trials=trials, notes=notes)


def people_of_trials(table: Table, ids: pd.Series, column: str = "participant_id") -> pd.DataFrame:
    """Return the trials table of a table that names the participant on each row; otherwise an empty one."""
    if not table.has(column):
        return empty(*TRIALS)
    pairs = pd.DataFrame({"trial_id": ids, "participant_id": table.id_categories(column)}).drop_duplicates()
    if (second := pairs["trial_id"].duplicated()).any():
        raise table.error(second.idxmax(), f"trial {pairs['trial_id'][second.idxmax()]!r} has a second participant")
    return plain(pairs).reset_index(drop=True)


def read_trials(table: Table, path: Path, settings: Settings) -> Contents:
    trials = pd.DataFrame({name: table.ids(name) for name in TRIALS} | table.other_values(TRIALS))
    repeats = trials.duplicated().to_numpy()
    table.refuse(trials.duplicated("trial_id").to_numpy() & ~repeats, "trial_id", "is listed twice, with other values")
    notes = [f"Skipped {repeats.sum():,} repeated rows."] if repeats.any() else []
    return Contents(trials=trials[~repeats].reset_index(drop=True), notes=notes)


def read_fixations(table: Table, path: Path, settings: Settings) -> Contents:
    fixations = _measures(table, FIXATIONS, 1, ("duration_ms",))
    return Contents(fixations=fixations, trials=people_of_trials(table, fixations["trial_id"]))


def read_gaze(table: Table, path: Path, settings: Settings) -> Contents:
    if table.has("event") and (event_names(table) == "mousemove").any():
        raise InputError(f"{table.name} has mousemove events, so it holds the cursor and not gaze.")
    samples = in_time(
        table.numbers("t_ms", required=True), table.numbers("x"), table.numbers("y"), trial=table.ids("trial_id")
    )
    refuse_many_recordings(samples["trial"].nunique(), table.name)
    recordings = [
        Recording(str(name), gaze=rows.drop(columns="trial").reset_index(drop=True), frame="page")
        for name, rows in samples.groupby("trial")
    ]
    return Contents(recordings=recordings, trials=people_of_trials(table, table.ids("trial_id")))


def read_areas(table: Table, path: Path, settings: Settings) -> Contents:
    return Contents(areas=_measures(table, AREAS, 2, ("width", "height")))


def _measures(table: Table, names: tuple[str, ...], id_count: int, sizes: tuple[str, ...]) -> pd.DataFrame:
    numbers = {name: table.numbers(name, required=True) for name in names[id_count:]}
    for name in sizes:
        table.refuse(np.less(numbers[name], 0), name, "is negative")
    return pd.DataFrame({name: table.ids(name) for name in names[:id_count]} | numbers)
