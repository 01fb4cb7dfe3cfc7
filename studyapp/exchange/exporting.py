"""A study's data as tidy CSV files, made piece by piece so that memory stays flat."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from django.db import connection, transaction
from django.utils import timezone

from analysis.errors import InputError
from analysis.readers import Progress, csv_text, no_progress
from analysis.variables import to_json
from studyapp.exchange.codebook import codebook
from studyapp.exchange.export_tables import Parts, export_tables, trial_columns
from studyapp.exchange.pipeline import in_a_thread
from studyapp.exchange.redaction import Redaction
from studyapp.exchange.zipping import zip_stream
from studyapp.files import write_files
from studyapp.models import Study, StudyVersion
from studyapp.participation.quality import catch_up
from studyapp.studies.definition import definition_of
from studyapp.studies.files import write_study_file
from studyapp.trials.measures import Measures, measure
from studyapp.trials.tables import collected_trials
from studyapp.trials.variables import study_variables

FORMAT = 2
MANIFEST = "export.json"

Files = dict[str, Iterable[str]]  # Each file's text in pieces, by name.


@contextmanager
def snapshot(study: Study) -> Iterator[None]:
    """Show every query the database of one moment, whatever participants do meanwhile. It makes nobody wait."""
    catch_up(study)
    if study.kind != Study.Kind.LIVE:  # A live site's views are measured as they end.
        measure(collected_trials(study))
    outermost = not connection.in_atomic_block
    with transaction.atomic():
        with connection.cursor() as cursor:
            if outermost:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            # Cursors are read to their end. Planning for their first rows, PostgreSQL would walk every study's.
            cursor.execute("SET LOCAL cursor_tuple_fraction = 1")
        yield


def export_files(study: Study, progress: Progress = no_progress, redaction: Redaction | None = None) -> Files:
    """Return each file's name, and its text in pieces. The files agree if they are all read in one `snapshot`."""
    redaction = redaction or Redaction()
    columns = {name: is_text for name, is_text in trial_columns(study).items() if name not in redaction.columns}
    variables = {name: variable for name, variable in study_variables(study).items() if name in columns}
    measures = Measures.of(study)

    def text(name: str, parts: Parts) -> Iterator[str]:
        write = partial(csv_text, guarded=columns if name == "trials" else ())
        return in_a_thread(write, ((redaction.table(name, part), number == 0) for number, part in enumerate(parts)))

    tables = export_tables(study, columns, measures, progress)
    versions = study.versions.defer("definition").order_by("number")
    manifest = {"format": FORMAT, "study": study.slug, "title": study.title, "simulated": study.simulated}
    manifest |= {"exported_at": timezone.now().isoformat(), "variables": to_json(variables)}
    return {
        MANIFEST: [json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"],
        "codebook.csv": [csv_text(codebook(study, variables, measures.variables))],
        **{f"{name}.csv": text(name, parts) for name, parts in tables.items()},
        **{f"study-version-{version.number}.yaml": _study_file(study, version) for version in versions},
    }


def write_export(*, study: Study, folder: Path, progress: Progress = no_progress) -> list[Path]:
    """Write the files into the folder. Of what is there, only an earlier export of this study is replaced."""
    with snapshot(study):
        files = export_files(study, progress)
        if (taken := [name for name in files if (folder / name).exists()]) and _exported_study(folder) != study.slug:
            raise InputError(f"{folder} already has {taken[0]}, which is not from an export of {study.slug}.")
        write_files(folder, files)
    for unfinished in folder.glob(".unfinished-*"):  # What a killed export of release 0.1.0 left.
        shutil.rmtree(unfinished)
    return [folder / name for name in files]


def zip_export(study: Study) -> Iterator[bytes]:
    """Yield the export as a zip archive."""
    return zipped(study, lambda: export_files(study))


def zipped(study: Study, files: Callable[[], Files]) -> Iterator[bytes]:
    """Yield files of one moment as a zip archive. One thread must read it to its end or close it, as WSGI does."""
    with snapshot(study):
        yield from zip_stream(files())


def _exported_study(folder: Path) -> str | None:
    try:
        return json.loads((folder / MANIFEST).read_bytes())["study"]
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _study_file(study: Study, version: StudyVersion) -> Iterator[str]:
    yield write_study_file(study, definition_of(version)).decode()
