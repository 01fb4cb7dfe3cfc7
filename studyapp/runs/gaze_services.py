"""Starting the gaze analysis, and applying a gaze model to a study."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count
from django.db.models.functions import MD5

from analysis.errors import InputError
from studyapp.capture.selectors import capture_summaries
from studyapp.models import Run, SavedModel, Study, Trial
from studyapp.runs import engine, services, storage
from studyapp.runs.selectors import model_file

if TYPE_CHECKING:
    import pandas as pd

    from analysis.gaze.model import GazeModel

Where = Mapping[str, Sequence[str]]


def start_analysis(*, study: Study, kind: str = Run.Kind.GESTURES, **options: Any) -> Run:
    """Start either analysis, from the options of `services.start_run` that the user gave."""
    if kind == Run.Kind.GESTURES:
        return services.start_run(study=study, **options)
    if foreign := sorted(set(options) - {"seed", "where", "started_by"}):
        raise InputError(f"The gaze analysis has no setting {', '.join(foreign)}. It takes seed and where.")
    return start_gaze_run(study=study, **options)


@transaction.atomic
def start_gaze_run(*, study: Study, seed: int = 0, where: Where | None = None, started_by: User | None = None) -> Run:
    """Queue a gaze analysis of the study's trials that have fixations."""
    if not 0 <= seed < 2**32:
        raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1}, not {seed}.")
    run = Run(study=study, kind=Run.Kind.GAZE, settings={"seed": seed}, started_by=started_by)
    if _record_inputs(run, where)["gaze_fingerprint"].isna().all():
        raise InputError(
            f"None of these trials of {study.slug} has fixations. Import or join an eye tracker's files, or predict "
            "gaze from the cursor with a gaze model from another study."
        )
    engine.advance(run)
    return run


@transaction.atomic
def start_prediction(*, study: Study, model: "GazeModel", started_by: User | None = None) -> Run:
    """Queue the prediction of gaze in the study's trials. The run keeps its own copy of the model."""
    settings = {"model": model.about["name"] or "unnamed"}
    run = Run(study=study, kind=Run.Kind.PREDICTED_GAZE, settings=settings, started_by=started_by)
    _record_inputs(run, None)
    SavedModel.objects.create(run=run, data=model.to_bytes())
    engine.advance(run)
    return run


def repeat_prediction(*, study: Study, started_by: User | None = None) -> Run:
    """Apply the model that the study used last to its trials as they are now."""
    last = study.runs.filter(kind=Run.Kind.PREDICTED_GAZE, saved_model__isnull=False).first()
    if last is None:
        raise InputError("Choose a gaze model first, on the Predicted gaze tab.")
    return start_prediction(study=study, model=gaze_model_of(last), started_by=started_by)


def _record_inputs(run: Run, where: Where | None) -> "pd.DataFrame":
    """Save the run, and return its recordings with their length and what tells when their gaze or areas change."""
    codes = services.record_inputs(run, where or {})["trial_id"].tolist()
    trials = Trial.objects.filter(study=run.study_id, code__in=codes)
    marks = trials.annotate(gaze=MD5("fixations__packed"), boxes=Count("areas")).values_list(
        "code", "pk", "gaze", "boxes"
    )
    found, summaries = {code: rest for code, *rest in marks}, capture_summaries(trials)
    recordings = storage.load_table(run, "recordings").assign(
        duration_ms=[summaries[found[code][0]].duration_ms for code in codes],
        gaze_fingerprint=[found[code][1] for code in codes],
        imported_areas=[found[code][2] for code in codes],
    )
    storage.store_table(run, "recordings", recordings)
    return recordings


def gaze_model_of(run: Run) -> "GazeModel":
    """Return the model that a run fitted or applied."""
    from analysis.gaze.model import GazeModel

    if run.kind == Run.Kind.GESTURES:
        raise InputError(f"Run {run.pk} is a gesture analysis, so it has no gaze model.")
    return GazeModel.from_bytes(model_file(run), f"The model of run {run.pk}")
