"""List what each column of a study's trials means, or correct an imported one."""

from argparse import ArgumentParser
from typing import Any

from studyapp.management.base import ReadtraceCommand, find_study


class Command(ReadtraceCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="STUDY", help="the study's short name")
        parser.add_argument(
            "--variable",
            metavar="NAME=WORDS",
            action="append",
            default=[],
            help="a column's role, type, unit or range, such as effort=outcome,rating,1-7; repeat it for others",
        )

    def handle(self, *, slug: str, variable: list[str], **options: Any) -> None:
        from analysis.variables import read_corrections
        from studyapp.trials.variables import store_variables, study_variables

        study = find_study(slug)
        if variable:
            store_variables(study=study, corrections=read_corrections(variable, study_variables(study)))
        for each in study_variables(study).values():
            self.stdout.write(f"{each.name}: {each.phrase}")
