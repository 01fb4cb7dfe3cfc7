"""From stored batches to the cursor table."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from studyapp.capture import batches, codec
from studyapp.capture.codec import CODE, Samples
from studyapp.capture.timeline import Placed

NAMES = (*codec.EVENTS, "load")
LOAD = NAMES.index("load")
IN_BODY = ~np.isin(codec.EVENTS, ["offset", "screen", "start", "end"])

TrialSamples = tuple[str, Samples]  # A trial's code, and some of its samples.


def trace_table(placed: Sequence[Placed], categories: bool = False) -> pd.DataFrame:
    """Return the samples of the page loads, in their order."""
    return _table(_samples(placed), categories)


def trace_chunks(placed: Sequence[Placed], categories: bool = False) -> Iterator[pd.DataFrame]:
    """Yield the rows of `trace_table`, a bounded number at a time."""
    chunks = batches.chunked(_samples(placed), lambda part: len(part[1].event), batches.SAMPLES_AT_ONCE)
    return (_table(chunk, categories) for chunk in chunks)


def _table(parts: Iterable[TrialSamples], categories: bool) -> pd.DataFrame:
    def named(names: Iterable[str], numbers: np.ndarray) -> ExtensionArray:
        texts = pd.array(list(names), "str")
        return (
            pd.Categorical.from_codes(numbers, pd.Index(texts), validate=False) if categories else texts.take(numbers)
        )

    trial_number: dict[str, int] = {}
    event_number: dict[str, int] = {}
    owners, counts, events, values = [], [], [np.empty(0, np.int64)], [np.empty((3, 0))]
    for code, samples in parts:
        numbers = np.array([event_number.setdefault(name, len(event_number)) for name in samples.names])
        owners.append(trial_number.setdefault(code, len(trial_number)))
        counts.append(len(samples.event))
        events.append(numbers[samples.event])
        values.append(samples.values)
    t_ms, x, y = np.concatenate(values, axis=1)
    trial_id = named(trial_number, np.repeat(np.array(owners, np.int64), counts))
    event = named(event_number, np.concatenate(events))
    return pd.DataFrame({"trial_id": trial_id, "t_ms": t_ms, "x": x, "y": y, "event": event}, copy=False)


def _samples(placed: Sequence[Placed]) -> Iterator[TrialSamples]:
    for place, parts in groupby(batches.fetch_batches(placed), attrgetter("place")):
        if place.recorded:
            found = _recording(parts, place.offset_ms)
        else:
            found = (codec.unpack_exact(packed) for part in parts for packed in part.packed)
        for samples in found:
            yield place.trial.code, samples


def _recording(parts: Iterable[batches.Batches], offset_ms: float) -> Iterator[Samples]:
    """Put each unbroken run of batches between `load` and `end`, so that a lost batch is never mistaken for a rest."""
    expected, last_ms = None, None
    for _, sequences, packed in parts:
        breaks = np.flatnonzero(np.diff(sequences) > 1) + 1
        for first, stop in pairwise([0, *breaks, len(packed)]):
            samples = codec.unpack_recorded(packed[first:stop])
            event, values = samples.event, samples.values
            values[0] = (values[0] + offset_ms).round(1)
            if sequences[first] != expected:
                if last_ms is not None:
                    yield _marks(last_ms, CODE["end"])
                yield _marks(values[0, 0], LOAD, CODE["start"])
                if event[0] == CODE["offset"]:
                    event[0] = CODE["scroll"]
            body = np.flatnonzero(IN_BODY[event])
            yield Samples(NAMES, event[body], values.take(body, axis=1))
            expected, last_ms = sequences[stop - 1] + 1, values[0, -1]
    if last_ms is not None:
        yield _marks(last_ms, CODE["end"])


def _marks(t_ms: float, *events: int) -> Samples:
    """Return events that have no position."""
    return Samples(NAMES, np.array(events), np.repeat([[t_ms], [np.nan], [np.nan]], len(events), axis=1))
