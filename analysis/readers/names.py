"""Matching column names and labels however they are spelled, and quoting them in messages."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from analysis.readers.numbers import MISSING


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
    for wanted, is_prefix in _options(pattern):
        if is_prefix:
            wanted = next((name for name in index if name.startswith(wanted)), "")
        if wanted in index:
            return index[wanted]
    return None


@lru_cache(maxsize=1024)
def _options(pattern: str) -> tuple[tuple[str, bool], ...]:
    return tuple((key(option), option.endswith("*")) for option in pattern.split("|"))


def fits(name: str, pattern: str) -> bool:
    return look_up(index_names([name]), pattern) is not None


def label(text: str) -> str:
    """Return a cell as `key` does, a missing value as nothing, and a number without the zeros that a program adds."""
    if text.lower() in MISSING:
        return ""
    return re.sub(r"[.,]0+$", "", text) if re.fullmatch(r"[-+\d.,]+", text) else key(text)


def shown(text: str) -> str:
    """Return a user's text, cut to a length that suits a message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


def list_names(names: Iterable[str], limit: int = 12) -> str:
    """Return the first few names for a message."""
    listed = [name[:40] for name in names if name]
    more = f" and {len(listed) - limit:,} more" if len(listed) > limit else ""
    return ", ".join(listed[:limit]) + more
