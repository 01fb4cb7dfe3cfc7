"""The one way in for every table: find the header and the separator, then split the rows."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from analysis.errors import InputError
from analysis.readers import json_records, sources
from analysis.readers.csv_writer import unguard
from analysis.readers.headers import MAX_COLUMNS, Numbered, Signature, rate_header
from analysis.readers.sources import Source, count_line_ends
from analysis.readers.table import Locator, Table
from analysis.readers.workbooks import Rows, open_sheets

SEPARATORS = ",\t;|"
MAX_PREAMBLE_LINES = 100
MAX_CELLS = 500_000_000
MAX_ABSENT_CELLS = 20_000_000
CELLS_AT_ONCE = 500_000
_LINE = re.compile(rb"(?!\Z)([^\r\n]*)(\r\n|\r|\n|\Z)")
_MESSAGE = re.compile(r"\s*(#+ |// ?|MSG\b)")  # A comment or a message may hold the separator.
_LONGEST_HEADER_BYTES = 500_000

Part = tuple[list[pa.Array], np.ndarray]  # Some rows: their columns, and their lines in the file.

csv.field_size_limit(max(csv.field_size_limit(), sources.MAX_LINE_BYTES))


def read_table(path: str | os.PathLike[str], *signatures: Signature) -> Table:
    """Read CSV, TSV (gzipped or not), xlsx or JSON. The header is the first row that best fits a signature."""
    return table_of(sources.open_source(Path(path)), signatures)


def parse_table(data: bytes, name: str, signatures: Sequence[Signature]) -> Table:
    """Read a table from a file's unpacked bytes."""
    return table_of(Source(name, lambda: iter([data]), count_line_ends(data)), signatures)


def table_of(
    source: Source, signatures: Sequence[Signature], first_line: int = 1, numbered: Numbered | None = None
) -> Table:
    """Return the table in the source. With `numbered`, one that fits no signature need have no header."""
    head = source.head
    if head.startswith(sources.ZIP_START):
        return _from_workbook(source, signatures, numbered)
    if json_records.START.match(head):
        locator = Locator(source.name, "record")
        header, rows = json_records.read_rows(source)
        return Table(locator, header, *_joined(_parts(rows, len(_header(header, source.name)), locator), header))
    return _from_text(source, signatures, first_line, numbered)


def _from_workbook(source: Source, signatures: Sequence[Signature], numbered: Numbered | None) -> Table:
    name, found = source.name, []
    with open_sheets(source) as sheets:
        for title, read in sheets.items():
            ratings = [rate_header(cells, signatures) for _, cells in islice(read(), MAX_PREAMBLE_LINES)]
            if ratings and max(ratings) > (0, 0):
                found.append((max(ratings), title, ratings.index(max(ratings))))
        if not found:
            raise InputError(f"{name} is empty.")
        rating, title, at = max(found, key=lambda sheet: sheet[0])
        if rating[0] == 1 and len(titles := [sheet[1] for sheet in found if sheet[0] == rating]) > 1:
            raise InputError(f"{name} has such a table on several sheets ({', '.join(titles)}). Save each by itself.")
        top = [cells for _, cells in islice(sheets[title](), MAX_PREAMBLE_LINES)]
        start, cells = numbered.header(top, name) if numbered and rating[0] < 1 else (at + 1, top[at])
        header, locator = _header(cells, name), Locator(name, "row")
        parts = _parts(islice(sheets[title](), start, None), len(header), locator)
        preamble = [" ".join(cells).strip() for cells in top[: max(start - 1, 0)]]
        return Table(locator, header, *_joined(parts, header), ",", preamble)


def _from_text(source: Source, signatures: Sequence[Signature], first_line: int, numbered: Numbered | None) -> Table:
    name, offsets, lines = source.name, [0], []
    best, start, separator = (0.0, 0), 0, ","
    for found in (found for _, block in _text_blocks(source, first_line) for found in _LINE.finditer(block)):
        offsets.append(offsets[-1] + found.end() - found.start())
        lines.append(found[1][:_LONGEST_HEADER_BYTES].decode("utf-8-sig", "ignore"))
        for candidate, rating in _ratings(lines[-1], signatures):
            if rating > best:
                best, start, separator = rating, len(lines), candidate
        if len(lines) > MAX_PREAMBLE_LINES or best[0] == 1:
            break
    if numbered and lines and best[0] < 1:
        separator = Counter(_separator_of(line) for line in lines[::-1] if line.strip()).most_common(1)[0][0]
        start, cells = numbered.header([split_line(line, separator) for line in lines], name)
    elif start:
        cells = split_line(lines[start - 1], separator)
    else:
        raise InputError(f"{name} is empty, or has no header in its first {MAX_PREAMBLE_LINES} lines.")
    header, locator = _header(cells, name), Locator(name)
    if source.line_count * len(header) > MAX_CELLS:
        raise InputError(f"{name} has more than the limit of {MAX_CELLS:,} cells. Split it, or leave columns out.")
    parts = _split(_text_blocks(source, first_line, offsets[start]), separator, len(header), locator)
    preamble = [" ".join(split_line(text, separator)).strip() for text in lines[: max(start - 1, 0)]]
    return Table(locator, header, *_joined(parts, header), separator, preamble)


