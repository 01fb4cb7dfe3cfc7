"""`readtrace serve`"""

import multiprocessing
import socket
from argparse import ArgumentParser
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.db import connections

from studyapp.management.base import ReadtraceCommand, add_address_arguments


class Command(ReadtraceCommand):
    help = "Run the site alone, without workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--processes", type=int, default=2, help="web processes (default: %(default)s)")

    def handle(self, *, host: str, port: int, processes: int, **options: Any) -> None:
        from granian import Granian
        from granian.constants import Interfaces
        from granian.log import LogLevels

        address = host if ":" in host else socket.gethostbyname(host)
        if not settings.PUBLIC_URL and not ip_address(address).is_loopback:
            settings.ALLOWED_HOSTS = ["*"]  # A lab's computers reach it by whichever name or address they know.
        settings.ALLOWED_HOSTS.append(host)
        connections.close_all()  # The web processes must not share this one's connection.
        multiprocessing.set_start_method("fork")
        Granian(
            "studyapp.config.wsgi:application",
            address=address,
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
