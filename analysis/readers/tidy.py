"""The tidy tables: cursor, trials, people, fixations, gaze samples and areas."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from analysis.errors import InputError
from analysis.readers.contents import COLUMNS, Contents, plain
from analysis.readers.names import list_names
from analysis.readers.samples import (
    event_categories,
    recordings_of,
    refuse_restarts,
    usable_fixations,
    without_messages,
)
from analysis.readers.settings import PIXELS, TIME_UNITS, MissingSettings, Settings
from analysis.readers.table import Table, as_text
from analysis.readers.trial_ids import id_columns, identify, read_ids

SAMPLES = ("trial_id", "t_ms", "x", "y")
TRIALS, FIXATIONS, AREAS = COLUMNS["trials"], COLUMNS["fixations"], COLUMNS["areas"]


def read_cursor(table: Table, path: Path, settings: Settings) -> Contents:
    if table.has("duration_ms") and not table.has("event"):
        raise InputError(f"{table.name} has duration_ms, like fixations. If it holds the cursor, add an event column.")
    table = _sample_rows(table, "event")
    ids, contents = identify(table, *TRIALS)
    events = event_categories(table, "event", settings.renamed_events)
    table.free("trial_id")
    table.free("event")
    cursor = _samples(table, ids).assign(event=events)
    moves = (events == "mousemove").to_numpy()
    refuse_restarts(table, cursor, moves)
    if not moves.any():
        table.notes.append(
            f"No row is a mousemove. Give events to say which of these are: {list_names(events.unique())}."
        )
    if blank := events[cursor["x"].isna() | cursor["y"].isna()].isin(("mousemove", "click")).sum():
        table.notes.append(f"{blank:,} moves or clicks have no position, and are not analysed.")
    return replace(contents, cursor=cursor)


def read_fixations(table: Table, path: Path, settings: Settings) -> Contents:
    table = _sample_rows(table, "duration_ms")
    ids, contents = identify(table, *TRIALS)
    fixations = _samples(table, ids).assign(duration_ms=table.numbers("duration_ms"))
    table.refuse((fixations["duration_ms"] < 0).to_numpy(), "duration_ms", "is negative")
    refuse_restarts(table, fixations)
    return replace(contents, fixations=plain(usable_fixations(table, fixations)))


def read_gaze(table: Table, path: Path, settings: Settings) -> Contents:
    if table.has("event") and (event_categories(table) == "mousemove").any():
        raise InputError(f"{table.name} has mousemove events, so it holds the cursor and not gaze.")
    table = _sample_rows(table)
    ids, contents = identify(table, *TRIALS)
    samples = _samples(table, as_text(ids))
    refuse_restarts(table, samples)
    return replace(contents, recordings=recordings_of(samples, table.name, "page"))


def read_areas(table: Table, path: Path, settings: Settings) -> Contents:
    ids, contents = identify(table, *TRIALS)
    boxes = {name: table.numbers(name, required=True) for name in AREAS[2:]}
    for name in ("width", "height"):
        table.refuse(boxes[name] < 0, name, "is negative")
    areas = pd.DataFrame({"trial_id": as_text(ids), "name": table.text("name")} | boxes)
    table.ids("name")  # Refuses an empty or an overlong one.
    if table.has("kind"):
        areas["kind"] = table.text("kind")
    if table.has("index"):
        index = table.numbers("index")
        table.refuse((index % 1 > 0) | (index < 0) | (index >= 2**31), "index", "is not a place in reading order")
        areas["index"] = pd.array(index, "Float64").astype("Int64")
    for name in filter(table.has, ("t_ms", "end_ms")):
        areas[name] = table.numbers(name)
    if table.has("fixed"):
        areas["fixed"] = table.labels("fixed", ("", "0", "1", "true", "false")).isin(("1", "true"))
    table.note_unread((*areas.columns, "participant_id"))
    return replace(contents, areas=areas)


def read_trials(table: Table, path: Path, settings: Settings) -> Contents:
    """Read a row for each trial. `settings.columns` may name the columns of its two ids."""
    trial, participant = (settings.columns.get(role, role) for role in TRIALS)
    ids, contents = identify(table, trial, participant)
    named = table.has(*id_columns(table, participant))
    rows = pd.DataFrame({"trial_id": as_text(ids)})
    known = rows.merge(contents.trials, how="left") if named else rows.assign(participant_id=None)
    taken = (*TRIALS, *id_columns(table, participant), *([trial] if table.has(trial) else []))
    trials = pd.DataFrame(dict(known.items()) | table.other_values(taken))
    repeats = trials.duplicated().to_numpy()
    twice = trials.duplicated("trial_id").to_numpy() & ~repeats
    table.refuse(twice, id_columns(table, trial)[-1], "is listed twice, with other values")
    table.skip(repeats, "repeated rows")
    return replace(contents, trials=trials[~repeats].reset_index(drop=True))


def read_people(table: Table, path: Path, settings: Settings) -> Contents:
    """Read a row for each person, whose values belong to all their trials."""
    column = settings.columns["participant_id"]
    ids = {"participant_id": as_text(read_ids(table, column))}
    people = pd.DataFrame(ids | table.other_values(("participant_id", *id_columns(table, column))))
    repeats = people.duplicated().to_numpy()
    if (twice := people.duplicated("participant_id").to_numpy() & ~repeats).any():
        row = int(twice.argmax())
        detail = (
            f" It lacks trial_id, yet is no table of people: {people['participant_id'][row]!r} has a second row "
            f"({table.where(row)}). Its columns are: {list_names(table.header)}."
        )
        raise MissingSettings(table.name, "columns", detail=detail)
    table.skip(repeats, "repeated rows")
    return Contents(people=people[~repeats].reset_index(drop=True))


def _sample_rows(table: Table, *others: str) -> Table:
    """Return the rows that hold samples, once any row of units is known to agree with the tidy ones."""
    for column in ("t_ms", "duration_ms", "x", "y"):
        unit = table.units.get(table.find(column) or "")
        if unit and not (unit in PIXELS if column in "xy" else TIME_UNITS.get(unit) == "ms"):
            raise MissingSettings(table.name, "columns", detail=f" Its row of units gives {column} in {unit}.")
    table.note_unread((*SAMPLES, "participant_id", *others))
    return without_messages(table, *SAMPLES[1:], ["trial_id"])


def _samples(table: Table, ids: pd.Series) -> pd.DataFrame:
    numbers = {name: table.numbers(name, required=name == "t_ms") for name in SAMPLES[1:]}
    return pd.DataFrame({"trial_id": ids, **numbers}, copy=False)
