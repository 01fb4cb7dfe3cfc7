"""Counts of gesture types and of the transitions between them, as a trial's profile holds them."""

import re

import numpy as np
import pandas as pd
from scipy import sparse

BREAK = -1
"""Stands for an interruption in a profile's sequence of types."""


def type_counts(profiles: pd.DataFrame, protocol: str) -> pd.DataFrame:
    """Return how often each trial has each type of the protocol's vocabulary; the columns are 0…k-1."""
    is_count = re.compile(rf"{protocol}_count_\d+").fullmatch
    counts = profiles.loc[:, [bool(is_count(str(name))) for name in profiles.columns.tolist()]]
    return pd.DataFrame(counts.to_numpy(float, na_value=np.nan), profiles.index)


def type_shares(profiles: pd.DataFrame, protocol: str) -> pd.DataFrame:
    """Return each type's share of the trial's gestures."""
    counts = type_counts(profiles, protocol)
    return counts.div(counts.sum(axis=1), axis=0)


def transition_counts(profiles: pd.DataFrame, lag: int) -> sparse.csr_array:
    """Return a (trials, k·k) array: column a·k + b counts type b coming `lag` (1 or 2) gestures after type a.

    Moves and rests alternate, so lag 2 goes from a move to the next move, and from a rest to the next rest.
    """
    k = type_counts(profiles, "robust").shape[1]
    end = BREAK - 1  # Of a trial, which is a break too.
    tokens = np.fromstring(" ".join(f"{each} {end}" for each in profiles["robust_sequence"].tolist()), np.intp, sep=" ")
    types, trial = np.maximum(tokens, BREAK), np.cumsum(tokens == end)
    breaks = np.cumsum(types == BREAK)
    start = np.flatnonzero((types[:-lag] != BREAK) & (breaks[:-lag] == breaks[lag:]))
    cells = types[start] * k + types[start + lag]
    return sparse.csr_array((np.ones(len(start)), (trial[start], cells)), shape=(len(profiles), k * k))
