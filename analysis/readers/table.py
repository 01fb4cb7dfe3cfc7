"""A table of text cells that knows its file and lines, and gives its columns as ids, numbers or values."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from analysis.errors import InputError
from analysis.readers.csv_writer import unguard, unguard_value
from analysis.readers.names import index_names, label, list_names, look_up, shown
from analysis.readers.numbers import (
    AmbiguousNumber,
    NotANumber,
    decimal_marks,
    is_missing,
    matches,
    parse_numbers,
)

MAX_ID_LENGTH = 200
MAX_NAMES = 200_000  # The different ids or labels in one column.
MAX_VALUES = 20_000_000  # The cells of a trials table.
# A spreadsheet saves a number of 12 digits or more as it shows it. Times then run together, and so do ids.
_SHORTENED = r"^\s*\d([.,]\d{1,5})?E\+[12]\d\s*$"
_LOST_DIGITS = "was shortened by a spreadsheet, and has lost digits. Use the original file"
_FORMULA_ERROR = r"^\s*(#[^\s#]{1,12}[!?]|#N/?[VD]|Err:\d{3})\s*$"  # Such as #DIV/0!, in any language.
_WHOLE_NUMBER = re.compile(r"(\d+)([.,]00?)?")
MAX_CONDITIONS = 12  # Among more values than this, such as stimulus words, letter case may be meant.


def is_position(pattern: str) -> bool:
    """Tell whether a column is asked for by its number, from 1."""
    return bool(re.fullmatch(r"[1-9][0-9]{0,3}", pattern))


def as_text(names: pd.Series) -> pd.Series:
    """Return a column of categories as plain text, without making a Python string of each row."""
    return pd.Series(names.cat.categories.array.take(names.cat.codes.to_numpy()), names.index)


@dataclass
class Locator:
    """Names a place in a file as the program that its user opens it with would."""

    file: str
    unit: str = "line"  # A workbook has rows, and JSON records.
    wrapped: dict[int, int] = field(default_factory=dict)  # The further lines of rows, by their first line.

    def at(self, line: int | np.integer) -> str:
        if further := sum(count for first, count in self.wrapped.items() if first < line):
            return f"{self.file}, row {line - further}, line {line}"
        return f"{self.file}, {self.unit} {line}"


@dataclass
class Table:
    """The rows under a header. Columns are asked for by patterns, as in `look_up`."""

    locator: Locator
    header: list[str]
    cells: list[pa.ChunkedArray]
    lines: NDArray[np.int32]
    separator: str = ","
    preamble: list[str] = field(default_factory=list)
    units: dict[str, str] = field(default_factory=dict)  # By column, from a row of units under the header.
    typed: dict[str, bool] = field(default_factory=dict)  # By column, from Qualtrics' row of ids.
    verbatim: bool = False  # Whether ids and values stay exactly as written.
    notes: list[str] = field(default_factory=list)  # What was skipped or tidied. The table's parts share it.

    @property
    def name(self) -> str:
        return self.locator.file

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, pattern: str) -> str | None:
        """Return the column of exactly this name, else the one that fits the pattern, else the one of this number."""
        if pattern in self._places:
            return pattern
        if name := look_up(self._index, pattern):
            return name
        return self.header[int(pattern) - 1] if is_position(pattern) and int(pattern) <= len(self.header) else None

    def has(self, *patterns: str) -> bool:
        return all(self.find(pattern) for pattern in patterns)

    def error(self, row: int | np.integer, cause: str) -> InputError:
        return InputError(f"{self.where(row)}: {cause}.")

    def where(self, row: int | np.integer) -> str:
        """Return the file and the place of a row in it, for a message."""
        return self.locator.at(self.lines[row])

    def skip(self, rows: NDArray[np.bool_], what: str) -> "Table":
        """Return the table without these rows, and note them."""
        if not rows.any():
            return self
        places = list_names(map(str, self.lines[rows]), 5)
        self.notes.append(f"Skipped {what}: {rows.sum():,} ({self.locator.unit} {places}).")
        return self.take(~rows)

    def note_unread(self, read: Iterable[str]) -> None:
        """Note the columns that are none of these."""
        known = {self.find(pattern) for pattern in read}
        if unread := [name for name in self._places if name and name not in known]:
            self.notes.append(
                f"Skipped the columns {list_names(unread)}. Values that describe a trial go into a trials table."
            )

    def refuse(self, rows: NDArray[np.bool_], pattern: str, cause: str) -> None:
        """Raise for the first of these rows, quoting its cell in that column."""
        if rows.any():
            row = int(rows.argmax())
            cell = self.column(pattern)[row].as_py()
            what = f"{shown(cell)} {cause}" if cell.strip() else "is empty"
            raise self.error(row, f"{self.find(pattern)} {what}")

    def take(self, rows: NDArray[Any]) -> "Table":
        """Return the rows at these indices, or where this mask is true."""
        indices = np.flatnonzero(rows) if rows.dtype == bool else rows
        # Arrow copies a whole column to take from it, so cut out the stretch first.
        first, stop = (indices.min(), indices.max() + 1) if len(indices) else (0, 0)
        pick, within = (pc.filter, rows[first:stop]) if rows.dtype == bool else (pc.take, indices - first)
        within = pa.array(within)
        part = replace(self, cells=[pick(cells[first:stop], within) for cells in self.cells], lines=self.lines[indices])
        part._first_rows = self._first_rows
        return part

    def column(self, pattern: str) -> pa.ChunkedArray:
        """Return a column's cells exactly as written."""
        name = self.find(pattern)
        if name is None:
            wanted = pattern.split("|")[0].rstrip("*")
            raise InputError(f"{self.name} has no column {wanted!r}. Its columns are: {list_names(self.header)}.")
        first, *others = [self.cells[place] for place in self._places[name]]
        if any(not other.equals(first) for other in others):
            raise InputError(f"{self.name} has two different columns named {shown(name)}. Rename or remove one.")
        return first

    def text(self, pattern: str, *, exact: bool = False) -> pd.Series:
        """Return a column as text, trimmed unless `exact`. An empty cell is an empty string."""
        cells = self.column(pattern) if exact else pc.utf8_trim_whitespace(self.column(pattern))
        text = pd.Series(cells, dtype="str")
        return text.map(unguard).astype("str") if pc.any(pc.starts_with(cells, "'")).as_py() else text

    def categories(self, pattern: str, rename: Callable[[str], str] = str) -> pd.Series:
        """Return a column of trimmed names, each held once however many rows have it."""
        names: dict[str, int] = {}
        codes, start = np.empty(len(self), np.int32), 0
        for chunk in self.column(pattern).chunks:
            found = chunk.dictionary_encode()
            texts = (rename(unguard(cell.strip())) for cell in found.dictionary.to_pylist())
            numbers = np.array([names.setdefault(text, len(names)) for text in texts], np.int32)
            if len(names) > MAX_NAMES:
                raise InputError(
                    f"{self.name}: {self.find(pattern)} has over {MAX_NAMES:,} different values. Split it."
                )
            codes[start : start + len(chunk)] = numbers[found.indices.to_numpy()]
            start += len(chunk)
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(list(names), dtype="str")))

    def id_categories(self, pattern: str) -> pd.Series:
        """Return a column of categories in which no cell may be empty."""
        ids = self.categories(pattern)
        given = ids.cat.categories.tolist()
        if unfit := [name for name in given if not 0 < len(name) <= MAX_ID_LENGTH]:
            self.refuse(ids.isin(unfit).to_numpy(), pattern, f"is over {MAX_ID_LENGTH} characters long")
        if shortened := [name for name in given if re.match(_SHORTENED, name)]:
            self.refuse(ids.isin(shortened).to_numpy(), pattern, _LOST_DIGITS)
        # pandas and OpenSesame write 3.0 for 3. Beside 3.1, though, it is a name of its own.
        wholes = [found[1] for name in given if (found := _WHOLE_NUMBER.fullmatch(name))]
        if not self.verbatim and len(wholes) == len(given):
            codes, names = pd.Index(wholes, dtype="str").factorize()
            return pd.Series(pd.Categorical.from_codes(codes.astype(np.int32)[ids.cat.codes], names))
        return ids

    def ids(self, pattern: str) -> pd.Series:
        return as_text(self.id_categories(pattern))

    def labels(self, pattern: str, known: Sequence[str], *, others: bool = False) -> pd.Series:
        """Return a column of a program's own words, each as its `label`. An unknown one is refused.

        With `others`, where no list can be complete, only one that looks like a known word mistyped is.
        """
        labels, words = self.categories(pattern, label), {label(word): word for word in known}
        for found in (found for found in labels.cat.categories if found not in words):
            if meant := get_close_matches(found[:100], words, 1, 0.85):
                self.refuse((labels == found).to_numpy(), pattern, f"looks like a mistyped {words[meant[0]]}")
            if not others:
                self.refuse((labels == found).to_numpy(), pattern, f"is none of {list_names(known)}")
        return labels

    def flags(self, pattern: str) -> NDArray[np.bool_]:
        """Return a column that must hold 0 or 1."""
        return (self.labels(pattern, ("0", "1")) == "1").to_numpy()

    def free(self, pattern: str) -> None:
        """Give back the memory of a column that has been read, if there is one."""
        if name := self.find(pattern):
            self.cells[self.header.index(name)] = pa.chunked_array([], pa.string())
            pa.default_memory_pool().release_unused()

    def first(self, pattern: str) -> str:
        """Return a column's first cell that is not empty, or an empty string if it or the column is missing."""
        if not self.has(pattern):
            return ""
        text = self.text(pattern)
        return next(iter(text[text != ""]), "")

    def numbers(self, pattern: str, *, required: bool = False) -> NDArray[np.float64]:
        """Return a column as finite numbers, with NaN for missing ones unless they are `required`."""
        return self._numbers(pattern, self.column(pattern), required)

    def _numbers(self, pattern: str, cells: pa.ChunkedArray, required: bool = False) -> NDArray[np.float64]:
        try:
            values = parse_numbers(cells, self.separator, lambda: self._marks)
        except NotANumber as error:
            cell = shown(cells[error.row].as_py())
            raise self.error(error.row, f"{self.find(pattern)} {cell} {error.cause}") from error
        if required:
            self.refuse(np.isnan(values), pattern, "is not a number")
            if values.max(initial=0) >= 1e11:
                self.refuse(matches(cells, _SHORTENED), pattern, _LOST_DIGITS)
        return values

    def values(self, name: str) -> pd.Series:
        """Return a column of unknown kind as truth values or numbers if all its cells are, else as text."""
        cells = self.column(name)
        if not self.verbatim and (failed := matches(cells, _FORMULA_ERROR)).any():
            example = cells[int(failed.argmax())].as_py().strip()
            self.notes.append(f"Took failed formulas in {name[:40]}, such as {example}, as missing: {failed.sum():,}.")
            cells = pc.if_else(pa.array(failed), "", cells)
        missing = is_missing(cells)
        truth = matches(cells, r"(?i)^\s*true\s*$")
        if not missing.all() and (missing | truth | matches(cells, r"(?i)^\s*false\s*$")).all():
            return pd.Series(truth, dtype="boolean").mask(missing)
        # Codes such as 007, and digits beyond a float's precision, are names rather than amounts.
        if not (missing.all() or matches(cells, r"^\s*(0\d+|\d{16,})\s*$").any()):
            try:
                values = self._numbers(name, cells)
            except InputError as error:
                if isinstance(error.__cause__, AmbiguousNumber):
                    raise
                if not self.verbatim and matches(cells, r"^\s*-?\d+([.,]\d+)?\s*$").sum() > (~missing).sum() / 2:
                    self.notes.append(f"{name[:40]} is read as text, though most of it is numbers. {error}")
            else:
                whole = not np.isnan(values).any() and (values % 1 == 0).all() and (np.abs(values) < 2**53).all()
                return pd.Series(values.astype(np.int64) if whole else values)
        # Among words, "none" and "-" are answers. NA is how R writes a missing one.
        missing = matches(cells, r"^\s*(NA|#N/A)?\s*$")
        return pd.Series([unguard_value(cell) for cell in cells.to_pylist()], dtype="str").mask(missing)

    def other_values(self, taken: Iterable[str]) -> dict[str, pd.Series]:
        """Return every named column but the taken ones. One whose name ends in _id stays text."""
        if len(self) * len(self.header) > MAX_VALUES:
            raise InputError(f"{self.name} has more than the limit of {MAX_VALUES:,} values of trials. Split it.")
        skipped = {self.find(pattern) for pattern in taken}
        return {
            name: self.text(name).replace("", None) if name.lower().endswith("_id") else self._one_spelling(name)
            for name in self._places
            if name and name not in skipped
        }

    def _one_spelling(self, name: str) -> pd.Series:
        """Return a column's values, with conditions that differ only in letter case in their commonest spelling."""
        values = self.values(name)
        if self.verbatim or not isinstance(values.dtype, pd.StringDtype):
            return values
        spellings: dict[str, list[str]] = {}
        for text in values.value_counts().index:
            spellings.setdefault(unicodedata.normalize("NFKC", text).casefold(), []).append(text)
        commonest = {other: first for first, *others in spellings.values() for other in others}
        if not commonest:
            return values
        pairs = list_names((f"{other} and {first}" for other, first in commonest.items()), 3)
        if len(spellings) > MAX_CONDITIONS or min(map(len, commonest)) == 1:
            self.notes.append(f"{name[:40]} has values that differ only in letter case, and stay apart: {pairs}.")
            return values
        self.notes.append(f"{name[:40]}: took {pairs} as one value. Give verbatim to keep them apart.")
        return values.replace(commonest)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, name in enumerate(self.header):
            places.setdefault(name, []).append(place)
        return places

    @cached_property
    def _index(self) -> dict[str, str]:
        return index_names(self.header)

    @cached_property
    def _first_rows(self) -> list[pa.ChunkedArray]:
        return [cells.slice(0, 20_000) for cells in self.cells]

    @cached_property
    def _marks(self) -> set[str]:
        return {mark for cells in self._first_rows for mark in decimal_marks(cells)}
