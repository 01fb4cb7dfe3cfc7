"""Add a finished study of simulated people, to try an analysis before collecting data."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from studyapp.management.base import ReadtraceCommand


class Command(ReadtraceCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="STUDY", help="a short name that is new, or that of a simulated study")
        parser.add_argument(
            "--from", dest="file", type=Path, metavar="FILE", help="a study file; by default, the reading preset"
        )
        parser.add_argument("--participants", type=int, required=True, metavar="N")
        parser.add_argument(
            "--effect",
            type=float,
            default=1.0,
            metavar="E",
            help="how much interest shapes the cursor, and the factors the outcomes; 0 plants nothing",
        )
        parser.add_argument("--seed", type=int, default=0, metavar="N")

    def handle(
        self, *, slug: str, file: Path | None, participants: int, effect: float, seed: int, **options: Any
    ) -> None:
        from studyapp.management.progress import progress_bar
        from studyapp.simulation.services import simulate

        study = simulate(
            slug=slug, file=file, participants=participants, effect=effect, seed=seed, progress=progress_bar
        )
        self.stdout.write(
            f"Added {participants:,} simulated participants to {slug}, which now has {study.trials.count():,} trials."
        )
