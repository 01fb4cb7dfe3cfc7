"""The monitor, the sessions in the admin, payments and lab codes."""

import csv
import io
import re
from unittest.mock import ANY

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from studyapp.models import Answer, PageLoad, Participant, Study, Trial
from studyapp.participation import quality
from studyapp.participation.admin import sessions_url
from studyapp.participation.payments import Payments
from studyapp.participation.withdrawal import withdraw
from studyapp.trials.tables import analysable_trials
from tests.support.participation import fall_silent, participant_at, plan
from tests.support.studies import open_study, staff_member

pytestmark = pytest.mark.django_db


def url(name, study):
    return reverse(f"participation:{name}", args=[study.slug])


def session_url(participant):
    return reverse("admin:studyapp_participant_change", args=[participant.pk])


def signed_in(name, study=None, role="experimenter"):
    client = Client()
    client.force_login(staff_member(name, study, role))
    return client


@pytest.fixture
def study():
    return open_study(short=True, recruitment="prolific", completed_code="PAID", expired_code="LATE", plan=plan())


@pytest.fixture
def finished(study):
    return participant_at(study, "", "?PROLIFIC_PID=secretid", cell=1).participant


def test_the_monitor_counts_steps_cells_drop_outs_and_batches(study, finished):
    leaver = participant_at(study, "task1:article", "?PROLIFIC_PID=b", cell=2)
    reader = participant_at(study, "task1.interest", "?PROLIFIC_PID=c", cell=3)
    fall_silent(leaver)
    PageLoad.objects.create(trial=finished.trials.first(), batch_count=7, expected_batches=9, sample_count=300)

    shown = signed_in("ann", study, "analyst").get(url("monitor", study)).context

    assert [shown["totals"][name] for name in ("started", "usable", "active", "expired")] == [3, 1, 1, 1]
    assert shown["at_work"] == [(reader.participant, "Task 1: interest", ANY)]
    assert ">no cursor<" in shown["at_work"][0][2]
    assert [(row.reached, row.here, row.dropped) for row in shown["steps"]] == [
        *[(3, 0, 0), (3, 0, 0), (3, 0, 1), (2, 1, 0), (1, 0, 0), (1, 0, 0)]
    ]
    cells = [(row.usable, row.active, row.released) for row in shown["cells"]]
    assert cells == [(1, 0, 0), (0, 0, 1), (0, 1, 0), *[(0, 0, 0)] * 9]
    assert shown["capture"] == {"samples": 300, "batches": 7, "missing": 2}
    assert dict(shown["flags"])["no_cursor"] == 2


def test_lists_take_no_more_queries_with_2000_participants_than_with_one(study, finished):
    client = signed_in("eve", study)
    pages = [url("monitor", study), url("payments", study), sessions_url(study), session_url(finished)]

    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert [client.get(page).status_code for page in pages] == [200] * 4
        return len(captured)

    few = queries()
    common = {"study": study, "version": finished.version, "cell": finished.cell}
    people = Participant.objects.bulk_create(
        Participant(code=f"p{n}", status="completed" if n % 10 else "active", **common) for n in range(2000)
    )
    Trial.objects.bulk_create(Trial(study=study, participant=person, code=person.code) for person in people)
    quality.review(Participant.objects.filter(code__endswith="1"))

    assert queries() <= few + 1  # A list of more than one page.


def test_the_payment_table_lists_outcomes_and_runs_no_formula(study, finished):
    fall_silent(participant_at(study, None, "?PROLIFIC_PID=007"))
    quality.decide_exclusion(participant=finished, reason='=HYPERLINK("x"),\n東京')

    text = signed_in("eve", study).get(url("payments", study) + "?format=csv").text

    rows = list(csv.DictReader(io.StringIO(text)))
    assert [(row["recruitment_id"], row["outcome"], row["return_code"]) for row in rows] == [
        ("secretid", "completed", "PAID"),
        ("007", "expired", ""),  # They never came back to see a code.
    ]
    assert rows[0]["excluded"] == '\'=HYPERLINK("x"),\n東京'


def test_the_session_and_replay_pages_round_fractions_and_keep_long_numbers_whole(study, finished):
    trial, client = finished.trials.first(), signed_in("eve", study)
    trial.columns |= {"share": 2 / 3, "mean": 10 / 3, "tiny": 0.00012345, "clock": 1671197300605.0, "skipped": None}
    trial.save()

    for page in (session_url(finished), reverse("dashboards:trial", args=[study.slug, trial.pk])):
        shown = set(re.findall("<dd>(.*?)</dd>", client.get(page).text))
        assert {"0.667", "3.333", "0.000123", "1671197300605", "–"} <= shown


