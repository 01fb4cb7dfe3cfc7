"""A file's content, unpacked and held to the limits. It is read in pieces, so that refusing it takes no memory."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from analysis.errors import InputError

MAX_BYTES = 2 * 2**30
MAX_LINES = 50_000_000
MAX_LINE_BYTES = 16 * 2**20  # Some programs put a whole trace into one cell.
MAX_DESCRIPTION_BYTES = 4 * 2**20
# Eye-tracker exports, the most repetitive real files, shrink about 30-fold.
MAX_PACKING_RATIO = 200
ALWAYS_UNPACKED_BYTES = 16 * 2**20
PIECE_BYTES = 4 * 2**20
ZIP_START = b"PK\x03\x04"


@dataclass(frozen=True)
class Source:
    """Content that can be read from its start any number of times."""

    name: str
    pieces: Callable[[], Iterator[bytes]]
    line_count: int = 0

    @cached_property
    def head(self) -> bytes:
        return next(self.pieces(), b"")

    def blocks(self) -> Iterator[bytes]:
        """Yield the content in blocks of whole lines, without a byte-order mark."""
        rest, yielded = b"", 0
        for number, piece in enumerate(self.pieces()):
            piece = piece if number else piece.removeprefix(b"\xef\xbb\xbf")
            if len(rest) + len(piece) > MAX_LINE_BYTES and not _has_line_end((rest + piece)[: MAX_LINE_BYTES + 1]):
                line = 1 + sum(map(count_line_ends, islice(self.blocks(), yielded)))
                raise InputError(f"{self.name}, line {line}: it is over the limit of {MAX_LINE_BYTES // 2**20} MB.")
            # A carriage return at the very end may be half of a Windows line end.
            feed = piece.rfind(b"\n")
            if (end := max(feed, piece.rfind(b"\r", feed + 1, -1)) + 1) or (piece and rest.endswith(b"\r")):
                block, rest = rest + memoryview(piece)[:end], piece[end:]
                yielded += 1
                yield block
            else:
                rest += piece
        if rest:
            yield rest

    def with_lines(self, change: Callable[[bytes], bytes]) -> "Source":
        """Return the content with each line changed. An emptied line keeps its number."""

        def changed(block: bytes) -> bytes:
            return b"".join(change(line) + b"\n" for line in block.splitlines())

        return replace(self, pieces=lambda: map(changed, self.blocks()))


def open_source(path: Path) -> Source:
    """Return the file, once a first reading has found it within the limits."""
    source = Source(path.name, partial(unpacked_pieces, path))
    if source.head.startswith(ZIP_START):
        return source
    if len(head := source.head) < PIECE_BYTES:  # It is the whole file.
        source = Source(path.name, lambda: iter([head]))
    lines = 0
    for block in source.blocks():
        if (lines := lines + count_line_ends(block)) > MAX_LINES:
            raise InputError(f"{path.name} has more than the limit of {MAX_LINES:,} lines. Split it.")
    return Source(source.name, source.pieces, lines)


def unpacked_pieces(path: Path, ceiling: int = MAX_BYTES) -> Iterator[bytes]:
    """Yield the file's content, unpacked if it is gzipped."""
    try:
        if path.exists() and not path.is_file():  # A pipe would be empty at its second reading.
            raise InputError(f"{path} cannot be read: it is a folder or a pipe, not a file.")
        size, done = path.stat().st_size, 0
        refuse_if_too_large(path.name, size, size, ceiling)
        with path.open("rb") as packed:
            file = gzip.GzipFile(fileobj=packed) if packed.peek(2).startswith(b"\x1f\x8b") else packed
            while piece := file.read(PIECE_BYTES):
                refuse_if_too_large(path.name, size, done := done + len(piece), ceiling)
                yield piece
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path.name} is a damaged gzip file: {error}.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def _has_line_end(text: bytes) -> bool:
    return b"\n" in text or b"\r" in text


def count_line_ends(block: bytes) -> int:
    codes = np.frombuffer(block, np.uint8)
    feeds = codes == ord("\n")
    if b"\r" not in block:
        return int(np.count_nonzero(feeds))
    returns = codes == ord("\r")
    return int(np.count_nonzero(feeds | returns) - np.count_nonzero(returns[:-1] & feeds[1:]))


def read_description(path: Path) -> bytes:
    """Return a small file that describes another."""
    return b"".join(unpacked_pieces(path, MAX_DESCRIPTION_BYTES))


def decode(data: bytes, name: str, first_line: int = 1) -> str:
    """Return UTF-8 bytes as text."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + count_line_ends(data[: error.start])
        raise InputError(
            f"{name}, line {line}: this is not UTF-8 text. Save the file as “CSV UTF-8” or as an xlsx workbook."
        ) from error


def read_json(path: Path) -> dict[str, Any]:
    """Return the object in a JSON file."""
    text = decode(read_description(path), path.name)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is not valid JSON: {error}.") from error
    if not isinstance(content, dict):
        raise InputError(f"{path.name} does not hold a JSON object.")
    return content


def refuse_if_too_large(name: str, packed_bytes: int, unpacked_bytes: int, ceiling: int = MAX_BYTES) -> None:
    limit = min(ceiling, max(ALWAYS_UNPACKED_BYTES, MAX_PACKING_RATIO * packed_bytes))
    if unpacked_bytes > limit:
        advice = "Split it" if unpacked_bytes > ceiling else "Unpack it first"
        raise InputError(f"{name} holds more than the limit of {limit / 2**20:,.0f} MB. {advice}.")


@contextmanager
def within_memory(what: str) -> Iterator[None]:
    """A computer may have less memory than input within the limits needs."""
    try:
        yield
    except MemoryError:
        raise InputError(f"There is not enough memory for {what}. Import fewer rows at a time.") from None
