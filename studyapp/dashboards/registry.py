"""What the dashboard and the report hold, in order."""

from studyapp.dashboards.gaze.measured import GAZE
from studyapp.dashboards.gaze.predicted import PREDICTED_GAZE
from studyapp.dashboards.gestures.analysis import GESTURES
from studyapp.dashboards.pages import Analysis

ANALYSES: list[Analysis] = [GESTURES, GAZE, PREDICTED_GAZE]


def analysis_of(kind: str) -> Analysis:
    """Return how runs of that kind are presented."""
    return next(analysis for analysis in ANALYSES if analysis.kind == kind)
