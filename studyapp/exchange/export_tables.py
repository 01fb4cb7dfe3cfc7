"""The tables of an export, each in parts, so that memory stays flat."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import F, IntegerField, QuerySet
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast, Coalesce

from analysis.readers import Progress, guard, guard_value, is_plainly_text
from studyapp.bulk import fetch_pages, keys_of
from studyapp.capture.selectors import areas_table, cursor_chunks, layouts_by_trial, trial_chunks
from studyapp.exchange import records
from studyapp.models import Study, Trial
from studyapp.trials.eye_metrics import eye_metrics_table
from studyapp.trials.fixations import fixations_table
from studyapp.trials.measures import Measures, area_measures_table, chosen_measures
from studyapp.trials.tables import collected_trials

TRACKED_AT_ONCE = 100
ROWS_AT_ONCE = 5_000

Parts = Iterator[pd.DataFrame]  # At least one, which may be empty.
Reader = Callable[[list[Trial]], pd.DataFrame | Iterable[pd.DataFrame]]


def export_tables(study: Study, columns: dict[str, bool], measures: Measures, progress: Progress) -> dict[str, Parts]:
    """Return each table by name. `columns` are those of `trial_columns`."""
    listed = collected_trials(study).only("code").annotate(gaze=F("fixations"))
    every: list[Trial] = list(listed)
    tracked: list[Trial] = [trial for trial in listed if trial.gaze]

    def by_trial(name: str, read: Reader, chunks: list[list[Trial]]) -> Parts:
        for trials in progress(chunks or [[]], f"Writing {name}"):
            found = read(trials)
            yield from [found] if isinstance(found, pd.DataFrame) else found

    by_count = [every[start : start + ROWS_AT_ONCE] for start in range(0, len(every), ROWS_AT_ONCE)]
    by_size = list(trial_chunks(every))
    with_gaze = [tracked[start : start + TRACKED_AT_ONCE] for start in range(0, len(tracked), TRACKED_AT_ONCE)]
    return {
        **{table.name: _records(study, table) for table in records.RECORDS},
        "trials": by_trial("trials", lambda trials: _trials(study, trials, columns), by_count),
        "measures": by_trial("measures", lambda trials: _measures(trials, measures), by_count),
        "area_measures": by_trial("area measures", lambda trials: area_measures_table(trials, store=False), by_size),
        "cursor": by_trial("cursor", partial(cursor_chunks, categories=True), by_size),
        "fixations": by_trial("fixations", fixations_table, with_gaze),
        "areas": by_trial("areas", areas_table, by_size),
        "eye_metrics": by_trial("eye metrics", eye_metrics_table, with_gaze),
        "layouts": by_trial("layouts", _layouts, by_size),
    }


def trial_columns(study: Study) -> dict[str, bool]:
    """Return the trials' own columns, each with whether it will be read back as text without help."""
    found: dict[str, bool] = {}
    for row in collected_trials(study).order_by().values_list("columns", flat=True).iterator(ROWS_AT_ONCE):
        for name, value in row.items():
            found[name] = found.get(name, False) or (isinstance(value, str) and is_plainly_text(value))
    reserved = {column.name for column in (records.TRIAL_ID, records.PARTICIPANT_ID, *records.SESSION)}
    return {name: found[name] for name in sorted(found.keys() - reserved - {records.SIMULATED.name})}


def _measures(trials: list[Trial], measures: Measures) -> pd.DataFrame:
    people = dict(Trial.objects.filter(pk__in=keys_of(trials)).values_list("code", "participant__code"))
    table = chosen_measures({trial.pk: trial.code for trial in trials}, measures, store=False)
    table.insert(1, "participant_id", [people[code] for code in table["trial_id"].tolist()])
    return table


def _trials(study: Study, trials: list[Trial], columns: dict[str, bool]) -> pd.DataFrame:
    def cell(name: str, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return guard(value) if name.lower().endswith("_id") else guard_value(value, among_text=columns[name])

    found = Trial.objects.filter(pk__in=keys_of(trials)).order_by("code")
    session = (_version("participant__"), "participant__status", "participant__exclusion_reason")
    rows = [
        (code, person, *(cell(name, values.get(name)) for name in columns), *facts, study.simulated)
        for code, person, values, *facts in found.values_list("code", "participant__code", "columns", *session)
    ]
    last = [column.name for column in (*records.SESSION, records.SIMULATED)]
    return pd.DataFrame(rows, columns=["trial_id", "participant_id", *columns, *last], dtype=object)


def _version(person: str) -> Coalesce:
    imported = Cast(KeyTextTransform(records.VERSION.name, f"{person}columns"), IntegerField())
    return Coalesce(f"{person}version__number", imported, output_field=IntegerField())


def _records(study: Study, table: records.Records) -> Parts:
    collected = {f"{table.person}study": study, f"{table.person}is_preview": False}
    rows: QuerySet[Any] = table.model._default_manager.filter(**collected)
    stored = [column for column in table.columns if column is not records.VALUE_TYPE]
    fields = [_version("") if column is records.VERSION else column.field or column.name for column in stored]
    for page in fetch_pages(rows.order_by("pk").values_list(*fields), ROWS_AT_ONCE):
        cells: dict[str, Any] = {column.name: () for column in table.columns}
        for column, values in zip(stored, zip(*page, strict=True), strict=False):
            cells[column.name] = column.write(list(map(json.loads, values)) if column.kind == "JSON" else values)
        if table is records.ANSWERS and page:
            typed = {text: records.typed_value(json.loads(text)) for text in set(cells["value"])}
            cells["value"], cells[records.VALUE_TYPE.name] = zip(*map(typed.get, cells["value"]), strict=True)
        if table is records.PARTICIPANTS:
            cells[records.SIMULATED.name] = [study.simulated] * len(page)
        yield _as_table(cells)


def _layouts(trials: list[Trial]) -> pd.DataFrame:
    found = layouts_by_trial(trials)
    codes = [trial.code for trial in trials for _ in found[trial.pk]]
    layouts = [layout for trial in trials for layout in found[trial.pk]]
    cells = {each.name: each.write([layout.get(each.name) for layout in layouts]) for each in records.LAYOUT_COLUMNS}
    return _as_table({"trial_id": codes, **cells})


def _as_table(cells: dict[str, Sequence[Any]]) -> pd.DataFrame:
    """Keep each value as it is. One array for all columns is far quicker to make than a Series for each."""
    values = np.array(list(cells.values()), object).T
    return pd.DataFrame(values, columns=pd.Index(list(cells), object), dtype=object, copy=False)
