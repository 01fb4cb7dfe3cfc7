"""Remembering what was read about a study for as long as the database stands still."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from django.core.cache.backends.locmem import LocMemCache
from django.db import connection

from studyapp.models import Study

Answer = TypeVar("Answer")


def until_next_commit(read: Callable[[Study], Answer]) -> Callable[[Study], Answer]:
    """Cache a function of a study's stored rows until anyone commits a change, which moves PostgreSQL's snapshot."""
    answers = LocMemCache(f"{read.__module__}.{read.__qualname__}", {})

    @wraps(read)
    def cached(study: Study) -> Answer:
        if connection.in_atomic_block:  # A transaction sees its own changes, and may not see others'.
            return read(study)
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_current_snapshot()::text")
            (now,) = cursor.fetchone()
        then, answer = answers.get(study.pk, (None, None))
        if then != now:
            answer = read(study)
            answers.set(study.pk, (now, answer))
        return answer

    return cached
