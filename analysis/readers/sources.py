"""From a file to rows of text: unpacking, size limits, workbooks and delimited lines."""

import csv
import gzip
import io
import json
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from analysis.errors import InputError

MAX_BYTES = 2 * 2**30
MAX_WORKBOOK_BYTES = 512 * 2**20
MAX_WORKBOOK_CELLS = 20_000_000
MAX_COLUMNS = 5_000
# Eye-tracker exports, the most repetitive real files, shrink about 30-fold.
MAX_PACKING_RATIO = 200
ALWAYS_UNPACKED_BYTES = 16 * 2**20

Rows = list[tuple[int, list[str]]]  # Each row with the line on which it begins.

csv.field_size_limit(max(csv.field_size_limit(), 2**28))  # Some programs put a whole trace into one cell.


def read_bytes(path: Path) -> bytes:
    """Return the file's content, unpacked if it is gzipped."""
    try:
        size = path.stat().st_size
        if size > MAX_BYTES:
            raise _too_large(path.name, MAX_BYTES)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    if not data.startswith(b"\x1f\x8b"):
        return data
    limit = _unpacked_limit(len(data), MAX_BYTES)
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path.name} is a damaged gzip file: {error}.") from error
    if len(data) > limit:
        raise _too_large(path.name, limit)
    return data


def decode(data: bytes, name: str) -> str:
    """Return UTF-8 bytes as text."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: this is not UTF-8 text. Save the file as “CSV UTF-8” or as an xlsx workbook."
        ) from error


def read_json(path: Path) -> dict[str, Any]:
    """Return the object in a JSON file."""
    text = decode(read_bytes(path), path.name)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is not valid JSON: {error}.") from error
    if not isinstance(content, dict):
        raise InputError(f"{path.name} does not hold a JSON object.")
    return content


def split_rows(text: str, separator: str, name: str, first_line: int = 1) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows of delimited text, each with the line on which it begins."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: a quotation mark is not closed or is misplaced ({error}).") from error


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def workbook_sheets(data: bytes, name: str) -> dict[str, Rows]:
    """Return the cells of each sheet of an xlsx workbook as text."""
    import openpyxl  # Slow to load, and most files are text.

    sheets: dict[str, Rows] = {}
    cells = 0
    try:
        unpacked_bytes = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        refuse_if_too_large(name, len(data), unpacked_bytes, MAX_WORKBOOK_BYTES)
        with warnings.catch_warnings(action="ignore"):  # They concern styles and charts.
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # Many programs state a wrong size, which would cut rows off.
                rows = sheets[sheet.title] = []
                for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
                    cells += len(values) + 1
                    if cells > MAX_WORKBOOK_CELLS or line > 2**20:
                        raise InputError(f"{name} has over {MAX_WORKBOOK_CELLS:,} cells. Save it as CSV.")
                    if values:
                        rows.append((line, ["" if value is None else str(value) for value in values]))
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise InputError(f"{name} is not a readable xlsx workbook: {error}") from error
    return sheets


def refuse_if_too_large(name: str, packed_bytes: int, unpacked_bytes: int, ceiling: int = MAX_BYTES) -> None:
    if unpacked_bytes > (limit := _unpacked_limit(packed_bytes, ceiling)):
        raise _too_large(name, limit)


def _unpacked_limit(packed_bytes: int, ceiling: int) -> int:
    return min(ceiling, max(ALWAYS_UNPACKED_BYTES, MAX_PACKING_RATIO * packed_bytes))


def _too_large(name: str, limit: int) -> InputError:
    return InputError(f"{name} holds more than the limit of {limit / 2**20:,.0f} MB. Split it, or unpack it first.")
