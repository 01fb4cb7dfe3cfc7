import csv
import io
import json
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.core.management import call_command
from django.db import connection

from analysis.errors import InputError
from studyapp.capture.selectors import areas_table, cursor_table, layouts
from studyapp.capture.services import begin_page_load
from studyapp.capture.wire import Layout
from studyapp.exchange import archive, export_tables, exporting, records
from studyapp.exchange.exporting import write_export, zip_export
from studyapp.exchange.importing import import_files
from studyapp.models import Answer, GazeTarget, StepTiming, Study
from studyapp.participation.withdrawal import withdraw
from studyapp.simulation.services import simulate
from studyapp.studies.definition import definition_of
from studyapp.studies.files import read_study_file
from studyapp.trials.fixations import fixations_table, store_fixations
from studyapp.trials.tables import analysable_trials, collected_trials, trials_table
from studyapp.trials.variables import study_variables
from tests.support.capture import layout, recording, send
from tests.support.exchange import rows, write
from tests.support.installation import readtrace
from tests.support.live import catch_up, make_site, post, view_update
from tests.support.release_fixtures import RELEASED
from tests.support.studies import open_study

pytestmark = pytest.mark.django_db

HOSTILE = ["=1+1", 'say "hi", then\r\nleave ', "'=2", "-3", "@x;=4", "<b>表 é</b>", " NA", "007", "true", "\tcmd"]


@pytest.fixture
def study(monkeypatch):
    """Two analysable people, one excluded, one unfinished and a preview, with hostile text wherever it can be."""
    monkeypatch.setattr(export_tables, "TRACKED_AT_ONCE", 3)
    monkeypatch.setattr("studyapp.capture.selectors.CHUNK_TRIALS", 3)
    monkeypatch.setattr(export_tables, "ROWS_AT_ONCE", 100)
    monkeypatch.setattr(archive, "ROWS_AT_ONCE", 100)
    study = simulate(slug="news", participants=5)
    first, _, excluded, unfinished, preview = people = list(study.participants.order_by("code"))
    excluded.exclusion_reason, unfinished.status, preview.is_preview = "=asleep,\nall along", "active", True
    first.code, first.recruitment_id, first.personal_code = "=007", "SECRET-ID", "SECRET-CODE"
    for person in people:
        person.save()
    for trial, text in zip(study.trials.order_by("code"), HOSTILE, strict=True):
        trial.columns |= {"+remark": text, "digits": "12", "gain": -0.1 * trial.pk, "done": trial.pk % 2 == 0}
        trial.save()
    for number, value in enumerate([*HOSTILE, -2.5, 7, ["a", "=b"], ""]):
        first.answers.create(questionnaire="exit", item=f"q{number}", value=value)
    trial = first.trials.earliest("code")
    trial.code = "-1"
    trial.save()
    trial.gaze_targets.create(number=1, shown_at_ms=1.7e12, clicked_at_ms=1.7e12 + 0.5, x=1, y=2, geometry={"a": [1]})
    store_fixations({"-1": trial}, cursor_table([trial]).dropna().head(3).assign(duration_ms=1 / 3))
    return study


def everything(study):
    trials = collected_trials(study)
    people = study.participants.filter(is_preview=False).order_by("code")
    answers = Answer.objects.filter(participant__in=people).order_by("pk")
    return {
        "tables": [rows(table(trials)) for table in (trials_table, cursor_table, areas_table, fixations_table)],
        "layouts": [layouts(trial) for trial in trials],
        "people": list(people.values("code", "status", "exclusion_reason", "cell", "ranking", "flags", "started_at")),
        "answers": list(answers.values("participant__code", "trial__code", "item", "value", "scale", "score")),
        "timings": list(StepTiming.objects.filter(participant__in=people).order_by("pk").values("step", "shown_at")),
        "targets": list(GazeTarget.objects.filter(trial__in=trials).values("clicked_at_ms", "click_x", "geometry")),
        "variables": [
            each if each.role == "factor" else replace(each, levels=()) for each in study_variables(study).values()
        ],
        "simulated": study.simulated,
    }


