"""The one way in for every table: find the header and the separator, then split the rows."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from analysis.errors import InputError
from analysis.readers import sources
from analysis.readers.sources import Source, count_line_ends
from analysis.readers.spreadsheets import unguard
from analysis.readers.table import Table, index_names, look_up
from analysis.readers.workbooks import Rows, open_sheets

SEPARATORS = ",\t;|"
MAX_PREAMBLE_LINES = 100
MAX_COLUMNS = 5_000
MAX_CELLS = 500_000_000
MAX_ABSENT_CELLS = 20_000_000
CELLS_AT_ONCE = 500_000
_LINE = re.compile(rb"(?!\Z)([^\r\n]*)(\r\n|\r|\n|\Z)")
_LONGEST_HEADER_BYTES = 500_000

Layout = Sequence[str]  # The column patterns by which a header is known.
Part = tuple[list[pa.Array], np.ndarray]  # Some rows: their columns, and their lines in the file.

csv.field_size_limit(max(csv.field_size_limit(), sources.MAX_LINE_BYTES))


def read_table(path: str | os.PathLike[str], *layouts: Layout) -> Table:
    """Read CSV, TSV (gzipped or not) or xlsx. The header is the first row that best fits one of the layouts."""
    return table_of(sources.open_source(Path(path)), layouts)


def parse_table(data: bytes, name: str, layouts: Sequence[Layout]) -> Table:
    """Read a table from a file's unpacked bytes."""
    return table_of(Source(name, lambda: iter([data]), count_line_ends(data)), layouts)


def table_of(source: Source, layouts: Sequence[Layout], first_line: int = 1) -> Table:
    if source.head.startswith(sources.ZIP_START):
        return _from_workbook(source, layouts)
    return _from_text(source, layouts, first_line)


def _fit(cells: list[str], layouts: Sequence[Layout]) -> tuple[float, int]:
    """Rate a row as the header: by the share of a layout's columns that it has, or else by its width."""
    index = index_names(cell for cell in cells[:MAX_COLUMNS] if len(cell) < 300)
    shares = [sum(bool(look_up(index, pattern)) for pattern in layout) / len(layout) for layout in layouts]
    share = max(shares, default=0.0)
    return share, 0 if share else min(len(index), 2)


def _from_workbook(source: Source, layouts: Sequence[Layout]) -> Table:
    name, found = source.name, []
    with open_sheets(source) as sheets:
        for title, read in sheets.items():
            ratings = [_fit(cells, layouts) for _, cells in islice(read(), MAX_PREAMBLE_LINES)]
            if ratings and max(ratings) > (0, 0):
                found.append((max(ratings), title, ratings.index(max(ratings))))
        if not found:
            raise InputError(f"{name} is empty.")
        rating, title, at = max(found, key=lambda sheet: sheet[0])
        if rating[0] == 1 and len(titles := [sheet[1] for sheet in found if sheet[0] == rating]) > 1:
            raise InputError(f"{name} has such a table on several sheets ({', '.join(titles)}). Save each by itself.")
        rows = sheets[title]()
        preamble = [" ".join(cells).strip() for _, cells in islice(rows, at)]
        header = _header(next(rows)[1], name)
        return Table(name, header, *_joined(_parts(rows, len(header), name), header), ",", preamble)


def _from_text(source: Source, layouts: Sequence[Layout], first_line: int) -> Table:
    name, offset = source.name, 0
    best: tuple[tuple[float, int], int, int, str, list[str]] | None = None
    lines: list[str] = []
    for found in (found for _, block in _text_blocks(source, first_line) for found in _LINE.finditer(block)):
        offset += found.end() - found.start()
        lines.append(found[1][:_LONGEST_HEADER_BYTES].decode("utf-8-sig", "ignore"))
        for separator in sorted(SEPARATORS, key=lines[-1].count, reverse=True):
            cells = _cells(lines[-1], separator)
            if (rating := _fit(cells, layouts)) > (best[0] if best else (0, 0)):
                best = rating, len(lines), offset, separator, cells
        if len(lines) > MAX_PREAMBLE_LINES or (best and best[0][0] == 1):
            break
    if best is None:
        raise InputError(f"{name} is empty, or has no header in its first {MAX_PREAMBLE_LINES} lines.")
    _, line, offset, separator, cells = best
    header = _header(cells, name)
    if source.line_count * len(header) > MAX_CELLS:
        raise InputError(f"{name} has more than the limit of {MAX_CELLS:,} cells. Split it, or leave columns out.")
    parts = _split(_text_blocks(source, first_line, offset), separator, len(header), name)
    preamble = [" ".join(_cells(text, separator)).strip() for text in lines[: line - 1]]
    return Table(name, header, *_joined(parts, header), separator, preamble)


