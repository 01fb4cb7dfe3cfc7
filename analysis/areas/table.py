"""The areas table: a row for each box, with the area that it belongs to and the time for which it held."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from analysis.errors import InputError
from analysis.gestures.log import require_columns

BOX = ["x", "y", "width", "height"]
AREA_TYPES = {
    "trial_id": "str",
    "name": "str",
    **dict.fromkeys(BOX, "float64"),
    "kind": "str",  # Areas of one kind that have an index are in reading order.
    "index": "Int64",
    "t_ms": "float64",  # When the box began to hold; empty if from the start.
    "end_ms": "float64",  # When it stopped; empty if it held to the end.
    "fixed": "bool",  # Whether it stays put as the page scrolls. It is then in pixels of the viewport.
}
WORD = "word"
ORDERED_NAME = r"^(paragraph|heading|result|word)_([0-9]{1,9})$"


def complete_areas(areas: pd.DataFrame) -> pd.DataFrame:
    """Return an areas table with every column. A name such as paragraph_3 gives a missing kind and index."""
    require_columns(areas, "areas", ["trial_id", "name", *BOX])
    given = areas.reindex(columns=list(AREA_TYPES)).reset_index(drop=True)
    columns: dict[str, Any] = {name: given[name].astype("str") for name in ("trial_id", "name")}
    columns |= {name: _numbers(given[name]) for name in (*BOX, "index", "t_ms", "end_ms")}
    if (columns["index"] > np.floor(columns["index"])).any() or np.isinf(columns["index"]).any():
        raise InputError("The index of an area must be a whole number.")
    fixed, kind = given["fixed"], given["kind"].astype("str").fillna("")
    columns["fixed"] = fixed if fixed.dtype == bool else fixed.isin([True, "1", "true", "True", "TRUE"]).astype(bool)
    unstated = (kind == "").to_numpy() & np.isnan(columns["index"])
    row, names = columns["name"].factorize(use_na_sentinel=False)
    parsed = [re.search(ORDERED_NAME, str(name)) for name in names.tolist()]
    columns["kind"] = kind.where(~unstated, pd.array([found[1] if found else "" for found in parsed], "str").take(row))
    indices = np.array([found[2] if found else np.nan for found in parsed], float)
    columns["index"] = pd.Series(np.where(unstated, indices[row], columns["index"])).astype("Int64")
    return pd.DataFrame({name: columns[name] for name in AREA_TYPES})


def _numbers(column: pd.Series) -> np.ndarray:
    """Text in a side of a box only leaves the box without a size."""
    if column.dtype == np.float64:
        return column.to_numpy()
    numbers = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
    if column.name not in BOX and (text := np.isnan(numbers) & column.notna().to_numpy()).any():
        row = int(text.argmax())
        raise InputError(f"Row {row + 1} of the areas table: {column.name} ({column[row]!s:.40}) is not a number.")
    return numbers


def has_size(areas: pd.DataFrame) -> np.ndarray:
    """Mark the boxes that have a place and a size."""
    box = np.array([areas[side].to_numpy(float) for side in BOX])
    return np.isfinite(box).all(axis=0) & (box[2:] > 0).all(axis=0)


def usual_boxes(areas: pd.DataFrame, cursor: pd.DataFrame | None = None) -> pd.DataFrame:
    """Return trial_id, name and box for the arrangement that each trial showed for longest, without words.

    The cursor table tells when each trial ended. Without it, a trial ends at the last change of its boxes.
    """
    return longest_shown_boxes(complete_areas(areas), cursor)


def longest_shown_boxes(table: pd.DataFrame, cursor: pd.DataFrame | None) -> pd.DataFrame:
    """Return what `usual_boxes` does, for an areas table that is already complete."""
    table = table[has_size(table) & (table["kind"] != WORD)].reset_index(drop=True)
    changed = table["trial_id"][table["t_ms"].notna() | table["end_ms"].notna()].unique()
    kept = ~table["trial_id"].isin(changed).to_numpy()
    if len(changed):
        spans = {} if cursor is None else _spans(cursor, changed)
        for trial_id, boxes in table[~kept].groupby("trial_id"):
            kept[_longest_shown(boxes, spans.get(trial_id, ()))] = True
    return table.loc[kept, ["trial_id", "name", *BOX]].reset_index(drop=True)


def _spans(cursor: pd.DataFrame, trial_ids: Collection[str]) -> dict[object, tuple[float, ...]]:
    require_columns(cursor, "cursor", ["trial_id", "t_ms"])
    spans = pd.to_numeric(cursor["t_ms"], errors="coerce").groupby(cursor["trial_id"].astype("str")).agg(["min", "max"])
    return {trial_id: tuple(span) for trial_id, *span in spans[spans.index.isin(trial_ids)].dropna().itertuples()}


def _longest_shown(boxes: pd.DataFrame, span: tuple[float, ...]) -> pd.Index:
    """Return the rows of one trial's boxes that held together for longest, counting each return to them."""
    since, until = boxes["t_ms"].fillna(-np.inf).to_numpy(), boxes["end_ms"].fillna(np.inf).to_numpy()
    times = np.unique(np.concatenate([since, until, span or [0.0]]))
    same_box = boxes.groupby(["name", *BOX], dropna=False).ngroup().to_numpy()
    shown_ms: Counter[frozenset[int]] = Counter()
    rows = {}
    for start, end in pairwise(times):
        holding = (since <= start) & (start < until)
        if arrangement := frozenset(same_box[holding].tolist()):
            shown_ms[arrangement] += end - start if np.isfinite(end - start) else 0
            rows[arrangement] = boxes.index[holding]
    return rows[shown_ms.most_common(1)[0][0]] if rows else boxes.index[:0]
