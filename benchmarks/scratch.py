"""A throwaway installation, for the benchmarks that need the site."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django

from studyapp.local.home import prepare_home


def use_home(folder: str) -> None:
    """Set Django up on an empty data folder, whatever real database the environment names."""
    for name in ("DATABASE_URL", "CELERY_BROKER_URL", "READTRACE_URL", "READTRACE_WORKERS"):
        os.environ.pop(name, None)
    os.environ.update(READTRACE_HOME=folder, DJANGO_SETTINGS_MODULE="studyapp.config.settings")
    prepare_home()
    django.setup()


@contextmanager
def scratch_installation() -> Iterator[Path]:
    """Yield a new data folder with its database running. Import the site's modules only inside it."""
    with tempfile.TemporaryDirectory(prefix="readtrace-bench-") as folder:
        use_home(folder)
        from studyapp.local.database import migrate, running_database

        with running_database():
            migrate()
            yield Path(folder)
