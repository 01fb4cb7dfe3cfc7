"""When a trial's page was not on show: hidden, being reloaded, or in a part of the recording that was lost."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]

STOPS = ("hidden", "end")
RESUMES = ("visible", "start", "mousemove", "click")


def pauses_of(t_ms: Floats, events: np.ndarray) -> Floats:
    """Return the start and end of each pause in one trial's cursor rows. The last may end at infinity."""
    order = np.argsort(t_ms, kind="stable")
    named = pd.Index(events[order], dtype=object)
    stops, resumes = named.isin(STOPS), named.isin(RESUMES)
    telling = stops | resumes
    edges = t_ms[order][telling][np.diff(stops[telling], prepend=False)]
    return np.append(edges, [np.inf] * (len(edges) % 2)).reshape(-1, 2)


def paused_ms(t_ms: Floats, pauses: Floats) -> Floats:
    """Return how long the page had been paused by each moment."""
    return np.clip(t_ms[:, None] - pauses[:, 0], 0, pauses[:, 1] - pauses[:, 0]).sum(axis=1)
