"""What a results page is made of. The page, its CSV downloads and the report all draw on the same blocks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Literal

import pandas as pd

from analysis.results import plain
from studyapp.dashboards.theme import Figure
from studyapp.dashboards.wording import NOTHING

Tone = Literal["plain", "good", "warn", "bad"]
# A link's text, a URL name, and any argument that the URL takes after the study's slug. The report leaves links out.
Link = tuple[str, str] | tuple[str, str, int | str]


class Block:
    """A part of a page. Its template gets it as `part`."""

    template: ClassVar[str]


@dataclass(frozen=True)
class Exhibit(Block):
    """A chart or table. `key` is unique on its page and names its files; all the text is plain text."""

    key: str
    title: str
    sentence: str
    numbers: pd.DataFrame
    _: KW_ONLY
    source: str = ""  # Its counterpart in a paper, such as "Table 3 of the 2014 paper".
    half: bool = False  # Whether it shares a row on a wide screen.
    link: Link | None = None


@dataclass(frozen=True, kw_only=True)
class Chart(Exhibit):
    template = "dashboards/blocks/chart.html"

    figure: Figure

    @property
    def drawing(self) -> Any:
        """The figure as strict JSON values."""
        return plain(self.figure)


@dataclass(frozen=True)
class Column:
    """How a table shows one column of its numbers. A column with no `show` is text."""

    heading: str
    show: Callable[[Any], str] | None = None

    @property
    def numeric(self) -> bool:
        return self.show is not None


@dataclass(frozen=True, kw_only=True)
class Table(Exhibit):
    """Shows the named columns of its first `limit` rows; the CSV has every row and column."""

    template = "dashboards/blocks/table.html"

    columns: Mapping[str, Column]
    strong: str = ""  # A column of booleans: the rows to stress.
    limit: int = 100

    @property
    def rows(self) -> Iterator[tuple[bool, list[tuple[str, bool]]]]:
        """Whether each row is stressed, and its cells: their text, and whether it is a number."""
        shown = self.numbers.head(self.limit)
        shown = shown[[name for name in shown if name in self.columns or name == self.strong]]
        for row in shown.to_dict("records"):
            cells = [
                (NOTHING if pd.isna(row[name]) else (column.show or str)(row[name]), column.numeric)
                for name, column in self.columns.items()
            ]
            yield row.get(self.strong) is True, cells


@dataclass(frozen=True)
class Switch(Block):
    """Views of one thing, such as robust and paper, shown one at a time. They share the first one's width."""

    template = "dashboards/blocks/switch.html"

    views: Mapping[str, Exhibit]


def switch(views: Mapping[str, Exhibit | None]) -> Block | None:
    """Return a switch between the views that exist, or the only one."""
    found = {name: view for name, view in views.items() if view}
    return Switch(found) if len(found) > 1 else next(iter(found.values()), None)


@dataclass(frozen=True)
class Note(Block):
    """A verdict, or why something is missing and what to do about it."""

    template = "dashboards/blocks/note.html"

    title: str
    text: str
    tone: Tone = "plain"
    link: Link | None = None


def or_missing(block: Block | None, name: str, reason: str) -> Block:
    """Return a paper's table or figure or, in its place, why this study has none."""
    return block or Note(f"{name} is not shown", reason)


@dataclass(frozen=True)
class Tiles(Block):
    """Headline figures: (what it is, the figure, a few words more)."""

    template = "dashboards/blocks/tiles.html"

    tiles: Sequence[tuple[str, str, str]]


@dataclass(frozen=True)
class Heading(Block):
    template = "dashboards/blocks/heading.html"

    title: str
    text: str = ""


def exhibits(blocks: Iterable[Block | None]) -> Iterator[Exhibit]:
    """Yield every chart and table, those of switches included."""
    for block in blocks:
        if isinstance(block, Switch):
            yield from block.views.values()
        elif isinstance(block, Exhibit):
            yield block
