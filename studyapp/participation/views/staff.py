"""The pages on which staff try out and follow a study."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from analysis.errors import InputError
from studyapp.participation import enrolment
from studyapp.participation.views import pages
from studyapp.studies.access import studies_for
from studyapp.studies.services import preview_definition
from studyapp.studies.text import render_prose


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def preview(request: HttpRequest, slug: str) -> HttpResponse:
    """The draft's consent page, which leads into a preview of the cell that `?cell=` names."""
    study = get_object_or_404(studies_for(request.user), slug=slug)
    cell = request.GET.get("cell", "1")
    try:
        definition = preview_definition(study)
        if "decline" in request.POST:
            return redirect(study)
        if request.method == "POST":
            participant = enrolment.start_preview(study=study, cell_number=cell)
            return redirect(pages.session_url(participant))
    except InputError as error:
        messages.error(request, f"The study cannot be previewed. {error}")
        return redirect(study)
    with translation.override(definition.language):
        return pages.page(request, "consent", study, definition, consent=render_prose(definition.consent), preview=True)
