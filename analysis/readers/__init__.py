"""Cursor logs and eye-tracker exports, read into the tidy tables."""

import pandas as pd

from analysis.readers import experiments, tidy
from analysis.readers.contents import Settings
from analysis.readers.table import Table
from analysis.readers.tables import read_table

__all__ = ["Table", "read_cursor", "read_table", "read_trials"]


def read_cursor(path: str) -> pd.DataFrame:
    table = read_table(path, tidy.CURSOR, experiments.MOUSETRAP)
    return (experiments.read_mousetrap if table.has(*experiments.MOUSETRAP) else tidy.read_cursor)(
        table, Settings()
    ).cursor


def read_trials(path: str) -> pd.DataFrame:
    table = read_table(path, tidy.TRIALS, experiments.MOUSETRAP)
    return (experiments.read_mousetrap if table.has(*experiments.MOUSETRAP) else tidy.read_trials)(
        table, Settings()
    ).trials
