"""Text that stays text in a spreadsheet, and comes back unchanged.

A leading apostrophe is the spreadsheets' own mark for text. It is put before anything that would run as a formula,
and before anything that the reader would otherwise change. The reader takes it off in exactly those cases.
"""

import re

from analysis.readers.numbers import MISSING

_FORMULA = r"[-=+@\s＝＋－＠]"
_WORDS = "|".join(re.escape(word) for word in (*MISSING, "true", "false") if word)
_RUNS = re.compile(rf"'*{_FORMULA}")
_CHANGES = re.compile(rf"'*({_FORMULA}.*|.*\s|[−\d.,][-+\d.,e\s'’]*|{_WORDS})", re.IGNORECASE | re.DOTALL)


def guard(text: str) -> str:
    """Return text as a cell that runs no formula. For columns that are always read as text, such as ids."""
    return f"'{text}" if _RUNS.match(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RUNS.match(cell) else cell


def guard_value(text: str) -> str:
    """Return text as a cell that is also not mistaken for a number, a truth value or a missing value."""
    return f"'{text}" if _CHANGES.fullmatch(text) else text


def unguard_value(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _CHANGES.fullmatch(cell[1:]) else cell.strip()
