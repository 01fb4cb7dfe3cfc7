"""Write the whole installation to one file. Participants can go on meanwhile."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from studyapp.backup.services import write_backup
from studyapp.management.base import ReadtraceCommand


class Command(ReadtraceCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the file to write")
        parser.add_argument("--replace", action="store_true", help="overwrite the file if it exists")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        if file.exists() and not replace:
            raise InputError(f"{file} exists. Choose another name, or pass --replace.")
        if not file.parent.is_dir():
            raise InputError(f"There is no folder {file.parent}.")
        write_backup(file)
        self.say(f"Wrote {file}. It holds participants' data and the secret key: keep it as safe as the server.")
