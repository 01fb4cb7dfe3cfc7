"""What all parts of a study's definition share: strictness, kinds of text, and errors in plain words."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from typing import Annotated, Any, TypeVar

from django.utils.text import slugify
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from analysis.errors import InputError
from studyapp.models.drafts import LINE, NAME, NOTE, PROSE

COLUMN_NAME = re.compile("([a-z][a-z0-9_]*)?")
IDENTIFIER = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*")


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("It holds a NUL character, which is not text.")
    return re.sub("\r\n?", "\n", text)


def _column_name(text: str) -> str:
    if not COLUMN_NAME.fullmatch(text):
        raise ValueError(f"“{text}” must be small letters, digits and _, and start with a letter.")
    return text


def _identifier(text: str) -> str:
    if not IDENTIFIER.fullmatch(text):
        raise ValueError(f"“{text}” must be letters, digits, dots, - and _, and start with a letter or digit.")
    return text


def _web_address(text: str) -> str:
    if text and not re.fullmatch(r"https?://\S+", text, re.IGNORECASE):
        raise ValueError("An address starts with https:// or http:// and has no spaces.")
    return text


Text = Annotated[str, AfterValidator(_storable)]
Line = Annotated[str, Field(max_length=LINE), AfterValidator(_storable)]
Note = Annotated[str, Field(max_length=NOTE), AfterValidator(_storable)]
Prose = Annotated[str, Field(max_length=PROSE), AfterValidator(_storable)]
Name = Annotated[str, Field(max_length=NAME), AfterValidator(_column_name)]
Identifier = Annotated[str, Field(max_length=NAME), AfterValidator(_identifier)]
WebAddress = Annotated[Note, AfterValidator(_web_address)]


class Part(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        use_enum_values=True,
        validate_default=True,
        str_strip_whitespace=True,
        allow_inf_nan=False,
        defer_build=True,
    )


P = TypeVar("P", bound=Part)


def parse(part: type[P], data: Any, *, where: str = "") -> P:
    """Return the part that the data describe, or say where they are wrong. Lists are counted from 1."""
    try:
        return part.model_validate(data)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        path = " › ".join(str(step + 1) if isinstance(step, int) else step[:NAME] for step in first["loc"])
        cause = first["msg"].removeprefix("Value error, ").replace("Tuple", "The list").rstrip(".")
        if first["type"] == "too_long" and len(first["loc"]) == 1:
            cause = f"There can be {first['ctx']['max_length']} at most"
        raise InputError(": ".join(filter(None, [where, path, cause])) + ".") from None


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def require_unique(names: Iterable[str], what: str) -> None:
    if twice := repeated(names):
        raise ValueError(f"Two {what} are both called “{twice[0]}”.")


def name_from(words: str, *, fallback: str = "", taken: Container[str] = ()) -> str:
    """Make a column name from free words: "Need for cognition" gives need_for_cognition."""
    stem = slugify(words).replace("-", "_").lstrip("0123456789_")[: NAME - 5].rstrip("_") or fallback
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    return name
