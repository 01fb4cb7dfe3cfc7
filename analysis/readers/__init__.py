"""Cursor logs and eye-tracker exports, read into the tidy tables. Keyword arguments are the fields of `Settings`."""

import os
from typing import Any

import pandas as pd

from analysis.errors import InputError
from analysis.readers.contents import Contents, Recording, plain, stack
from analysis.readers.formats import read_file
from analysis.readers.recordings import as_tables, cursor_table, fixations_of
from analysis.readers.settings import MissingSettings, Settings
from analysis.readers.table import Table
from analysis.readers.tables import read_table

__all__ = [
    "Contents",
    "MissingSettings",
    "Recording",
    "Settings",
    "Table",
    "fixations_of",
    "read_areas",
    "read_cursor",
    "read_file",
    "read_fixations",
    "read_recordings",
    "read_table",
    "read_trials",
]


def read_cursor(path: str | os.PathLike[str], **settings: Any) -> pd.DataFrame:
    """Return trial_id, t_ms, x, y and event from a cursor log of any known format."""
    contents = read_file(path, "cursor", Settings(**settings))
    cursor = stack([contents.cursor, cursor_table(contents.recordings)], "cursor")
    if contents.recordings and cursor.empty:
        raise InputError(f"{path} holds gaze, but no cursor positions.")
    return plain(cursor)


def read_trials(path: str | os.PathLike[str], **settings: Any) -> pd.DataFrame:
    """Return trial_id, participant_id and the other columns of a trials table, or of a mousetrap or jsPsych log."""
    return read_file(path, "trials", Settings(**settings)).trials


def read_areas(path: str | os.PathLike[str], **settings: Any) -> pd.DataFrame:
    """Return trial_id, name, x, y, width and height."""
    return read_file(path, "areas", Settings(**settings)).areas


def read_recordings(path: str | os.PathLike[str], **settings: Any) -> list[Recording]:
    """Return each recording of an eye tracker's export, with its samples, clicks and clock."""
    return read_file(path, "gaze", Settings(**settings)).recordings


def read_fixations(path: str | os.PathLike[str], **settings: Any) -> pd.DataFrame:
    """Return trial_id, t_ms (onset), x, y and duration_ms, detecting fixations where the file has only samples."""
    contents = read_file(path, "gaze", Settings(**settings))
    return stack([contents.fixations, as_tables(contents.recordings, Settings(**settings)).fixations], "fixations")
