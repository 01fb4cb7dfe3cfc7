"""`readtrace worker`"""

import os
from typing import Any

from threadpoolctl import threadpool_limits

from studyapp.management.base import ReadtraceCommand


class Command(ReadtraceCommand):
    help = "Run one Celery worker, which uses one core."

    def handle(self, **options: Any) -> None:
        # The variables reach the libraries that load later; the call, those that have loaded.
        os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
        threadpool_limits(1)
        # Arrow's own allocator reserves a gigabyte of address space, which counts against `ulimit -v`.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        from studyapp.runs.worker import run_worker

        run_worker()
