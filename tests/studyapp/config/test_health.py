from django.contrib import admin
from django.core.management import call_command
from django.db import connection

from studyapp.capture import space
from studyapp.locks import Lock, advisory_lock
from studyapp.models import Participant
from tests.support.installation import status


def test_health_check_fails_while_no_worker_runs(site):
    assert status(f"{site.url}/healthz") == 503


def test_a_disk_without_room_fails_the_health_check_and_staff_are_told_why(admin_client, monkeypatch):
    with advisory_lock(Lock.WORKER):
        assert admin_client.get("/healthz").status_code == 200
        assert "MB free" not in admin_client.get("/admin/").text

        monkeypatch.setattr(space, "RESERVE_BYTES", 2**70)
        health = admin_client.get("/healthz")

    assert (health.status_code, health.json()["disk"]) == (503, False)
    assert "MB free. New participants" in admin_client.get("/admin/").text


def test_a_database_on_another_machine_is_tried_for_room(db, monkeypatch):
    def full(execute, sql, *rest):
        if sql.startswith("CREATE TEMP"):
            return execute("DO $$ BEGIN RAISE disk_full; END $$", None, *rest[1:])
        return execute(sql, *rest)

    monkeypatch.setenv("DATABASE_URL", "postgresql://elsewhere/")
    monkeypatch.setattr(space, "PROBE_SECONDS", 0)

    with connection.execute_wrapper(full):
        assert space.storage_problem().startswith("The database's disk is full.")
    assert space.storage_problem() == ""


def test_the_admins_pages_pass_djangos_checks():
    admin.autodiscover()  # `readtrace check` may run its checks before the URLs have loaded them.

    assert admin.site.is_registered(Participant)
    assert admin.site.check(None) == []


def test_migrations_match_the_models(db, capsys):
    call_command("makemigrations", dry_run=True, interactive=False)

    assert capsys.readouterr().out == "No changes detected\n"
