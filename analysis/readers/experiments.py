"""Experiment programs that write one row a trial, with its whole trace inside cells."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.errors import InputError
from analysis.readers.contents import COLUMNS, Contents, file_stem, stack
from analysis.readers.numbers import JSON_FAULTS, LARGEST, finite_fields
from analysis.readers.settings import Settings, to_pixels
from analysis.readers.table import Table, list_names

MOUSETRAP = ("timestamps*", "xpos*", "ypos*")
PSYCHOPY = ("psychopyVersion|mouse.time",)
JSPSYCH = ("mouse_tracking_data",)
_JSPSYCH_EVENTS = {"mousemove": "mousemove", "mousedown": "click", "mouseup": "mouseup"}


def read_mousetrap(table: Table, path: Path, settings: Settings) -> Contents:
    """Read mousetrap's log: milliseconds, and pixels from the centre of the screen with y downwards."""
    if len(traces := [name for name in table.header if name.lower().startswith("xpos")]) > 1:
        raise InputError(f"{table.name} has several traces a trial ({list_names(traces)}). Keep the columns of one.")
    table, notes = _rows_with_trace(table, MOUSETRAP[0])
    counts, (t_ms, x, y) = _lists(table, MOUSETRAP)
    trials = _trials(table, "subject_nr", "count_trial", MOUSETRAP, settings)
    if settings.screen:
        x, y = to_pixels(x, y, "px", "centre", settings.screen)
    else:
        notes.append("Positions stay measured from the centre of the screen. Give screen to move the origin.")
    return Contents(cursor=_moves(trials, counts, t_ms, x, y), trials=trials, notes=notes)


def read_psychopy(table: Table, path: Path, settings: Settings) -> Contents:
    """Read the Builder's mouse components: seconds, and the window's units from its centre with y upwards."""
    mice = [name[:-2] for name in table.header if name.lower().endswith(".x") and table.has(f"{name[:-2]}.time")]
    if not mice:
        raise InputError(f"{table.name} has no mouse component with x, y and time. Save its state on every frame.")
    settings.need(table.name, "position_unit", "screen")
    lists = [name for name in table.header if name.startswith(tuple(f"{mouse}." for mouse in mice))]
    cursors, trial_parts, notes = [], [], []
    for mouse in mice:
        rows, skipped = _rows_with_trace(table, f"{mouse}.x")
        buttons = [name for name in (f"{mouse}.leftButton",) if rows.has(name)]
        counts, (t_s, x, y, *pressed) = _lists(rows, (f"{mouse}.time", f"{mouse}.x", f"{mouse}.y", *buttons))
        trials = _trials(rows, "participant", "", tuple(lists), settings, session="session")
        if len(mice) > 1:
            trials = trials.assign(trial_id=trials["trial_id"] + f"-{mouse}", component=mouse)
        x, y = to_pixels(x, y, settings.position_unit, "centre-up", settings.screen)
        moves = _moves(trials, counts, t_s * 1000, x, y)
        # A button that is down on a trial's first frame was pressed before it.
        clicks = [moves[(np.diff(down, prepend=1) > 0) & (moves["t_ms"] > 0)].assign(event="click") for down in pressed]
        cursors.append(pd.concat([moves, *clicks]).sort_index(kind="stable"))
        trial_parts.append(trials)
        notes += skipped
    return Contents(cursor=stack(cursors, "cursor"), trials=stack(trial_parts, "trials"), notes=notes)


