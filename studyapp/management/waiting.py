"""Waiting for a run at the command line."""

import sys
import time
from contextlib import ExitStack
from functools import cache

from django.utils.module_loading import import_string
from tqdm import tqdm

from analysis.errors import InputError
from studyapp.analyses.registry import analysis_of
from studyapp.analyses.services import do_next_unit, progress_of
from studyapp.local import processes
from studyapp.local.assistants import IDLE_SECONDS, assistants
from studyapp.local.imports import lasting_imports
from studyapp.management.measuring import measure_next, waiting_chunks
from studyapp.models import Run, Study

POLL_SECONDS = 0.05


def wait_for_run(run: Run) -> None:
    """Show the run's progress until it has finished; raise its cause if it does not finish.

    Where no worker is running, this process does the units itself, with an assistant on each of the other cores.
    """
    working = assisted = False
    tqdm.monitor_interval = 0  # Its thread could hold a lock at the moment of a fork.
    with ExitStack() as stack, tqdm(total=1.0, bar_format="{percentage:3.0f}% {bar:24} {elapsed} {desc}") as bar:
        while run.status == Run.Status.RUNNING:
            progress = progress_of(run)
            starting = not working and not progress.workers
            working = working or starting
            doing = "Waiting for a worker" if progress.waiting and not working else progress.doing
            if (progress.share, doing) != (bar.n, bar.desc) or sys.stderr.isatty():
                bar.n = progress.share
                bar.set_description_str(doing)
            if starting:
                processes.use_one_core()
                with lasting_imports():  # Once, for the assistants too.
                    import_string(analysis_of(run.kind).pipeline.collect)
            # No sooner than there is work to share, so that they inherit what the first units have loaded.
            if working and not assisted and run.units.filter(done=False).count() > 1:
                stack.enter_context(assistants(processes.default_workers() - 1, f"{__name__}.assist", run.study_id))
                assisted = True
            if not (working and do_next_unit()):
                time.sleep(IDLE_SECONDS if working else POLL_SECONDS)
            run.refresh_from_db()
        if run.status == Run.Status.FINISHED:
            bar.n = 1.0
            bar.set_description_str("Finished", refresh=False)
    if run.status != Run.Status.FINISHED:
        ending = "failed" if run.status == Run.Status.FAILED else f"was {run.status}"
        raise InputError(f"Run {run.pk} {ending}. {run.error}")


def assist(study_id: int) -> bool:
    """Do a unit or, while the run has none to share, measure a few of its study's trials, as an idle worker would."""
    return do_next_unit() or measure_next(_chunks_left(study_id))


@cache
def _chunks_left(study_id: int) -> list[list[int]]:
    return waiting_chunks(Study.objects.get(pk=study_id))
