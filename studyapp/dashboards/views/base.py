"""What every page of a study's dashboard shares: access, the run that it shows, navigation and CSV downloads."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import pandas as pd
from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from studyapp.dashboards.blocks import Block, exhibits
from studyapp.dashboards.history import changes_since
from studyapp.dashboards.registry import ANALYSES
from studyapp.dashboards.spreadsheets import csv_parts, file_stem
from studyapp.models import Run, Study
from studyapp.studies.access import studies_for

View = Callable[..., Any]
RUNS_IN_MENU = 12
_OWN_TABS = {"Trials": "trials", "Heat maps": "heat_maps", "Runs": "runs", "Downloads": "downloads"}


def study_view(view: View) -> View:
    """Turn a view of (request, study, …) into one of (request, slug, …), for the study's members alone."""

    @wraps(view)
    def checked(request: HttpRequest, slug: str, **parts: Any) -> Any:
        return view(request, get_object_or_404(studies_for(request.user), slug=slug), **parts)

    return admin.site.admin_view(checked)


def asked_runs(request: HttpRequest) -> list[int]:
    """Return the numbers given as `?run=`."""
    numbers = request.GET.getlist("run")
    if not all(number.isdecimal() and len(number) < 19 for number in numbers):
        raise Http404
    return [int(number) for number in numbers]


def asked_run(request: HttpRequest, study: Study) -> Run | None:
    """Return the finished run that `?run=` names, if it names one."""
    numbers = asked_runs(request)
    return get_object_or_404(study.runs, status=Run.Status.FINISHED, pk=numbers[0]) if numbers else None


def chosen_run(request: HttpRequest, study: Study, kind: str = Run.Kind.GESTURES) -> Run | None:
    """Return the run that `?run=` names or, if it names none of this kind, the latest finished one."""
    run = asked_run(request, study)
    return run if run and run.kind == kind else study.runs.filter(status=Run.Status.FINISHED, kind=kind).first()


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

    `tab` is a tab's title, if not the page's. `subject` is the trial or page that saved files must name.
    """
    stem = "-".join(filter(None, [file_stem(study, run), slugify(subject)[:60]]))
    if key := request.GET.get("csv"):
        for exhibit in exhibits(blocks):
            if exhibit.key == key:
                return csv_response(exhibit.numbers, study, f"{stem}-{key}")
        raise Http404
    context |= {"study": study, "title": title, "run": run, "stem": stem, "tab": tab or title, "subject": subject}
    context |= {"blocks": [block for block in blocks if block], "tabs": _tabs(study)}
    if run:
        context |= _about(run) | {"pinned": f"?run={run.pk}" if "run" in request.GET else ""}
    return render(request, template, context)


def csv_response(table: pd.DataFrame, study: Study, name: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(csv_parts(table, study), "text/csv; charset=utf-8", headers=attachment(f"{name}.csv"))


def attachment(name: str) -> dict[str, Any]:
    """Return the headers of a download."""
    return {"Content-Disposition": content_disposition_header(True, name)}


def _tabs(study: Study) -> list[tuple[str, str]]:
    pages = [page for analysis in ANALYSES if analysis.applies(study) for page in analysis.pages]
    return [
        *((page.title, reverse("dashboards:page", args=[study.slug, page.slug])) for page in pages),
        *((title, reverse(f"dashboards:{name}", args=[study.slug])) for title, name in _OWN_TABS.items()),
    ]


def _about(run: Run) -> dict[str, Any]:
    runs = run.study.runs.filter(kind=run.kind).defer("summary")
    finished = runs.filter(status=Run.Status.FINISHED)
    return {
        "changes": changes_since(run) if run.status == Run.Status.FINISHED else "",
        "other_runs": finished[:RUNS_IN_MENU],
        "primary_run": None if run.is_primary else finished.filter(is_primary=True, out_of_date=False).first(),
        "newer_run": runs.filter(pk__gt=run.pk).exclude(status=Run.Status.CANCELLED).first(),
    }
