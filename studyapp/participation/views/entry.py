"""The way into a study, the ways back in, and the ways out."""

import re

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from studyapp.models import Participant, Study, StudyVersion
from studyapp.participation import enrolment, throttle, withdrawal
from studyapp.participation.enrolment import Arrival, NotAdmitted
from studyapp.participation.forms import CodeForm
from studyapp.participation.views import pages
from studyapp.participation.views.pages import public_page, published_page
from studyapp.studies.definition import definition_of
from studyapp.studies.recruitment import ID_PARAMETERS, way_out
from studyapp.studies.text import render_prose

Outcome = Study.Outcome
# Anyone may see these. The completion code is only ever on a session's own last page.
PUBLIC_OUTCOMES = (Outcome.NO_CONSENT, Outcome.WRONG_DEVICE, Outcome.QUOTA_FULL, Outcome.WITHDRAWN)
PLATFORM_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,99}")
form_page = require_http_methods(["GET", "HEAD", "POST"])


@form_page
@published_page
def enter(request: HttpRequest, study: Study, version: StudyVersion) -> HttpResponse:
    """Ask for consent. Nothing is stored until it is given."""
    if "decline" in request.POST:
        return redirect("participation:outcome", study.slug, Outcome.NO_CONSENT)
    arrival = _arrival(request, study)
    here = pages.session_here(request, study)
    if here and (reply := _if_same_person(request, here, version, arrival)):
        return reply
    if arrival is None:
        return public_page(request, "broken_link", study, version, status=400)
    try:
        response = (_consent if request.method == "POST" else _welcome)(request, study, version, arrival)
    except NotAdmitted as refusal:
        if refusal.reason in PUBLIC_OUTCOMES:
            return redirect("participation:outcome", study.slug, refusal.reason)
        return public_page(request, refusal.reason, study, version)
    if here and here.finished_at and pages.COOKIE not in response.cookies:
        pages.forget_session(response, study)  # So that Back does not show the last person's codes.
    return response


def _if_same_person(
    request: HttpRequest, here: Participant, version: StudyVersion, arrival: Arrival | None
) -> HttpResponse | None:
    """Answer a browser that holds a session, unless whoever is at it is to be treated as new."""
    study, own_url = here.study, pages.session_url(here)
    if arrival and arrival.recruitment_id:
        return redirect(own_url) if arrival.recruitment_id == here.recruitment_id else None
    shared = pages.is_shared_computer(study)
    if study.recruitment == Study.Recruitment.LAB_CODES or (shared and here.finished_at):
        return None
    if request.POST.get("key") == here.browser_key:  # The form that began this session, sent again.
        return redirect(own_url)
    # At a shared computer, saying so is not enough: going on takes the personal code.
    context = {"finished": here.finished_at, "began": here.started_at, "session_url": "" if shared else own_url}
    return public_page(request, "whose_turn", study, version, **context)


def _arrival(request: HttpRequest, study: Study) -> Arrival | None:
    """Read a platform's ids from the link, or return None if the person's is missing or still a placeholder."""
    if study.recruitment not in ID_PARAMETERS:
        return Arrival()
    given = {name.lower(): request.GET.getlist(name)[-1].strip() for name in request.GET}
    ids = {name: value for name, value in given.items() if PLATFORM_ID.fullmatch(value)}
    person = ids.get(ID_PARAMETERS[study.recruitment].lower())
    return Arrival(person, ids.get("session_id", "")) if person else None


def _welcome(request: HttpRequest, study: Study, version: StudyVersion, arrival: Arrival) -> HttpResponse:
    throttle.WRONG_CODES.check(request)
    try:
        earlier = enrolment.earlier_session(study, arrival)
    except NotAdmitted:
        throttle.WRONG_CODES.count(request)
        raise
    if earlier:
        return _resume(request, earlier)
    enrolment.check_door(study)
    form = CodeForm() if study.recruitment == Study.Recruitment.LAB_CODES else None
    return _consent_page(request, study, version, form=form)