def test_an_exclusion_needs_a_reason_and_can_be_undone(study, finished):
    client, page = signed_in("eve", study), session_url(finished)

    assert "This field is required" in client.post(page, {"exclude": "", "reason": " "}).text
    assert "Took a call" in client.post(page, {"exclude": "", "reason": "Took a call"}, follow=True).text
    assert "Took a call" in client.post(page, {"exclude": "", "reason": "From an older page"}, follow=True).text
    assert not analysable_trials(study).exists()
    assert finished.code in client.get(sessions_url(study) + "&quality=excluded").text
    client.post(page, {"include": ""})

    assert analysable_trials(study).count() == 2
    assert finished.code not in client.get(sessions_url(study) + "&quality=excluded").text


def test_undoing_an_exclusion_restores_what_held_before_even_on_a_double_click():
    study = open_study(short=True, plan=plan(exclude=["no_cursor"]))
    visitor = participant_at(study)
    client, page = signed_in("eve", study), session_url(visitor.participant)

    def exclude_and_undo():
        client.post(page, {"exclude": "", "reason": "By mistake"})
        for _ in range(2):
            client.post(page, {"include": "staff"})
        return visitor.finish().participant.exclusion_reason

    assert "By the study's rules" in exclude_and_undo()
    assert "By the study's rules" in exclude_and_undo()
    client.post(page, {"include": "rules"})
    assert exclude_and_undo() == ""


def test_payments_keep_the_code_that_each_was_shown(study, finished):
    leaver = participant_at(study, "", "?PROLIFIC_PID=leaver")
    looks_again = participant_at(study, "", "?PROLIFIC_PID=again")
    study.completed_code = "NEW"
    study.save()

    withdraw(participant=leaver.participant, keep_recruitment_id=True)
    looks_again.page()
    participant_at(study, "", "?PROLIFIC_PID=later")

    shown = {row.recruitment_id: row.return_code for row in Payments(study)}
    assert shown == {"secretid": "PAID", "leaver": "PAID", "again": "PAID, NEW", "later": "NEW"}


def test_someone_who_withdraws_while_payments_are_read_is_still_listed(study, finished):
    rows = Payments(study)
    assert len(rows) == 1

    withdraw(participant=finished, keep_recruitment_id=True)

    assert [(row.recruitment_id, row.outcome) for row in rows] == [("secretid", "completed")]


def test_pages_of_payments_list_everyone_once_and_each_has_all_who_completed(study, finished, monkeypatch):
    monkeypatch.setattr("studyapp.participation.views.staff.PAYMENTS_PER_PAGE", 2)
    participant_at(study, None, "?PROLIFIC_PID=busy")
    participant_at(study, None, "?PROLIFIC_PID=slow")
    withdraw(participant=participant_at(study, "", "?PROLIFIC_PID=paid").participant, keep_recruitment_id=True)
    withdraw(participant=participant_at(study, None, "?PROLIFIC_PID=left").participant, keep_recruitment_id=True)
    client = signed_in("eve", study)

    pages = [client.get(url("payments", study), {"page": number}).text for number in (1, 2, 3)]

    listed = [re.findall('<td class="rt-code">(.*?)</td>', page) for page in pages]
    assert listed == [["secretid", "busy"], ["slow", "paid"], ["left"]]
    assert all('value="secretid,paid"' in page for page in pages)
    assert f"{finished.started_at:%Y-%m-%d %H:%M} UTC" in pages[0]


def test_the_monitor_counts_nobody_at_a_step_that_their_version_never_had(study, finished):
    study.lab_mode = True
    study.save()
    participant_at(study, "task1:article", "?PROLIFIC_PID=lab")

    rows = signed_in("eve", study).get(url("monitor", study)).context["steps"]

    reached = {row.label: row.reached for row in rows}
    assert [reached[f"Task {name}"] for name in ("1: calibration", "1: article", "2: calibration")] == [1, 2, 0]


