"""Reading a trials column as numbers or as names."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.variables import MISSING_WORDS, Variables, with_role

_POSITIVE = ("yes", "y", "true", "interesting", "high", "good", "positive")


def tidy_column(column: pd.Series) -> pd.Series:
    """Return floats if every present value is a number, else text, with one spelling for values that differ in case."""
    if pd.api.types.is_bool_dtype(column) or not pd.api.types.is_numeric_dtype(column):
        row, distinct = column.astype("str").factorize(use_na_sentinel=False)
        return _tidy_text(pd.Series(distinct)).take(row).set_axis(column.index)
    return _finite(column)


def _tidy_text(text: pd.Series) -> pd.Series:
    text = text.str.strip()
    lower = text.str.lower()
    if any(missing := [word in MISSING_WORDS for word in lower.tolist()]):
        text = text.mask(np.array(missing))
    numbers = pd.to_numeric(text, errors="coerce")
    if numbers.count() == text.count():
        return _finite(numbers)
    return text if lower.is_unique else text.groupby(lower).transform("min")


def _finite(column: pd.Series) -> pd.Series:
    numbers = column.to_numpy(float, na_value=np.nan)
    return pd.Series(np.where(np.isfinite(numbers), numbers, np.nan), index=column.index)


def value_name(value: Any) -> str:
    """Return a value of a tidy column as it is shown: 1, not 1.0."""
    return value if isinstance(value, str) else f"{value:.15g}"


def level_names(column: pd.Series) -> pd.Series:
    """Return a column's values as the names of levels."""
    return tidy_column(column).map(value_name, na_action="ignore")


def with_stimulus_id(trials: pd.DataFrame, variables: Variables) -> pd.DataFrame:
    """Return the trials with `stimulus_id` holding the variable that has the stimulus's role, or without it."""
    stimuli = [variable.name for variable in with_role(variables, "stimulus") if variable.name in trials]
    if not stimuli:
        return trials.drop(columns="stimulus_id", errors="ignore")
    return trials.assign(stimulus_id=trials[stimuli[0]])


def means_more(value: Any) -> bool:
    """Say whether a value is a word, such as yes or high, that marks the positive one of two."""
    return str(value).lower() in _POSITIVE