def _text_blocks(source: Source, line: int, offset: int = 0) -> Iterator[tuple[int, bytes]]:
    """Yield the blocks after the offset, each with the number of its first line."""
    for block in source.blocks():
        if not block.isascii():
            sources.decode(block, source.name, line)
        if (nul := block.find(b"\0")) >= 0:
            line += count_line_ends(block[:nul])
            raise InputError(f"{source.name}, line {line}: this is not UTF-8 text. It holds a NUL character.")
        if offset < len(block):
            yield line + count_line_ends(block[:offset]), block[offset:]
        line, offset = line + count_line_ends(block), max(0, offset - len(block))


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _header(cells: list[str], name: str) -> list[str]:
    if len(cells) > MAX_COLUMNS:
        raise InputError(f"{name} has more than the limit of {MAX_COLUMNS:,} columns.")
    return [unguard(cell.strip()) for cell in cells]


def _split(blocks: Iterator[tuple[int, bytes]], separator: str, width: int, name: str) -> Iterator[Part]:
    for line, block in blocks:
        if columns := _split_quickly(block, separator, width):
            yield columns, np.arange(line, line + len(columns[0]), dtype=np.int32)
        else:
            # A cell in quotation marks may run on into the next block.
            texts = chain([block], (later for _, later in blocks) if b'"' in block else ())
            yield from _parts(_split_by_line(texts, separator, name, line), width, name)


def _split_quickly(block: bytes, separator: str, width: int) -> list[pa.Array] | None:
    """Split a block in which each line is one full row. Any other needs the line-by-line reader."""
    quoted = b'"' in block
    if quoted and (block.count(b'"') % 2 or f'{separator} "'.encode() in block):
        return None
    lines = count_line_ends(block) + (not block.endswith((b"\n", b"\r")))
    if lines * width > 4 * len(block):  # Each empty line would become a row of cells.
        return None
    names = [str(column) for column in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False, newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return [column.combine_chunks() for column in table.columns] if len(table) == lines else None


def _split_by_line(blocks: Iterable[bytes], separator: str, name: str, first_line: int) -> Rows:
    lines = chain.from_iterable(io.StringIO(block.decode(), newline="") for block in blocks)
    reader, line = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True), first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: a quotation mark is not closed or is misplaced ({error}).") from error


def _parts(rows: Rows, width: int, name: str) -> Iterator[Part]:
    """Gather rows into columns, a few at a time: as Python's strings they take ten times the memory."""
    full = _full_rows(rows, width, name)
    while some := list(islice(full, CELLS_AT_ONCE // width)):
        lines, cells = zip(*some, strict=True)
        yield [pa.array(column, pa.string()) for column in zip(*cells, strict=True)], np.array(lines, np.int32)


def _full_rows(rows: Rows, width: int, name: str) -> Rows:
    absent = 0
    for line, cells in rows:
        if not any(cells):
            continue
        if len(cells) != width:
            if any(cell.strip() for cell in islice(cells, width, None)):
                raise InputError(
                    f"{name}, line {line}: {len(cells)} cells, but the header has {width}. "
                    "A cell that holds the separator needs quotation marks."
                )
            if (absent := absent + max(0, width - len(cells))) > MAX_ABSENT_CELLS:
                raise InputError(f"{name}, line {line}: too many rows have fewer cells than the header's {width}.")
            cells = cells[:width] + [""] * (width - len(cells))
        yield line, cells


def _joined(parts: Iterable[Part], header: list[str]) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    kept = [_without_blank_rows(*part, header) for part in parts]
    cells = [pa.chunked_array([columns[at] for columns, _ in kept], pa.string()) for at in range(len(header))]
    return cells, np.concatenate([np.empty(0, np.int32), *(lines for _, lines in kept)])


def _without_blank_rows(columns: list[pa.Array], lines: np.ndarray, header: list[str]) -> Part:
    """Drop empty rows, and the header where joining files has repeated it."""
    dropped = np.zeros(len(lines), dtype=bool)
    for model in ([""] * len(header), header):
        same = np.ones(len(lines), dtype=bool)
        for text, cells in zip(model, columns, strict=True):
            same &= pc.equal(pc.utf8_trim(cells, " \t\ufeff"), text).to_numpy(zero_copy_only=False)
            if not same.any():
                break
        dropped |= same
    if not dropped.any():
        return columns, lines
    return [cells.filter(~dropped) for cells in columns], lines[~dropped]
