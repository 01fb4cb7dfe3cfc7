"""Write a study's data, results and R script as a zip file to publish."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from studyapp.management.base import ReadtraceCommand, find_study


class Command(ReadtraceCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="STUDY", help="the study's short name")
        parser.add_argument("file", metavar="FILE.zip", type=Path, help="the file to write")
        parser.add_argument("--free-text", action="store_true", help="keep typed answers and reasons for exclusions")
        parser.add_argument("--clock-times", action="store_true", help="keep the dates and times of sessions")

    def handle(self, *, slug: str, file: Path, free_text: bool, clock_times: bool, **options: Any) -> None:
        from studyapp.exchange.exporting import zipped
        from studyapp.exchange.package import package_files, packaged_runs, redaction_of
        from studyapp.files import new_file
        from studyapp.management.measuring import measure_study
        from studyapp.management.progress import progress_bar

        study = find_study(slug)
        if file.suffix.lower() != ".zip" or file.is_dir():
            raise InputError(f"A package is one zip file, so name it as in {slug}.zip; not {file}.")
        measure_study(study)
        redaction = redaction_of(study, free_text=free_text, clock_times=clock_times)
        with new_file(file) as target:
            target.writelines(zipped(study, lambda: package_files(study, redaction, progress_bar)))
        runs = packaged_runs(study, redaction)
        for each in runs:
            what = f"is left out, since {each.obstacle}" if each.obstacle else "is included."
            self.say(f"{each.title} (run {each.run.pk}) {what}")
        self.say(f"Wrote {file}{'' if runs else ', with no results yet'}.{' Its data is simulated.' * study.simulated}")
