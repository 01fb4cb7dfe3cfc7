"""Forms that are too large."""

import tracemalloc

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from studyapp.config.limits import FORM_BYTES
from tests.support.participation import participant_at, questionnaire
from tests.support.studies import open_study, staff_member

pytestmark = pytest.mark.django_db


def test_an_oversized_answer_form_is_refused_unparsed():
    visitor = participant_at(open_study(questionnaires=[questionnaire({"key": "note", "type": "text"}), "interest"]))
    visitor.page()
    body = b"step=entry.extra&q-note=" + b"%" * FORM_BYTES  # Parsing it takes some 200 bytes for each sign.

    tracemalloc.start()
    try:
        reply = visitor.client.post(visitor.url, body, content_type="application/x-www-form-urlencoded")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert reply.status_code == 413
    assert peak < 20 * len(body)
    assert visitor.send(note="東" * 5000).status_code == 302


def test_only_staff_may_send_a_large_file(client):
    def statuses():
        pages = [reverse("admin:login"), reverse("participation:resume", args=[study.slug])]
        return {client.post(page, {"file": SimpleUploadedFile("a", bytes(FORM_BYTES))}).status_code for page in pages}

    study = open_study(short=True)

    assert statuses() == {413}
    client.force_login(staff_member("eve"))
    assert statuses() == {200}
