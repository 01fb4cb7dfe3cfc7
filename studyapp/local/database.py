"""Having a database for the length of a command."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.management import call_command
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from studyapp.local.cluster import Cluster
from studyapp.local.errors import SetupError
from studyapp.local.home import home
from studyapp.locks import Lock, advisory_lock


def is_embedded() -> bool:
    """Say whether the database is the private cluster, rather than the server that DATABASE_URL names."""
    return not os.environ.get("DATABASE_URL")


def start_embedded() -> None:
    """Start the private cluster unless it is running."""
    with FileLock(home() / "postgres.lock"):
        Cluster().start()


@contextmanager
def running_database() -> Iterator[None]:
    """Keep the embedded database running. Of several commands at once, the last to leave stops it."""
    if not is_embedded():
        yield
        return
    with (home() / "postgres-users.lock").open("w") as users:
        fcntl.flock(users, fcntl.LOCK_SH)
        try:
            start_embedded()
            yield
        finally:
            connections.close_all()
            with FileLock(home() / "postgres.lock"), suppress(BlockingIOError):
                fcntl.flock(users, fcntl.LOCK_UN)
                fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
                Cluster().stop()


def migrate() -> None:
    """Bring the schema up to date."""
    with advisory_lock(Lock.MIGRATIONS):
        executor = MigrationExecutor(connection)
        loader = executor.loader
        if any(key[0] == "studyapp" and key not in loader.disk_migrations for key in loader.applied_migrations):
            raise SetupError("This database was written by a newer Readtrace. Upgrade Readtrace to open it.")
        if executor.migration_plan(loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
