"""What trials showed: their article or result page, and where its areas lay at each moment."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Count, Max, Q, QuerySet
from django.db.models.fields.json import KT
from django.utils.html import strip_tags

from analysis.areas import BOX, innermost
from studyapp.capture.selectors import areas_table, layouts_by_trial
from studyapp.models import StudyVersion, Trial
from studyapp.participation.recording import shown_order
from studyapp.studies.definition import Article, SearchTask, definition_of

MAX_PAGES = 500


@dataclass(frozen=True)
class Stimulus:
    """A page's title, and the words in each of its areas. An imported page has neither."""

    title: str
    texts: tuple[tuple[str, str], ...] = ()


def stimuli_of(trials: Sequence[Trial]) -> dict[int, Stimulus]:
    """Return each trial's page, by primary key. The trials come with their participants."""
    shown = {trial.pk: (trial.participant.version_id, str(trial.columns.get("stimulus_id", ""))) for trial in trials}
    versions = StudyVersion.objects.defer("definition").in_bulk({version for version, _ in shown.values() if version})
    found = {
        (version, key): _described(definition_of(versions[version]).stimulus(key)) if version and key else Stimulus(key)
        for version, key in set(shown.values())
    }
    return {pk: found[page] for pk, page in shown.items()}


@dataclass
class ShownPage:
    """One wording of a page, and the trials that showed it."""

    key: str
    stimulus: Stimulus
    earlier: bool  # Whether a later version of the study words it differently.
    among: QuerySet[Trial]  # Those of every wording.
    versions: Q
    count: int = 0

    @property
    def trials(self) -> QuerySet[Trial]:
        return self.among.filter(self.versions)


def pages_of(trials: QuerySet[Trial]) -> dict[str, ShownPage]:
    """Return the trials' pages, the commonest first, by key; an earlier wording's key ends in its version."""
    named = trials.annotate(key=KT("columns__stimulus_id")).filter(key__gt="")
    counted = named.values("key", "participant__version").annotate(trials=Count("pk"), newest=Max("pk"))
    rows = list(counted.order_by("-trials", "key")[:MAX_PAGES])
    stimuli = stimuli_of(list(named.filter(pk__in=[row["newest"] for row in rows]).select_related("participant")))
    names: dict[tuple[str, Stimulus], str] = {}
    pages: dict[str, ShownPage] = {}
    for row in sorted(rows, key=lambda row: -(row["participant__version"] or 0)):
        key, version, stimulus = row["key"], row["participant__version"], stimuli[row["newest"]]
        name = names.setdefault((key, stimulus), f"{key}@{version or 0}" if key in pages else key)
        page = pages.setdefault(name, ShownPage(key, stimulus, name != key, named.filter(key=key), Q()))
        page.versions |= Q(participant__version=version)
        page.count += row["trials"]
    return dict(sorted(pages.items(), key=lambda item: (-item[1].count, item[0])))


def _described(page: Article | SearchTask) -> Stimulus:
    if isinstance(page, Article):
        blocks = [(block.area, html.unescape(strip_tags(block.html))) for block in page.blocks]
        return Stimulus(page.title, (("title", page.title), *blocks))
    results = [(f"result_{rank}", f"{each.title} · {each.snippet}") for rank, each in enumerate(page.results, 1)]
    return Stimulus(page.query, (("description", page.description), ("query", page.query), *results))


def layouts_of(trials: Sequence[Trial]) -> dict[int, list[dict[str, Any]]]:
    """Return each trial's layouts, by primary key. One imported with areas alone gets a layout of just those."""
    found = layouts_by_trial(trials)
    bare = [trial for trial in trials if not found[trial.pk]]
    areas = dict(iter(areas_table(bare).groupby("trial_id")))
    for trial in bare:
        boxes = areas[trial.code][["name", *BOX]].to_dict("records") if trial.code in areas else []
        found[trial.pk] = [{"t_ms": 0, "areas": boxes}]
    return found


Boxes = tuple[tuple[Any, ...], ...]


def boxes_of(trial: Trial, layout: dict[str, Any]) -> Boxes:
    """Return a layout's areas as rows of name and box. A shuffled result is named by its rank before the shuffle."""
    order = shown_order(trial) if "result_order" in trial.columns and trial.participant.version_id else []
    names = {f"result_{place}": f"result_{rank}" for place, rank in enumerate(order, 1)}
    return tuple((names.get(area["name"], area["name"]), *(area[side] for side in BOX)) for area in layout["areas"])


def box_table(boxes: Boxes) -> pd.DataFrame:
    """Return the innermost of the boxes, as `analysis.areas` takes them."""
    return innermost(pd.DataFrame(list(boxes), columns=["name", *BOX]).set_index("name"))


def by_layout(trial: Trial, layouts: list[dict[str, Any]], t_ms: np.ndarray) -> Iterator[tuple[Boxes, np.ndarray]]:
    """Yield the boxes of each layout, and which of the times fall under it."""
    current = np.searchsorted([layout["t_ms"] for layout in layouts[1:]], t_ms, side="right")
    for number in np.unique(current):
        yield boxes_of(trial, layouts[number]), current == number
