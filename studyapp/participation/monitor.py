"""How a running study is going. The database does the counting, so more sessions take no more queries."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Q, QuerySet, Sum

from studyapp.models import PageLoad, Participant, Study
from studyapp.models.drafts import Flag
from studyapp.participation.places import sessions_of
from studyapp.participation.steps import step_label, steps_of
from studyapp.studies.definition import Definition
from studyapp.studies.designs import cells

Status = Participant.Status
MOST_LISTED = 250
ACTIVE = Q(status=Status.ACTIVE)
COMPLETED = Q(status=Status.COMPLETED)
KEPT = Q(exclusion_reason="")


@dataclass(frozen=True)
class StepRow:
    label: str
    reached: int | None  # Unknown for a step that only an earlier version has.
    here: int
    dropped: int
    screened_out: int


@dataclass(frozen=True)
class CellRow:
    number: int | None  # None for a cell that only an earlier version has.
    label: str
    usable: int = 0
    active: int = 0
    released: int = 0


def totals(study: Study) -> dict[str, int]:
    return {"withdrawn": study.withdrawals.count()} | sessions_of(study).aggregate(
        started=Count("pk"),
        active=Count("pk", filter=ACTIVE),
        usable=Count("pk", filter=COMPLETED & KEPT),
        excluded=Count("pk", filter=COMPLETED & ~KEPT),
        expired=Count("pk", filter=Q(status=Status.EXPIRED)),
        screened_out=Count("pk", filter=Q(status=Status.FAILED_CHECK)),
    )


def at_work(study: Study) -> QuerySet[Participant]:
    return sessions_of(study).filter(ACTIVE).order_by("started_at")[:MOST_LISTED]


def step_rows(study: Study, definition: Definition) -> list[StepRow]:
    sessions = sessions_of(study)
    counted = sessions.values_list("step", "status").annotate(Count("pk"))
    counts = Counter({(step, status): number for step, status, number in counted})
    keys = [step.key for step in steps_of(definition, in_lab=study.lab_mode or sessions.filter(in_lab=True).exists())]
    earlier = sorted({step for step, _ in counts} - {"", *keys})
    remaining = sum(number for (step, _), number in counts.items() if step not in earlier)
    rows = []
    for key in keys + earlier:
        stopped = [counts[key, status] for status in (Status.ACTIVE, Status.EXPIRED, Status.FAILED_CHECK)]
        rows.append(StepRow(step_label(key), None if key in earlier else remaining, *stopped))
        remaining -= sum(stopped)
    return rows


def cell_rows(study: Study, definition: Definition) -> list[CellRow]:
    counted = (
        sessions_of(study)
        .values_list("cell")
        .annotate(usable=Count("pk", filter=COMPLETED & KEPT), active=Count("pk", filter=ACTIVE & KEPT))
        .annotate(released=Count("pk") - F("usable") - F("active"))
    )
    counts = {label: numbers for label, *numbers in counted}
    rows = [CellRow(cell.number, cell.label, *counts.pop(cell.label, ())) for cell in cells(definition)]
    return rows + [CellRow(None, label, *numbers) for label, numbers in sorted(counts.items())]


def flag_counts(study: Study) -> list[tuple[Flag, int]]:
    counts = sessions_of(study).aggregate(
        **{flag.value: Count("pk", filter=Q(flags__has_key=flag.value)) for flag in Flag}
    )
    return [(flag, counts[flag.value]) for flag in Flag]


def capture_totals(study: Study) -> dict[str, Any]:
    """Return the samples and batches that have arrived, and how many batches are known to be missing."""
    return PageLoad.objects.filter(trial__study=study, trial__participant__version__isnull=False).aggregate(
        samples=Sum("sample_count", default=0),
        batches=Sum("batch_count", default=0),
        missing=Sum(F("expected_batches") - F("batch_count"), default=0),
    )
