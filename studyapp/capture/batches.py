"""Fetching the packed samples of many page loads."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from django.db import connection

from studyapp.capture.timeline import Placed

SAMPLES_AT_ONCE = 200_000


def fetch_batches(placed: Iterable[Placed]) -> Iterator[tuple[Placed, tuple[int, ...], tuple[bytes, ...]]]:
    """Yield each page load with its batches' sequence numbers and packed samples, in order."""
    for chunk in _chunks(placed):
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT page_load_id, sequence, samples FROM studyapp_batch WHERE page_load_id = ANY(%s) ORDER BY 1, 2",
                [[place.page_load.pk for place in chunk]],
            )
            found = {pk: list(rows) for pk, rows in groupby(cursor.fetchall(), itemgetter(0))}
        for place in chunk:
            if rows := found.get(place.page_load.pk):  # It may have been erased a moment ago.
                _, sequences, batches = zip(*rows, strict=True)
                yield place, sequences, batches


def _chunks(placed: Iterable[Placed]) -> Iterator[list[Placed]]:
    chunk, size = [], 0
    for place in placed:
        chunk.append(place)
        size += place.page_load.sample_count
        if size >= SAMPLES_AT_ONCE:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
