import numpy as np
import pandas as pd
import pytest

from tests.support.runs import analysed_run, stored_study


def one_trial(cursor, **columns):
    trials = pd.DataFrame([{"trial_id": "t", "participant_id": "p", **columns}])
    return stored_study("own", pd.DataFrame(cursor).assign(trial_id="t"), trials).trials.get()


def test_timeline_uses_the_types_of_the_run(admin_client):
    run = analysed_run()

    replay = admin_client.get(f"/dashboard/analysed/trials/{run.study.trials.first().pk}/").context["replay"]

    assert all(kind["name"].startswith(f"{number} · ") for number, kind in replay["types"].items())


def test_hour_at_250_hz_stays_under_two_megabytes_and_keeps_its_long_rest(admin_client):
    t_ms = np.arange(900_000) * 4.0
    cursor = {"t_ms": t_ms + 30_000 * (t_ms > 1e6), "x": 500 + 400 * np.sin(t_ms / 300), "y": t_ms / 1000}
    trial = one_trial(cursor)

    response = admin_client.get(f"/dashboard/own/trials/{trial.pk}/")

    assert len(response.content) < 2_000_000
    assert 1_000_000 in response.context["replay"]["hand"]["t_ms"]


@pytest.mark.parametrize("event", ["mousemove", "scroll"])
def test_trial_of_one_row_has_every_page_and_its_text_stays_text(admin_client, event):
    trial = one_trial({"t_ms": [5.0], "x": 1.0, "y": 2.0, "event": event}, stimulus_id="<b>page</b>")

    for path in ("trials/", f"trials/{trial.pk}/", "heat-maps/"):
        response = admin_client.get(f"/dashboard/own/{path}")
        assert response.status_code == 200
        assert "<b>page" not in response.text
