"""PostgreSQL's advisory locks. A lock ends with its connection, so a killed process never leaves one behind."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum

from django.db import Error, connection


class Lock(IntEnum):
    """The first half of a lock's key, which says what the second half counts."""

    MIGRATIONS = 7401
    WORKER = 7402
    UNIT = 7403
    BROKER = 7404
    MEASURES = 7411
    MEASURES_CHUNK = 7412
    FORM = 7410
    SITE_JOB = 7420


def _call(function: str, kind: Lock, key: int) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s, %s)", [int(kind), key % 2**31])
        return cursor.fetchone()[0] is not False


@contextmanager
def advisory_lock(kind: Lock, key: int = 0, *, wait: bool = True) -> Iterator[bool]:
    """Hold the lock. Without `wait`, yield False at once if another connection has it."""
    held = _call("pg_advisory_lock" if wait else "pg_try_advisory_lock", kind, key)
    try:
        yield held
    finally:
        if held:
            with suppress(Error):  # A lost connection has let go already.
                _call("pg_advisory_unlock", kind, key)


def hold_shared(kind: Lock) -> None:
    """Join the holders of a lock for as long as this connection lasts."""
    _call("pg_advisory_lock_shared", kind, 0)


def held_keys(kind: Lock) -> list[int]:
    """Return the key of every lock of this kind that is held now, once for each holder."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND classid = %s AND granted"
            " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())",
            [int(kind)],
        )
        return [key for (key,) in cursor.fetchall()]
