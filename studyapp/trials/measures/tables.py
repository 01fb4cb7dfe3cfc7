"""The measures of one study's trials as tables, trial by trial in the order given.

Whatever is missing or stale is computed first, and stored unless `store` is false, as a read-only transaction needs.
"""

from collections.abc import Collection, Iterable, Iterator

import pandas as pd
from django.db.models import QuerySet

from analysis import measures as library
from studyapp.bulk import by_keys
from studyapp.models import Study, Trial
from studyapp.trials.measures import packing
from studyapp.trials.measures.computing import compute
from studyapp.trials.measures.fingerprints import measured
from studyapp.trials.measures.stored import TRIALS_AT_ONCE, read_fields
from studyapp.trials.measures.variables import Measures, named_area_variables, trial_variables


def measures_table(trials: Iterable[Trial], *, names: Collection[str] | None = None) -> pd.DataFrame:
    """Return trial_id and each of the study's `measure_variables`, or those of `names`.

    The columns are the same for any of a study's trials.
    """
    keys = _keys(trials)
    if not (study := Study.objects.filter(trials__in=list(keys)[:1]).first()):
        return pd.DataFrame({"trial_id": pd.Series(dtype="str")})
    whole = {name: variable for name, variable in trial_variables(study).items() if names is None or name in names}
    of_areas = {} if names is not None and set(names) <= set(whole) else named_area_variables(study)
    of_areas = {key: variable for key, variable in of_areas.items() if names is None or variable.name in names}
    return chosen_measures(keys, Measures(whole, of_areas))


def chosen_measures(codes: dict[int, str], measures: Measures, *, store: bool = True) -> pd.DataFrame:
    """Return trial_id and these measures, for trials that are given as their codes by primary key."""
    whole, of_areas = measures
    parts = []
    for own, (values, *areas) in _stored(codes, ["values", *(["areas"] if of_areas else [])], store):
        part = pd.DataFrame(values, pd.Index(own, "str", name="trial_id"), list(whole), dtype=float)
        parts.append(
            part.join(library.named_area_columns(packing.AREAS.unpack(own, *areas), of_areas)) if areas else part
        )
    return pd.concat(parts).reset_index()


def with_measures(table: pd.DataFrame, trials: Iterable[Trial], names: Collection[str] | None = None) -> pd.DataFrame:
    """Add the trials' measures, or those of `names`, to a trials table. A column of its own is left as it is."""
    if names is not None and set(names) <= set(table.columns):
        return table
    measures = measures_table(trials, names=names).set_index("trial_id")
    return table.join(measures.drop(columns=table.columns, errors="ignore"), on="trial_id")


def area_measures_table(trials: Iterable[Trial], *, store: bool = True) -> pd.DataFrame:
    """Return trial_id, source (cursor or gaze), name, kind, index and the measures of each area."""
    parts = []
    for codes, blobs in _stored(_keys(trials), ["areas", "words"], store):
        packed = [data for own in zip(*blobs, strict=True) for data in own]
        parts.append(packing.as_text(packing.AREAS.unpack([code for code in codes for _ in blobs], packed)))
    table = pd.concat(parts, ignore_index=True)
    table["index"] = table["index"].astype("Int64")
    return table


def heat_table(trials: Iterable[Trial], *, store: bool = True) -> pd.DataFrame:
    """Return trial_id, source, name, across, down, dx, dy and duration_ms: time by place, relative to the areas."""
    parts = (packing.HEAT.unpack(codes, heat) for codes, (heat,) in _stored(_keys(trials), ["heat"], store))
    return pd.concat(map(packing.as_text, parts), ignore_index=True)


def _keys(trials: Iterable[Trial]) -> dict[int, str]:
    if isinstance(trials, QuerySet):
        return dict(trials.values_list("pk", "code"))
    return {trial.pk: trial.code for trial in trials}


def _stored(keys: dict[int, str], fields: list[str], store: bool) -> Iterator[tuple[list[str], list[list]]]:
    """Yield the codes of some trials at a time, with a list of their values for each field. With no trials, once."""
    pks = list(keys)
    for start in range(0, max(len(pks), 1), TRIALS_AT_ONCE):
        chunk = pks[start : start + TRIALS_AT_ONCE]
        current = measured(Trial.objects.filter(pk__in=by_keys(chunk)))
        rows = {pk: own for pk, *own in current.values_list("pk", *(f"measures__{field}" for field in fields))}
        if stale := [pk for pk in chunk if pk not in rows]:
            computed = compute(Trial.objects.filter(pk__in=by_keys(stale)), store=store)
            rows |= {row.pk: [getattr(row, field) for field in fields] for row in computed}
            rows |= read_fields([pk for pk in stale if pk not in rows], *fields)  # A worker was quicker.
        found = [pk for pk in chunk if pk in rows]  # A trial may have been withdrawn a moment ago.
        yield [keys[pk] for pk in found], [[rows[pk][place] for pk in found] for place in range(len(fields))]
