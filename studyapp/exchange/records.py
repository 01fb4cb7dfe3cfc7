"""The tables of an export that mirror a model. One description serves writing, reading back and the codebook."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from django.db.models import Model
from pydantic_core import from_json

from analysis import trials
from analysis.readers import Table
from studyapp.models import Answer, GazeTarget, Participant, StepTiming

Kind = Literal["text", "number", "whole number", "true or false", "time", "JSON"]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    meaning: str
    field: str = ""  # The model's field, where it has another name.
    optional: bool = False  # Whether an earlier export may lack it.

    def write(self, values: Sequence[Any]) -> Sequence[Any]:
        if self.kind not in WRITERS:
            return values
        return [None if value is None else WRITERS[self.kind](value) for value in values]

    def read(self, table: Table) -> list[Any]:
        if self.kind == "number":
            return [value if value == value else None for value in table.numbers(self.name).tolist()]
        cells = table.text(self.name, exact=self.kind == "text").tolist()
        if self.kind == "text":
            return cells
        values = []
        for row, cell in enumerate(cells):
            try:
                values.append(PARSERS[self.kind](cell) if cell else None)
            except (ValueError, KeyError) as error:
                raise table.error(row, f"{self.name} {cell[:40]!r} is not of the kind “{self.kind}”") from error
        return values


def _time(cell: str) -> datetime:
    if (time := datetime.fromisoformat(cell)).tzinfo is None:
        raise ValueError("no time zone")
    return time


def parse_json(cell: str) -> Any:
    """Unlike `json.loads`, this refuses what could not be stored or written again: NaN, and nesting over 200 deep."""
    return from_json(cell, allow_inf_nan=False)


WRITERS: dict[str, Any] = {
    "time": datetime.isoformat,
    "JSON": json.JSONEncoder(ensure_ascii=False, sort_keys=True).encode,
}
PARSERS: dict[str, Any] = {
    "whole number": int,
    "true or false": lambda cell: {"true": True, "false": False}[cell.lower()],
    "time": _time,
    "JSON": parse_json,
}


@dataclass(frozen=True)
class Records:
    name: str
    model: type[Model]
    person: str  # The way from the model to its participant, as the start of a lookup.
    columns: tuple[Column, ...]


PARTICIPANT_ID = Column("participant_id", "text", "The participant's pseudonym.", "participant__code")
TRIAL_ID = Column("trial_id", "text", "The trial.", "trial__code")
# These stand in the trials table too, so that it alone keeps a person out of an analysis.
VERSION = Column("study_version", "whole number", "The version of the study that the person took.")
STATUS = Column(trials.STATUS, "text", f"One of: {', '.join(Participant.Status.values)}.", "status")
EXCLUSION = Column(trials.EXCLUSION, "text", "Why the person is excluded; empty if they are not.", "exclusion_reason")
SIMULATED = Column("simulated_data", "true or false", "Whether a program made this data up.")
VALUE_TYPE = Column("value_type", "text", "How to read the value: number, text, or json for several choices or none.")
SESSION = (VERSION, STATUS, EXCLUSION)

PARTICIPANTS = Records(
    "participants",
    Participant,
    "",
    (
        Column("participant_id", "text", PARTICIPANT_ID.meaning, "code"),
        *SESSION,
        Column("exclusion_decided_by_staff", "true or false", "Whether staff overruled the rules.", "decided_by_staff"),
        Column("flags", "JSON", "The quality flags that were raised, each with what was found."),
        Column("cell", "text", "The cell of the design that the person was assigned to."),
        Column("turn", "whole number", "The person's place within the cell, from 0."),
        Column("seed", "whole number", "The seed of all that was shuffled for the person."),
        Column("ranking", "JSON", "The articles as the person ranked them, most interesting first."),
        Column("in_lab", "true or false", "Whether the session ran in lab mode."),
        Column("started_at", "time", "When the person consented."),
        Column("finished_at", "time", "When the person finished."),
    ),
)
ANSWERS = Records(
    "answers",
    Answer,
    "participant__",
    (
        PARTICIPANT_ID,
        Column("trial_id", "text", "The trial; empty for a question before or after all tasks.", "trial__code"),
        Column("questionnaire", "text", "The questionnaire, with its place if it has several."),
        Column("item", "text", "The question. Its wording is further down in this codebook."),
        Column("value", "text", "The answer as given. A rating is its point, counted from 1."),
        VALUE_TYPE,
        Column("scale", "text", "The column of the trials table that the answer is scored into."),
        Column("score", "number", "What the answer adds to that scale, already reversed."),
        Column("position", "whole number", "The item's place on its page, if items were shuffled.", optional=True),
        Column("choice_order", "text", "The choices' original numbers as shown, if they were shuffled.", optional=True),
    ),
)
TIMINGS = Records(
    "timings",
    StepTiming,
    "participant__",
    (
        PARTICIPANT_ID,
        Column("step", "text", "A page of the study."),
        Column("shown_at", "time", "When it was first shown."),
        Column("finished_at", "time", "When it was submitted."),
    ),
)
TARGETS = Records(
    "gaze_targets",
    GazeTarget,
    "trial__participant__",
    (
        TRIAL_ID,
        Column("number", "whole number", "The target's place in the accuracy check before the task."),
        Column("shown_at_ms", "number", "When it appeared, in Unix milliseconds by the lab computer's clock."),
        Column("clicked_at_ms", "number", "When it was clicked, by the same clock."),
        Column("press_ms", "number", "How long the button had been down by then, if that was timed.", optional=True),
        *(Column(axis, "number", "Its centre, in CSS pixels of the viewport.") for axis in "xy"),
        *(Column(f"click_{axis}", "number", "The click; empty if a key was pressed instead.") for axis in "xy"),
        *(Column(f"screen_{axis}", "number", "The same click, from the screen's top left.") for axis in "xy"),
        Column("geometry", "JSON", "viewport, window, screen, pixel_ratio and pinch, as in the layouts table."),
    ),
)
RECORDS = (PARTICIPANTS, ANSWERS, TIMINGS, TARGETS)

LAYOUT_COLUMNS = (
    Column("t_ms", "number", "When the layout began, on the trial's clock."),
    Column("end_ms", "number", "When it ended."),
    Column("clock_ms", "number", "The browser's wall clock at t_ms, in Unix milliseconds."),
    Column("viewport", "JSON", "The viewport's width and height, in CSS pixels."),
    Column("content", "JSON", "The same without scroll bars."),
    Column("page", "JSON", "The whole page's width and height."),
    Column("screen", "JSON", "The screen's width and height."),
    Column("window", "JSON", "The window's x, y, width and height on the screen."),
    Column("origin", "JSON", "The viewport's x and y on the screen; empty if the pointer hardly moved."),
    Column("zoom", "number", "Screen position = origin + zoom × viewport position."),
    Column("pixel_ratio", "number", "Device pixels in one CSS pixel."),
    Column("pinch", "number", "The scale of pinch zoom."),
    Column("pointer", "text", "mouse, pen or touch; empty until the pointer has moved."),
    Column("areas", "JSON", "Each area's name, x, y, width and height, in page pixels."),
    Column("words", "JSON", "With the spotlight, x, y, width and height of each word in turn.", optional=True),
    Column("version", "text", "On a live site, a checksum of the areas and their text.", optional=True),
)


def typed_value(value: Any) -> tuple[Any, str]:
    """Return an answer as its cell and its value_type."""
    if isinstance(value, str):
        return value, "text"
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value, "number"
    return json.dumps(value, ensure_ascii=False), "json"
