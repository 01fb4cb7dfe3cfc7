"""Questionnaires as a definition holds them, and the columns that their answers fill."""

import math
from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from studyapp.models.drafts import ItemType, Place, Scoring
from studyapp.studies.schema import Line, Name, Note, Part, require_unique

MAX_ITEMS = 80
MAX_CHOICES = 300
MAX_POINTS = 11
_PREFIXES = {"entry": "entry_", "before_task": "pre_", "after_task": "post_", "exit": "exit_"}


class Item(Part):
    """One question. A Likert answer is its point, counted from 1; a choice is stored as its text."""

    key: Name = Field(min_length=1)
    text: Note = Field(min_length=1)
    type: ItemType = ItemType.LIKERT
    choices: tuple[Line, ...] = Field((), max_length=MAX_CHOICES)  # Likert: its own anchors, if it has any.
    required: bool = True
    minimum: float | None = None
    maximum: float | None = None
    scale: Name = ""
    reverse: bool = False
    expected: Line = ""  # The right answer of an attention check.

    @model_validator(mode="after")
    def _is_answerable(self) -> Self:
        if self.type in (ItemType.SINGLE, ItemType.MULTIPLE):
            if len(self.choices) < 2 or not all(self.choices):
                raise ValueError("A choice question needs at least two choices, none of them empty.")
            require_unique(self.choices, "choices")
        if self.minimum is not None and self.maximum is not None and self.minimum > self.maximum:
            raise ValueError("The minimum is above the maximum.")
        if (self.scale or self.reverse) and self.type != ItemType.LIKERT:
            raise ValueError("Only a rating-scale question can be in a subscale or be reversed.")
        if self.reverse and not self.scale:
            raise ValueError("Reversing changes a subscale's score, so name the subscale that this question is in.")
        if self.expected and self.scale:
            raise ValueError("An attention check cannot be part of a subscale.")
        return self


class Questionnaire(Part):
    key: Name = Field(min_length=1)
    title: Line = Field(min_length=1)
    instructions: Note = ""
    places: tuple[Place, ...] = Field(min_length=1)
    anchors: tuple[Line, ...] = Field((), max_length=MAX_POINTS)
    scoring: Scoring = Scoring.MEAN
    total_scale: Name = ""
    citation: Note = ""
    rights: Note = ""
    items: tuple[Item, ...] = Field(min_length=1, max_length=MAX_ITEMS)

    def options(self, item: Item) -> tuple[str, ...]:
        """Return what can be picked: a Likert item's anchors, lowest first, or a choice item's choices."""
        if item.type in (ItemType.NUMBER, ItemType.TEXT):
            return ()
        return item.choices or self.anchors

    def right_answer(self, item: Item) -> Any:
        """Return the stored value that passes the item's attention check."""
        options = self.options(item)
        folded = [option.casefold() for option in options]
        if item.type == ItemType.TEXT:
            return item.expected
        if item.type == ItemType.NUMBER:
            number = float(item.expected)
            low, high = (number if bound is None else bound for bound in (item.minimum, item.maximum))
            if not (low <= number <= high and math.isfinite(number)):
                raise ValueError("The number cannot be given as an answer.")
            return number
        if item.type == ItemType.LIKERT:
            points = folded if item.expected.casefold() in folded else [str(n + 1) for n in range(len(options))]
            return points.index(item.expected.casefold()) + 1
        choice = options[folded.index(item.expected.casefold())]
        return [choice] if item.type == ItemType.MULTIPLE else choice

    def passes(self, item: Item, value: Any) -> bool:
        """Say whether an answer passes the item's attention check; an item that is no check always passes."""
        if not item.expected:
            return True
        if item.type == ItemType.TEXT:
            return str(value or "").strip().casefold() == item.expected.casefold()
        return bool(value == self.right_answer(item))

    def subscales(self) -> dict[str, list[Item]]:
        scales: dict[str, list[Item]] = {}
        for item in self.items:
            if item.scale:
                scales.setdefault(item.scale, []).append(item)
        if self.total_scale:
            scales[self.total_scale] = [item for item in self.items if item.scale]
        return scales

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        require_unique(self.places, "places")
        require_unique((item.key for item in self.items), "questions")
        for item in self.items:
            if item.type == ItemType.LIKERT and not 2 <= len(self.options(item)) <= MAX_POINTS:
                raise ValueError(f"“{item.text}” needs a rating scale of 2 to {MAX_POINTS} points.")
            if item.expected:
                try:
                    self.right_answer(item)
                except ValueError:
                    raise ValueError(f"“{item.expected}” is not a possible answer to “{item.text}”.") from None
        if self.total_scale in {item.scale for item in self.items} - {""}:
            raise ValueError("The overall score needs a name that no subscale has.")
        for name, items in self.subscales().items():
            if len({len(self.options(item)) for item in items}) != 1:
                raise ValueError(f"The score “{name}” needs subscale questions with the same number of points.")
        return self


@dataclass(frozen=True)
class Scale:
    """The arguments of `analysis.stats.scales.score_scale`, and the column for its result."""

    column: str
    items: tuple[str, ...]
    reverse: tuple[str, ...]
    low: int
    high: int
    method: Literal["sum", "mean"]


@dataclass(frozen=True)
class Placement:
    """A questionnaire at one of its places. One with several places has its names prefixed, as in pre_panas."""

    questionnaire: Questionnaire
    place: str

    def column(self, name: str) -> str:
        return _PREFIXES[self.place] + name if len(self.questionnaire.places) > 1 else name

    @property
    def name(self) -> str:
        return self.column(self.questionnaire.key)

    @property
    def scales(self) -> list[Scale]:
        return [
            Scale(
                column=self.column(name),
                items=tuple(item.key for item in items),
                reverse=tuple(item.key for item in items if item.reverse),
                low=1,
                high=len(self.questionnaire.options(items[0])),
                method="sum" if self.questionnaire.scoring == Scoring.SUM else "mean",
            )
            for name, items in self.questionnaire.subscales().items()
        ]

    @property
    def plain_items(self) -> dict[str, Item]:
        """The items whose answer is a column by itself, by column: not text, lists, checks or parts of a scale."""
        return {
            self.column(item.key): item
            for item in self.questionnaire.items
            if item.type not in (ItemType.TEXT, ItemType.MULTIPLE) and not (item.scale or item.expected)
        }

    @property
    def columns(self) -> list[str]:
        return [*(scale.column for scale in self.scales), *self.plain_items]
