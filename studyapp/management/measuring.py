"""Measuring a study at the command line, on every core."""

from contextlib import nullcontext, suppress

from django.db import connection

from studyapp.local.assistants import assistants
from studyapp.local.processes import default_workers, use_one_core
from studyapp.management.progress import progress_bar
from studyapp.models import Study
from studyapp.trials.measures import measure_chunk, stale_chunks
from studyapp.trials.tables import collected_trials


def waiting_chunks(study: Study) -> list[list[int]]:
    """Return the trials that need measuring. A live site's views are measured as they end."""
    return [] if study.kind == Study.Kind.LIVE else stale_chunks(collected_trials(study))


def measure_study(study: Study) -> None:
    """Measure the trials that need it."""
    if not (chunks := waiting_chunks(study)):
        return
    use_one_core()
    # Other processes cannot see into a transaction.
    count = 0 if connection.in_atomic_block else min(default_workers(), len(chunks)) - 1
    with assistants(count, f"{__name__}.measure_next", chunks) if count else nullcontext():
        taken = [chunk for chunk in progress_bar(chunks, "Measuring") if not measure_chunk(chunk, wait=False)]
        for chunk in taken:
            measure_chunk(chunk, wait=True)


def measure_next(chunks: list[list[int]]) -> bool:
    """Take the first chunk off an assistant's list."""
    if not chunks:
        return False
    with suppress(OSError):  # The chunk is left to a command that needs it, which says what is wrong.
        measure_chunk(chunks.pop(0), wait=False)
    return True
