"""Storing and reading fixations, in page pixels and on the trial's clock.

The stored form is a format byte, then a zlib stream of four columns of little-endian 64-bit floats.
"""

import zlib
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from studyapp.bulk import keys_of
from studyapp.models import Fixations, Trial

FORMAT = b"\x01"
MEASURES = ["t_ms", "x", "y", "duration_ms"]


def store_fixations(trials: Mapping[str, Trial], fixations: pd.DataFrame) -> None:
    """Store a fixations table for trials, given by code, that have none yet. It reads back exactly."""
    values = fixations[MEASURES].to_numpy("<f8")
    Fixations.objects.bulk_create(
        (
            Fixations(trial=trials[str(code)], count=len(rows), packed=FORMAT + zlib.compress(values[rows].T.tobytes()))
            for code, rows in fixations.groupby("trial_id").indices.items()
        ),
        500,
    )


def fixations_table(trials: Iterable[Trial]) -> pd.DataFrame:
    """Return trial_id, t_ms (onset), x, y and duration_ms, trial by trial in the order given."""
    trials = list(trials)
    stored = dict(Fixations.objects.filter(trial__in=keys_of(trials)).values_list("trial_id", "packed"))
    parts = {trial.code: _unpack(bytes(stored[trial.pk])) for trial in trials if trial.pk in stored}
    table = pd.DataFrame(np.vstack([np.empty((0, len(MEASURES))), *parts.values()]), columns=MEASURES)
    table.insert(0, "trial_id", pd.array(list(parts), "str").repeat([len(part) for part in parts.values()]))
    return table


def _unpack(packed: bytes) -> np.ndarray:
    if not packed.startswith(FORMAT):
        raise ValueError(f"Unknown format of fixations: {packed[:1]!r}. A newer Readtrace may have written them.")
    return np.frombuffer(zlib.decompress(packed[1:]), "<f8").reshape(len(MEASURES), -1).T