def test_a_state_has_one_name_and_a_time_its_zone_on_every_page(study, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    fall_silent(visitor := participant_at(study, None, "?PROLIFIC_PID=a"))
    client = signed_in("eve", study)

    for page in (sessions_url(study), session_url(visitor.participant), url("payments", study)):
        text = client.get(page).text
        assert ("Dropped out" in text, "expired<" in text.lower(), "JST" in text) == (True, False, True)
    for page in (study.get_absolute_url(), reverse("admin:studyapp_study_changelist")):
        assert re.search(r"\d\d:\d\d JST", client.get(page).text)


def test_a_large_answer_is_shown_with_all_its_digits(study, finished):
    finished.trials.update(columns=finished.trials.first().columns | {"income": 1234567.5})

    assert "1234567.5" in signed_in("eve", study).get(session_url(finished)).text.replace(",", "")


def test_only_an_experimenter_finds_a_session_by_its_personal_code(study, finished):
    search = f"{sessions_url(study)}&q={finished.personal_code.lower().replace('-', ' ')}"

    assert finished.code in signed_in("eve", study).get(search).text
    assert finished.code not in signed_in("ann", study, "analyst").get(search).text


def test_an_experimenter_finds_a_session_by_recruitment_id_and_can_erase_it(study, finished):
    client = signed_in("eve", study)

    assert finished.code in client.get(sessions_url(study) + "&q=secretid").text
    page = client.get(session_url(finished)).text
    for text in (finished.personal_code, "2 · Disagree", "Task 2: interest", "no movement was recorded"):
        assert text in page
    client.post(session_url(finished), {"erase": ""})

    assert not Participant.objects.exists()


def test_an_analyst_can_neither_see_nor_guess_ids_and_codes_nor_change_a_session(study, finished):
    client = signed_in("ann", study, "analyst")
    stimulus = reverse("participation:stimulus", args=[finished.trials.first().pk])

    for page in (sessions_url(study), session_url(finished), url("monitor", study), stimulus):
        response = client.get(page)
        assert response.status_code == 200
        assert not any(text in response.text for text in ("secretid", finished.personal_code, finished.browser_key))
    assert finished.code not in client.get(sessions_url(study) + "&q=secretid").text
    for lookup in ("recruitment_id__startswith", "personal_code__gt", "study__completed_code"):
        assert client.get(f"{sessions_url(study)}&{lookup}=s").status_code == 400
    assert {client.get(url(name, study)).status_code for name in ("payments", "codes")} == {404}
    assert client.post(session_url(finished), {"erase": ""}).status_code == 404


def test_strangers_and_other_studies_staff_see_nothing(study, finished, client):
    outsider = signed_in("oz")
    pages = [url(name, study) for name in ("monitor", "payments", "codes", "preview")]
    pages += [session_url(finished), reverse("participation:stimulus", args=[finished.trials.first().pk])]

    assert {outsider.get(page).status_code for page in pages} == {404}
    assert all("/login/" in client.get(page).url for page in [*pages, sessions_url(study)])
    assert finished.code not in outsider.get(sessions_url(study)).text


def test_an_imported_participant_has_a_page_and_no_stimulus(admin_client):
    study = Study.objects.create(slug="logs", title="Logs", kind="imported")
    person = Participant.objects.create(study=study, code="s/1", status="completed")
    trial = Trial.objects.create(study=study, participant=person, code="t1", columns={"stress": 0.25})
    Answer.objects.create(participant=person, questionnaire="mood", item="calm", value=["a", "b"])

    page = admin_client.get(session_url(person)).text

    assert all(text in page for text in ("0.25", "a; b", "Imported"))
    assert "s/1" in admin_client.get(sessions_url(study)).text
    assert admin_client.get(reverse("participation:stimulus", args=[trial.pk])).status_code == 404


def test_lab_codes_are_made_up_to_a_limit_and_unused_ones_can_be_cancelled():
    study = open_study(short=True, recruitment="lab_codes")
    client, page = signed_in("eve", study), url("codes", study)

    shown = client.post(page, {"make": "", "count": 3}, follow=True).context["unused"]
    participant_at(study, code=shown[0])
    assert "2,000 unused codes" in client.post(page, {"make": "", "count": 1999}).text
    client.post(page, {"cancel": ""})

    assert len(shown) == 3
    assert study.lab_codes.get().code == shown[0]


def test_a_sessions_page_leads_to_the_replay_of_each_trial_that_has_samples(study, finished):
    recorded, empty = finished.trials.all()
    PageLoad.objects.create(trial=recorded, batch_count=1, expected_batches=1, sample_count=300)

    page = signed_in("ann", study, "analyst").get(session_url(finished)).text

    assert reverse("dashboards:trial", args=[study.slug, recorded.pk]) in page
    assert reverse("dashboards:trial", args=[study.slug, empty.pk]) not in page