def table(folder, name):
    with (folder / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_an_export_imports_again_without_loss_and_exports_the_same(study, tmp_path):
    zipped = write(tmp_path, "news.zip", b"".join(zip_export(study)))

    copy = import_files(slug="copy", export=zipped).study

    assert everything(copy) == everything(study)
    assert import_files(slug="copy", export=zipped).summary == "nothing new"
    assert import_files(slug="news", export=zipped).summary == "nothing new"
    with zipfile.ZipFile(zipped) as first:
        for path in write_export(study=copy, folder=tmp_path / "again")[2:]:
            if path.name != "measures.csv":  # An imported trial may be a single reach, and has those measures too.
                assert path.read_bytes() == first.read(path.name), path.name


def test_a_recording_with_a_reload_and_a_resize_imports_again_without_loss(client, tmp_path):
    study = open_study(short=True)
    trial = study.trials.create(participant=study.participants.create(code="p", version=study.versions.get()), code="t")
    for width in (800, 900):
        moves = [("mousemove", 10.1, 5.3, 7), ("click", 20.7, -3, 900.9), ("hidden", 30, 0, 0)]
        (batch,) = recording(begin_page_load(trial), moves)
        send(client, batch | {"layouts": [layout(viewport=[width, 600], areas=[["=body", 1.5, 2, 3, 4]])]})
    write_export(study=study, folder=tmp_path)

    copy = import_files(slug="copy", export=tmp_path).study

    assert len(layouts(copy.trials.get())) == 2
    assert everything(copy) == everything(study)
    assert import_files(slug=study.slug, export=tmp_path).summary == "nothing new"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("form", ["folder", "zip"])
def test_an_export_is_of_one_moment_and_makes_nobody_wait(form, tmp_path):
    study = simulate(slug="news", participants=2)
    before = {path.name: path.read_bytes() for path in write_export(study=study, folder=tmp_path / "before")[1:]}

    def change():
        withdraw(participant=study.participants.get(code="sim00001"))
        study.trials.update(columns={"interest": 0})
        connection.close()

    def meanwhile(items, stage):
        if stage == "Writing trials":
            with ThreadPoolExecutor() as elsewhere:
                elsewhere.submit(change).result()
        return items

    if form == "folder":
        during = {
            path.name: path.read_bytes() for path in write_export(study=study, folder=tmp_path, progress=meanwhile)
        }
    else:
        pieces = zip_export(study)
        first = next(pieces)
        meanwhile((), "Writing trials")
        with zipfile.ZipFile(io.BytesIO(first + b"".join(pieces))) as zipped:
            during = {name: zipped.read(name) for name in zipped.namelist()}

    assert [name for name in before if during[name] != before[name]] == []
    assert study.participants.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_download_that_is_broken_off_leaves_its_connection_able_to_write():
    study = open_study(short=True)
    pieces = zip_export(study)
    next(pieces)

    pieces.close()

    assert not connection.in_atomic_block
    assert study.participants.create(code="p").pk


def test_an_export_does_not_bring_back_a_person_who_withdrew_from_its_copy(study, tmp_path):
    write_export(study=study, folder=tmp_path)
    copy = import_files(slug="copy", export=tmp_path).study
    for each in (study, copy):
        withdraw(participant=each.participants.get(code="=007"))

    assert import_files(slug="copy", export=tmp_path).summary == "nothing new"
    assert everything(copy) == everything(study)


def test_the_trials_table_alone_keeps_excluded_and_unfinished_people_out(study, tmp_path):
    call_command("export", "news", str(tmp_path), stdout=io.StringIO())

    copy = import_files(slug="copy", files=[(kind, tmp_path / f"{kind}.csv") for kind in ("cursor", "trials")]).study

    assert set(analysable_trials(copy).values_list("participant__code", flat=True)) == {"=007", "sim00002"}
    assert (copy.trials.count(), copy.simulated) == (8, True)
    assert {row["study_version"] for row in table(tmp_path, "trials.csv")} == {"1"}


def test_an_export_is_safe_to_open_and_share_and_explains_every_column(study, tmp_path):
    paths = write_export(study=study, folder=tmp_path)

    codebook = {(row["table"], row["column"]): row["meaning"] for row in table(tmp_path, "codebook.csv")}
    assert read_study_file(paths[-1].read_bytes(), "study-version-1.yaml")[0] == definition_of(study.versions.get())
    for path in paths[2:-1]:
        text = path.read_text(encoding="utf-8")
        header, *lines = csv.reader(io.StringIO(text))
        assert "SECRET" not in text
        assert "sim00005" not in text  # The preview.
        assert all(codebook[path.stem, name] for name in header)
        for cell in {cell for line in [header, *lines] for cell in line if cell.startswith(tuple("=+-@\t"))}:
            assert float(cell) <= 0
    assert codebook["answers", "pre_panas.interested"].lower().startswith("interested (1 = very slightly")


def test_no_stored_field_is_missing_from_the_export():
    for described in (records.ANSWERS, records.TIMINGS, records.TARGETS):
        stored = {field.attname for field in described.model._meta.fields} - {"id"}
        assert stored <= {column.name for column in described.columns}
    assert set(Layout.model_fields) <= {column.name for column in records.LAYOUT_COLUMNS}


def test_variables_are_proposed_on_the_command_line_and_an_export_carries_their_corrections(tmp_path):
    trials = write(tmp_path, "t.csv", "trial_id,participant_id,effort,size\na,p,2,12\nb,p,5,16\n")
    call_command(
        "import",
        "lab",
        "--trials",
        trials,
        "--variable",
        "effort=1-7",
        stdout=io.StringIO(),
        stderr=(said := io.StringIO()),
    )
    assert (
        "effort: outcome, rating from 1 to 7, for each trial\nsize: outcome, number, for each trial (proposed)"
        in said.getvalue()
    )
    call_command("variables", "lab", "--variable", "size=factor", stdout=io.StringIO())

    write_export(study=Study.objects.get(), folder=tmp_path / "out")
    report = import_files(slug="copy", export=tmp_path / "out")

    assert (report.variables, report.proposed) == (study_variables(Study.objects.get(slug="lab")), set())
    entries = [
        [row[name] for name in ("role", "type", "levels", "high")] for row in table(tmp_path / "out", "codebook.csv")
    ]
    assert entries[2:4] == [["outcome", "rating", "", "7"], ["factor", "category", "12; 16", ""]]


def test_measures_are_exported_for_each_trial_and_area(tmp_path):
    files = {
        "cursor": "trial_id,participant_id,t_ms,x,y\na,p,0,0,0\na,p,100,30,40\na,p,300,30,140\na,p,400,30,150\n",
        "areas": "trial_id,name,x,y,width,height\na,ad,20,20,50,50\n",
    }
    study = import_files(slug="lab", files=[(kind, write(tmp_path, kind, text)) for kind, text in files.items()]).study

    write_export(study=study, folder=tmp_path / "out")

    ((trial,), (area,)) = (table(tmp_path / "out", f"{name}.csv") for name in ("measures", "area_measures"))
    # Steps of 50, 100 and 10 px. The cursor is in the ad from 100 to 300 ms.
    assert [trial[name] for name in ("participant_id", "time_ms", "path_px", "ad_cursor_ms")] == [
        "p",
        "400",
        "160",
        "200",
    ]
    assert [area[name] for name in ("source", "name", "total_ms", "visits")] == ["cursor", "ad", "200", "1"]


def test_a_studys_own_factors_are_in_its_trials_and_its_codebook(tmp_path):
    study = open_study(short=True)
    columns = {"condition": "uninteresting", "genre": "science"}
    study.trials.create(
        participant=study.participants.create(code="p", version=study.versions.get()), code="t", columns=columns
    )

    write_export(study=study, folder=tmp_path)

    entry = next(row for row in table(tmp_path, "codebook.csv") if row["column"] == "condition")
    assert (entry["role"], entry["unit"], table(tmp_path, "trials.csv")[0]["condition"]) == (
        "factor",
        "trial",
        "uninteresting",
    )


KILLED_WRITER = """
import os, pathlib, signal, sys
from studyapp.files import write_files

def pieces():
    yield "half"
    os.kill(os.getpid(), signal.SIGKILL)

write_files(pathlib.Path(sys.argv[1]), {"answers.csv": ["private"], "cursor.csv": pieces()})
"""


def test_a_killed_export_leaves_the_earlier_one_and_nothing_else(tmp_path):
    write(tmp_path, "answers.csv", "earlier")

    assert subprocess.run([sys.executable, "-c", KILLED_WRITER, tmp_path]).returncode == -signal.SIGKILL
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"answers.csv": "earlier"}


