import gzip
import io
import json
import re

import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from rest_framework.authtoken.models import Token
from rest_framework.test import APIClient

import analysis
from analysis.simulation import simulate_study
from studyapp.capture import traces
from studyapp.capture.services import store_traces
from studyapp.models import Trial
from tests.support.runs import analysed_run, small_study
from tests.support.studies import staff_member

pytestmark = pytest.mark.django_db


def client_of(user):
    return APIClient(headers={"Authorization": f"Token {Token.objects.create(user=user).key}"})


@pytest.fixture
def run():
    return analysed_run()


@pytest.fixture
def api(run):
    return client_of(staff_member("ana", run.study, "analyst"))


def all_pages(api, url):
    rows = []
    while url:
        page = api.get(url).json()
        rows, url = rows + page["results"], page["next"]
    return rows


def test_member_sees_only_their_own_studies(api):
    other = small_study("other", participants=1)

    assert [study["slug"] for study in all_pages(api, "/api/v1/studies/")] == ["analysed"]
    assert api.get("/api/v1/studies/other/trials/").status_code == 404
    assert api.get(f"/api/v1/trials/{other.trials.first().pk}/cursor/").status_code == 404


def test_request_without_a_token_is_refused(run, admin_client):
    assert admin_client.get(f"/api/v1/runs/{run.pk}/").status_code == 401


def test_pages_of_trials_hold_each_trial_once(api, run):
    trials = all_pages(api, "/api/v1/studies/analysed/trials/?page_size=5")

    assert sorted(trial["trial_id"] for trial in trials) == sorted(run.study.trials.values_list("code", flat=True))


def test_a_long_trials_cursor_is_paged_without_being_held_whole(api, run, monkeypatch):
    trial = Trial.objects.create(study=run.study, participant=run.study.participants.first(), code="long")
    monkeypatch.setattr("studyapp.capture.services.EXACT_BATCH_SAMPLES", 10)
    monkeypatch.setattr("studyapp.capture.batches.SAMPLES_AT_ONCE", 10)
    store_traces({"long": trial}, pd.DataFrame({"trial_id": "long", "t_ms": range(45), "x": 1.0, "y": 2.0}))
    held, make_table = [], traces._table

    def measured(*arguments):
        held.append(len(table := make_table(*arguments)))
        return table

    monkeypatch.setattr(traces, "_table", measured)

    rows = all_pages(api, f"/api/v1/trials/{trial.pk}/cursor/?page_size=13")

    assert [row["t_ms"] for row in rows] == list(range(45))
    assert max(held) == 10


def test_result_has_the_documented_keys_and_its_tables_can_be_read(api, run):
    result = api.get(f"/api/v1/runs/{run.pk}/result/").json()
    types = all_pages(api, f"/api/v1/runs/{run.pk}/tables/type_sizes/?page_size=3")

    assert (result["participants"], result["trials"]) == (14, 28)
    assert {"k", "algorithm", "largest_share", "stability"} <= set(result["vocabulary"])
    assert {"auc", "auc_low", "auc_high", "p_value", "time_only_auc", "verdict"} <= set(result["prediction"])
    assert sum(row["gestures"] for row in types if row["protocol"] == "robust") == result["gestures"]
    for table in all_pages(api, f"/api/v1/runs/{run.pk}/tables/"):
        assert api.get(f"/api/v1/runs/{run.pk}/tables/{table['name']}/").json()["count"] == table["rows"]


def test_run_is_started_and_cancelled(api):
    started = api.post("/api/v1/studies/analysed/runs/", {"grid": "quick", "seed": 3}, format="json").json()

    assert (started["status"], started["label"], started["settings"]["seed"]) == ("running", "interest", 3)
    assert api.get(f"/api/v1/runs/{started['id']}/result/").status_code == 404
    assert api.post(f"/api/v1/runs/{started['id']}/cancel/").json()["status"] == "cancelled"


@pytest.mark.parametrize("body", ['{"grid": "huge"}', '{"gird": "quick"}', '{"label": "joy"}', "[" * 100_000, "[]"])
def test_bad_run_settings_get_a_400(api, body):
    assert api.post("/api/v1/studies/analysed/runs/", body, content_type="application/json").status_code == 400


def test_command_endpoint_and_library_give_the_same_scores(api, run, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("studyapp.management.commands.predict.TRIALS_AT_ONCE", 4)
    cursor_file, model_file = tmp_path / "cursor.csv", tmp_path / "interest.model"
    simulate_study(3, 2.0, seed=99)[0].to_csv(cursor_file, index=False)
    model_file.write_bytes(api.get(f"/api/v1/runs/{run.pk}/model/").content)

    library = analysis.load_model(model_file).predict(analysis.read_cursor(cursor_file))
    with cursor_file.open("rb") as upload:
        endpoint = api.post(f"/api/v1/runs/{run.pk}/predict/", {"cursor": upload}).json()["results"]
    call_command("predict", "analysed", cursor=cursor_file, json=True)
    by_study = json.loads(capsys.readouterr().out)
    call_command("predict", str(model_file), cursor=cursor_file)
    by_file = pd.read_csv(io.StringIO(capsys.readouterr().out))

    assert library["score"].nunique() == 6
    assert [row["score"] for row in endpoint] == library["score"].tolist()
    assert by_study == endpoint
    assert by_file["score"].tolist() == pytest.approx(library["score"].tolist(), rel=1e-12)


def test_bad_upload_names_the_file_and_line(api, run):
    upload = SimpleUploadedFile("mine.csv", b"trial_id,t_ms,x,y\na,0,1,1\na,soon,2,2\n")

    reply = api.post(f"/api/v1/runs/{run.pk}/predict/", {"cursor": upload})

    assert reply.status_code == 400
    assert re.match(r"mine\.csv.*line 3.*soon", reply.json()["detail"])


def test_a_small_upload_of_very_long_traces_is_refused(api, run):
    rows = "".join(f"{trial},0,1,1,start\n{trial},86000000,9,9,mousemove\n" for trial in range(50))
    upload = SimpleUploadedFile("days.csv", f"trial_id,t_ms,x,y,event\n{rows}".encode())

    reply = api.post(f"/api/v1/runs/{run.pk}/predict/", {"cursor": upload})

    assert (reply.status_code, reply.json()["detail"][:34]) == (400, "The traces last over 1,000 hours. ")


def test_an_upload_that_unpacks_past_the_limit_is_refused(api, run, monkeypatch):
    monkeypatch.setattr("studyapp.api.views.MAX_UNPACKED_BYTES", 2**20)
    upload = SimpleUploadedFile("big.csv.gz", gzip.compress(b"trial_id,t_ms,x,y\n" + b"a,0,1,1\n" * 2**17))

    reply = api.post(f"/api/v1/runs/{run.pk}/predict/", {"cursor": upload})

    assert reply.json()["detail"] == "big.csv.gz holds more than the limit of 1 MB. Split it."


def test_schema_is_valid_openapi(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")

    assert "/api/v1/runs/{id}/predict/" in (tmp_path / "schema.yaml").read_text()


def test_token_is_shown_once_and_can_be_revoked(admin_client):
    shown = admin_client.post("/api/token/", {"create": ""}, follow=True).text
    key = Token.objects.get().key
    api = APIClient(headers={"Authorization": f"Token {key}"})

    assert key in shown
    assert key not in admin_client.get("/api/token/").text
    assert api.get("/api/v1/studies/").status_code == 200
    admin_client.post("/api/token/", {"revoke": ""})
    assert api.get("/api/v1/studies/").status_code == 401
