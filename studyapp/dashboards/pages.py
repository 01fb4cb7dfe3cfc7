"""How a kind of analysis presents itself: its pages and its methods."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from studyapp.dashboards.blocks import Block
from studyapp.models import Run
from studyapp.runs.selectors import RunResults, results_of


@dataclass(frozen=True)
class ResultsPage:
    """A page of the dashboard and a section of the report. `build` sees the named tables that the run has."""

    slug: str
    title: str
    tables: Sequence[str]
    build: Callable[[RunResults[Any]], Iterable[Block | None]]
    tab: str = "Overview"  # One of `navigation.TABS`.

    def blocks(self, run: Run) -> list[Block]:
        """Return what the page shows of a finished run."""
        return self.blocks_of(results_of(run, *self.tables))

    def blocks_of(self, results: RunResults[Any]) -> list[Block]:
        """Return the same from results that several pages share."""
        own = {name: table.copy(deep=False) for name, table in results.tables.items() if name in self.tables}
        return [block for block in self.build(RunResults(results.summary, own)) if block]


@dataclass(frozen=True)
class Methods:
    """Plain text for a paper's methods section."""

    paragraphs: Sequence[str]
    references: Sequence[str]
