"""The data folder, which holds the secret key and the embedded database."""

import hashlib
import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock


def home() -> Path:
    """Return the data folder: READTRACE_HOME, else the user's own data folder."""
    return Path(os.environ.get("READTRACE_HOME") or platformdirs.user_data_dir("readtrace")).expanduser().resolve()


def socket_folder() -> Path:
    """Return where the embedded database listens. A socket's path has 107 bytes at most, so it is not under home."""
    return Path("/tmp") / f"readtrace-{os.geteuid()}-{hashlib.sha256(bytes(home())).hexdigest()[:16]}"


def secret_key() -> str:
    """Return READTRACE_SECRET_KEY, else the stored key, else "" (which Django refuses to sign with)."""
    stored = home() / "secret-key"
    return os.environ.get("READTRACE_SECRET_KEY") or (stored.read_text().strip() if stored.exists() else "")


def store_secret_key(key: str) -> None:
    """Replace the stored key, whole or not at all."""
    draft = home() / "secret-key.new"
    draft.touch(mode=0o600)
    with draft.open("w") as file:
        file.write(key)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(home() / "secret-key")


def prepare_home() -> None:
    """Create the data folder and its secret key, if they are missing."""
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(home() / "secret-key.lock"):
        if not secret_key():
            store_secret_key(secrets.token_urlsafe(50))
