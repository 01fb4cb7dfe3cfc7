"""Readtrace as its users run it: the command and the web server, in processes of their own."""

import os
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request

from studyapp.local import processes

COMMAND = [sys.executable, "-c", "from studyapp.cli import main; main()"]


def readtrace(*arguments, check=True, **environment):
    """Run a command to its end, on the tests' database unless READTRACE_HOME names another."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=600, env=environ(**environment)
    )
    assert not check or done.returncode == 0, done.stderr
    return done


def environ(**changes):
    return os.environ | {name: str(value) for name, value in changes.items()}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=120):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(0.1)
    return value


def status(url):
    """Return the HTTP status at the address, or None when nothing answers."""
    try:
        with urllib.request.urlopen(url, timeout=30) as response:
            return response.status
    except urllib.error.HTTPError as error:
        return error.code
    except OSError:
        return None


class Site:
    def __init__(self):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.child = None

    def start(self):
        if self.child is None:
            self.child = processes.Child("serve", "--port", str(self.port), "--processes", "1")
            wait_for(lambda: status(f"{self.url}/healthz"))

    def kill(self):
        if self.child is not None:
            self.child.kill()
            self.child = None
