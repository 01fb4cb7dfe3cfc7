"""How a kind of analysis presents itself: its pages, its methods, and its line in the list of runs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.results import Results
from studyapp.dashboards.blocks import Block
from studyapp.models import Run, Study
from studyapp.runs.selectors import result_of
from studyapp.runs.storage import load_tables

Summary = Mapping[str, Any]


@dataclass(frozen=True)
class Page:
    """A tab of the dashboard and a section of the report. `build` sees the named tables that the run has."""

    slug: str
    title: str
    tables: Sequence[str]
    build: Callable[[Results], Iterable[Block | None]]

    def blocks(self, run: Run) -> list[Block]:
        """Return what the page shows of a finished run."""
        return [block for block in self.build(Results(result_of(run), load_tables(run, *self.tables))) if block]


@dataclass(frozen=True)
class Methods:
    """Plain text for a paper's methods section."""

    paragraphs: Sequence[str]
    references: Sequence[str]


@dataclass(frozen=True)
class Analysis:
    """A kind of run. A summary is what `analyze --json` prints."""

    kind: str
    title: str
    purpose: str  # What a run will do, said beside the button that starts the first one.
    pages: Sequence[Page]
    start: Callable[..., Run]  # Takes study= and started_by=.
    verdict: Callable[[Summary], str]
    figures: Callable[[Summary], Mapping[str, str]]  # The rows of a comparison of runs.
    methods: Callable[[Summary], Methods]
    applies: Callable[[Study], bool] = lambda study: True  # Whether the study gets these tabs.
    comparison: Callable[[Sequence[Summary]], Iterable[Block]] = lambda summaries: ()  # Charts of several runs.