def _consent(request: HttpRequest, study: Study, version: StudyVersion, arrival: Arrival) -> HttpResponse:
    form = CodeForm(request.POST) if study.recruitment == Study.Recruitment.LAB_CODES else None
    browser_key = request.POST.get("key", "")
    # Consent counts only for the text that was read, and the study may have been published anew since.
    changed = request.POST.get("version") != str(version.number)
    if changed or not re.fullmatch("[0-9a-f]{64}", browser_key) or (form and not form.is_valid()):
        return _consent_page(request, study, version, form=form, changed=changed)
    throttle.ENROLMENTS.check(request)
    throttle.WRONG_CODES.check(request)
    arrival = Arrival(form.cleaned_data["code"]) if form else arrival
    try:
        participant = enrolment.admit(study=study, version=version, arrival=arrival, browser_key=browser_key)
    except NotAdmitted as refusal:
        messages = {"unknown_code": _unknown_code(), "used_code": _("This code has already been used.")}
        if refusal.reason in (*messages, "already_started"):
            throttle.WRONG_CODES.count(request)
        if not form or refusal.reason not in messages:
            raise
        form.add_error("code", messages[refusal.reason])
        return _consent_page(request, study, version, form=form)
    throttle.ENROLMENTS.count(request)
    return pages.hand_over(request, participant)


def _consent_page(
    request: HttpRequest, study: Study, version: StudyVersion, *, form: CodeForm | None, changed: bool = False
) -> HttpResponse:
    context = {
        "consent": render_prose(definition_of(version).consent),
        "version_number": version.number,
        "key": enrolment.new_browser_key(),
    }
    return public_page(request, "consent", study, version, form=form, changed=changed, **context)


@form_page
@published_page
def resume(request: HttpRequest, study: Study, version: StudyVersion) -> HttpResponse:
    """Go on, in any browser, by personal code."""
    form = CodeForm(request.POST or None)
    if participant := _owner_of_code(request, study, form):
        return _resume(request, participant)
    return public_page(request, "resume", study, version, form=form)


def _resume(request: HttpRequest, participant: Participant) -> HttpResponse:
    enrolment.move_to_browser(participant=participant, browser_key=enrolment.new_browser_key())
    return pages.hand_over(request, participant)


@form_page
@published_page
def withdraw(request: HttpRequest, study: Study, version: StudyVersion) -> HttpResponse:
    """Erase the session whose code is given. A session's own link to this page fills the code in."""
    here = pages.session_here(request, study)
    own = here if here and here.code == request.GET.get("session") else None
    form = CodeForm(request.POST or None, initial={"code": own.personal_code if own else ""})
    if participant := _owner_of_code(request, study, form):
        withdrawal.withdraw(participant=participant, keep_recruitment_id="keep_id" in request.POST)
        return redirect("participation:outcome", study.slug, Outcome.WITHDRAWN)
    return public_page(request, "withdraw", study, version, form=form, back_url=own and pages.session_url(own))


def _owner_of_code(request: HttpRequest, study: Study, form: CodeForm) -> Participant | None:
    if not form.is_valid():
        return None
    throttle.WRONG_CODES.check(request)
    participant = study.participants.filter(personal_code=form.cleaned_data["code"]).first()
    if participant is None:
        throttle.WRONG_CODES.count(request)
        form.add_error("code", _unknown_code())
    return participant


def _unknown_code() -> str:
    return _("We do not know this code. Please check it and try again.")


@require_POST
@published_page
def next_person(request: HttpRequest, study: Study, version: StudyVersion) -> HttpResponse:
    """Clear this browser for someone else. The session that it held can still go on by its code."""
    return pages.forget_session(redirect("participation:enter", study.slug), study)


@require_safe
@published_page
def outcome(request: HttpRequest, study: Study, version: StudyVersion, name: str) -> HttpResponse:
    if name not in PUBLIC_OUTCOMES:
        raise Http404
    return public_page(request, name, study, version, way_out=way_out(study, name))
