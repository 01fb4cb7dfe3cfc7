"""The pages on which staff try out and follow a study."""

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header

from analysis.errors import InputError
from studyapp.capture.space import storage_problem
from studyapp.models import Study
from studyapp.participation import access, codes, enrolment, monitor, quality
from studyapp.participation.admin import sessions_url
from studyapp.participation.attrition import counts_by_condition
from studyapp.participation.details import flag_badges
from studyapp.participation.forms import LabCodesForm
from studyapp.participation.payments import Payments, payments_csv
from studyapp.participation.steps import step_label
from studyapp.participation.views import pages
from studyapp.studies.access import studies_for
from studyapp.studies.languages import speaking
from studyapp.studies.services import definitions_in_use, preview_definition
from studyapp.studies.text import render_prose
from studyapp.studies.views.base import public_link, reporting, study_page

PAYMENTS_PER_PAGE = 200


def show(request: HttpRequest, name: str, study: Study, title: str, **context: object) -> HttpResponse:
    context |= admin.site.each_context(request) | {"study": study, "title": title}
    return render(request, f"participation/staff/{name}.html", context)


@admin.site.admin_view
def preview(request: HttpRequest, slug: str) -> HttpResponse:
    """The draft's consent page, which leads into a preview of the cell that `?cell=` names."""
    study = get_object_or_404(studies_for(request.user), slug=slug)
    if "decline" in request.POST:
        return redirect(study)
    try:
        if request.method == "POST":
            participant = enrolment.start_preview(study=study, cell_number=request.GET.get("cell", "1"))
            return redirect(access.session_url(participant))
        definition = preview_definition(study)
    except InputError as error:
        messages.error(request, f"The study cannot be previewed. {error}")
        return redirect(study)
    with speaking(definition):
        return pages.page(request, "consent", study, definition, consent=render_prose(definition.consent), preview=True)


@study_page(analysts=True)
def live_monitor(request: HttpRequest, study: Study) -> HttpResponse:
    if not (definitions := definitions_in_use(study)):
        return show(request, "monitor", study, "Monitor")
    quality.catch_up(study)
    current, groups = [*definitions.values()][-1], monitor.session_groups(study)
    return show(
        request,
        "monitor",
        study,
        "Monitor",
        storage_problem=storage_problem(),
        totals=monitor.totals(study, groups),
        at_work=[(session, step_label(session.step), flag_badges(session)) for session in monitor.at_work(study)],
        steps=monitor.step_rows(study, current, groups),
        cells=monitor.cell_rows(current, groups),
        conditions=counts_by_condition(study, definitions),
        flags=monitor.flag_counts(study),
        capture=monitor.capture_totals(study),
        sessions_url=sessions_url(study),
    )


@study_page()
def payment_table(request: HttpRequest, study: Study) -> HttpResponse:
    quality.catch_up(study)
    rows = Payments(study)
    if request.GET.get("format") == "csv":
        headers = {"Content-Disposition": content_disposition_header(True, f"{study.slug}-payments.csv")}
        return HttpResponse(payments_csv(rows), content_type="text/csv; charset=utf-8", headers=headers)
    return show(
        request,
        "payments",
        study,
        "Payments",
        rows=Paginator(rows, PAYMENTS_PER_PAGE).get_page(request.GET.get("page")),
        completed=rows.completed_ids(),
    )


@study_page()
def lab_codes(request: HttpRequest, study: Study) -> HttpResponse:
    form = LabCodesForm(request.POST if "make" in request.POST else None)
    unused = study.lab_codes.filter(used=False)
    if "cancel" in request.POST:
        unused.delete()
    elif form.is_valid():
        with reporting(request, form):
            codes.add_lab_codes(study=study, count=form.cleaned_data["count"])
    if request.method == "POST" and not form.errors:
        return redirect(request.path)
    return show(
        request,
        "codes",
        study,
        "Lab codes",
        form=form,
        unused=unused.order_by("pk").values_list("code", flat=True),
        used=study.lab_codes.filter(used=True).count(),
        link=public_link(request, reverse("participation:enter", args=[study.slug])),
    )
