"""The tidy tables: cursor, trials, fixations and areas."""

import numpy as np
import pandas as pd

from analysis.readers.contents import Contents, Settings
from analysis.readers.table import Table

CURSOR = ("trial_id", "t_ms", "x", "y")
TRIALS = ("trial_id", "participant_id")
FIXATIONS = (*CURSOR, "duration_ms")
AREAS = ("trial_id", "name", "x", "y", "width", "height")
POSITION_EVENTS = ("mousemove", "click")


def event_names(table: Table, column: str = "event") -> pd.Series:
    """Return each row's event in lower case; a row without one is a move."""
    if not table.has(column):
        return pd.Series("mousemove", index=range(len(table)), dtype="str")
    return table.text(column).str.lower().replace("", "mousemove")


def read_cursor(table: Table, settings: Settings) -> Contents:
    cursor = pd.DataFrame(
        {
            "trial_id": table.ids("trial_id"),
            "t_ms": table.numbers("t_ms", required=True),
            "x": table.numbers("x"),
            "y": table.numbers("y"),
            "event": event_names(table),
        }
    )
    return Contents("tidy cursor table", cursor=cursor)


def read_trials(table: Table, settings: Settings) -> Contents:
    trials = pd.DataFrame({name: table.ids(name) for name in TRIALS} | table.other_values(TRIALS))
    repeats = trials.duplicated().to_numpy()
    table.refuse(trials.duplicated("trial_id").to_numpy() & ~repeats, "trial_id", "is listed twice, with other values")
    notes = [f"{table.name}: skipped {repeats.sum():,} repeated rows."] if repeats.any() else []
    return Contents("tidy trials table", trials=trials[~repeats].reset_index(drop=True), notes=notes)


def read_fixations(table: Table, settings: Settings) -> Contents:
    return Contents("tidy fixations table", fixations=_measures(table, FIXATIONS, 1, ("duration_ms",)))


def read_areas(table: Table, settings: Settings) -> Contents:
    return Contents("tidy areas table", areas=_measures(table, AREAS, 2, ("width", "height")))


def _measures(table: Table, names: tuple[str, ...], id_count: int, sizes: tuple[str, ...]) -> pd.DataFrame:
    numbers = {name: table.numbers(name, required=True) for name in names[id_count:]}
    for name in sizes:
        table.refuse(np.less(numbers[name], 0), name, "is negative")
    return pd.DataFrame({name: table.ids(name) for name in names[:id_count]} | numbers)
