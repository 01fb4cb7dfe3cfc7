"""The one way in for every table: find the header and the separator, then split the rows."""

import csv
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from analysis.errors import InputError
from analysis.readers import sources
from analysis.readers.spreadsheets import unguard
from analysis.readers.table import Table, index_names, look_up

SEPARATORS = ",\t;|"
MAX_PREAMBLE_LINES = 100
_LINE = re.compile(rb"([^\r\n]*)(\r\n|\r|\n|$)")
_LONGEST_HEADER_BYTES = 500_000

Layout = Sequence[str]  # The column patterns by which a header is known.


def read_table(path: str | os.PathLike[str], *layouts: Layout) -> Table:
    """Read CSV, TSV (gzipped or not) or xlsx. The header is the first row that best fits one of the layouts."""
    return parse_table(sources.read_bytes(Path(path)), Path(path).name, layouts)


def parse_table(data: bytes, name: str, layouts: Sequence[Layout], first_line: int = 1) -> Table:
    """Read a table from a file's unpacked bytes."""
    if sources.is_workbook(data):
        return _without_blank_rows(_from_workbook(data, name, layouts))
    return _without_blank_rows(_from_text(data, name, layouts, first_line))


def _fit(cells: list[str], layouts: Sequence[Layout]) -> tuple[float, int]:
    """Rate a row as the header: by the share of a layout's columns that it has, or else by its width."""
    index = index_names(cell for cell in cells[: sources.MAX_COLUMNS] if len(cell) < 300)
    shares = [sum(bool(look_up(index, pattern)) for pattern in layout) / len(layout) for layout in layouts]
    share = max(shares, default=0.0)
    return share, 0 if share else min(len(index), 2)


def _from_workbook(data: bytes, name: str, layouts: Sequence[Layout]) -> Table:
    found = []
    for title, rows in sources.workbook_sheets(data, name).items():
        ratings = [_fit(cells, layouts) for _, cells in rows[:MAX_PREAMBLE_LINES]]
        if ratings and max(ratings) > (0, 0):
            found.append((max(ratings), title, ratings.index(max(ratings)), rows))
    if not found:
        raise InputError(f"{name} is empty.")
    rating, _, at, rows = max(found, key=lambda sheet: sheet[0])
    if rating[0] == 1 and len(titles := [sheet[1] for sheet in found if sheet[0] == rating]) > 1:
        raise InputError(f"{name} has such a table on several sheets ({', '.join(titles)}). Save each by itself.")
    header = _header(rows[at][1], name)
    preamble = [" ".join(cells).strip() for _, cells in rows[:at]]
    return Table(name, header, *_columns(rows[at + 1 :], len(header), name), ",", preamble)


def _from_text(data: bytes, name: str, layouts: Sequence[Layout], first_line: int) -> Table:
    if not data.isascii():
        sources.decode(data, name)
    if (nul := data.find(b"\0")) >= 0:
        line = data.count(b"\n", 0, nul) + 1
        raise InputError(f"{name}, line {line}: this is not UTF-8 text. It holds a NUL character.")
    best: tuple[tuple[float, int], int, int, str, list[str]] | None = None
    lines: list[str] = []
    for found in _LINE.finditer(data):
        lines.append(found[1][:_LONGEST_HEADER_BYTES].decode("utf-8-sig", "ignore"))
        for separator in sorted(SEPARATORS, key=lines[-1].count, reverse=True):
            cells = _cells(lines[-1], separator)
            if (rating := _fit(cells, layouts)) > (best[0] if best else (0, 0)):
                best = rating, len(lines), found.end(), separator, cells
        if len(lines) > MAX_PREAMBLE_LINES or (best and best[0][0] == 1):
            break
    if best is None:
        raise InputError(f"{name} is empty, or has no header in its first {MAX_PREAMBLE_LINES} lines.")
    _, line, offset, separator, cells = best
    header = _header(cells, name)
    if columns := _split_quickly(data, offset, separator, len(header)):
        numbers = np.arange(len(columns[0])) + line + first_line
    else:
        rows = sources.split_rows(data[offset:].decode(), separator, name, line + first_line)
        columns, numbers = _columns(rows, len(header), name)
    preamble = [" ".join(_cells(text, separator)).strip() for text in lines[: line - 1]]
    return Table(name, header, columns, numbers, separator, preamble)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _header(cells: list[str], name: str) -> list[str]:
    if len(cells) > sources.MAX_COLUMNS:
        raise InputError(f"{name} has more than the limit of {sources.MAX_COLUMNS:,} columns.")
    return [unguard(cell.strip()) for cell in cells]


def _split_quickly(data: bytes, offset: int, separator: str, width: int) -> list[pa.ChunkedArray] | None:
    """Split a file in which each line is one full row. Any other needs the line-by-line reader."""
    quoted = data.find(b'"', offset) >= 0
    if quoted and (data.count(b'"', offset) % 2 or data.find(f'{separator} "'.encode(), offset) >= 0):
        return None
    lines = data.count(b"\n", offset) + (not data.endswith(b"\n"))
    if (lines + data.count(b"\r", offset)) * width > 4 * len(data):  # Each empty line would become a row of cells.
        return None
    names = [str(column) for column in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[offset:]),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**24),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False, newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if quoted and len(table) != lines:
        return None
    return table.columns


def _columns(rows: Iterable[tuple[int, list[str]]], width: int, name: str) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    kept, lines, padding = [], [], 0
    for line, cells in rows:
        if not any(cells):
            continue
        if len(cells) != width:
            if any(cell.strip() for cell in cells[width:]):
                raise InputError(
                    f"{name}, line {line}: {len(cells)} cells, but the header has {width}. "
                    "A cell that holds the separator needs quotation marks."
                )
            padding += max(0, width - len(cells))
            if padding > sources.MAX_WORKBOOK_CELLS:
                raise InputError(f"{name}, line {line}: too many rows have fewer cells than the header's {width}.")
            cells = cells[:width] + [""] * (width - len(cells))
        kept.append(cells)
        lines.append(line)
    columns = list(zip(*kept, strict=True)) or [()] * width
    return [pa.chunked_array([cells], pa.large_string()) for cells in columns], np.array(lines, dtype=np.int64)


def _without_blank_rows(table: Table) -> Table:
    """Drop empty rows, and the header where joining files has repeated it."""
    dropped = np.zeros(len(table), dtype=bool)
    for model in ([""] * len(table.header), table.header):
        same = np.ones(len(table), dtype=bool)
        for text, cells in zip(model, table.cells, strict=True):
            same &= pc.equal(pc.utf8_trim(cells, " \t\ufeff"), text).to_numpy(zero_copy_only=False)
            if not same.any():
                break
        dropped |= same
    return table.take(~dropped) if dropped.any() else table
