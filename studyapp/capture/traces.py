"""From stored batches to the cursor table."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from studyapp.capture import codec
from studyapp.capture.batches import fetch_batches
from studyapp.capture.codec import CODE, Samples
from studyapp.capture.timeline import Placed

NAMES = (*codec.EVENTS, "load")
LOAD = NAMES.index("load")
IN_BODY = ~np.isin(codec.EVENTS, ["offset", "screen", "start", "end"])


def trace_table(placed: Sequence[Placed]) -> pd.DataFrame:
    """Return the samples of the page loads, in their order."""
    codes = {place.trial.pk: place.trial.code for place in placed}
    trial_number = {pk: number for number, pk in enumerate(codes)}
    event_number: dict[str, int] = {}
    owners, counts, events, values = [], [], [np.empty(0, np.int64)], [np.empty((3, 0))]
    for place, sequences, batches in fetch_batches(placed):
        parts = _recording(sequences, batches, place.offset_ms) if place.recorded else map(codec.unpack_exact, batches)
        for samples in parts:
            numbers = np.array([event_number.setdefault(name, len(event_number)) for name in samples.names])
            owners.append(trial_number[place.trial.pk])
            counts.append(len(samples.event))
            events.append(numbers[samples.event])
            values.append(samples.values)
    t_ms, x, y = np.concatenate(values, axis=1)
    trial_id = pd.array(list(codes.values()), "str").take(np.repeat(np.array(owners, np.int64), counts))
    event = pd.array(list(event_number), "str").take(np.concatenate(events))
    return pd.DataFrame({"trial_id": trial_id, "t_ms": t_ms, "x": x, "y": y, "event": event}, copy=False)


def _recording(sequences: Sequence[int], batches: Sequence[bytes], offset_ms: float) -> Iterator[Samples]:
    """Yield each unbroken run of batches from `load` to `end`, so that a lost batch is never mistaken for a rest."""
    breaks = np.flatnonzero(np.diff(sequences) > 1) + 1
    for first, stop in pairwise([0, *breaks, len(batches)]):
        samples = codec.unpack_recorded(batches[first:stop])
        event, values = samples.event, samples.values
        values[0] = (values[0] + offset_ms).round(1)
        if event[0] == CODE["offset"]:
            event[0] = CODE["scroll"]
        body = np.flatnonzero(IN_BODY[event])
        framed = values.take(np.concatenate([[0, 0], body, [-1]]), axis=1)
        framed[1:, [0, 1, -1]] = np.nan
        yield Samples(NAMES, np.concatenate([[LOAD, CODE["start"]], event[body], [CODE["end"]]]), framed)
