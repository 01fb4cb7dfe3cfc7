"""What every column of an export means."""

from collections.abc import Iterable, Iterator

import pandas as pd

from analysis.gaze import quality
from analysis.gaze.eye_metrics import METRICS
from studyapp.exchange import records
from studyapp.exchange.records import TRIAL_ID, Column
from studyapp.models import Study
from studyapp.studies.definition import definition_of
from studyapp.studies.questionnaires import Item, Placement

_PAGE = "Page pixels from the top left"
TIDY = {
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
        Column("name", "text", "The area. A page that changed size gives the box that it showed for longest."),
        *(Column(axis, "number", f"{_PAGE}, of its top left corner.") for axis in "xy"),
        *(Column(side, "number", "In page pixels.") for side in ("width", "height")),
    ),
    "eye_metrics": (
        TRIAL_ID,
        Column("area", "text", "The area, wherever it lay at the time of each fixation. Hidden time does not count."),
        *(Column(name, "number", meaning) for name, meaning in METRICS.items()),
    ),
    "layouts": (TRIAL_ID, *records.LAYOUT_COLUMNS),
}
FACTORS = {
    "order": "The task's place among the person's tasks.",
    "stimulus_id": "The article or search task.",
    "cell": "The number of the design's cell.",
    "version": "The version of the study.",
    "seed": "The seed of all that was shuffled for the person.",
    "genre": "The article's genre.",
    "condition": "Whether the article was meant to be interesting to this person.",
    "task_type": "Whether the search is navigational or informational.",
    "ranking": "Whether the results were in their original order or shuffled.",
    "images": "Whether the results had images.",
    "result_order": "The original ranks of the results, as shown from the top.",
    "clicked_rank": "The place on the page of the result that was clicked.",
    "clicked_result": "The original rank of the result that was clicked.",
    "correct": "Whether that result answers the task.",
}


def codebook(study: Study, trial_columns: Iterable[str]) -> pd.DataFrame:
    """Return a row for each column of each table, then one for each wording of each question."""
    versions = [(version.number, definition_of(version)) for version in study.versions.order_by("number")]
    meanings = dict(quality.COLUMNS)
    questions: dict[tuple[str, str], list[str]] = {}
    for number, definition in versions:
        meanings |= FACTORS
        for placement in definition.placements():
            meanings |= dict(_scores(placement))
            for item in placement.questionnaire.items:
                questions.setdefault((f"{placement.name}.{item.key}", _wording(placement, item)), []).append(
                    str(number)
                )
    own = [Column(name, "text", meanings.get(name, "Imported.")) for name in trial_columns]
    tables = {
        "trials": (TRIAL_ID, records.PARTICIPANT_ID, *own, *records.SESSION, records.SIMULATED),
        **{table.name: table.columns for table in records.RECORDS},
        "participants": (*records.PARTICIPANTS.columns, records.SIMULATED),
        **TIDY,
    }
    rows: list[tuple[str, ...]] = [
        (table, column.name, "" if column in own else column.kind, column.meaning, "")
        for table, columns in tables.items()
        for column in columns
    ]
    rows += [("answers", name, "question", text, " ".join(numbers)) for (name, text), numbers in questions.items()]
    return pd.DataFrame(rows, columns=["table", "column", "kind", "meaning", "study_versions"])


def _scores(placement: Placement) -> Iterator[tuple[str, str]]:
    questionnaire = placement.questionnaire
    where = f"{questionnaire.title}, asked at {placement.place.replace('_', ' ')}"
    for scale in placement.scales:
        reversed_items = f"; reversed: {', '.join(scale.reverse)}" if scale.reverse else ""
        how = f"the {scale.method} of {len(scale.items)} ratings from {scale.low} to {scale.high}{reversed_items}"
        yield scale.column, f"{where}: {how}. {questionnaire.citation}".strip()
    for column, item in placement.plain_items.items():
        yield column, _wording(placement, item)


def _wording(placement: Placement, item: Item) -> str:
    options = placement.questionnaire.options(item)
    if item.type == "likert":
        options = tuple(f"{point} = {anchor}" if anchor else str(point) for point, anchor in enumerate(options, 1))
    parts = [item.text, f"({'; '.join(options)})" if options else ""]
    parts += ["Reversed in its scale." * item.reverse, f"A check; expected: {item.expected}." * bool(item.expected)]
    return " ".join(filter(None, parts))
