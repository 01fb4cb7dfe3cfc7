"""Run the site alone, without workers."""

import os
import socket
from argparse import ArgumentParser
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.db import connections

from studyapp.management.base import ReadtraceCommand, add_address_arguments


class Command(ReadtraceCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--processes", type=int, default=2, help="web processes (default: %(default)s)")

    def handle(self, *, host: str, port: int, processes: int, **options: Any) -> None:
        from granian import Granian
        from granian.constants import Interfaces
        from granian.log import LogLevels

        address = host if ":" in host else socket.gethostbyname(host)
        # A lab's computers reach it by whichever name or address they know.
        name = host if settings.PUBLIC_URL or ip_address(address).is_loopback else "*"
        os.environ["READTRACE_HOSTS"] = f"{os.environ.get('READTRACE_HOSTS', '')},{name}"  # For the web processes.
        connections.close_all()
        Granian(
            "studyapp.config.asgi:application",
            address=address,
            port=port,
            interface=Interfaces.ASGINL,
            websockets=False,
            workers=processes,
            backlog=4096,
            backpressure=16_384,
            respawn_failed_workers=True,
            workers_kill_timeout=5,
            log_level=LogLevels.error,
        ).serve()
