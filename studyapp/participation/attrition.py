"""Starts, drop-outs and exclusions by condition. Refilling cells hides unequal drop-out, so results must report it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd
from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Q, TextField
from django.db.models.expressions import RawSQL

from analysis.variables import level_names
from studyapp.models import Participant, Study
from studyapp.participation.steps import Step, steps_of
from studyapp.studies.definition import Definition
from studyapp.studies.designs import Cell, cells
from studyapp.studies.services import definitions_in_use
from studyapp.trials.tables import collected_trials

Status = Participant.Status
Condition = tuple[str, str]  # A factor and one of its levels.
_STOPPED: dict[str, str] = {
    Status.ACTIVE: "under_way",
    Status.EXPIRED: "dropped_out",
    Status.FAILED_CHECK: "screened_out",
}
COUNTS = ["started", *_STOPPED.values(), "excluded", "kept"]
_COLUMNS = ["factor", "level", *COUNTS]
EVERYONE = ("", "")
MOST_LEVELS = 50


def attrition_table(study: Study, factors: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """Return COUNTS for everyone, then for each level of the factors, which are given with their known levels.

    At a within factor's level, people have started once they reach a task at it. They are under way, dropped out or
    screened out only at the level of the task at which they are or stopped. `excluded` and `kept` have completed.
    Those who withdrew left no condition, so are in none.
    """
    return pd.DataFrame(_rows(study, definitions_in_use(study), factors), columns=_COLUMNS)


def _rows(study: Study, definitions: dict[int, Definition], factors: Mapping[str, Sequence[str]]) -> list[tuple]:
    counts: dict[Condition, Counter[str]] = defaultdict(Counter)
    for people, ending, reached, current in _groups(study, definitions, list(factors)):
        for condition in {EVERYONE, *reached}:
            counts[condition]["started"] += people
        for condition in {EVERYONE, *(current if ending in _STOPPED.values() else reached)}:
            counts[condition][ending] += people
    conditions = [EVERYONE]
    for name, known in factors.items():
        met = sorted(level for factor, level in counts if factor == name)
        conditions += [(name, level) for level in list(dict.fromkeys([*known, *met]))[:MOST_LEVELS]]
    return [(*condition, *(counts[condition][count] for count in COUNTS)) for condition in conditions]


def counts_by_condition(study: Study, definitions: dict[int, Definition]) -> list[dict[str, Any]]:
    """Return the table's rows for the factors that any of the definitions varies, each with its factor as `design`."""
    factors = {}
    levels: dict[str, list[str]] = defaultdict(list)
    for definition in definitions.values():
        for factor in definition.varied_factors:
            factors[factor.key] = factor
            levels[factor.key] += definition.levels_of(factor)
    rows = _rows(study, definitions, levels)[1:]
    return [dict(zip(_COLUMNS, row, strict=True), design=factors[row[0]]) for row in rows]


def _groups(
    study: Study, definitions: dict[int, Definition], factors: list[str]
) -> Iterator[tuple[int, str, set[Condition], set[Condition]]]:
    """Yield people who are alike: how many, how their sessions stand, the conditions reached, and those of their step.

    A cell tells them even before the first task. For a factor that no cell fixes, the person's trials do.
    """
    designs = {(pk, cell.label): cell for pk, definition in definitions.items() for cell in cells(definition)}
    routes = {pk: steps_of(definition, in_lab=True) for pk, definition in definitions.items()}
    people = study.participants.filter(is_preview=False).annotate(kept=Q(exclusion_reason=""))
    rows = list(people.values_list("version", "cell", "step", "status", "kept").annotate(pks=ArrayAgg("pk")))
    assigned = [(designs.get((version, label)), pks) for version, label, *_, pks in rows]
    met: dict[int, set[Condition]] = defaultdict(set)
    for factor in factors:
        if unassigned := {pk for cell, pks in assigned if not cell or factor not in cell.slots[0].levels for pk in pks}:
            for pk, level in _levels_in_trials(study, factor):
                if pk in unassigned:
                    met[pk].add((factor, level))
    for version, label, step, status, kept, pks in rows:
        cell = designs.get((version, label))
        reached, current = _conditions(cell, routes[version], step) if cell else (set(), set())
        ending = _STOPPED.get(status) or ("kept" if kept else "excluded")
        for in_trials, number in Counter(frozenset(met.get(pk, ())) for pk in pks).items():
            yield number, ending, reached | in_trials, current | in_trials


def _levels_in_trials(study: Study, factor: str) -> Iterator[tuple[int, str]]:
    value = RawSQL("studyapp_trial.columns ->> %s", [factor], TextField())
    begun = collected_trials(study).order_by().values_list("participant", value).distinct()
    trials = pd.DataFrame(list(begun), columns=["person", "level"])
    return trials.assign(level=level_names(trials["level"])).dropna().itertuples(index=False, name=None)


def between_cells(study: Study) -> dict[str, dict[str, str]]:
    """Return the levels of the between factors in each cell of any version, by the cell's label."""
    return {cell.label: cell.between for definition in definitions_in_use(study).values() for cell in cells(definition)}


def _conditions(cell: Cell, steps: list[Step], key: str) -> tuple[set[Condition], set[Condition]]:
    """Return the conditions that someone at this step has reached, and those of the step itself."""
    so_far = steps[: [step.key for step in steps].index(key) + 1] if key else steps
    tasks_reached = max((step.order for step in so_far), default=0)
    reached = {pair for slot in cell.slots[:tasks_reached] for pair in slot.levels.items()}
    order = so_far[-1].order
    current = set(cell.slots[order - 1].levels.items()) if order else set()
    return reached | cell.between.items(), current | cell.between.items()
