"""Uploaded files, which wait in the data folder between their preview and their import."""

import json
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

from django.core.files.uploadedfile import UploadedFile

from analysis.errors import InputError
from studyapp.local.home import home

KINDS = ("cursor", "trials", "gaze", "areas")
# Files that describe another file, which its reader looks for beside it.
SIDECARS = (".json", ".xml", "_events.tsv")
LIFETIME_S = 24 * 3600


@dataclass(frozen=True)
class Upload:
    """One person's files. Its folder's name holds their user id, so nobody else can reach it."""

    user_id: int
    token: UUID

    @property
    def folder(self) -> Path:
        return home() / "uploads" / f"{self.user_id}-{self.token}"

    def files(self) -> list[tuple[Any, Path]]:
        return [
            (kind, path)
            for kind in KINDS
            for path in sorted((self.folder / kind).glob("*"))
            if kind == "areas" or not path.name.lower().endswith(SIDECARS)
        ]

    def export(self) -> Path | None:
        return next((self.folder / "export").glob("*"), None)

    def progress(self, items: Sequence[Any], stage: str) -> Iterator[Any]:
        """Keep a note of the import's progress, for another request to read: its transaction shows nothing."""
        for done, item in enumerate(items):
            (self.folder / "progress.new").write_text(json.dumps({"stage": stage, "share": done / len(items)}))
            (self.folder / "progress.new").replace(self.folder / "progress")
            yield item

    def read_progress(self) -> dict[str, Any]:
        try:
            return json.loads((self.folder / "progress").read_text())
        except OSError:
            return {}

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def keep_upload(*, user_id: int, files: Mapping[str, Sequence[UploadedFile]]) -> Upload:
    """Save the files by kind, and delete uploads that were left behind."""
    upload = Upload(user_id, uuid4())
    for old in upload.folder.parent.glob("*"):
        if old.stat().st_mtime < time.time() - LIFETIME_S:
            shutil.rmtree(old, ignore_errors=True)
    for kind, uploaded in files.items():
        (upload.folder / kind).mkdir(parents=True, mode=0o700)
        for file in uploaded:
            try:
                with (upload.folder / kind / str(file.name)).open("xb") as target:
                    target.writelines(file.chunks())
            except OSError as error:
                upload.discard()
                raise InputError(f"{file.name} cannot be kept: {error.strerror}.") from error
    return upload
