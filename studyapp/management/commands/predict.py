"""Score new cursor traces with a run's model, or save the model."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import pandas as pd

import analysis
from analysis.errors import InputError
from analysis.readers import csv_text
from analysis.results import records
from studyapp.analyses.gaze.selectors import gaze_model_of
from studyapp.analyses.gestures.selectors import model_of
from studyapp.analyses.predicted_gaze.services import start_prediction
from studyapp.analyses.registry import analysis_of
from studyapp.management.base import ReadtraceCommand, find_run, find_study
from studyapp.management.progress import progress_bar
from studyapp.management.waiting import wait_for_run
from studyapp.runs import storage
from studyapp.runs.selectors import model_file
from studyapp.runs.staleness import Staleness

TRIALS_AT_ONCE = 500


class Command(ReadtraceCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="STUDY|FILE", help="a study's short name, or a model file")
        parser.add_argument("--kind", choices=["gestures", "gaze"], default="gestures", help="default: gestures")
        parser.add_argument("--study", metavar="STUDY", help="predict this study's gaze, and print attention by area")
        parser.add_argument("--run", type=int, metavar="N", help="the study's run to use (default: the latest)")
        parser.add_argument("--cursor", type=Path, metavar="F", help="the traces to score")
        parser.add_argument("--save-model", type=Path, metavar="F", help="write the study's model to this new file")
        parser.add_argument("--json", action="store_true", help="print JSON instead of CSV")

    def handle(
        self, *, source: str, run: int | None, cursor: Path | None, save_model: Path | None, **options: Any
    ) -> None:
        gaze, target = options["kind"] == "gaze", options["study"]
        if target and (cursor or not gaze):
            raise InputError("--study goes with --kind gaze, and in place of --cursor.")
        if not (cursor or save_model or target):
            raise InputError("Name the traces to score with --cursor, or a file to write with --save-model.")
        if not save_model and (Path(source).is_file() or "." in source or "/" in source):
            model: Any = analysis.load_gaze_model(source) if gaze else analysis.load_model(source)
        else:
            study = find_study(source)
            found = find_run(study, run, options["kind"])
            self.say(f"Using run {found.pk} of {study.slug}{', trained on simulated data' * study.simulated}.")
            if changes := Staleness().changes(found):
                self.say(f"It is out of date. {changes}")
            if save_model:
                data = model_file(found, analysis_of(found.kind).why_no_model)
                with save_model.open("xb") as file:
                    file.write(data)
            model = gaze_model_of(found) if gaze else model_of(found)
        if gaze:
            self.say(f"Its gaze is predicted, not measured. {model.description}")
        if target:
            applied = start_prediction(study=find_study(target), model=model)
            wait_for_run(applied)
            scores = storage.load_table(applied, "predicted_attention")
        elif cursor:
            scores = _predict_in_parts(model, analysis.read_cursor(cursor))
        if target or cursor:
            self.stdout.write(json.dumps(records(scores), indent=2) if options["json"] else csv_text(scores))


def _predict_in_parts(model: Any, cursor: pd.DataFrame) -> pd.DataFrame:
    parts = cursor.groupby(pd.factorize(cursor["trial_id"], sort=True)[0] // TRIALS_AT_ONCE).indices
    rows = progress_bar([*parts.values()] or [[]], "Predicting")
    return pd.concat([model.predict(cursor.iloc[part]) for part in rows], ignore_index=True)
