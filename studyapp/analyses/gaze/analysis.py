"""The gaze analysis, as the site registers it."""

from collections.abc import Iterator

from studyapp.analyses.base import Analysis
from studyapp.analyses.gaze import settings, stages
from studyapp.analyses.gaze.methods import methods
from studyapp.analyses.gaze.pages import findings, replication
from studyapp.analyses.gaze.selectors import why_no_model
from studyapp.analyses.gaze.summary import VERSION, GazeResult, GazeSummary
from studyapp.analyses.gaze.tables import TABLES
from studyapp.caching import until_next_commit
from studyapp.dashboards.wording import precise
from studyapp.models import Fixations, Study


def _figures(result: GazeResult) -> dict[str, str]:
    figures = {name: figure for name, figure, _ in findings.tiles(result)}
    return figures | {f"AUC at {key} px": precise(found["auc"]) for key, found in sorted(result["in_focus"].items())}


def _lines(result: GazeResult) -> Iterator[str]:
    yield "{participants:,} participants, {trials:,} trials, {samples:,} samples".format(**result)
    yield result["verdict"]
    for title, protocol in (("Participants held out", result), ("The paper's protocol", result["paper"])):
        if protocol["skipped"]:
            yield f"{title}: {protocol['skipped']}"
            continue
        yield f"{title}:"
        for threshold, found in sorted(protocol["in_focus"].items()):
            auc = "undefined, since all are of one class" if found["auc"] is None else f"{found['auc']:.3f}"
            accuracy = f"accuracy {found['accuracy']:.3f} (majority {found['majority']:.3f})"
            yield f"  within {threshold} px: {accuracy}, AUC {auc}"


@until_next_commit
def _has_gaze(study: Study) -> bool:
    return Fixations.objects.filter(trial__study=study).exists() or study.runs.filter(kind="gaze").exists()


GAZE = Analysis(
    kind="gaze",
    title="Gaze analysis",
    purpose="The analysis compares cursor and gaze in the trials that have fixations, and fits a model of gaze.",
    settings=settings.GazeSettings,
    prepare=settings.prepare,
    pipeline=stages.PIPELINE,
    summary=GazeSummary,
    summary_version=VERSION,
    overview=findings.OVERVIEW,
    pages=[findings.PAGE, replication.PAGE],
    verdict=lambda result: result["verdict"],
    figures=_figures,
    methods=methods,
    lines=_lines,
    tables=TABLES,
    applies=_has_gaze,
    model_use="It predicts gaze, in any study’s dashboard or with “analysis.load_gaze_model”.",
    why_no_model=why_no_model,
)
