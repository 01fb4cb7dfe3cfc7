"""Write a study's results as one page that opens offline."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from studyapp.dashboards.report import report_html
from studyapp.management.base import ReadtraceCommand, find_run, find_study


class Command(ReadtraceCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("file", type=Path, metavar="FILE.html")
        parser.add_argument("--run", type=int, metavar="N", help="report this run instead of the primary or latest one")

    def handle(self, *, study: str, file: Path, run: int | None, **options: Any) -> None:
        found = find_study(study)
        file.write_text(report_html(found, None if run is None else find_run(found, run)), "utf-8")
        self.say(f"Wrote {file}.")
