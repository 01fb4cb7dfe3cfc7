"""What every page of a study's dashboard shares: access, the run that it shows, navigation and CSV downloads."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import pandas as pd
from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from studyapp.analyses.registry import DEFAULT_KIND
from studyapp.dashboards.blocks import Block, exhibits
from studyapp.dashboards.navigation import navigation
from studyapp.dashboards.spreadsheets import csv_parts, file_stem
from studyapp.models import Run, Study
from studyapp.runs.selectors import default_runs
from studyapp.runs.staleness import Staleness
from studyapp.studies.access import studies_for

View = Callable[..., Any]
RUNS_IN_MENU = 12


class _NoResults(Exception):
    """A link names a run that has not finished, or has been emptied. The argument is its number."""


def study_view(view: View) -> View:
    """Turn a view of (request, study, …) into one of (request, slug, …), for the study's members alone."""

    @wraps(view)
    def checked(request: HttpRequest, slug: str, **parts: Any) -> Any:
        try:
            return view(request, get_object_or_404(studies_for(request.user), slug=slug), **parts)
        except _NoResults as asked:
            return redirect("dashboards:run", slug, *asked.args)

    return admin.site.admin_view(checked)


def asked_runs(request: HttpRequest) -> list[int]:
    """Return the numbers given as `?run=`."""
    numbers = request.GET.getlist("run")
    if not all(number.isdecimal() and len(number) < 19 for number in numbers):
        raise Http404
    return [int(number) for number in numbers]


def asked_run(request: HttpRequest, study: Study) -> Run | None:
    """Return the run that `?run=` names, if it names one. One that has no results leads to its own page."""
    if not (numbers := asked_runs(request)):
        return None
    run = get_object_or_404(study.runs, pk=numbers[0])
    if run.status != Run.Status.FINISHED:
        raise _NoResults(run.pk)
    return run


def chosen_run(request: HttpRequest, study: Study, kind: str = DEFAULT_KIND) -> Run | None:
    """Return the run that `?run=` names or, if it names none of this kind, the primary or latest one."""
    run = asked_run(request, study)
    return run if run and run.kind == kind else default_runs(study).filter(kind=kind).first()


def show(
    request: HttpRequest,
    study: Study,
    title: str,
    blocks: Iterable[Block | None] = (),
    *,
    run: Run | None = None,
    tab: str = "",
    subject: str = "",
    template: str = "dashboards/base.html",
    **context: Any,
) -> HttpResponseBase:
    """Render a page or, for `?csv=KEY`, the numbers of one of its blocks.

    `tab` is the title of its entry in the navigation, if not its own.
    `subject` is the trial or page that saved files must name.
    """
    stem = "-".join(filter(None, [file_stem(study, run), slugify(subject)[:60]]))
    if key := request.GET.get("csv"):
        for exhibit in exhibits(blocks):
            if exhibit.key == key:
                return csv_response(exhibit.numbers, study, f"{stem}-{key}")
        raise Http404
    context |= {"study": study, "title": title, "run": run, "stem": stem, "subject": subject}
    context["tabs"], context["tab_pages"] = navigation(study, tab or title)
    context["blocks"] = [block for block in blocks if block]
    context.setdefault("staleness", Staleness())
    if run:
        context |= _about(run) | {"pinned": f"?run={run.pk}" if "run" in request.GET else ""}
    return render(request, template, context)


def csv_response(table: pd.DataFrame, study: Study, name: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(csv_parts(table, study), "text/csv; charset=utf-8", headers=attachment(f"{name}.csv"))


def attachment(name: str) -> dict[str, Any]:
    """Return the headers of a download."""
    return {"Content-Disposition": content_disposition_header(True, name)}


def _about(run: Run) -> dict[str, Any]:
    runs = run.study.runs.filter(kind=run.kind).exclude(status__in=[Run.Status.CANCELLED, Run.Status.EMPTIED])
    runs = runs.defer("summary", "variables", "versions")
    finished = [other for other in runs if other.status == Run.Status.FINISHED]
    return {
        "other_runs": finished[:RUNS_IN_MENU],
        "primary_run": None if run.is_primary else next((other for other in finished if other.is_primary), None),
        "newer_run": next((other for other in runs if other.pk > run.pk), None),
    }
