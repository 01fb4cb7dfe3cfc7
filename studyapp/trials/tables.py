"""A study's trials and answers as tidy tables."""

from operator import itemgetter

import pandas as pd
from django.db.models import Q, QuerySet
from pydantic_core import from_json

from studyapp.bulk import fetch_rows
from studyapp.models import Answer, PageView, Participant, Study, Trial

ID_COLUMNS = ["trial_id", "participant_id"]
ANALYSABLE = Q(participant__status=Participant.Status.COMPLETED, participant__exclusion_reason="")
LATEST_VIEWS = 5_000


def collected_trials(study: Study) -> QuerySet[Trial]:
    """Return every trial but previews."""
    return Trial.objects.filter(study=study, participant__is_preview=False).order_by("code")


def analysable_trials(study: Study) -> QuerySet[Trial]:
    """Return the trials of the participants who finished and are not excluded."""
    return collected_trials(study).filter(ANALYSABLE)


def shown_trials(study: Study) -> QuerySet[Trial]:
    """Return the collected trials that a request may read: of a live site, which may have millions, only the latest."""
    if study.kind != Study.Kind.LIVE:
        return collected_trials(study)
    latest = PageView.objects.filter(site=study.pk).order_by("-began_at").values("pk")[:LATEST_VIEWS]
    return Trial.objects.filter(pk__in=latest).order_by("-pk")


def unanalysable_table(study: Study) -> pd.DataFrame:
    """Return trial_id, participant_id and reason for each trial that no analysis uses."""
    people = collected_trials(study).exclude(ANALYSABLE)
    rows = people.values_list("code", "participant__code", "participant__exclusion_reason", "participant__status")
    statuses = dict(Participant.Status.choices)
    return pd.DataFrame(
        [
            (trial, person, f"Excluded: {reason}" if reason else f"Did not complete ({statuses[status].lower()})")
            for trial, person, reason, status in rows
        ],
        columns=[*ID_COLUMNS, "reason"],
        dtype="str",
    )


def trials_table(trials: QuerySet[Trial]) -> pd.DataFrame:
    """Return a row for each trial: its ids, then its other columns in alphabetical order, each of one type."""
    # Sorted here, since the database's order depends on its locale, and a run's result on the order of its trials.
    rows = sorted(fetch_rows(trials.values_list("code", "participant__code", "columns")), key=itemgetter(0))
    ids = pd.DataFrame([row[:2] for row in rows], columns=ID_COLUMNS, dtype="str")
    values = pd.DataFrame(from_json(f"[{','.join(row[2] for row in rows)}]"), index=ids.index)
    typed = {name: _of_one_type(values[name]) for name in sorted(values) if name not in ID_COLUMNS}
    return pd.DataFrame({name: column.array for name, column in (*ids.items(), *typed.items())}, copy=False)


def _of_one_type(column: pd.Series) -> pd.Series:
    # Two imports may have given one column numbers and text.
    if column.dtype != object:
        return column
    kind = pd.api.types.infer_dtype(column)
    return column.astype("boolean" if kind == "boolean" else "float64" if kind == "empty" else "str")


def shown_value(value: object) -> str:
    """Return a value of a trials column as the text that a user would type: 1, not 1.0."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def rounded_value(value: object) -> str:
    """Write a value for a page. A fraction keeps three decimals, or three digits if it is small; an id stays whole."""
    if not isinstance(value, float):
        return "–" if value is None else str(value)
    return f"{value:z.3g}" if abs(value) < 1 else shown_value(round(value, 3))


def shown_values(column: pd.Series) -> pd.Series:
    return column.map(shown_value, na_action="ignore")


def items_table(trials: QuerySet[Trial]) -> pd.DataFrame:
    """Return participant_id, trial_id, scale, item and value (already reversed) for each answer that is scored."""
    belongs = Q(trial__in=trials) | Q(trial=None, participant__in=trials.values("participant"))
    answers = Answer.objects.filter(belongs, score__isnull=False).exclude(scale="").order_by("pk")
    types = {"participant_id": "str", "trial_id": "str", "scale": "str", "item": "str", "value": "float64"}
    rows = answers.values_list("participant__code", "trial__code", "scale", "item", "score")
    return pd.DataFrame(list(rows), columns=list(types)).astype(types)
