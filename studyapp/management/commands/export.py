"""Write a study's data as tidy CSV files, with a codebook."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from studyapp.management.base import ReadtraceCommand, find_study


class Command(ReadtraceCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="STUDY", help="the study's short name")
        parser.add_argument("folder", metavar="FOLDER", type=Path, help="where to write the files")

    def handle(self, *, slug: str, folder: Path, **options: Any) -> None:
        from studyapp.exchange.exporting import write_export
        from studyapp.management.measuring import measure_study
        from studyapp.management.progress import progress_bar

        study = find_study(slug)
        measure_study(study)
        for path in write_export(study=study, folder=Path(folder), progress=progress_bar):
            self.stdout.write(str(path))
        if study.simulated:
            self.say("This data is simulated.")
