"""A zip archive that is sent while its files are still being made."""

import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import IO

from studyapp.capture.batches import chunked
from studyapp.exchange.pipeline import in_a_thread

BATCH_BYTES = 2**18  # Smaller pieces go together, since each hand-over between threads takes time.


def zip_stream(files: Mapping[str, Iterable[str]]) -> Iterator[bytes]:
    """Yield an archive of files, each of which is one or more pieces of text."""
    pieces = ((name, piece.encode()) for name, own in files.items() for piece in own)
    batches = chunked(pieces, lambda piece: len(piece[1]), BATCH_BYTES)
    with closing(_Archive()) as archive:
        yield from in_a_thread(archive.add, zip(batches))
    yield archive.outlet.drain()


class _Archive:
    def __init__(self) -> None:
        self.outlet = _Outlet()
        self.zip = zipfile.ZipFile(self.outlet, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
        self.open: dict[str, IO[bytes]] = {}  # The latest file.

    def add(self, pieces: list[tuple[str, bytes]]) -> bytes:
        """Add each piece to the latest file, or begin the next. Return what is new of the archive."""
        for name, piece in pieces:
            if name not in self.open:
                self._end_file()
                self.open[name] = self.zip.open(name, "w", force_zip64=True)
            self.open[name].write(piece)
        return self.outlet.drain()

    def close(self) -> None:
        self._end_file()
        self.zip.close()

    def _end_file(self) -> None:
        if self.open:
            self.open.popitem()[1].close()


class _Outlet:
    """Takes what zipfile writes until it is sent."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, data: bytes, /) -> int:
        self.pieces.append(bytes(data))
        return len(data)

    def flush(self) -> None: ...

    def close(self) -> None: ...

    def drain(self) -> bytes:
        data, self.pieces = b"".join(self.pieces), []
        return data
