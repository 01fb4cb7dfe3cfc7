"""Which reader a file needs."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Literal

import pyarrow as pa

from analysis.errors import InputError
from analysis.readers import evtrack, experiments, named, tidy
from analysis.readers.contents import Contents
from analysis.readers.settings import MissingSettings, Settings
from analysis.readers.sources import open_source, within_memory
from analysis.readers.table import Table, list_names
from analysis.readers.tables import Layout, table_of
from analysis.readers.trackers import bids, eyelink, gazepoint, pupil, tobii

Kind = Literal["cursor", "gaze", "trials", "areas"]

SUMMARY_ROWS = ("total", "totals", "grand total", "sum", "mean", "average")
# The events that analyses use, and those that Readtrace's own recordings add.
USUAL_EVENTS = {"mousemove", "click", "scroll", "load", "hidden", "visible", "leave", "start", "end", "focus", "blur"}


@dataclass(frozen=True)
class Format:
    name: str
    kinds: tuple[Kind, ...]
    layout: Layout
    read: Callable[[Table, Path, Settings], Contents]


# The first that fits is used.
FORMATS = (
    Format("tidy cursor table", ("cursor",), tidy.SAMPLES, tidy.read_cursor),
    Format("tidy fixations table", ("gaze",), tidy.FIXATIONS, tidy.read_fixations),
    Format("tidy gaze samples", ("gaze",), tidy.SAMPLES, tidy.read_gaze),
    Format("tidy areas table", ("areas",), tidy.AREAS, tidy.read_areas),
    Format("evtrack", ("cursor",), evtrack.LOG, evtrack.read_log),
    Format("mousetrap", ("cursor", "trials"), experiments.MOUSETRAP, experiments.read_mousetrap),
    Format("jsPsych", ("cursor", "trials"), experiments.JSPSYCH, experiments.read_jspsych),
    Format("tidy trials table", ("trials",), tidy.TRIALS, tidy.read_trials),
    Format("PsychoPy", ("cursor",), experiments.PSYCHOPY, experiments.read_psychopy),
    Format("AdSERP fixations", ("gaze",), evtrack.ADSERP_FIXATIONS, evtrack.read_adserp_fixations),
    Format("AdSERP gaze", ("gaze",), evtrack.ADSERP_GAZE, evtrack.read_adserp_gaze),
    Format("Gazepoint", ("gaze", "cursor"), gazepoint.LAYOUT, gazepoint.read),
    Format("Tobii", ("gaze", "cursor"), tobii.SAMPLES_LAYOUT, tobii.read),
    Format("Tobii", ("gaze", "cursor"), tobii.FIXATIONS_LAYOUT, tobii.read),
    Format("Pupil Labs surface fixations", ("gaze",), pupil.FIXATIONS, pupil.read_fixations),
    Format("Pupil Labs surface gaze", ("gaze",), pupil.GAZE, pupil.read_gaze),
)


def read_file(file: str | os.PathLike[str], kind: Kind, settings: Settings) -> Contents:
    """Return what the file holds. `kind` says what it is wanted for, since samples of cursor and gaze look alike."""
    with within_memory(Path(file).name):
        name, contents = _recognise_and_read(Path(file), kind, settings)
    pa.default_memory_pool().release_unused()  # The file's text, which Arrow would keep from NumPy and Python.
    contents.format = name
    if others := sorted(set(contents.cursor["event"].unique()) - USUAL_EVENTS):
        contents.notes.append(f"These events are kept but not analysed: {list_names(others)}.")
    return contents


def _recognise_and_read(path: Path, kind: Kind, settings: Settings) -> tuple[str, Contents]:
    if kind == "gaze" and bids.NAME.fullmatch(path.name):
        return "BIDS", bids.read(path, settings)
    if kind == "areas" and path.suffix.lower() == ".json":
        return "AdSERP ad boundaries", evtrack.read_adserp_areas(path, settings)
    source = open_source(path)
    if kind == "gaze" and eyelink.is_asc(source):
        return "EyeLink ASC", eyelink.read(source, settings)

    formats = [format for format in FORMATS if kind in format.kinds]
    if settings.columns and kind in ("cursor", "gaze"):
        read = named.read_cursor if kind == "cursor" else named.read_gaze
        formats.insert(0, Format("named columns", (kind,), named.layout(settings), read))
    table = table_of(evtrack.with_tabs(source), [format.layout for format in formats])
    format = next((format for format in formats if table.has(*format.layout)), None)
    if format is None:
        raise _unknown(table, kind, max(formats, key=lambda format: fmean(map(table.has, format.layout))))
    if not len(table):
        if not format.name.startswith("tidy"):
            raise InputError(f"{path.name} has a header but no rows.")
        return format.name, Contents(notes=["It has no rows."])
    if table.cells[0][-1].as_py().strip(" :").lower() in SUMMARY_ROWS:
        raise table.error(-1, "this looks like a row of totals, which is no data. Delete it")
    return format.name, format.read(table, path, settings)


def _unknown(table: Table, kind: Kind, expected: Format) -> InputError:
    if other := next((format for format in FORMATS if table.has(*format.layout)), None):
        return InputError(f"{table.name} holds {other.kinds[0]} ({other.name}), not {kind}.")
    missing = ", ".join(name.split("|")[0].rstrip("*") for name in expected.layout if not table.has(name))
    detail = f" To be read as {expected.name} it lacks {missing}. Its columns are: {list_names(table.header)}."
    if kind in ("cursor", "gaze"):
        return MissingSettings(table.name, "columns", detail=detail)
    return InputError(f"{table.name} is not a table of {kind}.{detail}")
