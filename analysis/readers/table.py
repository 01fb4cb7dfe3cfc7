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
from analysis.readers.numbers import (
    MISSING,
    AmbiguousNumber,
    NotANumber,
    decimal_marks,
    is_missing,
    matches,
    parse_numbers,
)
from analysis.readers.spreadsheets import unguard, unguard_value

MAX_ID_LENGTH = 200
MAX_NAMES = 200_000  # The different ids or labels in one column.
MAX_VALUES = 20_000_000  # The cells of a trials table.
# A spreadsheet saves a number of 12 digits or more as it shows it. Times then run together, and so do ids.
_SHORTENED = r"^\s*\d([.,]\d{1,5})?E\+[12]\d\s*$"
_LOST_DIGITS = "was shortened by a spreadsheet, and has lost digits. Use the original file"


def key(name: str) -> str:
    """Return a column name without case, spaces or punctuation, so that "Trial ID" is trial_id."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def index_names(names: Iterable[str]) -> dict[str, str]:
    """Return the names by key. Of several with one key, the first counts."""
    index: dict[str, str] = {}
    for name in names:
        index.setdefault(key(name), name)
    index.pop("", None)
    return index


def look_up(index: dict[str, str], pattern: str) -> str | None:
    """Return the name that fits a pattern: options joined by |, best first, of which one ending in * is a prefix."""
    for option in pattern.split("|"):
        wanted = key(option)
        if option.endswith("*"):
            wanted = next((name for name in index if name.startswith(wanted)), "")
        if wanted in index:
            return index[wanted]
    return None


def fits(name: str, pattern: str) -> bool:
    return look_up(index_names([name]), pattern) is not None


def label(text: str) -> str:
    """Return a cell as `key` does, a missing value as nothing, and a number without the zeros that a program adds."""
    if text.lower() in MISSING:
        return ""
    return re.sub(r"[.,]0+$", "", text) if re.fullmatch(r"[-+\d.,]+", text) else key(text)


def as_text(names: pd.Series) -> pd.Series:
    """Return a column of categories as plain text, without making a Python string of each row."""
    return pd.Series(names.cat.categories.array.take(names.cat.codes.to_numpy()), names.index)


def shown(text: str) -> str:
    """Return a user's text, cut to a length that suits a message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


@dataclass
class Table:
    """The rows under a header. Columns are asked for by patterns, as in `look_up`."""

    name: str
    header: list[str]
    cells: list[pa.ChunkedArray]
    lines: NDArray[np.int32]
    separator: str = ","
    preamble: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, pattern: str) -> str | None:
        """Return the column of exactly this name, or else the one that fits the pattern."""
        return pattern if pattern in self.header else look_up(self._index, pattern)

    def has(self, *patterns: str) -> bool:
        return all(self.find(pattern) for pattern in patterns)

    def error(self, row: int | np.integer, cause: str) -> InputError:
        return InputError(f"{self.name}, line {self.lines[row]}: {cause}.")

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
        within = pa.array(indices - first)
        part = replace(self, cells=[cells[first:stop].take(within) for cells in self.cells], lines=self.lines[indices])
        part._marks = self._marks
        return part

    def column(self, pattern: str) -> pa.ChunkedArray:
        """Return a column's cells exactly as written."""
        name = self.find(pattern)
        if name is None:
            wanted = pattern.split("|")[0].rstrip("*")
            raise InputError(f"{self.name} has no column {wanted!r}. Its columns are: {list_names(self.header)}.")
        first, *others = [cells for title, cells in zip(self.header, self.cells, strict=True) if title == name]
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
        if unfit := [name for name in ids.cat.categories if not 0 < len(name) <= MAX_ID_LENGTH]:
            self.refuse(ids.isin(unfit).to_numpy(), pattern, f"is over {MAX_ID_LENGTH} characters long")
        if shortened := [name for name in ids.cat.categories if re.match(_SHORTENED, name)]:
            self.refuse(ids.isin(shortened).to_numpy(), pattern, _LOST_DIGITS)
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
        cells = self.column(pattern)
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
        missing = is_missing(cells)
        truth = matches(cells, r"(?i)^\s*true\s*$")
        if not missing.all() and (missing | truth | matches(cells, r"(?i)^\s*false\s*$")).all():
            return pd.Series(truth, dtype="boolean").mask(missing)
        # Codes such as 007, and digits beyond a float's precision, are names rather than amounts.
        if not (missing.all() or matches(cells, r"^\s*(0\d+|\d{16,})\s*$").any()):
            try:
                values = self.numbers(name)
            except InputError as error:
                if isinstance(error.__cause__, AmbiguousNumber):
                    raise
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
            name: self.text(name).replace("", None) if name.lower().endswith("_id") else self.values(name)
            for name in self.header
            if name and name not in skipped
        }

    @cached_property
    def _index(self) -> dict[str, str]:
        return index_names(self.header)

    @cached_property
    def _marks(self) -> set[str]:
        return {mark for cells in self.cells for mark in decimal_marks(cells.slice(0, 20_000))}


def list_names(names: Iterable[str], limit: int = 12) -> str:
    """Return the first few names for a message."""
    listed = [name[:40] for name in names if name]
    more = f" and {len(listed) - limit:,} more" if len(listed) > limit else ""
    return ", ".join(listed[:limit]) + more