def _ratings(line: str, signatures: Sequence[Signature]) -> Iterator[tuple[str, tuple[float, int]]]:
    """Rate a line as the header with each separator. Spaces count only if they give all of a long signature."""
    for separator in sorted(SEPARATORS, key=line.count, reverse=True):
        yield separator, rate_header(split_line(line, separator), signatures)
    if _separator_of(line) == " ":
        rating = rate_header(split_line(line, " "), [signature for signature in signatures if len(signature) > 2])
        if rating[0] == 1:
            yield " ", rating


def _separator_of(line: str) -> str:
    """Return a line's separator. A comma beside a tab or a semicolon is a decimal mark."""
    outside_quotes = re.sub(r'"[^"]*"', "", line)
    return next((separator for separator in "\t;,|" if separator in outside_quotes), " ")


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


def split_line(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _header(cells: list[str], name: str) -> list[str]:
    if len(cells) > MAX_COLUMNS:
        raise InputError(f"{name} has more than the limit of {MAX_COLUMNS:,} columns.")
    return [unguard(cell.strip()) for cell in cells]


def _split(blocks: Iterator[tuple[int, bytes]], separator: str, width: int, locator: Locator) -> Iterator[Part]:
    for line, block in blocks:
        if columns := _split_quickly(block, separator, width):
            yield columns, np.arange(line, line + len(columns[0]), dtype=np.int32)
        else:
            # A cell in quotation marks may run on into the next block.
            texts = chain([block], (later for _, later in blocks) if b'"' in block else ())
            yield from _parts(_split_by_line(texts, separator, locator, line), width, locator)


def _split_quickly(block: bytes, separator: str, width: int) -> list[pa.Array] | None:
    """Split a block in which each line is one full row. Any other needs the line-by-line reader."""
    quoted = b'"' in block
    if quoted and (block.count(b'"') % 2 or f'{separator} "'.encode() in block):
        return None
    if separator == " " and re.search(rb"(^|\s) ", block):  # Spaces that align columns.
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


def _split_by_line(blocks: Iterable[bytes], separator: str, locator: Locator, first_line: int) -> Rows:
    lines = chain.from_iterable(io.StringIO(block.decode(), newline="") for block in blocks)
    reader, line = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True), first_line
    try:
        for cells in reader:
            yield line, cells
            if further := first_line + reader.line_num - line - 1:
                locator.wrapped[line] = further
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(f"{locator.at(line)}: a quotation mark is not closed or is misplaced ({error}).") from error


def _parts(rows: Rows, width: int, locator: Locator) -> Iterator[Part]:
    """Gather rows into columns, a few at a time: as Python's strings they take ten times the memory."""
    full = _full_rows(rows, width, locator)
    while some := list(islice(full, CELLS_AT_ONCE // width)):
        lines, cells = zip(*some, strict=True)
        yield [pa.array(column, pa.string()) for column in zip(*cells, strict=True)], np.array(lines, np.int32)


def _full_rows(rows: Rows, width: int, locator: Locator) -> Rows:
    absent = 0
    for line, cells in rows:
        if not any(cells):
            continue
        if len(cells) != width:
            if len(cells) > width and _MESSAGE.match(cells[0]):
                cells = [" ".join(cells)]
            if any(cell.strip() for cell in islice(cells, width, None)):
                raise InputError(
                    f"{locator.at(line)}: {len(cells)} cells, but the header has {width}. "
                    "A cell that holds the separator needs quotation marks."
                )
            if (absent := absent + max(0, width - len(cells))) > MAX_ABSENT_CELLS:
                raise InputError(f"{locator.at(line)}: too many rows have fewer cells than the header's {width}.")
            cells = cells[:width] + [""] * (width - len(cells))
        yield line, cells


def _joined(parts: Iterable[Part], header: list[str]) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    kept = [_without_blank_rows(*part, header) for part in parts]
    cells = [pa.chunked_array([columns[at] for columns, _ in kept], pa.string()) for at in range(len(header))]
    return cells, np.concatenate([np.empty(0, np.int32), *(lines for _, lines in kept)])


def _without_blank_rows(columns: list[pa.Array], lines: np.ndarray, header: list[str]) -> Part:
    """Drop empty rows, and the header where joining files has repeated it."""
    dropped = np.zeros(len(lines), dtype=bool)
    trimmed = cache(lambda at: pc.utf8_trim(columns[at], " \t\ufeff"))
    for model in ([""] * len(header), header):
        same = np.ones(len(lines), dtype=bool)
        for at, text in enumerate(model):
            same &= pc.equal(trimmed(at), text).to_numpy(zero_copy_only=False)
            if not same.any():
                break
        dropped |= same
    if not dropped.any():
        return columns, lines
    return [cells.filter(~dropped) for cells in columns], lines[~dropped]
