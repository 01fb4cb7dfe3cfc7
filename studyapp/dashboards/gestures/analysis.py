"""The gesture analysis, as the dashboard presents it."""

from studyapp.dashboards.blocks import Note
from studyapp.dashboards.pages import Analysis, Methods, Page
from studyapp.models import Run
from studyapp.runs.services import start_run

GESTURES = Analysis(
    kind=Run.Kind.GESTURES,
    title="Gesture analysis",
    purpose="It finds the gestures in every trace, learns their types, and tests whether they predict the outcome.",
    pages=[Page("overview", "Overview", [], lambda r: [Note("Gesture types", r.summary["vocabulary"]["verdict"])])],
    start=start_run,
    verdict=lambda summary: summary["prediction"]["verdict"] or summary["vocabulary"]["verdict"],
    figures=lambda summary: {},
    methods=lambda summary: Methods([], []),
)
