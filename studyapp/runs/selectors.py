"""Reading finished runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import pandas as pd
from django.db.models import QuerySet
from typing_extensions import TypedDict

from analysis.errors import InputError
from studyapp.models import Run, SavedModel, Study
from studyapp.runs.staleness import Staleness
from studyapp.runs.storage import load_tables

Result = TypeVar("Result")


class RunHeader(TypedDict):
    """What every run's result says about the run itself."""

    run: int
    study: str
    kind: str
    simulated: bool
    label: str | None
    primary: bool
    summary_version: int
    settings: dict[str, Any]
    where: dict[str, list[str]]
    area: str | None
    versions: dict[str, str]


@dataclass(frozen=True)
class RunResults(Generic[Result]):
    """A finished run's result, and some of its tables."""

    summary: Result
    tables: dict[str, pd.DataFrame]


def result_of(run: Run) -> dict[str, Any]:
    """Return a finished run's summary, with its `RunHeader`."""
    header = RunHeader(
        run=run.pk,
        study=run.study.slug,
        kind=run.kind,
        simulated=run.study.simulated,
        label=run.label or None,
        primary=run.is_primary,
        summary_version=run.summary_version,
        settings=run.settings,
        where=run.where,
        area=run.area or None,
        versions=run.versions,
    )
    return {**header, **run.summary}


def results_of(run: Run, *tables: str) -> RunResults[Any]:
    """Return a finished run's result, with those of the named tables that it has."""
    return RunResults(result_of(run), load_tables(run, *tables) if tables else {})


def result_json(run: Run) -> dict[str, Any]:
    """Return what `analyze --json` prints: the result, and whether it is out of date."""
    changes = Staleness().changes(run)
    return {"run": run.pk, "out_of_date": bool(changes), "changes": changes or None} | result_of(run)


def default_runs(study: Study) -> QuerySet[Run]:
    """Return each kind's finished run to show unless another is asked for: the latest primary one, else the latest."""
    return study.runs.filter(status=Run.Status.FINISHED).order_by("kind", "-is_primary", "-pk").distinct("kind")


def model_file(run: Run, why_none: Callable[[Any], str] = lambda result: "it fitted none.") -> bytes:
    """Return the run's model file, or say why it has none. `why_none` explains that from a finished run's result."""
    if saved := SavedModel.objects.filter(run=run).first():
        return bytes(saved.data)
    if run.status == Run.Status.EMPTIED:
        reason = "a participant withdrew, and the model was erased with their data."
    elif run.status != Run.Status.FINISHED:
        reason = "it has not finished."
    else:
        reason = why_none(result_of(run))
    raise InputError(f"Run {run.pk} has no model: {reason}")
