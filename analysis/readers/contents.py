"""What a reader hands back: tidy tables, and the eye-tracker recordings that fixations come from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from analysis.readers.settings import Settings, Size
from analysis.readers.table import as_text

_TEXT = ("trial_id", "participant_id", "event", "name")
COLUMNS = {
    "cursor": ("trial_id", "t_ms", "x", "y", "event"),
    "trials": ("trial_id", "participant_id"),
    "fixations": ("trial_id", "t_ms", "x", "y", "duration_ms"),
    "areas": ("trial_id", "name", "x", "y", "width", "height"),
}


def empty(*names: str) -> pd.DataFrame:
    return _empty(names).copy(deep=False)


@lru_cache(maxsize=32)  # A reader makes dozens.
def _empty(names: tuple[str, ...]) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(dtype="str" if name in _TEXT else "float64") for name in names})


def stack(parts: Iterable[pd.DataFrame], table: str) -> pd.DataFrame:
    """Return parts of a tidy table as one."""
    filled = [part for part in parts if len(part)]
    if len(filled) == 1:  # Spares a copy.
        return filled[0].reset_index(drop=True)
    return pd.concat(map(plain, filled), ignore_index=True) if filled else empty(*COLUMNS[table])


def plain(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table with its categories as text. A tidy cursor table is read with them, in half the memory."""
    kept = [name for name, kind in table.dtypes.items() if isinstance(kind, pd.CategoricalDtype)]
    return table.assign(**{str(name): as_text(table[name]) for name in kept})


def in_time(t_ms: np.ndarray, x: np.ndarray, y: np.ndarray, **others: Any) -> pd.DataFrame:
    """Return rows of time and position in order of time. Half a position is none."""
    lost = np.isnan(x) | np.isnan(y)
    rows = pd.DataFrame({"t_ms": t_ms, "x": np.where(lost, np.nan, x), "y": np.where(lost, np.nan, y), **others})
    return rows.sort_values("t_ms", kind="stable", ignore_index=True)


def file_stem(name: str) -> str:
    return re.sub(r"(\.(csv|tsv|txt|xlsx|asc|json|jsonl|mt))?(\.gz)?$", "", name, flags=re.IGNORECASE) or name


def named_after_file(stem: str, settings: Settings) -> str:
    """Return the trial id for a file that names no trial. Many programs give every person's file the same name."""
    return f"{settings.participant}-{stem}" if settings.participant else stem


@dataclass
class Recording:
    """One continuous recording of an eye tracker. Times are ms on one clock, positions are px from the top left."""

    name: str
    participant: str = ""
    gaze: pd.DataFrame = field(default_factory=lambda: empty("t_ms", "x", "y"))  # x and y are NaN where lost.
    fixations: pd.DataFrame | None = None  # The vendor's: t_ms (onset), x, y, duration_ms.
    cursor: pd.DataFrame = field(default_factory=lambda: empty("t_ms", "x", "y", "event"))
    frame: str = "screen"  # What positions are measured on: screen, page or surface.
    screen: Size | None = None
    px_per_degree: float | None = None
    # The wall clock at t_ms = 0: one value, two for a date such as 9/2/2016, or none. Local time has no zone.
    starts: tuple[datetime, ...] = ()


@dataclass
class Contents:
    """What one file holds."""

    format: str = ""
    cursor: pd.DataFrame = field(default_factory=lambda: empty(*COLUMNS["cursor"]))
    trials: pd.DataFrame = field(default_factory=lambda: empty(*COLUMNS["trials"]))
    fixations: pd.DataFrame = field(default_factory=lambda: empty(*COLUMNS["fixations"]))
    areas: pd.DataFrame = field(default_factory=lambda: empty(*COLUMNS["areas"]))
    recordings: list[Recording] = field(default_factory=list)
    people: pd.DataFrame = field(default_factory=lambda: empty("participant_id"))  # Values for all a person's trials.
    typed: dict[str, bool] = field(default_factory=dict)  # Whether people typed a column, where the file says so.
    id_column: str = ""  # The column that the trial ids are copied from, if they are.
    by_person: bool = False  # Whether that column's ids needed the participant's before them.
    notes: list[str] = field(default_factory=list)  # What was skipped, or worked out rather than stated.
