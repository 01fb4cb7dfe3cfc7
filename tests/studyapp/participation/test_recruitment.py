"""Links, codes, rate limits and withdrawal."""

import html
from datetime import timedelta

import pytest
from django.apps import apps
from django.core import serializers
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import InputError
from studyapp.capture.services import begin_page_load
from studyapp.models import Answer, Batch, Participant, Trial, Withdrawal
from studyapp.participation import codes, throttle
from studyapp.participation.payments import Payments
from studyapp.studies import services
from tests.support.capture import recording, send
from tests.support.participation import Visitor, fall_silent, participant_at, plan, questionnaire
from tests.support.studies import draft_study, open_study, page_url, staff_member, submit

pytestmark = pytest.mark.django_db
PROLIFIC = "?PROLIFIC_PID=5f1a2b3c&STUDY_ID=77&SESSION_ID=9e8d7c"
SONA_CREDIT = "https://school.sona-systems.com/webstudy_credit.aspx?experiment_id=12&credit_token=ab&survey_code="


@pytest.fixture(autouse=True)
def fresh_limits():
    throttle.counts.clear()
    yield
    throttle.counts.clear()


def prolific_study(**options):
    return open_study(**{"short": True, "recruitment": "prolific", "completed_code": "C0DE"} | options)


def url(name, study, *parts):
    return reverse(f"participation:{name}", args=[study.slug, *parts])


def whole_database():
    return "".join(serializers.serialize("json", model.objects.all()) for model in apps.get_models())


def test_prolific_ids_come_in_and_only_the_last_page_has_the_completion_link():
    visitor = participant_at(prolific_study(), "task2.interest", PROLIFIC)

    assert "C0DE" not in visitor.page().text
    assert visitor.client.get(url("outcome", visitor.study, "completed")).status_code == 404
    assert 'href="https://app.prolific.com/submissions/complete?cc=C0DE"' in visitor.finish().page().text
    assert visitor.participant.recruitment_id == "5f1a2b3c"


def test_sona_gets_its_survey_code_back():
    study = open_study(short=True, recruitment="sona", completion_url=SONA_CREDIT + "XXXX")

    page = participant_at(study, "", "?survey_code=48213").page()

    assert f'href="{SONA_CREDIT}48213"' in html.unescape(page.text)


@pytest.mark.parametrize("person", ["", "{{%25PROLIFIC_PID%25}}", "%3Cb%3E", "a%00b", "=1%2B1", "x" * 101])
def test_a_link_without_a_usable_id_starts_nothing(person):
    visitor = Visitor(prolific_study(), f"?PROLIFIC_PID={person}")

    for response in (
        visitor.client.get(visitor.link),
        visitor.client.post(visitor.link, {"key": "a" * 64, "version": 1}),
    ):
        assert "This link is incomplete" in response.text
    assert not Participant.objects.exists()


def test_the_link_opened_again_resumes_even_when_the_study_is_full():
    first = participant_at(prolific_study(quota=1), "task1.interest", PROLIFIC)
    other_computer = Client()

    assert first.client.get(first.link).url == first.url
    assert "Continue where you left off" in other_computer.get(first.link).text
    assert first.page().status_code == 200
    assert 'value="task1.interest"' in other_computer.post(first.link, {"resume": ""}, follow=True).text
    assert first.page().status_code == 404
    assert Participant.objects.count() == 1


@pytest.mark.parametrize("session", ["", "&SESSION_ID=guess"])
def test_knowing_a_recruitment_id_gives_no_second_participant_and_nothing_of_the_first(session):
    study = prolific_study(short=False, questionnaires=[questionnaire({"key": "note", "type": "text"}), "interest"])
    owner = participant_at(study, None, PROLIFIC)
    owner.submit(note="My secret")
    intruder = Visitor(study, f"?PROLIFIC_PID=5f1a2b3c{session}")

    for reply in (
        intruder.client.get(intruder.link),
        intruder.client.post(intruder.link, {"key": "a" * 64, "version": 1}),
    ):
        assert "already begun" in reply.text
        assert not any(text in reply.text for text in ("My secret", owner.participant.personal_code, owner.url))
    assert intruder.client.get(owner.url).status_code == 404
    assert owner.page().status_code == 200
    assert Participant.objects.count() == 1


def test_someone_whose_consent_got_no_reply_is_let_in_by_their_link():
    study = open_study(short=True, recruitment="sona", completion_url=SONA_CREDIT)
    lost = participant_at(study, None, "?survey_code=48213")
    without_the_cookie = Client()

    assert 'value="ranking"' in without_the_cookie.post(lost.link, {"resume": ""}, follow=True).text
    assert "already begun" in Client().get(lost.link).text
    assert Participant.objects.count() == 1


@pytest.mark.parametrize("lab_mode", [False, True])
def test_a_consent_form_left_open_in_another_tab_never_leads_into_someones_run(lab_mode):
    first = Visitor(open_study(short=True, lab_mode=lab_mode))
    own_form, waiting_form = first.consent_form(), first.consent_form()
    session = first.client.post(first.link, own_form).url

    assert first.client.post(first.link, own_form).url == session
    assert "Was it you?" in first.client.post(first.link, waiting_form).text
    assert Participant.objects.count() == 1


