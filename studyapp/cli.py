"""The `readtrace` command: Django's own, with the database running for as long as a command needs it."""

import ast
import gc
import os
import signal
import sys
from contextlib import ExitStack
from pathlib import Path

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import OperationalError

from analysis.errors import InputError
from studyapp.local.errors import SetupError
from studyapp.local.home import prepare_home
from studyapp.local.imports import lasting_imports
from studyapp.local.processes import use_one_core

WITHOUT_DATABASE = {"check", "compilemessages", "makemessages", "spectacular"}
# These decide for themselves what the schema should be.
WITHOUT_MIGRATIONS = {"makemigrations", "migrate", "restore", "showmigrations", "sqlmigrate"}


def main() -> None:
    """Run the command named by the arguments; input that a user can mend ends in a message, not a traceback."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "studyapp.config.settings"
    # Leave through the `finally` blocks, so that what was started is stopped.
    for signum in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signum != signal.SIGHUP or signal.getsignal(signum) != signal.SIG_IGN:
            signal.signal(signum, signal.default_int_handler)
    try:
        _run(sys.argv[1:])
        sys.stdout.flush()
        gc.freeze()  # Spares the interpreter a last search for garbage.
    except (InputError, SetupError) as error:
        sys.exit(f"Error: {error}")
    except OperationalError as error:
        sys.exit(f"Error: the database did not answer: {error}".rstrip())
    except BrokenPipeError:  # The reader has had enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or the flush at exit would complain.
        sys.exit(128 + signal.SIGPIPE)
    except OSError as error:
        sys.exit(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run(arguments: list[str]) -> None:
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(version("readtrace"))
        return
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(_overview())
        return
    use_one_core()  # Before NumPy loads, or its idle threads spin.
    prepare_home()
    with lasting_imports():
        django.setup()
    name = arguments[0]
    with ExitStack() as stack:
        if name in get_commands() and name not in WITHOUT_DATABASE and not {"-h", "--help"} & set(arguments):
            from studyapp.local.database import migrate, running_database

            stack.enter_context(running_database())
            if name not in WITHOUT_MIGRATIONS:
                migrate()
            with lasting_imports():
                load_command_class(get_commands()[name], name)
        execute_from_command_line(["readtrace", *arguments])


def _overview() -> str:
    """List the commands by their docstrings. Importing them all would load the whole site."""
    files = sorted((Path(__file__).parent / "management" / "commands").glob("[a-z]*.py"))
    lines = [f"  {file.stem:<14}{ast.get_docstring(ast.parse(file.read_bytes()))}" for file in files]
    return "\n".join(
        [
            "Usage: readtrace COMMAND [options]\n",
            *lines,
            "\n`readtrace COMMAND --help` lists a command's options.",
            "Django's own commands work too, such as changepassword and createsuperuser.",
        ]
    )
