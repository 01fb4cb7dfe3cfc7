"""From stored batches to the cursor table."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np
import pandas as pd
from django.db import connection

from studyapp.capture import codec
from studyapp.capture.codec import CODE, Samples
from studyapp.capture.timeline import Placed

NAMES = (*codec.EVENTS, "load")
LOAD = NAMES.index("load")
SAMPLES_AT_ONCE = 100_000


def trace_table(placed: Sequence[Placed]) -> pd.DataFrame:
    """Return the samples of the page loads, in their order."""
    codes = {place.trial.pk: place.trial.code for place in placed}
    trial_number = {pk: number for number, pk in enumerate(codes)}
    event_number: dict[str, int] = {}
    owners, counts, events, values = [], [], [np.empty(0, np.int64)], [np.empty((3, 0))]
    for chunk in _chunks(placed):
        for place, samples in _read(chunk):
            numbers = np.array([event_number.setdefault(name, len(event_number)) for name in samples.names])
            owners.append(trial_number[place.trial.pk])
            counts.append(len(samples.event))
            events.append(numbers[samples.event])
            values.append(samples.values)
    t_ms, x, y = np.concatenate(values, axis=1)
    trial_id = pd.array(list(codes.values()), "str").take(np.repeat(np.array(owners, np.int64), counts))
    event = pd.array(list(event_number), "str").take(np.concatenate(events))
    return pd.DataFrame({"trial_id": trial_id, "t_ms": t_ms, "x": x, "y": y, "event": event}, copy=False)


def fetch_batches(placed: Sequence[Placed]) -> dict[int, tuple[list[int], list[bytes]]]:
    """Return the sequence numbers and packed samples of each page load, in order."""
    found: dict[int, tuple[list[int], list[bytes]]] = {}
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT page_load_id, sequence, samples FROM studyapp_batch WHERE page_load_id = ANY(%s) ORDER BY 1, 2",
            [[place.page_load.pk for place in placed]],
        )
        for pk, rows in groupby(cursor.fetchall(), itemgetter(0)):
            _, sequences, batches = zip(*rows, strict=True)
            found[pk] = list(sequences), list(batches)
    return found


def _chunks(placed: Sequence[Placed]) -> Iterator[list[Placed]]:
    chunk, size = [], 0
    for place in placed:
        chunk.append(place)
        size += place.page_load.sample_count
        if size >= SAMPLES_AT_ONCE:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _read(chunk: list[Placed]) -> Iterator[tuple[Placed, Samples]]:
    found = fetch_batches(chunk)
    for place in chunk:
        if place.page_load.pk not in found:  # Erased a moment ago.
            continue
        sequences, batches = found[place.page_load.pk]
        if place.recorded:
            yield from ((place, samples) for samples in _recording(sequences, batches, place.offset_ms))
        else:
            yield from ((place, codec.unpack_exact(batch)) for batch in batches)


def _recording(sequences: list[int], batches: list[bytes], offset_ms: float) -> Iterator[Samples]:
    """Yield each unbroken run of batches from `load` to `end`, so that a lost batch is never mistaken for a rest."""
    breaks = np.flatnonzero(np.diff(sequences) > 1) + 1
    for first, stop in pairwise([0, *breaks, len(batches)]):
        samples, _ = codec.unpack_recorded(batches[first:stop])
        event, values = samples.event, samples.values
        values[0] = (values[0] + offset_ms).round(1)
        if event[0] == CODE["offset"]:
            event[0] = CODE["scroll"]
        body = np.flatnonzero((event < CODE["offset"]) | (event > CODE["end"]))
        framed = values.take(np.concatenate([[0, 0], body, [-1]]), axis=1)
        framed[1:, [0, 1, -1]] = np.nan
        yield Samples(NAMES, np.concatenate([[LOAD, CODE["start"]], event[body], [CODE["end"]]]), framed)
