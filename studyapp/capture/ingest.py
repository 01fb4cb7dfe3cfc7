"""Storing the batches that browsers send."""

from enum import StrEnum

from django.db import connection

from studyapp.capture import codec, limits
from studyapp.capture.wire import SentBatch


class Outcome(StrEnum):
    """What became of a batch. The browser keeps it only on LATER, or when it gets no outcome at all."""

    STORED = "stored"  # Now or before.
    LATER = "later"  # The page load is over its rate.
    GONE = "gone"  # The page load was erased, never existed or is full.
    INVALID = "invalid"


# One statement, so one round trip and one commit. The lock makes it wait for an erasure, and then find nothing.
_STORE = f"""
WITH page AS (
    SELECT id, stored_bytes < {limits.PAGE_LOAD_BYTES} AS has_room,
        stored_bytes < {limits.BURST_BYTES}
            + {limits.BYTES_PER_SECOND} * greatest(0, date_part('epoch', now() - began_at)) AS within_rate
    FROM studyapp_pageload WHERE token = %(token)s FOR NO KEY UPDATE
), added AS (
    INSERT INTO studyapp_batch (page_load_id, sequence, samples, layouts)
    SELECT id, %(sequence)s, %(samples)s, %(layouts)s FROM page WHERE has_room AND within_rate
    ON CONFLICT DO NOTHING RETURNING page_load_id
), counted AS (
    UPDATE studyapp_pageload SET
        anchor_ms = %(anchor_ms)s,
        batch_count = batch_count + 1,
        expected_batches = greatest(expected_batches, %(sequence)s + 1),
        finished = finished OR %(last)s,
        sample_count = sample_count + %(count)s,
        move_count = move_count + %(moves)s,
        stored_bytes = stored_bytes + %(bytes)s,
        duration_ms = greatest(duration_ms, %(end_ms)s),
        hidden_ms = greatest(hidden_ms, %(hidden_ms)s)
    WHERE id = (SELECT page_load_id FROM added)
)
SELECT has_room, within_rate, set_config('synchronous_commit', 'on', true) FROM page
"""


def store_batch(*, batch: SentBatch) -> Outcome:
    """Store the batch unless it is stored already. Outside a transaction, it is on disk when this returns."""
    samples = codec.pack_recorded(batch.samples)
    layouts = codec.pack_layouts([layout.model_dump() for layout in batch.layouts]) if batch.layouts else None
    with connection.cursor() as cursor:
        cursor.execute(
            _STORE,
            {
                "token": batch.token,
                "sequence": batch.sequence,
                "samples": samples,
                "layouts": layouts,
                "anchor_ms": batch.anchor_ms,
                "last": batch.count("end") > 0,
                "count": len(batch.samples) // 4 - batch.count("offset") - batch.count("screen"),
                "moves": batch.count("mousemove"),
                "bytes": limits.ROW_BYTES + len(samples) + len(layouts or b""),
                "end_ms": batch.end_ms,
                "hidden_ms": batch.hidden_ms,
            },
        )
        has_room, within_rate, _ = cursor.fetchone() or (False, False, None)
    return Outcome.GONE if not has_room else Outcome.STORED if within_rate else Outcome.LATER
