"""The Overview: the primary result, the sample, and the quality of the data."""

from collections.abc import Iterator

from studyapp.analyses.base import Analysis
from studyapp.analyses.registry import ANALYSES, DEFAULT_KIND, analysis_of
from studyapp.dashboards.blocks import Block, Heading, Note
from studyapp.dashboards.history import role_of, verdict_of
from studyapp.dashboards.quality import quality_blocks
from studyapp.dashboards.sample import Sample, sample_blocks
from studyapp.models import Run, Study
from studyapp.runs.selectors import default_runs
from studyapp.runs.staleness import Staleness
from studyapp.studies.services import study_plan


def primary_analysis(study: Study) -> Analysis | None:
    """Return the kind of analysis that the study named in advance, if it named one."""
    plan = study_plan(study)
    return analysis_of(plan.primary_analysis) if plan and plan.primary_outcome else None


def first_analysis(study: Study) -> Analysis:
    """Return the analysis to offer first: the primary one, or else the one that was tried last."""
    tried = study.runs.first()
    return primary_analysis(study) or analysis_of(tried.kind if tried else DEFAULT_KIND)


def reported_runs(study: Study, chosen: Run | None = None) -> list[Run]:
    """Return the primary or latest finished run of each kind, with `chosen` in its kind's place.

    The one that leads comes first: `chosen`, or else the primary run, or else the latest.
    """
    by_kind = {run.kind: run for run in default_runs(study)} | ({chosen.kind: chosen} if chosen else {})
    runs = [by_kind.get(each.kind) for each in ANALYSES]
    return sorted(filter(None, runs), key=lambda run: (run == chosen, run.is_primary, run.pk), reverse=True)


def overview_blocks(run: Run) -> list[Block]:
    """Return the run's result, what the study's other analyses found, and the run's sample and data quality."""
    blocks = [
        *analysis_of(run.kind).overview.blocks(run),
        *_other_findings(run),
        Heading("The sample"),
        *sample_blocks(Sample.of(run)),
        Heading("Data quality"),
        *quality_blocks(run),
    ]
    return [block for block in blocks if block]


def _other_findings(lead: Run) -> Iterator[Block]:
    staleness = Staleness()
    for run in reported_runs(lead.study, lead)[1:]:
        title = f"{analysis_of(run.kind).title}: run {run.pk} ({role_of(run, staleness).lower()})"
        yield Note(title, verdict_of(run), link=("See its results", "dashboards:run", run.pk))
