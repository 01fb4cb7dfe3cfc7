"""Who may enter a session. The cookie names a browser, not a person, so each page asks here how far to trust it.

A session is held by at most one browser. It is held *with proof* after consent, after its personal code is entered,
and after its own platform link is opened. When the study's link is opened with no proof, someone else may have sat
down. A finished session, or one at a shared computer, is then released. Any other is held *on trust*: it can go on,
but its personal code is neither shown nor filled in, so it cannot be erased or taken elsewhere.
"""

import secrets

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from studyapp.models import Participant, Study
from studyapp.studies.access import studies_for

COOKIE = "readtrace_session"
COOKIE_SECONDS = 30 * 24 * 3600


def new_browser_key() -> str:
    return secrets.token_hex(32)


def is_shared_computer(study: Study) -> bool:
    return study.lab_mode or study.recruitment == Study.Recruitment.LAB_CODES


def held_session(request: HttpRequest, study: Study) -> Participant | None:
    """Return the session that this browser holds."""
    key = request.COOKIES.get(COOKIE, "")
    return study.participants.filter(browser_key=key).first() if key.isalnum() else None


def may_enter(request: HttpRequest, participant: Participant) -> bool:
    """Say whether this browser holds the session or, for a preview, belongs to the study's staff."""
    if participant.is_preview:
        return studies_for(request.user).filter(pk=participant.study_id).exists()
    key = request.COOKIES.get(COOKIE, "")
    return bool(key) and constant_time_compare(key, participant.browser_key)


def session_url(participant: Participant) -> str:
    name = "participation:lab" if participant.in_lab and not participant.finished_at else "participation:step"
    return reverse(name, args=[participant.study.slug, participant.code])


def hand_over(request: HttpRequest, participant: Participant, browser_key: str) -> HttpResponse:
    """Give the session to a browser that has shown proof, take it from any other, and go to its current step."""
    study = participant.study
    Participant.objects.filter(pk=participant.pk).update(browser_key=browser_key, on_trust=False)
    response = redirect(session_url(participant))
    response.set_cookie(
        COOKIE,
        browser_key,
        max_age=None if is_shared_computer(study) else COOKIE_SECONDS,
        path=reverse("participation:enter", args=[study.slug]),
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response


def doubt(participant: Participant) -> bool:
    """Note that someone else may now be at the session's browser, and say whether it still holds the session."""
    if participant.finished_at or is_shared_computer(participant.study):
        release(participant)
        return False
    Participant.objects.filter(pk=participant.pk).update(on_trust=True)
    return True


def release(participant: Participant) -> None:
    """Take the session from its browser. It can still go on, with proof."""
    Participant.objects.filter(pk=participant.pk, browser_key=participant.browser_key).update(browser_key="")
