"""What every column of an export means."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from analysis.areas import AREA_MEASURES, EYE_METRICS
from analysis.variables import Variable, Variables
from studyapp.exchange import records
from studyapp.exchange.records import TRIAL_ID, Column
from studyapp.models import Study
from studyapp.studies.definition import definition_of
from studyapp.studies.variables import question_wording

_PAGE = "Page pixels from the top left"
ROWS = {
    "trials": "A trial, with its factors and scores",
    "measures": "A trial, with its time, scrolling, cursor activity and attention to named areas",
    "area_measures": "A paragraph, word or other area of a trial, with the cursor's or the gaze's time in it",
    "participants": "A person: status, exclusion, quality flags, cell, ranking and times",
    "answers": "An answer to one question",
    "timings": "A page of the study, and when it was shown and submitted",
    "cursor": "A cursor event",
    "fixations": "A fixation",
    "areas": "A box of an area of a trial's page",
    "eye_metrics": "An area of a trial with gaze, and its nine eye metrics",
    "layouts": "The window, page and areas during part of a trial",
    "gaze_targets": "A target of lab mode's accuracy check",
    "codebook": "A column or question, with its meaning or its wording in each version",
}
_KIND = Column("kind", "text", "paragraph, heading, result, word, or an import's own; empty for a named area.")
_INDEX = Column("index", "whole number", "Its place in the reading order of its kind.")
TIDY = {
    "area_measures": (
        TRIAL_ID,
        Column("source", "text", "cursor or gaze: whose positions are measured."),
        Column("name", "text", "The area."),
        _KIND,
        _INDEX,
        *(Column(name, "number", meaning) for name, meaning in AREA_MEASURES.items()),
    ),
    "cursor": (
        TRIAL_ID,
        Column("t_ms", "number", "Milliseconds on the trial's clock."),
        *(Column(axis, "number", f"{_PAGE}. On a scroll row, the scroll offset.") for axis in "xy"),
        Column("event", "text", "mousemove, click and scroll have x and y; load, hidden and leave interrupt a trace."),
    ),
    "fixations": (
        TRIAL_ID,
        Column("t_ms", "number", "The onset, in milliseconds on the trial's clock."),
        *(Column(axis, "number", f"{_PAGE}.") for axis in "xy"),
        Column("duration_ms", "number", "The duration, in milliseconds."),
    ),
    "areas": (
        TRIAL_ID,
        Column("name", "text", "The area. It has a row for each box that it had."),
        *(Column(axis, "number", f"{_PAGE}, of its top left corner.") for axis in "xy"),
        *(Column(side, "number", "In page pixels.") for side in ("width", "height")),
        _KIND,
        _INDEX,
        Column("t_ms", "number", "When the box began to hold, on the trial's clock; empty if from the start."),
        Column("end_ms", "number", "When it stopped; empty if it held to the end."),
        Column("fixed", "true or false", "Whether it stayed put as the page scrolled. It is then in viewport pixels."),
    ),
    "eye_metrics": (
        TRIAL_ID,
        Column("area", "text", "The area, wherever it lay at the time of each fixation. Hidden time does not count."),
        *(Column(name, "number", meaning) for name, meaning in EYE_METRICS.items()),
    ),
    "layouts": (TRIAL_ID, *records.LAYOUT_COLUMNS),
}


COLUMNS = (
    "table",
    "column",
    "kind",
    "meaning",
    "study_versions",
    "label",
    "role",
    "type",
    "unit",
    "levels",
    "low",
    "high",
)


def codebook(study: Study, variables: Variables, measures: Iterable[Variable]) -> pd.DataFrame:
    """Return a row for each column of each table, then one for each wording of each question."""
    tables: dict[str, Iterable[Column | Variable]] = {
        "trials": (TRIAL_ID, records.PARTICIPANT_ID, *variables.values(), *records.SESSION, records.SIMULATED),
        **{table.name: table.columns for table in records.RECORDS},
        "participants": (*records.PARTICIPANTS.columns, records.SIMULATED),
        "measures": (TRIAL_ID, records.PARTICIPANT_ID, *measures),
        **TIDY,
    }
    rows = [{"table": table} | _entry(column) for table, columns in tables.items() for column in columns]
    return pd.DataFrame([*rows, *_questions(study)], columns=COLUMNS, dtype=object)


def _entry(column: Column | Variable) -> dict[str, Any]:
    if isinstance(column, Column):
        return {"column": column.name, "kind": column.kind, "meaning": column.meaning}
    described = {name: getattr(column, name) for name in ("role", "type", "unit", "low", "high")}
    meaning = column.description or column.label or "Imported."
    return described | {
        "column": column.name,
        "meaning": meaning,
        "label": column.label,
        "levels": "; ".join(column.levels),
    }


def _questions(study: Study) -> list[dict[str, Any]]:
    versions: dict[tuple[str, str], list[str]] = {}
    for version in study.versions.defer("definition").order_by("number"):
        definition = definition_of(version)
        asked = [("", placement) for placement in definition.placements()]
        asked += [(f"About {key}: ", placement) for key, placement in definition.quizzes().items()]
        for about, placement in asked:
            for item in placement.questionnaire.items:
                question = f"{placement.name}.{item.key}", about + question_wording(placement, item)
                versions.setdefault(question, []).append(str(version.number))
    return [
        {"table": "answers", "column": name, "kind": "question", "meaning": text, "study_versions": " ".join(numbers)}
        for (name, text), numbers in versions.items()
    ]
