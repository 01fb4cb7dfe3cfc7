"""What every table with a row for each sample needs, whether its columns are the tidy ones or named by the user."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from analysis.arrays import Bools, Ints
from analysis.readers.clocks import check_fixations_follow_each_other, find_restarts, find_second_traces
from analysis.readers.contents import Recording, in_time
from analysis.readers.numbers import is_missing, is_number, starts_with_digit
from analysis.readers.recordings import refuse_many_recordings
from analysis.readers.table import Table

BLOCK = "block|block_id|block_nr|block_number|session|session_id|run|stimulus|stimulus_id"


def without_messages(table: Table, time: str, x: str, y: str, ids: Sequence[str]) -> Table:
    """Drop the rows that hold no sample: messages, comments and answers. A wrong cell in a sample is left to refuse."""
    if table.verbatim:
        return table
    doubtful = ~(starts_with_digit(table.column(x)) & starts_with_digit(table.column(y)))
    if not doubtful.any():
        return table
    rows = table.take(doubtful)
    timed = is_number(rows.column(time))
    numbers = timed.astype(int) + is_number(rows.column(x)) + is_number(rows.column(y))
    # An event without a position, or lost gaze, still has its time and its trial.
    lost = timed & is_missing(rows.column(x)) & is_missing(rows.column(y))
    for column in ids:
        lost &= (rows.text(column) != "").to_numpy()
    messages = np.zeros(len(table), bool)
    messages[doubtful] = (numbers <= 1) & ~lost
    # If no row holds a sample, the columns are the wrong ones, and reading them says so.
    return table if messages.all() else table.skip(messages, "rows that hold no sample")


def event_categories(table: Table, column: str = "event", renamed: Mapping[str, str] | None = None) -> pd.Series:
    """Return each row's event in lower case; a row without one is a move."""
    if not table.has(column):
        return pd.Series(pd.Categorical.from_codes(np.zeros(len(table), np.int8), pd.Index(["mousemove"])))

    def rename(cell: str) -> str:
        name = cell.lower() or "mousemove"
        return (renamed or {}).get(name, name)

    return table.categories(column, rename)


def restarts_in(samples: pd.DataFrame, moves: Bools | None = None, blocks: Ints | None = None) -> Ints:
    """Return the rows at which a second trace begins under a trial's id. A cursor is tested on its `moves` alone."""
    codes = samples["trial_id"].astype("category").cat.codes.to_numpy()
    changes = np.diff(codes) != 0
    each_once = changes.sum() <= codes.max(initial=0)
    if each_once and blocks is None and not ((np.diff(samples["t_ms"]) < 0) & ~changes).any():
        return np.empty(0, np.intp)
    rows = np.arange(len(samples)) if moves is None else np.flatnonzero(moves)
    if not len(rows):
        return rows
    trials, t_ms, xy = codes[rows], samples["t_ms"].to_numpy()[rows], samples[["x", "y"]].to_numpy()[rows]
    later = find_second_traces(trials, t_ms, None if moves is None else xy, None if blocks is None else blocks[rows])
    return rows[np.union1d(find_restarts(trials, t_ms, *xy.T), later)]


def refuse_restarts(table: Table, samples: pd.DataFrame, moves: Bools | None = None, rows: Ints | None = None) -> None:
    """Refuse two traces under one trial id. `rows` is each sample's row in the table, if that is not its own."""
    if table.verbatim:
        return
    rows = np.arange(len(samples)) if rows is None else rows
    if len(restarts := restarts_in(samples, moves, _blocks(table, rows))):
        trial, t_ms = samples[["trial_id", "t_ms"]].iloc[restarts[0]]
        before = samples[: restarts[0]]
        goes_on = t_ms > before["t_ms"][before["trial_id"] == trial].max()
        raise table.error(
            rows[restarts[0]],
            f"{'a second trace begins' if goes_on else 'time starts again'} within trial {trial!r}, so several trials "
            "share that id. Give each an id of its own, or name the columns that tell them apart, as in "
            "trial_id=block+trial. If it is one trial, give verbatim",
        )


def _blocks(table: Table, rows: Ints) -> Ints | None:
    """Number the samples' blocks, if the table has a column of them."""
    return table.text(BLOCK).factorize()[0][rows] if table.has(BLOCK) else None


def usable_fixations(table: Table, fixations: pd.DataFrame) -> pd.DataFrame:
    """Return the fixations that have a position and a duration, once they are known to follow each other."""
    incomplete = fixations[["x", "y", "duration_ms"]].isna().any(axis=1)
    if incomplete.any():
        table.notes.append(f"Skipped fixations without a position or a duration: {incomplete.sum():,}.")
        fixations = fixations[~incomplete]
    check_fixations_follow_each_other(table, fixations)
    return fixations.reset_index(drop=True)


def recordings_of(samples: pd.DataFrame, file: str, frame: str = "screen") -> list[Recording]:
    """Return each trial's gaze samples as a recording."""
    refuse_many_recordings(samples["trial_id"].nunique(), file)
    return [
        Recording(str(name), gaze=in_time(*rows[["t_ms", "x", "y"]].to_numpy().T), frame=frame)
        for name, rows in samples.groupby("trial_id")
    ]
