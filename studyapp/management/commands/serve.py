"""`readtrace serve`"""

import multiprocessing
from argparse import ArgumentParser
from typing import Any

from django.db import connections

from studyapp.management.base import ReadtraceCommand


class Command(ReadtraceCommand):
    help = "Run the site alone, without workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="the port (default: %(default)s)")
        parser.add_argument("--processes", type=int, default=2, help="web processes (default: %(default)s)")

    def handle(self, *, host: str, port: int, processes: int, **options: Any) -> None:
        from granian import Granian
        from granian.constants import Interfaces
        from granian.log import LogLevels

        connections.close_all()  # The web processes must not share this one's connection.
        multiprocessing.set_start_method("fork")
        Granian(
            "studyapp.config.wsgi:application",
            address=host,
            port=port,
            interface=Interfaces.WSGI,
            workers=processes,
            # Each thread keeps a connection, and PostgreSQL has only so many.
            blocking_threads=4,
            backlog=4096,
            backpressure=4096,
            respawn_failed_workers=True,
            workers_kill_timeout=5,
            log_level=LogLevels.error,
        ).serve()