def test_whoever_is_asked_if_it_was_them_is_told_when_the_run_began():
    first = participant_at(open_study(short=True))
    Participant.objects.update(started_at=timezone.now() - timedelta(hours=3, minutes=5))

    assert "3\N{NO-BREAK SPACE}hours ago" in first.client.get(first.link).text


def test_another_id_in_the_same_browser_is_another_person():
    first = participant_at(prolific_study(), None, PROLIFIC)
    second = Visitor(first.study, "?PROLIFIC_PID=other", first.client)

    second.consent()

    assert second.page().status_code == 200
    assert first.page().status_code == 404


def test_at_a_shared_computer_opening_the_link_forgets_the_person_who_finished():
    first = participant_at(open_study(short=True, lab_mode=True), "")

    assert "Clear this computer" in first.page().text
    assert "I agree" in first.client.get(first.link).text
    assert first.page().status_code == 404


def test_the_personal_code_resumes_on_any_computer():
    first = participant_at(open_study(short=True), "task1.interest")
    typed = first.participant.personal_code.lower().replace("-", " ")

    assert "We do not know this code" in Client().post(url("resume", first.study), {"code": "AAAA"}).text
    assert 'value="task1.interest"' in Client().post(url("resume", first.study), {"code": typed}, follow=True).text


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.text(codes.ALPHABET, min_size=12, max_size=12), st.sampled_from(["", " ", "-", "–", " - "]))
def test_a_code_is_read_whatever_its_case_and_separators(letters, separator):
    assert codes.normalise(separator.join(letters.lower())) == f"{letters[:4]}-{letters[4:8]}-{letters[8:]}"


def test_a_lab_code_lets_one_person_in():
    study = open_study(short=True, recruitment="lab_codes")
    (slip,) = codes.add_lab_codes(study=study, count=1)
    (foreign,) = codes.add_lab_codes(study=draft_study("other"), count=1)

    assert "Please enter your code" in Visitor(study).consent(code="--").text
    assert "We do not know this code" in Visitor(study).consent(code=foreign.code).text
    first = participant_at(study, "task1:article", code=slip.code)
    after_a_crash = participant_at(study, code=slip.code)
    assert (after_a_crash.pk, after_a_crash.participant.step) == (first.pk, "task1:article")
    after_a_crash.finish()
    assert "already been used" in Visitor(study).consent(code=slip.code).text
    Client().post(url("withdraw", study), {"code": slip.code})
    assert "already been used" in Visitor(study).consent(code=slip.code).text
    assert not Participant.objects.exists()


def test_a_lab_code_that_is_turned_away_is_not_used_up():
    study = open_study(short=True, recruitment="lab_codes")
    (slip,) = codes.add_lab_codes(study=study, count=1)
    visitor = Visitor(study)
    form = visitor.consent_form()
    services.set_status(study=study, status="paused")

    visitor.client.post(visitor.link, form | {"code": slip.code})

    assert not study.lab_codes.get().used


@pytest.mark.parametrize("outcome", ["no_consent", "wrong_device", "quota_full", "withdrawn"])
def test_each_way_out_has_its_own_return_code(client, outcome):
    study = prolific_study(**{f"{outcome}_code": "BACK"})

    assert "submissions/complete?cc=BACK" in client.get(url("outcome", study, outcome)).text


def test_an_unpublished_study_has_no_public_pages(client):
    study = draft_study()

    assert {client.get(url(name, study)).status_code for name in ("enter", "resume", "withdraw")} == {404}


def test_guessing_codes_is_stopped_for_that_address_alone_and_no_address_is_stored(rf):
    owner = participant_at(open_study(short=True))
    guesser = Client(REMOTE_ADDR="203.0.113.9")
    for _ in range(throttle.WRONG_CODES.most - 1):
        throttle.WRONG_CODES.count(rf.get("/", REMOTE_ADDR="203.0.113.9"))
    right = {"code": owner.participant.personal_code}

    assert guesser.post(url("withdraw", owner.study), {"code": "AAAA"}).status_code == 200
    assert guesser.post(url("withdraw", owner.study), right).status_code == 429
    assert guesser.post(url("resume", owner.study), right).status_code == 429
    assert Client().post(url("resume", owner.study), right).status_code == 302
    assert "203.0.113.9" not in whole_database() + str(throttle.counts._cache)


def test_enrolment_from_one_address_stops_at_its_limit(rf):
    study = open_study(short=True)
    for _ in range(throttle.ENROLMENTS.most - 1):
        throttle.ENROLMENTS.count(rf.get("/"))

    assert [Visitor(study, client=Client()).consent().status_code for _ in range(2)] == [302, 429]


