"""oTree 6 on PostgreSQL, with a live page that writes each batch to one JSON field and acknowledges it."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support.installation import free_port, status, wait_for

PROJECT = {
    "settings.py": """
SESSION_CONFIGS = [dict(name="reading", app_sequence=["reading"], num_demo_participants=1)]
SESSION_CONFIG_DEFAULTS = dict(real_world_currency_per_point=1, participation_fee=0)
LANGUAGE_CODE = "en"
SECRET_KEY = "benchmark"
""",
    "reading/__init__.py": """
import json
from otree.api import *

class C(BaseConstants):
    NAME_IN_URL = "reading"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1

class Subsession(BaseSubsession):
    pass

class Group(BaseGroup):
    pass

class Player(BasePlayer):
    samples = models.LongStringField()

class Read(Page):
    @staticmethod
    def live_method(player, data):
        player.samples = json.dumps(data)  # Appending, as a real study must, would cost oTree more.
        return {player.id_in_group: data["sequence"]}

page_sequence = [Read]
""",
    "reading/Read.html": "{{ block content }}An article.{{ endblock }}",
    "_static/empty.css": "",
    # One participant, who sends the batches on standard input and waits for each acknowledgement.
    "participant.py": """
import asyncio, html, json, re, sys, urllib.request
import websockets

async def main(site):
    order = json.dumps({"session_config_name": "reading", "num_participants": 1}).encode()
    session = json.load(urllib.request.urlopen(f"http://{site}/api/sessions", order))
    page = urllib.request.urlopen(session["session_wide_url"]).read().decode()
    path = html.unescape(re.search('id="otree-live" data-socket-url="(.*?)"', page)[1])
    async with websockets.connect(f"ws://{site}{path}", compression=None, ping_interval=None) as socket:
        for line in sys.stdin:
            for batch in json.loads(line):
                await socket.send(json.dumps(batch))
                assert json.loads(await socket.recv())["live_method_payload"] == batch["sequence"]
            print("acknowledged", flush=True)

asyncio.run(main(sys.argv[1]))
""",
}


@contextmanager
def otree(folder: Path, database_url: str) -> Iterator[tuple[str, int, Callable[[list[dict]], None]]]:
    """Install and run oTree in the folder. Yield its version, its process id and a function that sends it batches."""
    uv = shutil.which("uv", path=Path(sys.executable).parent) or "uv"
    programs, project = folder / "venv" / "bin", folder / "project"
    subprocess.run([uv, "venv", "-q", "-p", sys.executable, programs.parent], check=True)
    subprocess.run([uv, "pip", "install", "-q", "-p", programs.parent, "otree>=6,<7", "psycopg2-binary"], check=True)
    version = next(programs.parent.glob("lib/*/site-packages/otree-*.dist-info")).stem.partition("-")[2]
    for name, text in PROJECT.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)

    address = f"127.0.0.1:{free_port()}"
    environment = {"PATH": f"{programs}:{os.defpath}", "DATABASE_URL": database_url, "OTREE_PRODUCTION": "1"}
    options = {"cwd": project, "env": environment}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([programs / "otree", "prodserver", address], process_group=0, **quiet, **options) as server:
        try:
            wait_for(lambda: status(f"http://{address}/demo"))
            command = [programs / "python", "participant.py", address]
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options) as participant:

                def send(batches: list[dict]) -> None:
                    participant.stdin.write(json.dumps(batches).encode() + b"\n")
                    participant.stdin.flush()
                    if not participant.stdout.readline():
                        raise SystemExit("oTree did not acknowledge the batches.")

                yield version, server.pid, send
        finally:
            os.killpg(server.pid, signal.SIGKILL)
