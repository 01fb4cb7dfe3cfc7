"""Starting a session: for a person who consents, or for a preview."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from analysis.errors import InputError
from studyapp.capture.space import storage_problem
from studyapp.models import Participant, Study, StudyVersion
from studyapp.participation import access, codes, places
from studyapp.participation.steps import Route
from studyapp.studies.definition import definition_of
from studyapp.studies.designs import cells
from studyapp.studies.services import preview_definition

PREVIEW_LIFETIME = timedelta(days=1)


class NotAdmitted(Exception):
    """`reason` is not_open, quota_full, withdrawn, already_started, unknown_code or used_code."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


@dataclass(frozen=True)
class Arrival:
    """Who the link or the lab code says a person is. An open link says nothing."""

    recruitment_id: str = ""
    recruitment_session: str = ""


def new_seed() -> int:
    return secrets.randbits(31)


def check_door(study: Study) -> None:
    """Raise NotAdmitted if the study takes nobody new."""
    if study.status != Study.Status.OPEN or storage_problem():
        raise NotAdmitted("not_open")
    if places.is_full(study):
        raise NotAdmitted("quota_full")


def earlier_session(study: Study, arrival: Arrival) -> Participant | None:
    """Return the session of a person who is back and can prove it. An id alone proves nothing: others may know it."""
    if not arrival.recruitment_id:
        return None
    earlier = study.participants.filter(recruitment_id=arrival.recruitment_id).first()
    if earlier is None:
        if study.withdrawals.filter(recruitment_id=arrival.recruitment_id).exists():
            raise NotAdmitted("withdrawn")
        return None
    if study.recruitment == Study.Recruitment.LAB_CODES:
        if earlier.finished_at:
            raise NotAdmitted("used_code")
        return earlier
    known = earlier.recruitment_session
    # At a shared computer, the next person finds the whole link in the browser's history.
    if known and secrets.compare_digest(known, arrival.recruitment_session) and not access.is_shared_computer(study):
        return earlier
    # The reply to their consent was lost, and with it the cookie and the code. The session holds nothing yet.
    if not known and not earlier.page_number:
        return earlier
    raise NotAdmitted("already_started")


@transaction.atomic
def admit(*, study: Study, version: StudyVersion, arrival: Arrival, browser_key: str) -> Participant:
    """Give a place to a person who has consented. The same consent form, sent twice, gives the same session."""
    study = places.lock_places(study)
    if repeat := study.participants.filter(browser_key=browser_key).first():
        return repeat
    if earlier := earlier_session(study, arrival):
        return earlier
    personal_code = codes.new_code()
    if study.recruitment == Study.Recruitment.LAB_CODES:
        # The slip in their hand is also how they come back or withdraw.
        personal_code = arrival.recruitment_id
        slip = study.lab_codes.filter(code=personal_code)
        if not slip.filter(used=False).update(used=True):
            raise NotAdmitted("used_code" if slip.exists() else "unknown_code")
    check_door(study)
    seed = new_seed()
    cell, turn = places.draw_place(study, definition_of(version), seed)
    return _begin(
        study=study,
        version=version,
        seed=seed,
        cell=cell,
        turn=turn,
        recruitment_id=arrival.recruitment_id,
        recruitment_session=arrival.recruitment_session,
        personal_code=personal_code,
        browser_key=browser_key,
        in_lab=study.lab_mode,
    )


def start_preview(*, study: Study, cell_number: str) -> Participant:
    """Start a session on the draft that holds no place and that no table, list or analysis shows."""
    definition = preview_definition(study)
    labels = {str(cell.number): cell.label for cell in cells(definition)}
    if cell_number not in labels:
        raise InputError(f"It has cells 1 to {len(labels)}.")
    study.participants.filter(is_preview=True, last_seen_at__lt=timezone.now() - PREVIEW_LIFETIME).delete()
    return _begin(
        study=study,
        is_preview=True,
        seed=new_seed(),
        draft=definition.model_dump(mode="json"),
        cell=labels[cell_number],
        in_lab=study.lab_mode,
    )


def _begin(**fields: Any) -> Participant:
    participant = Participant(code=codes.new_pseudonym(), **fields)
    participant.step = Route(participant).steps[0].key
    participant.save()
    return participant