def test_withdrawing_later_by_code_erases_that_person_and_nobody_else():
    study = prolific_study()
    leaver, stayer = participant_at(study, "", PROLIFIC), participant_at(study, "", "?PROLIFIC_PID=other")
    for trial in Trial.objects.all():
        send(Client(), *recording(begin_page_load(trial), [("mousemove", 10, 5, 5)]))
    gone = leaver.participant
    services.set_status(study=study, status="closed")

    response = Client().post(url("withdraw", study), {"code": gone.personal_code}, follow=True)

    assert "You have withdrawn" in response.text
    assert not any(text in whole_database() for text in (gone.code, gone.recruitment_id, gone.personal_code))
    assert (Participant.objects.get(), Answer.objects.count(), Batch.objects.count()) == (stayer.participant, 2, 2)
    assert Withdrawal.objects.get().had_completed
    assert leaver.page().status_code == 404


def test_withdrawing_mid_study_frees_the_place_and_may_keep_the_id_for_payment():
    study = prolific_study(quota=1, withdrawn_code="LEFT")
    leaver = participant_at(study, "task1.interest", PROLIFIC)
    own_link = url("withdraw", study) + f"?session={leaver.participant.code}"
    code = leaver.participant.personal_code

    assert code in leaver.client.get(own_link).text
    assert code not in Client().get(own_link).text + leaver.client.get(url("withdraw", study)).text
    leaver.client.post(own_link, {"code": code, "keep_id": "on"})

    assert [(row.recruitment_id, row.outcome, row.return_code) for row in Payments(study)] == [
        ("5f1a2b3c", "withdrawn", "LEFT")
    ]
    assert "You have withdrawn" in leaver.client.get(leaver.link, follow=True).text
    assert participant_at(study, None, "?PROLIFIC_PID=next").participant.status == "active"


@pytest.mark.parametrize(("code", "told"), [("", True), ("BACK", False)])
def test_whoever_leaves_prolific_unfinished_and_gets_no_code_is_told_to_return_the_submission(client, code, told):
    outcomes = ["no_consent", "wrong_device", "quota_full", "withdrawn"]
    checked = questionnaire({"key": "check", "expected": "A"})
    study = prolific_study(
        questionnaires=[checked, "interest"],
        plan=plan(stop_after_failed_checks=1),
        **{f"{outcome}_code": code for outcome in [*outcomes, "failed_check", "expired"]},
    )
    careless, slow, good = (participant_at(study, None, f"?PROLIFIC_PID={name}") for name in "abc")
    careless.submit(check=2)
    fall_silent(slow)
    services.set_status(study=study, status="closed")

    pages = [careless.page(), slow.page(), *(client.get(url("outcome", study, outcome)) for outcome in outcomes)]

    assert ["return your submission" in page.text for page in pages] == [told] * 6
    assert "return your submission" in client.get(url("enter", study) + "?PROLIFIC_PID=late").text
    assert "return your submission" not in good.finish().page().text


def test_nobody_from_an_open_link_is_sent_to_prolific(client):
    assert "Prolific" not in client.get(url("outcome", open_study(short=True), "no_consent")).text


def test_connect_is_known_by_its_parameters_and_gets_its_people_back():
    back = "https://connect.cloudresearch.com/participant/project/AB12/complete"
    study = open_study(short=True, recruitment="connect", completion_url=back)
    visitor = participant_at(study, "task2.interest", "?participantId=P1&assignmentId=A1&projectId=X")

    assert "already begun" in Client().get(url("enter", study) + "?participantId=P1&assignmentId=guess").text
    assert "where you left off" in Client().get(visitor.link).text
    assert f'href="{back}"' in visitor.finish().page().text
    declined = Client().get(url("outcome", study, "no_consent")).text
    assert "go back to CloudResearch Connect and return your submission" in declined
    assert back not in declined


def test_any_platform_gets_its_id_code_and_outcome_back(client):
    addresses = {
        "completion_url": "https://panel.example/done/{id}?c={code}",
        "unfinished_url": "https://panel.example/out?who={id}&why={outcome}",
    }
    study = open_study(short=True)
    client.force_login(staff_member("eve", study))
    submit(
        client,
        page_url("recruitment", study),
        recruitment="other",
        id_parameter="pid",
        completed_code="A&B",
        **addresses,
    )
    finisher, leaver = participant_at(study, "", "?pid=a@b.c"), participant_at(study, None, "?PID=2")

    declined = Client().post(url("enter", study) + "?pid=3", {"decline": ""}, follow=True)
    withdrew = Client().post(url("withdraw", study), {"code": leaver.participant.personal_code}, follow=True)

    assert 'href="https://panel.example/done/a%40b.c?c=A%26B"' in finisher.page().text
    assert 'href="https://panel.example/out?who=3&why=no_consent"' in html.unescape(declined.text)
    assert 'href="https://panel.example/out?who=2&why=withdrawn"' in html.unescape(withdrew.text)
    with pytest.raises(InputError, match="Name the parameter"):
        open_study("nameless", short=True, recruitment="other", completed_code="A")
