"""What trials showed: their article or result page, and where its areas lay at each moment."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from django.utils.html import strip_tags

from analysis.areas import BOX, innermost
from studyapp.capture.selectors import areas_table, layouts_by_trial
from studyapp.models import StudyVersion, Trial
from studyapp.participation.recording import shown_order
from studyapp.studies.definition import Article, SearchTask, definition_of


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
