"""Several files, read together as one set of trials."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.errors import InputError
from analysis.readers.contents import Contents, Recording, stack
from analysis.readers.formats import Kind, read_file
from analysis.readers.recordings import as_tables, cursor_table, merge_recordings
from analysis.readers.settings import Settings
from analysis.readers.table import fits, list_names

Progress = Callable[[Sequence[Any], str], Iterable[Any]]  # Wraps the items of one stage, which it is told the name of.

RECRUITMENT_IDS = "PROLIFIC_PID|prolific_id|workerId|survey_code|sona_id|recruitment_id"


def no_progress(items: Sequence[Any], stage: str) -> Iterable[Any]:
    return items


@dataclass
class Dataset(Contents):
    """The tables of all the files. `trials` has a row for each trial that a file describes."""

    formats: list[str] = field(default_factory=list)  # Sentences that say what each file was read as.
    listed: set[str] | None = None  # The trials of the trials table, if there was one.


def read_dataset(files: Sequence[tuple[Kind, Path]], settings: Settings, progress: Progress = no_progress) -> Dataset:
    """Read each file as its kind. A trial may be in two files only if they agree about it."""
    read = [(kind, path.name, read_file(path, kind, settings)) for kind, path in progress(files, "Reading")]
    dataset = Dataset(formats=by_file((name, f"read as {contents.format}.") for _, name, contents in read))
    if tables := [contents.trials for kind, _, contents in read if kind == "trials"]:
        dataset.listed = {trial for table in tables for trial in table["trial_id"]}
        _refuse_contradictions(stack(tables, "trials"))
    # The trials table goes first, so that its values replace those that a log's reader made up.
    described = [contents.trials for _, _, contents in sorted(read, key=lambda item: item[0] != "trials")]
    parts = [(name, contents) for kind, name, contents in read if kind != "trials"]

    recordings = [recording for _, contents in parts for recording in contents.recordings]
    dataset.recordings = merge_recordings(_on_the_cursors_clock(recordings, _described(described)))
    tracked = as_tables(dataset.recordings, settings)
    dataset.notes = by_file((name, note) for _, name, contents in read for note in contents.notes) + tracked.notes
    dataset.trials = _described([*described, tracked.trials])
    if private := [name for name in dataset.trials if fits(name, RECRUITMENT_IDS)]:
        dataset.trials = dataset.trials.drop(columns=private)
        dataset.notes.append(f"Skipped {list_names(private)}: analysts and exports must not see recruitment ids.")
    dataset.areas = _together(parts, "areas")
    dataset.fixations = _together([*parts, ("the tracker's export", tracked)], "fixations")
    logged = _together(parts, "cursor")
    # A cursor log is finer than the cursor columns of a tracker's export.
    unlogged = cursor_table(dataset.recordings)
    if len(unlogged):
        unlogged = unlogged[~unlogged["trial_id"].isin(list(logged["trial_id"].unique()))]
    dataset.cursor = stack([logged, unlogged], "cursor")
    return dataset


def differing_trials(ours: pd.DataFrame, theirs: pd.DataFrame) -> list[str]:
    """Return the trials whose rows differ between two tidy tables, in whatever order the rows are."""
    sums = []
    for table in (ours, theirs[list(ours.columns)]):
        # Hashes see a float's bits, and these differ between one NaN and another, and between 0 and -0.
        plain = table.assign(**(table.select_dtypes(float).fillna(1e300) + 0.0))
        hashes = pd.util.hash_pandas_object(plain, index=False)
        sums.append(hashes.groupby(table["trial_id"].array).sum().to_dict())
    return sorted(trial for trial in sums[0].keys() | sums[1].keys() if sums[0].get(trial) != sums[1].get(trial))


def by_file(remarks: Iterable[tuple[str, str]]) -> list[str]:
    """Return each remark once, after the names of the files that it is about."""
    files: dict[str, list[str]] = {}
    for name, remark in dict.fromkeys(remarks):
        files.setdefault(remark, []).append(name)
    return [f"{list_names(names, 3)}: {remark}" for remark, names in files.items()]


def _together(parts: list[tuple[str, Contents]], table: str) -> pd.DataFrame:
    kept: list[pd.DataFrame] = []
    homes: dict[str, tuple[str, pd.DataFrame]] = {}
    for name, contents in parts:
        rows = getattr(contents, table)
        ids = rows["trial_id"].unique()
        repeated = [trial for trial in ids if trial in homes]
        for other_name, other in {id(homes[trial][1]): homes[trial] for trial in repeated}.values():
            shared = [trial for trial in repeated if homes[trial][1] is other]
            if differing := differing_trials(*(part[part["trial_id"].isin(shared)] for part in (other, rows))):
                raise InputError(
                    f"{other_name} and {name} hold different {table} rows for trial {list_names(differing, 5)}. "
                    "Give each trial an id of its own, and keep its rows in one file."
                )
        homes |= {trial: (name, rows) for trial in ids if trial not in homes}
        kept.append(rows[~rows["trial_id"].isin(repeated)] if repeated else rows)
    return stack(kept, table)


def _refuse_contradictions(trials: pd.DataFrame) -> None:
    counts = trials[trials["trial_id"].duplicated(keep=False)].groupby("trial_id").nunique()
    for name, differs in (counts > 1).items():
        if differs.any():
            raise InputError(f"The trials tables give trial {differs.idxmax()} different values of {name}.")


def _described(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Return a row for each trial, with the first value that any table gives for each column."""
    trials = stack((table.astype(object) for table in tables), "trials")
    return trials.groupby("trial_id", sort=False, as_index=False).first()


def _on_the_cursors_clock(recordings: list[Recording], trials: pd.DataFrame) -> list[Recording]:
    """Count the times of AdSERP's gaze, whose clock is the browser's, from the start of the cursor log."""
    zeros = dict(zip(trials["trial_id"], trials["t0_unix_ms"], strict=True)) if "t0_unix_ms" in trials else {}
    for recording in recordings:
        if recording.frame == "page" and recording.starts and recording.starts[0].tzinfo:
            start_ms = round(recording.starts[0].timestamp() * 1000)
            if not isinstance(zeros.get(recording.name), int | float) or pd.isna(zeros[recording.name]):
                zeros[recording.name] = start_ms
            for rows in (recording.gaze, recording.fixations):
                if rows is not None:
                    rows["t_ms"] += start_ms - zeros[recording.name]
    return recordings
