"""Remove the gaze of some trials, such as after a wrong synchronisation."""

from argparse import ArgumentParser
from typing import Any

from studyapp.management.base import ReadtraceCommand, find_study


class Command(ReadtraceCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("trials", metavar="TRIAL", nargs="+")

    def handle(self, *, study: str, trials: list[str], **options: Any) -> None:
        from studyapp.synchronisation.services import remove_gaze

        remove_gaze(study=find_study(study), codes=trials)
        self.stdout.write(f"Removed the gaze of {', '.join(trials)}. Earlier runs still include it, so analyse again.")
