"""The list of studies, and the pages of a finished run."""

from django.contrib import admin
from django.db.models import Count, OuterRef, Subquery
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from studyapp.dashboards.pages import Analysis
from studyapp.dashboards.registry import ANALYSES, analysis_of
from studyapp.dashboards.views.base import chosen_run, show, study_view
from studyapp.models import Run, Study
from studyapp.runs.selectors import result_of
from studyapp.studies.access import studies_for
from studyapp.trials.tables import analysable_trials


@admin.site.admin_view
def index(request: HttpRequest) -> HttpResponse:
    finished = Run.objects.filter(study=OuterRef("pk"), status=Run.Status.FINISHED)
    studies = studies_for(request.user).annotate(latest=Subquery(finished.values("pk")[:1]), tried=Count("runs"))
    found = list(studies.order_by("-created_at"))
    latest = Run.objects.select_related("study").filter(pk__in=[study.latest for study in found])
    verdicts = {run.study_id: (run, analysis_of(run.kind).verdict(result_of(run))) for run in latest}
    rows = [(study, *verdicts.get(study.pk, (None, ""))) for study in found]
    return render(request, "dashboards/index.html", {"title": "Results", "studies": rows})


@study_view
def page(request: HttpRequest, study: Study, name: str = ANALYSES[0].pages[0].slug) -> HttpResponseBase:
    for analysis in ANALYSES:
        for found in analysis.pages:
            if found.slug == name:
                run = chosen_run(request, study, analysis.kind)
                if run is None:
                    return no_results(request, study, found.title, analysis)
                return show(request, study, found.title, found.blocks(run), run=run)
    raise Http404


def no_results(request: HttpRequest, study: Study, title: str, analysis: Analysis) -> HttpResponseBase:
    """Say what to do on a page that has no finished run to show."""
    return show(
        request,
        study,
        title,
        template="dashboards/no_results.html",
        analysis=analysis,
        attempt=study.runs.filter(kind=analysis.kind).first(),
        trials=analysable_trials(study).count(),
    )
