"""CSV whose text stays text in a spreadsheet, and reads back unchanged.

A leading apostrophe is the spreadsheets' own mark for text. It is put before anything that would run as a formula,
and before a value that the reader would otherwise change. The reader takes it off in exactly those cases.
"""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from analysis.readers.numbers import MISSING

FEW_ROWS = 50
_TRUTHS, _NUMBERS = (bool, np.bool_), (int, float, np.number)
_FORMULA = r"[-=+@\s＝＋－＠]"
_WORDS = "|".join(re.escape(word) for word in (*MISSING, "true", "false") if word)
_RUNS = re.compile(rf"'*+{_FORMULA}")
_CHANGES = re.compile(rf"'*+({_FORMULA}.*|.*\s|[−\d.,][-+\d.,e\s'’]*|{_WORDS})", re.IGNORECASE | re.DOTALL)
# Spreadsheets of some countries split at semicolons, which could start a formula in the middle of a cell.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_AS_THEY_ARE = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")


def guard(text: str) -> str:
    """Return text as a cell that runs no formula."""
    return f"'{text}" if _RUNS.match(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RUNS.match(cell) else cell


def is_plainly_text(text: str) -> bool:
    """Tell whether this one value makes the reader take its whole column as text."""
    return bool(text) and (not _CHANGES.fullmatch(text) or bool(re.fullmatch(r"0[0-9]+", text)))


def guard_value(text: str, *, among_text: bool) -> str:
    """Return text for a column whose kind the reader works out, as a cell that is not trimmed or read as a number."""
    if among_text and text[:1].isalnum() and text == text.rstrip() and text != "NA":
        return text
    return f"'{text}" if _CHANGES.fullmatch(text) else text


def unguard_value(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _CHANGES.fullmatch(cell[1:]) else cell.strip()


def csv_text(table: pd.DataFrame, header: bool = True, *, guarded: Collection[str] = ()) -> str:
    """Return the table as CSV. Numbers keep every digit. The text of the `guarded` columns has its marks already."""
    head = ",".join(_quoted(guard(str(name))) for name in table.columns) + "\n" if header else ""
    if table.empty:
        return head
    return head + _lines([_cells(values, name in guarded) for name, values in table.items()])


def _lines(columns: list[pa.Array]) -> str:
    text = pa.BufferOutputStream()
    try:
        pyarrow.csv.write_csv(pa.table(columns, [""] * len(columns)), text, _AS_THEY_ARE)
    except pa.ArrowInvalid:  # Arrow's writer is the quicker way, but it refuses cells that have quotes of their own.
        lines = pc.binary_join_element_wise(*columns, ",", null_handling="replace")
        return pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_py() + "\n"
    return str(text.getvalue(), "utf-8")


def _cells(values: pd.Series, guarded: bool) -> pa.Array:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf":
        numbers = values.to_numpy()
        if not (values.dtype.kind == "f" and (np.abs(numbers) >= 1e9).any()):  # Arrow would give these an exponent.
            return _as_arrow(numbers).cast(pa.string())
    elif isinstance(values.array, pd.Categorical) and len(values) >= len(values.array.categories):
        return _spelled_once(values.array.codes, values.array.categories, guarded)
    elif len(values) > FEW_ROWS and pd.api.types.infer_dtype(values) in ("string", "integer", "empty"):
        codes, distinct = values.factorize()
        return _spelled_once(codes, distinct, guarded)
    return pa.array([_cell(value, guarded) for value in values.tolist()], pa.string())


def _spelled_once(codes: np.ndarray, distinct: pd.Index, guarded: bool) -> pa.Array:
    spelled = pa.array([_cell(value, guarded) for value in distinct.tolist()], pa.string())
    return spelled.take(pa.array(codes, mask=codes < 0))


def _as_arrow(numbers: np.ndarray) -> pa.Array:
    """Return whole numbers as integers, which are far quicker to write. No integer is a negative zero."""
    array = pa.array(numbers, mask=np.isnan(numbers))
    if len(numbers) <= FEW_ROWS or numbers.dtype != np.float64 or (np.floor(numbers) < numbers).any():
        return array
    return array if np.signbit(numbers[numbers == 0]).any() else array.cast(pa.int64(), safe=False)


def _cell(value: Any, guarded: bool) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return _quoted(value if guarded else guard(value))
    if isinstance(value, _TRUTHS):
        return "true" if value else "false"
    if isinstance(value, _NUMBERS):
        return str(value).removesuffix(".0") if value == value else ""
    return "" if pd.api.types.is_scalar(value) and pd.isna(value) else _quoted(guard(str(value)))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
