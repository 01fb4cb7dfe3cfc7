"""How a running study is going. More sessions take no more queries."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Count, F, Func, Q, QuerySet, Sum, TextField

from studyapp.models import PageLoad, Participant, Study
from studyapp.participation.places import sessions_of
from studyapp.participation.steps import step_label, steps_of
from studyapp.studies.choices import Flag
from studyapp.studies.definition import Definition, definition_of
from studyapp.studies.designs import cells

Status = Participant.Status
MOST_LISTED = 250


@dataclass(frozen=True)
class StepRow:
    label: str
    reached: int
    here: int
    dropped: int
    screened_out: int


@dataclass(frozen=True)
class CellRow:
    number: int | None  # None for a cell that only an earlier version has.
    label: str
    usable: int
    active: int
    released: int


class Group(NamedTuple):
    """Sessions that are alike in all that the monitor counts by."""

    version: int
    in_lab: bool
    cell: str
    step: str
    status: str
    kept: bool
    size: int


def session_groups(study: Study) -> list[Group]:
    sessions = sessions_of(study).annotate(kept=Q(exclusion_reason=""))
    return [Group(*row) for row in sessions.values_list(*Group._fields[:-1]).annotate(Count("pk"))]


def _size(groups: list[Group], status: str | None = None, *, kept: bool | None = None) -> int:
    return sum(group.size for group in groups if status in (None, group.status) and kept in (None, group.kept))


def totals(study: Study, groups: list[Group]) -> dict[str, int]:
    return {
        "withdrawn": study.withdrawals.count(),
        "started": _size(groups),
        "active": _size(groups, Status.ACTIVE),
        "usable": _size(groups, Status.COMPLETED, kept=True),
        "excluded": _size(groups, Status.COMPLETED, kept=False),
        "expired": _size(groups, Status.EXPIRED),
        "screened_out": _size(groups, Status.FAILED_CHECK),
    }


def at_work(study: Study) -> QuerySet[Participant]:
    return sessions_of(study).filter(status=Status.ACTIVE).order_by("started_at")[:MOST_LISTED]


def step_rows(study: Study, definition: Definition, groups: list[Group]) -> list[StepRow]:
    """Count each person only at the steps of their own version. Steps that the current one lacks come last."""
    counted: Counter[tuple[int, bool, str, str]] = Counter()
    for group in groups:
        counted[group.version, group.in_lab, group.step, group.status] += group.size
    versions = study.versions.defer("definition").in_bulk()
    reached: Counter[str] = Counter()
    stopped: Counter[tuple[str, str]] = Counter()
    for (version, in_lab, step, status), number in counted.items():
        own = [each.key for each in steps_of(definition_of(versions[version]), in_lab=in_lab)]
        reached.update(dict.fromkeys(own[: own.index(step) + 1] if step else own, number))
        stopped[step, status] += number
    any_in_lab = study.lab_mode or any(group.in_lab for group in groups)
    current = [step.key for step in steps_of(definition, in_lab=any_in_lab)]
    return [
        StepRow(
            label=step_label(key) + ("" if key in current else " (earlier version)"),
            reached=reached[key],
            here=stopped[key, Status.ACTIVE],
            dropped=stopped[key, Status.EXPIRED],
            screened_out=stopped[key, Status.FAILED_CHECK],
        )
        for key in dict.fromkeys([*current, *reached])
    ]


def cell_rows(definition: Definition, groups: list[Group]) -> list[CellRow]:
    by_cell = defaultdict(list)
    for group in groups:
        by_cell[group.cell].append(group)
    rows = [_cell_row(cell.number, cell.label, by_cell.pop(cell.label, [])) for cell in cells(definition)]
    return rows + [_cell_row(None, label, by_cell[label]) for label in sorted(by_cell)]


def _cell_row(number: int | None, label: str, groups: list[Group]) -> CellRow:
    usable, active = (_size(groups, status, kept=True) for status in (Status.COMPLETED, Status.ACTIVE))
    return CellRow(number, label, usable, active, released=_size(groups) - usable - active)


def flag_counts(study: Study) -> list[tuple[Flag, int]]:
    raised = Func("flags", function="jsonb_object_keys", output_field=TextField())
    counts = Counter(sessions_of(study).exclude(flags={}).values_list(raised, flat=True))
    return [(flag, counts[flag.value]) for flag in Flag]


def capture_totals(study: Study) -> dict[str, Any]:
    """Return the samples and batches that have arrived, and how many batches are known to be missing."""
    return PageLoad.objects.filter(trial__study=study, trial__participant__version__isnull=False).aggregate(
        samples=Sum("sample_count", default=0),
        batches=Sum("batch_count", default=0),
        missing=Sum(F("expected_batches") - F("batch_count"), default=0),
    )