def test_a_long_trial_is_exported_a_part_at_a_time(tmp_path):
    log = "trial_id,t_ms,x,y,event\n" + "".join(f"a,{n},{n % 99},2,mousemove\n" for n in range(250_000))
    study = import_files(slug="long", files=[("cursor", write(tmp_path, "a.csv", log))]).study

    pieces = list(exporting.export_files(study)["cursor.csv"])

    assert "".join(pieces) == log
    assert max(piece.count("\n") for piece in pieces) < 250_000


@pytest.mark.django_db(transaction=True)
def test_the_command_measures_every_trial_on_several_cores(tmp_path):
    """Trial n lasts n ms and moves n px. They make three chunks."""
    numbers = range(1, 1201)
    log = "trial_id,t_ms,x,y\n" + "".join(f"t{n:04},0,0,0\nt{n:04},{n},{n},0\n" for n in numbers)
    study = import_files(slug="many", files=[("cursor", write(tmp_path, "a.csv", log))]).study

    readtrace("export", "many", tmp_path / "out", READTRACE_WORKERS=3)

    measures = table(tmp_path / "out", "measures.csv")
    assert [(row["time_ms"], row["path_px"]) for row in measures] == [(str(n), str(n)) for n in numbers]
    assert not study.trials.filter(measures=None).exists()


