"""Measuring a study at the command line, on every core."""

from contextlib import nullcontext, suppress

from django.db import connection

from studyapp.bulk import by_keys
from studyapp.local.assistants import assistants
from studyapp.local.processes import default_workers, use_one_core
from studyapp.locks import Lock, advisory_lock
from studyapp.management.progress import progress_bar
from studyapp.models import Study, Trial
from studyapp.trials.measures import measure, stale_chunks
from studyapp.trials.tables import collected_trials


def measure_study(study: Study) -> None:
    """Measure the trials that need it. A live site's views are measured as they end."""
    if study.kind == Study.Kind.LIVE or not (chunks := stale_chunks(collected_trials(study))):
        return
    use_one_core()
    # Other processes cannot see into a transaction.
    count = 0 if connection.in_atomic_block else min(default_workers(), len(chunks)) - 1
    with assistants(count, f"{__name__}.measure_next", chunks) if count else nullcontext():
        taken = [chunk for chunk in progress_bar(chunks, "Measuring") if not _measure(chunk, wait=False)]
        for chunk in taken:
            _measure(chunk, wait=True)


def measure_next(chunks: list[list[int]]) -> bool:
    """Take the first chunk off an assistant's list."""
    if not chunks:
        return False
    with suppress(OSError):  # The chunk is left to the command, which says what is wrong.
        _measure(chunks.pop(0), wait=False)
    return True


def _measure(chunk: list[int], *, wait: bool) -> bool:
    """Measure those that still need it. Without `wait`, return False at once if another process is at it."""
    with advisory_lock(Lock.MEASURES_CHUNK, chunk[0], wait=wait) as held:
        if held:
            measure(Trial.objects.filter(pk__in=by_keys(chunk)))
    return held
