"""What all of a participant's pages share: their language, their headers, and the cookie that says whose turn it is."""

from functools import wraps
from typing import Any

from csp.decorators import csp_replace
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_sameorigin

from studyapp.models import Participant, Study, StudyVersion
from studyapp.participation import throttle
from studyapp.studies.definition import Definition, definition_of
from studyapp.studies.services import current_version
from studyapp.studies.views.base import View

COOKIE = "readtrace_session"
COOKIE_SECONDS = 30 * 24 * 3600


def frameable(view: View) -> View:
    """Let our own pages, and no others, show the view in a frame: lab mode and replay do."""
    allow: Any = csp_replace({"frame-ancestors": ["'self'"]})
    return xframe_options_sameorigin(allow(never_cache(view)))


def published_page(view: View) -> View:
    """Call the view with a published study and its current version, in that version's language."""

    @frameable
    @wraps(view)
    def wrapped(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponse:
        study = get_object_or_404(Study, slug=slug)
        version = current_version(study)
        if version is None or study.status == Study.Status.DRAFT:
            raise Http404
        with translation.override(definition_of(version).language):
            try:
                return view(request, study, version, **kwargs)
            except throttle.TooManyRequests:
                response = public_page(request, "busy", study, version, status=429)
                response["Retry-After"] = throttle.WINDOW_SECONDS
                return response

    return wrapped


def page(
    request: HttpRequest, name: str, study: Study, definition: Definition, *, status: int = 200, **context: Any
) -> HttpResponse:
    context |= {"study": study, "definition": definition}
    return render(request, f"participation/{name}.html", context, status=status)


def public_page(request: HttpRequest, name: str, study: Study, version: StudyVersion, **context: Any) -> HttpResponse:
    return page(request, name, study, definition_of(version), **context)


def session_here(request: HttpRequest, study: Study) -> Participant | None:
    """Return the session that this browser holds."""
    key = request.COOKIES.get(COOKIE, "")
    return study.participants.filter(browser_key=key).first() if key.isalnum() else None


def is_shared_computer(study: Study) -> bool:
    return study.lab_mode or study.recruitment == Study.Recruitment.LAB_CODES


def session_url(participant: Participant) -> str:
    name = "participation:lab" if participant.in_lab and not participant.finished_at else "participation:step"
    return reverse(name, args=[participant.study.slug, participant.code])


def hand_over(request: HttpRequest, participant: Participant) -> HttpResponse:
    """Give the session to this browser, and go to its current step."""
    response = redirect(session_url(participant))
    response.set_cookie(
        COOKIE,
        participant.browser_key,
        max_age=None if is_shared_computer(participant.study) else COOKIE_SECONDS,
        path=_cookie_path(participant.study),
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response


def forget_session(response: HttpResponse, study: Study) -> HttpResponse:
    response.delete_cookie(COOKIE, path=_cookie_path(study), samesite="Lax")
    return response


def _cookie_path(study: Study) -> str:
    return reverse("participation:enter", args=[study.slug])