def test_an_export_replaces_only_an_earlier_one_of_its_study(tmp_path):
    study = import_files(
        slug="lab", files=[("trials", write(tmp_path, "trials.csv", "trial_id,participant_id\na,b"))]
    ).study
    for _ in range(2):
        write_export(study=study, folder=tmp_path / "out")

    with pytest.raises(InputError, match=r"already has trials\.csv"):
        write_export(study=study, folder=tmp_path)

    assert (tmp_path / "trials.csv").read_text() == "trial_id,participant_id\na,b"
    assert table(tmp_path / "out", "cursor.csv") == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("export.json", json.dumps({"format": 3}), "needs a newer Readtrace"),
        ("timings.csv", "participant_id,step,shown_at,finished_at\nb,s,soon,\n", "line 2: shown_at 'soon'"),
        ("timings.csv", "participant_id,step,shown_at,finished_at\nc,s,2024-01-01T00:00Z,\n", "names 'c'"),
        ("timings.csv", "participant_id,step,shown_at,finished_at\nb,s,,\n", "cannot be stored"),
        pytest.param(
            "answers.csv",
            f"{','.join(column.name for column in records.ANSWERS.columns)}\nb,,q,i,{'[' * 900}{']' * 900},json,,\n",
            "line 2: value .* does not fit its value_type",
            id="nested",
        ),
    ],
)
def test_a_changed_export_is_refused_with_the_cause(tmp_path, name, content, message):
    study = import_files(slug="lab", files=[("trials", write(tmp_path, "t.csv", "trial_id,participant_id\na,b"))]).study
    write_export(study=study, folder=tmp_path / "out")
    write(tmp_path / "out", name, content)

    with pytest.raises(InputError, match=message):
        import_files(slug="copy", export=tmp_path / "out")


def test_a_title_that_cannot_be_stored_loses_only_those_characters(tmp_path):
    study = import_files(slug="lab", files=[("trials", write(tmp_path, "t.csv", "trial_id,participant_id\na,b"))]).study
    write_export(study=study, folder=tmp_path / "out")
    write(tmp_path / "out", "export.json", json.dumps({"format": 1, "title": "My\0 lab\ud800"}))

    assert import_files(slug="copy", export=tmp_path / "out").study.title == "My lab"


def test_an_export_of_format_1_takes_its_variables_from_its_study_files():
    report = import_files(slug="old", export=RELEASED / "0.1.0/export.zip")

    attention = report.variables["focused_attention"]
    assert (attention.type, report.variables["condition"].role, report.proposed) == ("rating", "factor", set())


def test_a_live_site_exports_the_same_tables_and_imports_again(client, tmp_path):
    site = make_site()
    post(client, site, view_update(path="/story"))
    catch_up()

    write_export(study=site.study, folder=tmp_path)

    assert [row["stimulus_id"] for row in table(tmp_path, "trials.csv")] == ["/story"]
    assert [row["time_ms"] for row in table(tmp_path, "measures.csv")] == ["4000"]
    copy = import_files(slug="copy", export=tmp_path).study
    assert rows(cursor_table(copy.trials.all())) == rows(cursor_table(site.study.trials.all()))
