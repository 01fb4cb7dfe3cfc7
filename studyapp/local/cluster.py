"""The private PostgreSQL cluster in the data folder."""

import os
import pwd
import shutil
import stat
import subprocess
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import psutil
import psycopg2

from studyapp.local.errors import SetupError
from studyapp.local.home import home, socket_folder
from studyapp.local.programs import find_programs, packaged_folder

ROLE = "readtrace"
START_SECONDS = 120
SERVER_SETTINGS = {
    "listen_addresses": "",  # The socket alone: its folder's permissions are the access control.
    "port": 5432,
    "max_connections": 200,
    "shared_buffers": "256MB",
    "jit": "off",
    # A failed statement may quote a participant's answers.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


class Cluster:
    """Creates, starts and stops the cluster. The caller makes sure that only one process does so at a time."""

    def __init__(self) -> None:
        self.folder = home() / "postgres"
        self.log = home() / "postgres.log"

    def answers(self) -> bool:
        """Say whether the server accepts connections."""
        if not socket_folder().exists():
            return False
        self._check_socket_folder()
        try:
            psycopg2.connect(host=str(socket_folder()), port=5432, user=ROLE, dbname="postgres").close()
        except psycopg2.OperationalError:
            return False
        return True

    def start(self) -> None:
        """Return once the server answers, creating the cluster or recovering it from a crash if need be."""
        if self.answers():
            return
        if not socket_folder().exists():
            self._make_private(socket_folder())
        if not self.folder.exists():
            self._create()
        deadline = time.monotonic() + START_SECONDS
        server: subprocess.Popen[bytes] | None = None
        failures = 0
        while not self.answers():
            if server is not None and server.poll() is not None:
                # After a kill, the old server's children hold its shared memory for a moment.
                server, failures = None, failures + 1
                time.sleep(0.5)
            if failures > 20 or time.monotonic() > deadline:
                raise SetupError(f"PostgreSQL did not start. The end of {self.log}:\n{self.log.read_text()[-800:]}")
            if server is None and self._server() is None:
                server = self._launch()
            time.sleep(0.02)

    def stop(self) -> None:
        """Shut the server down cleanly."""
        if server := self._server():
            with suppress(psutil.NoSuchProcess):
                server.send_signal(2)  # PostgreSQL's fast shutdown.
            deadline = time.monotonic() + START_SECONDS
            while self._server() and time.monotonic() < deadline:
                time.sleep(0.02)
        shutil.rmtree(socket_folder(), ignore_errors=True)

    def _server(self) -> psutil.Process | None:
        """Return the live server. After a crash or a reboot, the recorded process id may be another program's."""
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            pid, _, started, *_ = (self.folder / "postmaster.pid").read_text().splitlines()
            process = psutil.Process(int(pid))
            if process.status() != psutil.STATUS_ZOMBIE and process.name() == "postgres":
                ours = any(str(socket_folder()) in part for part in process.cmdline())
                return process if ours or abs(process.create_time() - int(started)) < 5 else None
        return None

    def _launch(self) -> "subprocess.Popen[bytes]":
        for stale in (self.folder / "postmaster.pid", socket_folder() / ".s.PGSQL.5432.lock"):
            _disown(stale)
        settings = {**SERVER_SETTINGS, "unix_socket_directories": socket_folder()}
        return self._spawn("postgres", self.folder, [f"--{name}={value}" for name, value in settings.items()])

    def _create(self) -> None:
        # Built aside and renamed, so that a kill in the middle leaves no half-made cluster.
        draft = home() / f"postgres.new-{os.getpid()}"
        for abandoned in home().glob("postgres.new-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        self._make_private(draft)
        if self._spawn("initdb", draft, ["-U", ROLE, "--auth=trust", "--encoding=UTF8", "--locale=C"]).wait():
            raise SetupError(
                f"The database could not be created. The end of {self.log}:\n{self.log.read_text()[-800:]}"
            )
        draft.rename(self.folder)

    def _spawn(self, program: str, folder: Path, arguments: list[str]) -> "subprocess.Popen[bytes]":
        as_root = os.geteuid() == 0
        # The unprivileged user may be unable to walk down to the folder (under /root, say). Linux lets us hand it
        # the open folder instead, which leaves the permissions of the folders above as they are.
        handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        path = f"/proc/self/fd/{handle}" if as_root and Path("/proc/self/fd").is_dir() else folder
        self.log.touch(mode=0o600)
        try:
            with self.log.open("ab") as log:
                return subprocess.Popen(
                    [self._programs / program, "-D", path, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd="/",
                    env={"PATH": os.defpath, "LC_ALL": "C"},
                    pass_fds=[handle],
                    start_new_session=True,  # Ctrl-C must reach it last, after the programs that write to it.
                    user=self._owner.pw_uid if as_root else None,
                    group=self._owner.pw_gid if as_root else None,
                    extra_groups=[] if as_root else None,
                )
        finally:
            os.close(handle)

    @property
    def _programs(self) -> Path:
        made_by = self.folder / "PG_VERSION"
        programs = find_programs(int(made_by.read_text()) if made_by.exists() else None)
        packaged = packaged_folder()
        if os.geteuid() != 0 or packaged is None or not programs.is_relative_to(packaged):
            return programs
        # Root's own virtual environment may be closed to the unprivileged user, who then runs a copy.
        copies = socket_folder() / "programs"
        if not copies.exists():
            for part in packaged.parent.glob(f"{packaged.name}*"):
                shutil.copytree(part, copies / part.name, symlinks=True)
            for path in (copies, *copies.rglob("*")):
                os.chown(path, self._owner.pw_uid, self._owner.pw_gid, follow_symlinks=False)
        return copies / programs.relative_to(packaged.parent)

    @cached_property
    def _owner(self) -> pwd.struct_passwd:
        """The user that the server runs as. PostgreSQL refuses root."""
        if os.geteuid() != 0:
            return pwd.getpwuid(os.geteuid())
        if self.folder.exists() and self.folder.stat().st_uid != 0:
            return pwd.getpwuid(self.folder.stat().st_uid)
        with suppress(KeyError):
            return pwd.getpwnam("postgres")
        return pwd.getpwnam("nobody")

    def _make_private(self, folder: Path) -> None:
        folder.mkdir(mode=0o700)
        if os.geteuid() == 0:
            os.chown(folder, self._owner.pw_uid, self._owner.pw_gid)

    def _check_socket_folder(self) -> None:
        found = socket_folder().lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != self._owner.pw_uid or found.st_mode & 0o077:
            raise SetupError(f"{socket_folder()} is not the database's own private folder. Remove it and try again.")


def _disown(lock_file: Path) -> None:
    """Write our own process id into a dead server's lock file, which PostgreSQL then knows to be stale.

    It would otherwise refuse to start while the old id is a zombie's or has been given to another program. The file
    itself must stay: from it, PostgreSQL learns whether children of the old server are still at work.
    """
    with suppress(FileNotFoundError):
        _, _, rest = lock_file.read_text().partition("\n")
        if rest:
            lock_file.write_text(f"{os.getpid()}\n{rest}")
        else:
            lock_file.unlink()
