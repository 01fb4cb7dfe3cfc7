"""The prediction of gaze, as the site registers it."""

from django.db.models import Q

from studyapp.analyses.base import Analysis
from studyapp.analyses.predicted_gaze import pages, stages
from studyapp.analyses.predicted_gaze.settings import PredictedGazeSettings
from studyapp.analyses.predicted_gaze.summary import VERSION, PredictedGazeSummary
from studyapp.caching import until_next_commit
from studyapp.models import Run, Study


@until_next_commit
def _has_a_model(study: Study) -> bool:
    fitted = Q(kind="gaze", saved_model__isnull=False) & ~Q(study=study)
    return Run.objects.filter(fitted | Q(study=study, kind="predicted_gaze")).exists()


PREDICTED_GAZE = Analysis(
    kind="predicted_gaze",
    title="Gaze prediction",
    purpose="A model from a study with an eye tracker can estimate where these participants looked.",
    settings=PredictedGazeSettings,
    pipeline=stages.PIPELINE,
    summary=PredictedGazeSummary,
    summary_version=VERSION,
    overview=pages.OVERVIEW,
    pages=[pages.PAGE],
    verdict=lambda result: result["verdict"],
    figures=lambda result: {name: figure for name, figure, _ in pages.tiles(result)},
    methods=pages.methods,
    tables={
        "predicted_attention": "An area of a trial, with its predicted share of the gaze and its share of the cursor",
        "predicted_positions": "A position drawn from the predicted gaze, with the time that it stands for",
        "layouts": "A trial, with the size of its window and its main column",
    },
    applies=_has_a_model,
    model_use="It is a copy of the gaze model that this run applied.",
    urls="studyapp.analyses.predicted_gaze.urls",
    setup_url="dashboards:predict_gaze",
)
