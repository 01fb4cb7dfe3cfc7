"""The whole installation in one file: a zip of a manifest and each table in PostgreSQL's COPY text format.

Unlike a pg_dump, it needs no client programs of the server's version, and restoring it runs no SQL from the file.
"""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg2
from django.conf import settings
from django.core.management.color import no_style
from django.db import Error, connection, transaction
from django.db.migrations import CreateModel
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from pydantic import BaseModel, ValidationError
from tqdm import tqdm

from analysis.errors import InputError
from studyapp.files import new_file
from studyapp.local.database import migrate
from studyapp.local.home import store_secret_key
from studyapp.locks import Lock, held_keys

FORMAT = 1
MAX_MANIFEST_BYTES = 1_000_000
BUFFER_BYTES = 2**16


class Manifest(BaseModel):
    """What a backup holds."""

    format: int
    secret_key: str  # Signs the tokens of participants who are in mid-study, and staff sessions.
    migrations: list[tuple[str, str]]
    tables: dict[str, list[str]]  # Each table's columns.


def write_backup(path: Path) -> None:
    """Write the database as it was at one moment. The file appears whole or not at all."""
    with new_file(path, 0o600) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        _copy_out(archive)


@transaction.atomic
def _copy_out(archive: zipfile.ZipFile) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        tables = {
            table: [column.name for column in connection.introspection.get_table_description(cursor, table)]
            for table in sorted(connection.introspection.django_table_names(only_existing=True))
        }
        migrations = list(MigrationRecorder(connection).applied_migrations())
        manifest = Manifest(format=FORMAT, secret_key=settings.SECRET_KEY, migrations=migrations, tables=tables)
        archive.writestr("manifest.json", manifest.model_dump_json(indent=1))
        for table, columns in tqdm(tables.items(), "Backing up", unit="table", delay=1):
            member: Any = archive.open(f"tables/{table}", "w", force_zip64=True)
            with io.BufferedWriter(member, BUFFER_BYTES) as buffered:  # COPY writes one row at a time.
                cursor.copy_expert(f"COPY {_table_and_columns(table, columns)} TO STDOUT", buffered)


def restore_backup(path: Path, *, replace: bool) -> None:
    """Make this installation the one in the file, and migrate it. On any error, nothing changes."""
    try:
        with zipfile.ZipFile(path) as archive, transaction.atomic():
            manifest = _read_manifest(archive, path)
            _empty_database(replace=replace)
            _copy_in(archive, manifest, path)
            migrate()
    except (zipfile.BadZipFile, zlib.error, KeyError, ValidationError, EOFError) as error:
        raise InputError(f"{path} is not a Readtrace backup, or is damaged ({type(error).__name__}).") from None
    except (Error, psycopg2.Error) as error:
        raise InputError(f"{path} could not be restored, and nothing was changed: {error}".rstrip()) from None
    store_secret_key(manifest.secret_key)


def _read_manifest(archive: zipfile.ZipFile, path: Path) -> Manifest:
    with archive.open("manifest.json") as member:
        manifest = Manifest.model_validate_json(member.read(MAX_MANIFEST_BYTES))
    known = MigrationLoader(None).disk_migrations
    if manifest.format > FORMAT or any(migration not in known for migration in manifest.migrations):
        raise InputError(f"{path} was written by a newer Readtrace. Upgrade Readtrace to restore it.")
    return manifest


def _empty_database(*, replace: bool) -> None:
    if held_keys(Lock.WORKER):
        raise InputError("Readtrace is running on this database. Stop it before restoring.")
    tables = _own_tables()
    with connection.cursor() as cursor:
        for table in {"studyapp_study", "auth_user"} & tables:
            cursor.execute(f"SELECT FROM {table} LIMIT 1")
            if cursor.rowcount and not replace:
                raise InputError(
                    "This installation already has studies or staff. Restore into an empty READTRACE_HOME, or pass "
                    "--replace to erase what is here."
                )
        for table in [*tables, "django_migrations"]:
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} CASCADE")


def _own_tables() -> set[str]:
    """Return those of the database's tables that a model has, or had in an earlier release."""
    created = {
        f"{app}_{operation.name_lower}"
        for (app, _), migration in MigrationLoader(None).disk_migrations.items()
        for operation in migration.operations
        if app == "studyapp" and isinstance(operation, CreateModel)
    }
    return created.union(connection.introspection.django_table_names()) & set(connection.introspection.table_names())


def _copy_in(archive: zipfile.ZipFile, manifest: Manifest, path: Path) -> None:
    # The rows go into the schema of the release that wrote them; later migrations then carry them forward.
    executor = MigrationExecutor(connection)
    if not any(key in manifest.migrations for key in executor.loader.replacements):
        executor.loader = MigrationLoader(connection, replace_migrations=False)  # It is from before the squash.
    graph = executor.loader.graph
    order = dict.fromkeys(key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf))
    state = executor.migrate([], [(graph.nodes[key], False) for key in order if key in manifest.migrations])
    with connection.cursor() as cursor:
        if set(manifest.tables) != {model._meta.db_table for model in state.apps.get_models(include_auto_created=True)}:
            raise InputError(f"{path} is damaged: its tables are not those of the release that wrote it.")
        with _foreign_keys_checked_last(list(manifest.tables)):
            for table, columns in tqdm(manifest.tables.items(), "Restoring", unit="table", delay=1):
                with archive.open(f"tables/{table}") as member:
                    cursor.copy_expert(f"COPY {_table_and_columns(table, columns)} FROM STDIN", member, size=2**20)
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # A migration cannot alter a table with checks pending.
        for statement in connection.ops.sequence_reset_sql(no_style(), state.apps.get_models(True)):
            cursor.execute(statement)


@contextmanager
def _foreign_keys_checked_last(tables: list[str]) -> Iterator[None]:
    """Drop the tables' foreign keys and add them again, which checks each by one join and not row by row."""
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
                format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname, pg_get_constraintdef(oid))
            FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])""",
            [tables],
        )
        statements = cursor.fetchall()
        for drop, _ in statements:
            cursor.execute(drop)
        yield
        for _, add in statements:
            cursor.execute(add)


def _table_and_columns(table: str, columns: list[str]) -> str:
    names = [psycopg2.extensions.quote_ident(name, connection.connection) for name in (table, *columns)]
    return f"{names[0]} ({', '.join(names[1:])})"
