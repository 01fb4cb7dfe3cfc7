"""Run one Celery worker, which uses one core."""

import os
from typing import Any

from celery.signals import worker_ready
from django.utils.module_loading import import_string

from studyapp.management.base import ReadtraceCommand

NICENESS = 10  # Participants' pages and batches come first.


class Command(ReadtraceCommand):
    help = __doc__

    def handle(self, **options: Any) -> None:
        os.nice(NICENESS)
        # Arrow's own allocator reserves a gigabyte of address space, which counts against `ulimit -v`.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        from studyapp.analyses.registry import ANALYSES
        from studyapp.analyses.services import do_next_unit
        from studyapp.live import upkeep
        from studyapp.runs.engine import next_unit
        from studyapp.runs.worker import Job, run_worker
        from studyapp.trials.measures import background

        if next_unit() is None:  # Import the work while there is nothing to do, and not in the first unit of a run.
            for analysis in ANALYSES:
                import_string(analysis.pipeline.collect)
        worker_ready.connect(upkeep.start)
        run_worker([Job(lambda: next_unit() is not None, do_next_unit), Job(background.has_work, background.do_work)])
