"""Add trials from files to a study, creating the study if need be."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from analysis.gaze import HINT_HELP, hints_from_text
from analysis.readers import CHOICES, HELP, SWITCHES, settings_from_text
from studyapp.management.base import ReadtraceCommand

FILES = {
    "cursor": (
        "--cursor",
        "cursor logs: tidy, evtrack, mousetrap, jsPsych, PsychoPy, MouseTracker, Qualtrics or see --columns",
    ),
    "trials": ("--trials", "a row for each trial or person, with its ids and any labels, factors and scores"),
    "gaze": ("--gaze", "fixations or gaze: tidy, Tobii, Gazepoint, EyeLink, SMI, Pupil Labs, WebGazer, BIDS or AdSERP"),
    "areas": ("--aois", "areas of interest: a tidy table, or AdSERP's ad boundaries"),
}


class Command(ReadtraceCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="STUDY", help="the study's short name")
        for kind, (option, text) in FILES.items():
            parser.add_argument(option, dest=kind, type=Path, nargs="+", action="extend", metavar="F", help=text)
        parser.add_argument("--export", type=Path, metavar="F", help="all tables of an export: its folder or zip file")
        parser.add_argument("--dry-run", action="store_true", help="report what would be added, and store nothing")
        parser.add_argument(
            "--variable",
            metavar="NAME=WORDS",
            action="append",
            default=[],
            help="correct a column's proposed role, type, unit or range, such as effort=outcome,rating,1-7",
        )
        unknowns = parser.add_argument_group("what a file may not say about itself")
        for name, text in (HELP | HINT_HELP).items():
            kind_of_option: dict[str, Any] = (
                {"action": "store_true"} if name in (*SWITCHES, "ignore_cursor") else {"choices": CHOICES.get(name)}
            )
            unknowns.add_argument(f"--{name.replace('_', '-')}", help=text, **kind_of_option)

    def handle(self, *, slug: str, export: Path | None, dry_run: bool, variable: list[str], **options: Any) -> None:
        from analysis.variables import read_corrections
        from studyapp.exchange.importing import import_files
        from studyapp.management.progress import progress_bar
        from studyapp.synchronisation.describing import describe

        files: Any = [(kind, Path(path)) for kind in FILES for path in options[kind] or ()]
        if not (files or export):
            raise InputError("Name the files to import with --cursor, --trials, --gaze, --aois or --export.")
        settings = settings_from_text(options)
        report = import_files(
            slug=slug,
            files=files,
            export=export,
            settings=settings,
            hints=hints_from_text(options),
            correct=lambda proposed, trials: read_corrections(variable, proposed),
            dry_run=dry_run,
            progress=progress_bar,
        )
        for line in (*report.dataset.formats, *report.notes):
            self.say(line)
        for name, each in report.variables.items():
            self.say(f"{name}: {each.phrase}{' (proposed)' * (name in report.proposed)}")
        if report.proposed:
            how = "give --variable NAME=WORDS" if dry_run else f"run: readtrace variables {slug} --variable NAME=WORDS"
            self.say(f"To correct a proposal, {how}")
        for row in report.syncs:
            self.stdout.write(describe(row))
        study = f"{'the new study ' * report.created}{slug}{' (simulated)' * report.study.simulated}"
        self.stdout.write(f"{'Would add' if dry_run else 'Added'} {report.summary} to {study}.")
