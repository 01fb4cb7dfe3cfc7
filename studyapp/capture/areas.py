"""The rows of the areas table, from a trial's layouts and from the boxes that were imported for it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from analysis.areas import AREA_TYPES, BOX, complete_areas
from studyapp.bulk import keys_of
from studyapp.models import Area, Trial

STORED = [column for column in AREA_TYPES if column != "trial_id"]


def imported_rows(trials: Sequence[Trial]) -> dict[int, list[tuple]]:
    """Return the imported boxes of the trials that have any, by primary key, as rows of STORED."""
    found: dict[int, list[tuple]] = {}
    for row in Area.objects.filter(trial__in=keys_of(trials)).order_by("pk").values_list("trial_id", *STORED):
        found.setdefault(row[0], []).append(row[1:])
    return found


def layout_rows(layouts: Sequence[Mapping[str, Any]]) -> list[tuple]:
    """Return a row of STORED for each stretch of a trial's layouts in which a box stayed where it was."""
    rows: list[list] = []
    holding: dict[tuple, list] = {}
    words: list[tuple] = []
    for number, layout in enumerate(layouts):
        if layout.get("words") is not None:
            words = list(_word_boxes(layout["words"]))
        areas = [(area["name"], *(area[side] for side in BOX), area.get("fixed", False)) for area in layout["areas"]]
        before, holding = holding, {}
        for box in dict.fromkeys([*areas, *words]):
            if box not in before:
                rows.append([*box[:5], None, None, layout["t_ms"] if number else None, None, box[5]])
            holding[box] = before.pop(box, rows[-1])
        for row in before.values():
            row[STORED.index("end_ms")] = layout["t_ms"]
    return list(map(tuple, rows))


def as_table(trials: Sequence[Trial], rows: Mapping[int, list[tuple]]) -> pd.DataFrame:
    """Return the areas table of rows that are given by their trials' primary keys."""
    table = pd.DataFrame([row for trial in trials for row in rows[trial.pk]], columns=STORED)
    codes = pd.array([trial.code for trial in trials], "str")
    return complete_areas(table.assign(trial_id=codes.repeat([len(rows[trial.pk]) for trial in trials])))


def _word_boxes(numbers: Sequence[float]) -> Iterator[tuple]:
    for number, start in enumerate(range(0, len(numbers), 4), 1):
        yield f"word_{number}", *numbers[start : start + 4], False
