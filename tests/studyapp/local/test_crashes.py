"""Killing each part of a running installation while 200 simulated participants take a study."""

import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import psycopg2
from django.urls import reverse

from studyapp.local.home import socket_folder
from tests.support.crowd import Person
from tests.support.installation import Installation, status, wait_for

OPEN_STUDY = "from tests.support.studies import open_study; open_study('news', short=True, design='assigned')"


def kill(process):
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            each.kill()


def test_no_acknowledged_batch_or_answer_is_lost_or_doubled(tmp_path, monkeypatch, request):
    with Installation(tmp_path / "home", PYTHONPATH=request.config.rootpath) as installation:
        installation.up()
        installation.run("shell", "-c", OPEN_STUDY)
        monkeypatch.setenv("READTRACE_HOME", str(installation.home))

        def query(sql):
            address = {"host": str(socket_folder()), "user": "readtrace", "dbname": "postgres"}
            with closing(psycopg2.connect(**address)) as connection, connection.cursor() as cursor:
                cursor.execute(sql)
                return cursor.fetchall()

        def child(name):
            return next(each for each in psutil.Process(installation.process.pid).children() if name in each.cmdline())

        def database():
            return psutil.Process(int((installation.home / "postgres" / "postmaster.pid").read_text().split()[0]))

        link, deadline = reverse("participation:enter", args=["news"]), time.monotonic() + 240
        people = [Person(number, installation.url, link, deadline) for number in range(200)]
        slowly = threading.Event()
        slowly.set()
        with ThreadPoolExecutor(len(people)) as pool:
            taking = [pool.submit(person.take_study, slowly) for person in people]
            try:
                for victim, answers in ((lambda: child("serve"), 10), (lambda: child("worker"), 0), (database, 150)):
                    wait_for(lambda answers=answers: sum(len(person.answers) for person in people) >= answers)
                    killed = victim()
                    kill(killed)
                    wait_for(lambda killed=killed: not killed.is_running() or killed.status() == "zombie")
                    time.sleep(0.3)
                    wait_for(lambda: status(f"{installation.url}/healthz") == 200)
                installation.run("backup", tmp_path / "during.backup")
            finally:
                slowly.clear()
            for each in taking:
                each.result()

        batches = query(
            "SELECT token::text, sequence FROM studyapp_batch JOIN studyapp_pageload p ON p.id = page_load_id"
        )
        answers = query(
            "SELECT code, array_agg(value ORDER BY trial_id) FROM studyapp_answer"
            " JOIN studyapp_participant AS person ON person.id = participant_id GROUP BY code"
        )
        assert sum(person.failures for person in people) > 0, "The kills met no request."
        assert sorted(batches) == sorted(each for person in people for each in person.batches)
        assert dict(answers) == {person.url.split("/")[-2]: person.answers for person in people}
        assert query("SELECT status, count(*) FROM studyapp_participant GROUP BY 1") == [("completed", 200)]
        assert not any(token in installation.errors() for token, _ in batches)

    # The foreign keys would refuse a backup whose tables were copied at different moments.
    Installation(tmp_path / "restored").run("restore", tmp_path / "during.backup")
    assert zipfile.ZipFile(tmp_path / "during.backup").read("tables/studyapp_answer").count(b"\n") >= 100
