"""Run the database, the workers and the site until Ctrl-C."""

import socket
import time
from argparse import ArgumentParser
from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings
from django.db import connection
from django.urls import reverse

from studyapp.local import processes
from studyapp.local.database import is_embedded, start_embedded
from studyapp.local.errors import SetupError
from studyapp.local.first_user import first_login
from studyapp.local.home import home
from studyapp.locks import Lock, held_keys
from studyapp.management.base import ReadtraceCommand, add_address_arguments
from studyapp.models import Run, Site, Study


class Command(ReadtraceCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--demo", action="store_true", help="add a study to take, a simulated one and a live site")

    def handle(self, *, host: str, port: int, demo: bool, **options: Any) -> None:
        _check_free(host, port)
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            worker_count = processes.default_workers()
            login = first_login()
            site = processes.start_site(host, port)
            stack.callback(site.stop)
            demo_run = _load_demo() if demo else None
            sample_site = _serve_sample_site(stack, host, port) if demo else None
            # Last, so that their imports do not hold up the site.
            workers = processes.start_workers(worker_count)
            for worker in workers:
                stack.callback(worker.kill)
            children = [site, *workers]
            while not (_listening(host, port) and held_keys(Lock.WORKER)):
                processes.revive(children)
                time.sleep(0.1)
            self._announce(host, port, login, demo_run, sample_site)
            if sample_site:
                _add_history(sample_site)
            connection.close()
            while True:
                time.sleep(1)
                if is_embedded():
                    start_embedded()
                processes.revive(children)

    def _announce(
        self, host: str, port: int, login: tuple[str, str] | None, demo_run: Run | None, sample_site: Site | None
    ) -> None:
        address = _address(host, port)
        lines = [("Admin", address + reverse("admin:index")), ("Dashboards", address + reverse("dashboards:index"))]
        open_studies = Study.objects.filter(status=Study.Status.OPEN, site=None)
        for slug in open_studies.order_by("-pk").values_list("slug", flat=True)[:5]:
            lines.append(("Participant link", address + reverse("participation:enter", args=[slug])))
        if demo_run:
            lines.append(("Demo analysis", address + reverse("dashboards:study", args=[demo_run.study.slug])))
        if sample_site:
            lines.append(("Sample news site", sample_site.origins[0]))
        if login:
            lines += [("Staff user", login[0]), ("Staff password", login[1])]
        lines.append(("Data folder", str(home())))
        self.stdout.write("\nReadtrace is running. Ctrl-C stops it.\n\n")
        self.stdout.write("".join(f"  {name + ':':<18}{value}\n" for name, value in lines))
        self.stdout.flush()


def _load_demo() -> Run | None:
    from studyapp.simulation.demo import load_demo

    return load_demo()


def _serve_sample_site(stack: ExitStack, host: str, port: int) -> Site | None:
    from studyapp.live.demo.news import serving

    return stack.enter_context(serving(_address(host, port), port + 1))


def _add_history(site: Site) -> None:
    from studyapp.live.admission import Refused
    from studyapp.live.demo.history import add_history

    with suppress(Refused):  # Its owner has paused it.
        add_history(site)


def _address(host: str, port: int) -> str:
    shown = _reachable(host)
    return settings.PUBLIC_URL or f"http://{f'[{shown}]' if ':' in shown else shown}:{port}"


def _reachable(host: str) -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def _check_free(host: str, port: int) -> None:
    # The web server shares ports with its like, so it would not notice another Readtrace there.
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise SetupError(f"Cannot listen on {host}, port {port}: {error}. Choose another with --port.") from None


def _listening(host: str, port: int) -> bool:
    with suppress(OSError), socket.create_connection((_reachable(host), port), timeout=1):
        return True
    return False
