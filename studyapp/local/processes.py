"""The site and the workers, as child processes that never outlive their parent."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress

STOP_SECONDS = 10


def default_workers() -> int:
    """Return READTRACE_WORKERS, else one worker for each core, up to eight."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("READTRACE_WORKERS") or min(cores, 8))


class Child:
    """One `readtrace` command in a process group of its own."""

    def __init__(self, *arguments: str) -> None:
        self.arguments = arguments
        self.start()

    def start(self) -> None:
        """Start it, or start it again."""
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            # -P keeps a folder named `analysis` in the working directory from hiding ours.
            [sys.executable, "-P", "-m", __name__, *self.arguments],
            stdin=subprocess.PIPE,
            stdout=2,
            process_group=0,
        )

    def alive(self) -> bool:
        """Say whether it is still running."""
        return self.process.poll() is None

    def kill(self) -> None:
        """End it and all that it started, at once."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        if self.process.stdin:
            self.process.stdin.close()


def start_site(host: str, port: int) -> Child:
    """Start the web server."""
    return Child("serve", "--host", host, "--port", str(port))


def start_workers(count: int) -> list[Child]:
    """Start that many Celery workers."""
    return [Child("worker") for _ in range(count)]


def stop(children: Iterable[Child]) -> None:
    """Ask each child to finish, and end those that take too long."""
    children = list(children)
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    try:
        for child in children:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(max(0, deadline - time.monotonic()))
    finally:
        for child in children:
            child.kill()


def _end_with_parent() -> None:
    # The parent holds the other end of standard input, which closes however the parent dies.
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    from studyapp.cli import main

    threading.Thread(target=_end_with_parent, daemon=True).start()
    main()