def read_jspsych(table: Table, path: Path, settings: Settings) -> Contents:
    """Read the mouse-tracking extension: milliseconds from the trial's start, and pixels of the viewport."""
    whole, (table, notes) = table, _rows_with_trace(table, JSPSYCH[0])
    people = "participant_id|subject_id|subject|participant|run_id"
    trials = _trials(table, people, "trial_index", (*JSPSYCH, "mouse_tracking_targets"), settings)
    if trials["participant_id"].nunique() == 1 and whole.has("width", "height"):
        for side in ("width", "height"):  # Only the browser check's row has them.
            trials[f"window_{side}"] = next(iter(whole.values(side).dropna()), None)
    samples, boxes = [], []
    targets = table.text("mouse_tracking_targets") if table.has("mouse_tracking_targets") else [""] * len(table)
    for row, (trial, trace, target) in enumerate(zip(trials["trial_id"], table.text(JSPSYCH[0]), targets, strict=True)):
        try:
            for sample in json.loads(trace):
                if (event := sample.get("event", "mousemove")) not in _JSPSYCH_EVENTS:
                    raise ValueError(f"{event!r:.20} is none of its events")
                samples.append((trial, *finite_fields(sample, "t", "x", "y"), _JSPSYCH_EVENTS[event]))
            for name, box in json.loads(target or "{}").items():
                boxes.append((trial, _name(name), *finite_fields(box, *COLUMNS["areas"][2:])))
        except JSON_FAULTS as error:
            raise table.error(row, f"the mouse-tracking data is not the extension's JSON ({error!r:.80})") from error
    cursor, areas = pd.DataFrame(samples, columns=COLUMNS["cursor"]), pd.DataFrame(boxes, columns=COLUMNS["areas"])
    return Contents(cursor=stack([cursor], "cursor"), trials=trials, areas=stack([areas], "areas"), notes=notes)


def _name(text: object) -> str:
    if not (isinstance(text, str) and text.isprintable()):
        raise ValueError("a name is not plain text")
    return text


def _rows_with_trace(table: Table, column: str) -> tuple[Table, list[str]]:
    traced = ~table.text(column).str.strip("[] ").isin(("", "NA", "None", "null")).to_numpy()
    if not traced.any():
        raise InputError(f"{table.name} has no row with a trace in {table.find(column)}.")
    return table.take(traced), [f"Skipped the rows without a trace: {(~traced).sum():,}."] if not traced.all() else []


def _lists(table: Table, columns: tuple[str, ...]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return the length of each row's lists, and each column's numbers end to end."""
    counts, joined = [], []
    for column in columns:
        rows = []
        for row, cell in enumerate(table.text(column)):
            try:
                rows.append(np.array(cell.removeprefix("[").removesuffix("]").split(","), dtype=float))
                # A spreadsheet cuts a cell off at 32,767 characters.
                if not (np.abs(rows[-1]) < LARGEST).all() or cell.startswith("[") != cell.endswith("]"):
                    raise ValueError(cell)
            except ValueError as error:
                raise table.error(row, f"{table.find(column)} is not a whole list of numbers") from error
        counts.append(np.array([len(values) for values in rows]))
        table.refuse(counts[-1] != counts[0], column, f"is not as long as {table.find(columns[0])}")
        joined.append(np.concatenate(rows))
    return counts[0], joined


def _trials(
    table: Table, person: str, number: str, taken: tuple[str, ...], settings: Settings, session: str = ""
) -> pd.DataFrame:
    """Return a trial for each row, named after its participant and its number, with the row's other values."""
    if table.first(person):
        people = table.ids(person)
    else:
        people = pd.Series(settings.participant or file_stem(table.name), index=range(len(table)), dtype="str")
    prefix = people + "-" + table.text(session) if session and table.first(session) else people
    order = prefix.groupby(prefix).cumcount() + 1
    if number and table.has(number):
        given = table.numbers(number, required=True)
        # A program with several loops counts each by itself.
        if (given % 1 == 0).all() and not pd.DataFrame({"prefix": prefix, "number": given}).duplicated().any():
            order = pd.Series(given.astype(np.int64))
    others = table.other_values((*taken, person, "trial_id", "participant_id"))
    kept = {name: values for name, values in others.items() if values.notna().any()}
    return pd.DataFrame(
        {"trial_id": prefix + "-" + order.astype("str"), "participant_id": people, "order": order} | kept
    )


def _moves(trials: pd.DataFrame, counts: np.ndarray, t_ms: np.ndarray, x: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    t_ms = t_ms - np.repeat(t_ms[np.cumsum(counts) - counts], counts)
    ids = trials["trial_id"].repeat(counts).array
    return pd.DataFrame({"trial_id": ids, "t_ms": t_ms, "x": x, "y": y, "event": "mousemove"})
