"""Runs on real Celery workers."""

import json
from contextlib import ExitStack

import pytest

from studyapp.analyses import services
from studyapp.local import processes
from studyapp.locks import Lock, held_keys
from studyapp.management.waiting import assist
from studyapp.models import Artifact, Run, TrialMeasures
from studyapp.runs import engine, storage
from tests.support.installation import readtrace, status, wait_for
from tests.support.runs import SMALL, finished_run, small_study

pytestmark = pytest.mark.django_db(transaction=True)


def ended(run):
    wait_for(lambda: Run.objects.exclude(status="running").filter(pk=run.pk).exists(), seconds=300)
    run.refresh_from_db()
    assert run.status == "finished", run.error
    return run


def all_results(run):
    tables = storage.load_tables(run, *run.tables.values_list("name", flat=True))
    return run.summary, {name: table.to_csv() for name, table in tables.items()}


def test_the_command_with_its_own_workers_or_with_those_on_redis_gives_the_result_of_one_process(
    redis_url, monkeypatch
):
    study = small_study(participants=3)
    command = ("analyze", "small", "--grid", "quick", "--max-k", "6", "--json")
    expected = all_results(finished_run(study, max_k=6, sample_size=3000))

    for broker, running in (("", 0), (redis_url, 2)):
        Artifact.objects.all().delete()
        monkeypatch.setenv("CELERY_BROKER_URL", broker)
        with ExitStack() as stack:
            for child in processes.start_workers(running):
                stack.callback(child.kill)
            wait_for(lambda running=running: len(held_keys(Lock.WORKER)) == running)
            printed = json.loads(readtrace(*command, READTRACE_WORKERS=2).stdout)

        assert all_results(Run.objects.get(pk=printed["run"])) == expected
        wait_for(lambda: not held_keys(Lock.WORKER), seconds=10)


def test_a_commands_assistant_does_the_units_first_and_measures_only_its_own_study_when_there_are_none():
    study, _ = small_study(participants=3), small_study("other", participants=1)
    run = services.start_run(study=study, **SMALL)

    while Run.objects.get(pk=run.pk).status == "running":
        assert assist(study.pk)
        assert not TrialMeasures.objects.exists()
    while assist(study.pk):
        pass

    assert ended(run)
    assert set(TrialMeasures.objects.values_list("pk")) == set(study.trials.values_list("pk"))


def test_run_goes_on_when_the_broker_is_down(monkeypatch):
    def refuse(count):
        raise ConnectionError

    monkeypatch.setattr(engine, "wake_workers", refuse)

    assert finished_run(small_study(participants=1), label="").summary["trials"] == 2


def test_run_survives_a_killed_worker_and_repeats_no_finished_unit(worker, site):
    run = services.start_run(study=small_study(), label="", **SMALL)
    wait_for(lambda: run.units.filter(stage="sweep", done=True).exists(), seconds=300)
    assert status(f"{site.url}/healthz") == 200

    worker.kill()
    wait_for(lambda: status(f"{site.url}/healthz") == 503)
    finished = list(run.units.filter(done=True).values_list("pk", flat=True))
    assert Run.objects.get().status == "running"
    processes.revive([worker])

    assert ended(run).summary["trials"] == 8
    assert set(run.units.filter(pk__in=finished).values_list("attempts", flat=True)) == {1}
