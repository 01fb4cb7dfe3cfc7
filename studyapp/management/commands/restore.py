"""Load a backup into an empty installation."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from studyapp.backup.services import restore_backup
from studyapp.management.base import ReadtraceCommand


class Command(ReadtraceCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file that `readtrace backup` wrote")
        parser.add_argument("--replace", action="store_true", help="erase the studies and staff that are here")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        restore_backup(file, replace=replace)
        self.say(f"Restored {file}. Staff log in with the passwords that they had then.")
