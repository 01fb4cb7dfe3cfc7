"""What a worker does in a gaze prediction: load the inputs, and call the model."""

import pandas as pd

from analysis.areas import attention_by_area, thinned, usual_boxes
from analysis.errors import InputError
from analysis.gaze import compare_geometry, cursor_track, page_geometry
from analysis.results import Results
from studyapp.analyses.gaze.selectors import gaze_model_of
from studyapp.analyses.gaze.work import chunk_inputs
from studyapp.models import Run
from studyapp.runs import storage
from studyapp.runs.pipeline import RunOutput

KEPT_POSITIONS = 400_000  # For the heat maps of a whole study.
KEPT_A_TRIAL = 20


def predict(run: Run, *, trial_ids: list[str], content: list[str], study_ms: float) -> Results:
    """Predict attention in some trials, and keep each one's part of the positions that heat maps draw."""
    _, cursor, table, areas = chunk_inputs(run, trial_ids)
    positions = gaze_model_of(run).attention(cursor, table, areas)
    predicted, pointed = (attention_by_area(each, areas, cursor) for each in (positions, cursor_track(cursor)))
    by_area = predicted.rename(columns={"duration_ms": "predicted_ms", "share": "predicted_share"})
    geometry = page_geometry(table, usual_boxes(areas))
    tables = {
        "predicted_attention": by_area.assign(cursor_share=pointed["share"]),
        "predicted_positions": thinned(positions, study_ms / KEPT_POSITIONS, KEPT_A_TRIAL),
        "layouts": geometry.reindex(positions["trial_id"].unique()).reset_index(),
    }
    return Results(tables=tables)


def collect(run: Run) -> RunOutput:
    """Join the chunks, and say how far the study's pages are from the model's."""
    chunks, model = [chunk.tables for chunk in storage.outputs(run, "predict")], gaze_model_of(run)
    tables = {name: pd.concat([chunk[name] for chunk in chunks], ignore_index=True) for name in chunks[0]}
    trials = storage.load_table(run, "trials")
    used = trials[trials["trial_id"].isin(tables["layouts"]["trial_id"])]
    if used.empty:
        raise InputError("No trial has any cursor positions, so there is nothing to predict gaze from.")
    summary = {
        "predicted": True,
        "participants": used["participant_id"].nunique(),
        "trials": len(used),
        "trials_without_cursor": len(trials) - len(used),
        "verdict": f"This gaze is predicted from the cursor, not measured. {model.description}",
        "model": model.about,
        "pages": compare_geometry(tables["layouts"], model.about["layout"]),
    }
    return RunOutput(Results(summary, tables))
