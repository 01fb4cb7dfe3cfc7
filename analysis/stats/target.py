"""The column of the trials table that a run explains, and how columns are read as numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from analysis.errors import InputError

Kind = Literal["label", "rating", "score"]
Scales = Mapping[str, Sequence[float] | None]
"""The lowest and highest possible value of the columns whose source is known; None for a number that is on no scale."""

_IDS = ("trial_id", "participant_id")
_MISSING = ("", "na", "n/a", "nan", "null")
_POSITIVE = ("yes", "y", "true", "interesting", "high", "good", "positive")
_FIVE_POINTS = (1, 5)
_PAPERS_SCALES: Scales = {"interest": _FIVE_POINTS, "affect": _FIVE_POINTS}


@dataclass(frozen=True)
class Target:
    """A trial column as numbers: 0 or 1 for a label or a rating, the value itself for a score, NaN where missing."""

    column: str
    kind: Kind
    values: pd.Series
    """Indexed by trial_id."""
    classes: tuple[str, str] | None = None
    """The names of 0 and 1; None for a score."""
    class_values: tuple[Any, Any] | None = None
    """What a prediction of 0 and of 1 is written as: the column's own values, or 0 and 1 for a rating."""

    @property
    def phrase(self) -> str:
        """The target in a sentence. It says how the column was read."""
        endings = {"label": "", "rating": " ratings of 4–5 against 1–3", "score": " as a score"}
        return self.column + endings[self.kind]

    def describe(self) -> dict[str, Any]:
        """Return the JSON values that name the target in a summary."""
        return {"column": self.column, "kind": self.kind, "classes": self.classes}


def tidy_column(column: pd.Series) -> pd.Series:
    """Return floats if every present value is a number, else text, with one spelling for values that differ in case."""
    if pd.api.types.is_bool_dtype(column) or not pd.api.types.is_numeric_dtype(column):
        text = column.astype("str").str.strip()
        text = text.mask(text.str.lower().isin(_MISSING))
        column = pd.to_numeric(text, errors="coerce")
        if column.count() < text.count():
            return text.groupby(text.str.lower()).transform("min")
    numbers = pd.Series(column.to_numpy(float, na_value=np.nan), index=column.index)
    return numbers.where(np.isfinite(numbers))


def value_name(value: Any) -> str:
    """Return a value of a tidy column as it is shown."""
    return value if isinstance(value, str) else f"{value:.15g}"


def means_more(value: Any) -> bool:
    """Say whether a value is a word, such as yes or high, that marks the positive one of two."""
    return str(value).lower() in _POSITIVE


def usable_targets(trials: pd.DataFrame, scales: Scales | None = None) -> dict[str, Kind]:
    """Return the kind of every column that has at least two values and can be a target."""
    columns = {str(name): tidy_column(trials[name]) for name in trials if name not in _IDS}
    kinds = {name: _kind(name, values, scales) for name, values in columns.items() if values.nunique() > 1}
    return {name: kind for name, kind in kinds.items() if kind}


def resolve_target(trials: pd.DataFrame, column: str, scales: Scales | None = None) -> Target:
    """Read a column as a two-valued label, a 1–5 rating (4 and 5 are positive) or a score."""
    if column not in trials or column in _IDS:
        raise InputError(f"The trials have no label column {column!r}. {_choices(trials)}")
    values = tidy_column(trials[column]).set_axis(trials["trial_id"].astype("str"))
    kind = _kind(column, values, scales)
    if kind is None:
        raise InputError(
            f"Column {column!r} has {values.nunique()} different values, not all of them numbers; "
            f"a target needs two values, or numbers. {_choices(trials)}"
        )
    if kind == "score":
        return Target(column, kind, values)
    if kind == "rating":
        return Target(column, kind, values.ge(4).astype(float).where(values.notna()), ("1–3", "4–5"), (0, 1))
    found = sorted(values.dropna().unique(), key=lambda value: (means_more(value), value))
    negative, positive = ["other", "other", *found][-2:]
    coded = values.eq(positive).astype(float).where(values.notna())
    as_written = (_as_written(negative, trials[column]), _as_written(positive, trials[column]))
    return Target(column, kind, coded, (value_name(negative), value_name(positive)), as_written)


def _kind(name: str, values: pd.Series, scales: Scales | None) -> Kind | None:
    """Only a five-point scale is split at 4. Other numbers are scores, whose ranks mean the same on any scale."""
    numeric = pd.api.types.is_float_dtype(values)
    if numeric and _is_five_point(name, values.dropna(), {**_PAPERS_SCALES, **(scales or {})}):
        return "rating"
    if values.nunique() <= 2:
        return "label"
    return "score" if numeric else None


def _is_five_point(name: str, values: pd.Series, scales: Scales) -> bool:
    if not values.isin(range(1, 6)).all():
        return False
    if name in scales:
        return tuple(scales[name] or ()) == _FIVE_POINTS
    return values.nunique() > 2 and values.max() == 5  # With no 5, it could as well be a four-point scale.


def _as_written(value: Any, column: pd.Series) -> Any:
    if isinstance(value, str):
        return value == "True" if pd.api.types.infer_dtype(column) == "boolean" else value
    return int(value) if float(value).is_integer() else float(value)


def _choices(trials: pd.DataFrame) -> str:
    usable = usable_targets(trials)
    return f"Columns that can be used: {', '.join(usable)}." if usable else "No column of this study can be used."
