import zipfile

import psycopg2
import pytest
from django.conf import settings
from django.db import connection

from analysis.errors import InputError
from studyapp.backup import services as backup
from studyapp.exchange.exporting import export_files
from studyapp.models import Participant, Study, Trial
from studyapp.simulation.services import simulate
from tests.support.installation import Installation
from tests.support.release_fixtures import RELEASED

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def saved(tmp_path):
    simulate(slug="kept", participants=2, effect=1, seed=0)
    Participant.objects.update(exclusion_reason='Said "\\N"\n\tand ツ\\')
    target = {"shown_at_ms": 0, "clicked_at_ms": 900, "press_ms": 87.5, "x": 400, "y": 300, "geometry": {}}
    Trial.objects.earliest("pk").gaze_targets.create(number=1, **target)
    backup.write_backup(tmp_path / "saved.backup")
    return tmp_path / "saved.backup"


def rewritten(path, name, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(path.with_name("changed"), "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return path.with_name("changed")


def test_restoring_into_an_empty_folder_gives_identical_exports(saved, tmp_path):
    restored = Installation(tmp_path / "empty")

    restored.run("restore", saved)
    restored.run("export", "kept", tmp_path / "tables")

    for name, pieces in export_files(Study.objects.get()).items():
        if name.endswith(".csv"):
            assert (tmp_path / "tables" / name).read_bytes().decode() == "".join(pieces), name
    assert "87.5" in (tmp_path / "tables/gaze_targets.csv").read_text()
    assert (restored.home / "secret-key").read_text() == settings.SECRET_KEY
    assert saved.stat().st_mode & 0o077 == 0


def test_restore_overwrites_data_only_when_asked(saved):
    Study.objects.create(slug="later")

    with pytest.raises(InputError, match="--replace"):
        backup.restore_backup(saved, replace=False)
    assert Study.objects.count() == 2

    backup.restore_backup(saved, replace=True)
    Study.objects.create(slug="next")
    assert sorted(Study.objects.values_list("slug", flat=True)) == ["kept", "next"]


def schema():
    """The tables' columns, constraints and indexes, without the order and the generated names that history decides."""
    with connection.cursor() as cursor:
        cursor.execute(
            """
            SELECT attrelid::regclass::text, concat_ws(' ', attname, format_type(atttypid, atttypmod), attnotnull,
                atthasdef, attidentity, attstorage)
            FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
            WHERE relkind = 'r' AND attnum > 0 AND NOT attisdropped
            UNION ALL SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint
            UNION ALL SELECT tablename::text, regexp_replace(indexdef, 'INDEX \\S+', 'INDEX') FROM pg_indexes
            """
        )
        return sorted(row for row in cursor if row[0].startswith("studyapp_"))


def test_an_upgraded_database_has_the_schema_of_a_new_one(saved, monkeypatch):
    monkeypatch.setattr(backup, "store_secret_key", lambda key: None)
    backup.restore_backup(RELEASED / "0.1.0" / "installation.backup", replace=True)
    upgraded = schema()

    backup.restore_backup(saved, replace=True)

    assert schema() == upgraded
    assert ("studyapp_trialmeasures", "heat bytea t f  e") in upgraded
    key = "FOREIGN KEY (trial_id) REFERENCES studyapp_trial(id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED"
    assert ("studyapp_trialmeasures", key) in upgraded


def test_restoring_drops_an_earlier_releases_tables_and_spares_an_operators_own(saved):
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE studyapp_article (); CREATE TABLE studyapp_trial_copy ()")

    backup.restore_backup(saved, replace=True)

    left = {"studyapp_article", "studyapp_trial_copy"} & set(connection.introspection.table_names())
    connection.cursor().execute("DROP TABLE IF EXISTS studyapp_trial_copy")
    assert left == {"studyapp_trial_copy"}


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("manifest.json", lambda text: text[:40], "not a Readtrace backup"),
        ("manifest.json", lambda text: text.replace(b'"format": 1', b'"format": 2'), "newer Readtrace"),
        ("tables/studyapp_trial", lambda text: b"", "nothing was changed"),
    ],
)
def test_damaged_backup_changes_nothing(saved, member, change, message):
    Study.objects.create(slug="later")

    with pytest.raises(InputError, match=message):
        backup.restore_backup(rewritten(saved, member, change), replace=True)
    assert Study.objects.count() == 2


def test_backup_holds_nothing_written_after_it_began(tmp_path, monkeypatch):
    def write_then_copy(tables, *arguments, **options):
        with psycopg2.connect(settings.DATABASE_URL) as other, other.cursor() as cursor:
            cursor.execute("UPDATE studyapp_study SET title = 'Changed meanwhile'")
        other.close()
        return tables

    Study.objects.create(slug="kept", title="As it was")
    monkeypatch.setattr(backup, "tqdm", write_then_copy)

    backup.write_backup(tmp_path / "saved")

    assert Study.objects.get().title == "Changed meanwhile"
    assert b"As it was" in zipfile.ZipFile(tmp_path / "saved").read("tables/studyapp_study")
