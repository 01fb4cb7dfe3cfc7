from django.core.management import call_command

from tests.support.installation import status


def test_health_check_fails_while_no_worker_runs(site):
    assert status(f"{site.url}/healthz") == 503


def test_migrations_match_the_models(db, capsys):
    call_command("makemigrations", dry_run=True, interactive=False)

    assert capsys.readouterr().out == "No changes detected\n"
