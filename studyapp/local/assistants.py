"""Copies of a command's process that share its work, on the other cores, for as long as it waits."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import django
from django.db import InterfaceError, OperationalError, connections
from django.utils.module_loading import import_string

IDLE_SECONDS = 0.02


@contextmanager
def assistants(count: int, do_work: str, *arguments: object) -> Iterator[None]:
    """Have that many processes call the named function again and again, and kill them at the end.

    Each has its own copy of the arguments. The function says whether it found work. Call `use_one_core` first, since
    OpenMP's threads do not survive a fork.
    """
    # A fork is ready at once, where a new process imports for seconds. The libraries of macOS do not allow it.
    context = multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context("spawn")
    connections.close_all()  # Two processes cannot share one.
    started = []
    try:
        for _ in range(count):
            process = context.Process(target=_assist, args=[do_work, *arguments], daemon=True)
            process.start()
            started.append(process)
        yield
    finally:
        for process in started:
            process.kill()
            process.join()


def _assist(do_work: str, *arguments: object) -> None:
    # Ctrl-C reaches the whole process group. The parent answers it, and then kills this process.
    for signum in (signal.SIGINT, signal.SIGHUP):
        signal.signal(signum, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    django.setup()
    work = import_string(do_work)
    with suppress(OperationalError, InterfaceError):  # The parent says that the database is away.
        while True:
            if not work(*arguments):
                time.sleep(IDLE_SECONDS)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
