"""Reading stored measures as they are, for pages that must answer quickly. Call `catch_up` first.

Trials are given as their codes by primary key. Text that many rows repeat comes as categories.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from django.db.models import Count, Min, QuerySet

from analysis import areas as area_library
from analysis.arrays import Floats
from analysis.measures import TIME_STEPS
from studyapp.bulk import by_keys
from studyapp.models import Trial, TrialMeasures
from studyapp.trials.measures import packing
from studyapp.trials.measures.computing import measure, stale_chunks

Codes = Mapping[int, str]

TRIALS_AT_ONCE = 1000
CHUNKS_IN_A_REQUEST = 2  # The rest is left to the workers.


def trials_of(codes: Codes) -> QuerySet[Trial]:
    return Trial.objects.filter(pk__in=by_keys(list(codes)))


def catch_up(codes: Codes) -> tuple[list[int], dict[int, str]]:
    """Measure a few of the trials that need it. Return those that still wait, and why any cannot be measured."""
    chunks = stale_chunks(trials_of(codes))
    for chunk in chunks[:CHUNKS_IN_A_REQUEST]:
        measure(Trial.objects.filter(pk__in=chunk))
    failed = TrialMeasures.objects.filter(pk__in=by_keys(list(codes))).exclude(problem="").values_list("pk", "problem")
    waiting = [pk for chunk in chunks[CHUNKS_IN_A_REQUEST:] for pk in chunk]
    return waiting, {pk: f"Trial {codes[pk]}: {problem}" for pk, problem in failed}


def trial_rows(codes: Codes, names: list[str]) -> pd.DataFrame:
    """Return trial_id and these measures of the whole trial."""
    parts = [
        pd.DataFrame(values, columns=names, dtype=float).assign(trial_id=own) for own, values in _field(codes, "values")
    ]
    return pd.concat(parts, ignore_index=True)


def area_rows(codes: Codes) -> pd.DataFrame:
    """Return the measures of the trials' areas, without their words."""
    parts = (packing.as_text(packing.AREAS.unpack(*chunk)) for chunk in _field(codes, "areas"))
    return pd.concat(parts, ignore_index=True)


def word_chunks(codes: Codes) -> Iterator[pd.DataFrame]:
    """Yield the measures of the words, for some trials at a time."""
    return (packing.AREAS.unpack(*chunk) for chunk in _field(codes, "words", TRIALS_AT_ONCE // 4))


def heat_chunks(codes: Codes) -> Iterator[pd.DataFrame]:
    """Yield the time by place, for some trials at a time."""
    return (packing.HEAT.unpack(*chunk) for chunk in _field(codes, "heat"))


def paths(codes: Codes) -> tuple[list[str], Floats]:
    """Return the codes of the trials that have a path, and their paths as (trials, steps of time, 2)."""
    tables = [packing.PATH.unpack(*chunk) for chunk in _field(codes, "path")]
    points = np.vstack([table[["x", "y"]].to_numpy() for table in tables])
    return [code for table in tables for code in table["trial_id"][::TIME_STEPS]], points.reshape(-1, TIME_STEPS, 2)


class CommonestLayout(NamedTuple):
    boxes: pd.DataFrame  # Its innermost boxes, by name.
    example: int | None  # The primary key of a trial that showed it.
    layouts: int  # The number of layouts that the trials had.


def commonest_layout(codes: Codes) -> CommonestLayout:
    """Return the layout that most of the trials showed for longest. One with areas goes before one with none."""
    shown = TrialMeasures.objects.filter(pk__in=by_keys(list(codes))).values_list("boxes")
    layouts = list(shown.annotate(trials=Count("pk"), example=Min("pk")).order_by("-trials", "example"))
    text, _, example = next((row for row in layouts if row[0] != "[]"), layouts[0] if layouts else ("[]", 0, None))
    boxes = pd.DataFrame(json.loads(text), columns=["name", *area_library.BOX]).set_index("name")
    return CommonestLayout(area_library.innermost(boxes), example, len(layouts))


def read_fields(pks: Sequence[int], *fields: str) -> dict[int, list]:
    """Return the stored fields of those of the trials that have any, by primary key."""
    rows = TrialMeasures.objects.filter(pk__in=by_keys(pks)).values_list("pk", *fields)
    return {pk: values for pk, *values in rows}


def _field(codes: Codes, field: str, at_once: int | None = None) -> Iterator[tuple[list[str], list]]:
    """Yield the codes of some trials at a time, with their values of a field. With no trials, it yields once."""
    pks, at_once = list(codes), at_once or TRIALS_AT_ONCE
    for start in range(0, max(len(pks), 1), at_once):
        rows = read_fields(pks[start : start + at_once], field)
        yield [codes[pk] for pk in sorted(rows)], [rows[pk][0] for pk in sorted(rows)]
