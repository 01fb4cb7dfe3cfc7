"""One session as staff read it."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.utils.html import format_html_join

from studyapp.capture.selectors import CaptureSummary, capture_summaries
from studyapp.models import Answer, Participant, Trial
from studyapp.participation.recording import quiz_of
from studyapp.participation.steps import Route, step_label
from studyapp.studies.choices import Flag, ItemType
from studyapp.studies.definition import Definition
from studyapp.studies.questionnaires import Placement
from studyapp.studies.stimuli import COMPREHENSION
from studyapp.studies.tasks import task_of
from studyapp.trials.tables import rounded_value


@dataclass(frozen=True)
class TrialDetails:
    trial: Trial
    title: str
    columns: list[tuple[str, str]]
    capture: CaptureSummary


@dataclass(frozen=True)
class AnswerRow:
    question: str
    answer: str
    passes: bool | None  # None when the question is no attention check.
    right: bool | None = None  # None when it is no comprehension question.


def flag_badges(participant: Participant) -> str:
    names = ([flag.replace("_", " ")] for flag in participant.flags)
    return format_html_join(" ", '<span class="rt-badge rt-warn">{}</span>', names)


def session_details(participant: Participant) -> dict[str, Any]:
    """Return all that the session page shows. An imported participant has no definition, so bare names serve."""
    definition = Route(participant).definition if participant.version_id else None
    stimuli = definition.stimuli if definition else ()
    titles = {each.key: each.title for each in stimuli}
    trials = list(participant.trials.order_by("code"))
    captured = capture_summaries(trials)
    return {
        "flags": [(flag.label, participant.flags.get(flag.value, [])) for flag in Flag] if definition else [],
        "trials": [
            TrialDetails(trial, titles.get(trial.columns.get("stimulus_id"), ""), _columns(trial), captured[trial.pk])
            for trial in trials
        ],
        "questionnaires": _questionnaires(participant, definition, trials),
        "ranking": [titles[key] for key in participant.ranking if key in titles],
        "timings": [(step_label(timing.step), timing) for timing in participant.timings.order_by("shown_at")],
    }


def _columns(trial: Trial) -> list[tuple[str, str]]:
    return [(name, rounded_value(value)) for name, value in sorted(trial.columns.items())]


def _questionnaires(
    participant: Participant, definition: Definition | None, trials: list[Trial]
) -> list[tuple[str, list[AnswerRow]]]:
    placements = {placement.name: placement for placement in definition.placements()} if definition else {}

    def placement(trial: Trial | None, name: str) -> Placement | None:
        if definition and trial and name == COMPREHENSION and name not in placements:
            return quiz_of(task_of(definition, trial.columns).stimulus)
        return placements.get(name)

    by_pk: dict[int | None, Trial] = {trial.pk: trial for trial in trials}
    answers = participant.answers.order_by("pk")
    return [
        (f"{trial.code}: {name}" if trial else name, [_row(answer, placement(trial, name)) for answer in group])
        for (trial, name), group in groupby(answers, lambda answer: (by_pk.get(answer.trial_id), answer.questionnaire))
    ]


def _row(answer: Answer, placement: Placement | None) -> AnswerRow:
    value = answer.value
    shown = "; ".join(map(str, value)) if isinstance(value, list) else str(value)
    if placement is None:
        return AnswerRow(answer.item, shown, None)
    questionnaire = placement.questionnaire
    item = next(item for item in questionnaire.items if item.key == answer.item)
    if item.type == ItemType.LIKERT:
        shown = f"{value} · {questionnaire.options(item)[questionnaire.points(item).index(value)]}"
    return AnswerRow(
        item.text,
        shown,
        questionnaire.passes(item, value) if item.expected else None,
        value == item.answer if item.answer else None,
    )
