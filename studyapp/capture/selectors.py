"""Reading what was captured. `trials` is a queryset or any iterable of one study's trials."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby, zip_longest
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from django.db.models import Sum
from django.db.models.functions import Greatest

from studyapp.bulk import keys_of
from studyapp.capture.batches import chunked, fetch_batches
from studyapp.capture.codec import unpack_layouts
from studyapp.capture.layouts import locate_viewport, read_layouts
from studyapp.capture.timeline import page_loads_by_trial, place_page_loads
from studyapp.models import ImportedLayouts, PageLoad, Study, Trial

if TYPE_CHECKING:
    import pandas as pd

# A page that sent nothing and was asked for again this soon was never shown: a double click, or a quick reload.
NEVER_SHOWN = timedelta(seconds=5)
CHUNK_SAMPLES = 500_000
CHUNK_TRIALS = 500
BYTES_A_SAMPLE = 12


@dataclass(frozen=True)
class CaptureSummary:
    """How much of a trial has arrived. A page that is still being read counts as unfinished."""

    page_loads: int
    unfinished_page_loads: int
    batches: int
    missing_batches: int
    samples: int
    moves: int
    duration_ms: float  # The page loads together, hidden time included.
    hidden_ms: float

    @property
    def complete(self) -> bool:
        return self.page_loads > 0 and not self.unfinished_page_loads and not self.missing_batches

    def is_complete_for(self, study: Study) -> bool:
        """A live site's view often ends with no last batch, which is no fault."""
        return not self.missing_batches if study.kind == Study.Kind.LIVE else self.complete


def cursor_table(trials: Iterable[Trial], *, categories: bool = False) -> "pd.DataFrame":
    """Return trial_id, t_ms, x, y and event, trial by trial in the order given. Text is quicker as `categories`."""
    from studyapp.capture.traces import trace_table

    return trace_table(place_page_loads(trials), categories)


def cursor_chunks(trials: Iterable[Trial], *, categories: bool = False) -> Iterator["pd.DataFrame"]:
    """Yield the rows of `cursor_table`, a bounded number at a time. With no rows, it yields one empty table."""
    from studyapp.capture.traces import trace_chunks, trace_table

    chunks = trace_chunks(place_page_loads(trials), categories)
    first = next(chunks, None)
    yield trace_table([], categories) if first is None else first
    del first
    yield from chunks


def trial_chunks(trials: Iterable[Trial]) -> Iterator[list[Trial]]:
    """Yield lists of consecutive trials whose samples fit in memory together. A longer trial comes alone."""
    if not (trials := list(trials)):
        return iter(())
    loads = PageLoad.objects.filter(trial__in=keys_of(trials)).values_list("trial_id")
    # The bytes include the layouts, whose boxes take memory as samples do.
    size = dict(loads.annotate(size=Greatest(Sum("sample_count"), Sum("stored_bytes") / BYTES_A_SAMPLE)))
    return chunked(trials, lambda trial: max(size.get(trial.pk, 0), CHUNK_SAMPLES // CHUNK_TRIALS), CHUNK_SAMPLES)


def areas_table(trials: Iterable[Trial], shown: dict[int, list[dict[str, Any]]] | None = None) -> "pd.DataFrame":
    """Return the areas table: each box with the time for which it held, since text flows anew when a window changes.

    A caller that has the trials' `shown_layouts` can pass them.
    """
    from studyapp.capture import areas

    trials = list(trials)
    shown, imported = shown or shown_layouts(trials), areas.imported_rows(trials)
    rows = {trial.pk: areas.layout_rows(shown[trial.pk]) for trial in trials}
    for pk, boxes in imported.items():
        # An imported export has most areas twice. Its layouts tell best when each box held.
        in_layouts = {row[0] for row in rows[pk]}
        rows[pk] += [box for box in boxes if box[0] not in in_layouts]
    return areas.as_table(trials, rows)


def areas_as_given(trials: Iterable[Trial]) -> "pd.DataFrame":
    """Return the areas table with a trial's imported boxes alone, if it has any, to compare with a file's."""
    from studyapp.capture import areas

    trials = list(trials)
    imported = areas.imported_rows(trials)
    shown = shown_layouts(trial for trial in trials if trial.pk not in imported)
    return areas.as_table(trials, imported | {pk: areas.layout_rows(each) for pk, each in shown.items()})


def layouts(trial: Trial) -> list[dict[str, Any]]:
    """Return the trial's layouts, in order; docs/capture.md lists their keys."""
    return layouts_by_trial([trial])[trial.pk]


def layouts_by_trial(trials: Iterable[Trial]) -> dict[int, list[dict[str, Any]]]:
    """Return the layouts of every trial, by primary key."""
    return _layouts(list(trials), located=True)


def shown_layouts(trials: Iterable[Trial]) -> dict[int, list[dict[str, Any]]]:
    """Return the same without reading any samples, so a recorded layout has no `origin` and `zoom`."""
    return _layouts(list(trials), located=False)


def _layouts(trials: list[Trial], *, located: bool) -> dict[int, list[dict[str, Any]]]:
    every: dict[int, list[dict[str, Any]]] = {trial.pk: [] for trial in trials}
    for imported in ImportedLayouts.objects.filter(trial__in=keys_of(trials)).order_by("pk"):
        every[imported.trial_id] += unpack_layouts(imported.layouts)
    placed = place_page_loads(trials)
    found = read_layouts(placed)
    batches = fetch_batches(place for place in placed if located and found[place.page_load.pk])
    for place, parts in groupby(batches, attrgetter("place")):
        locate_viewport(found[place.page_load.pk], parts, place.offset_ms)
    for place in placed:
        every[place.trial.pk] += found[place.page_load.pk]
    return every


def capture_summaries(trials: Iterable[Trial]) -> dict[int, CaptureSummary]:
    """Return a summary for every trial, by primary key, without reading any batch."""
    return {trial.pk: _summarise(page_loads) for trial, page_loads in page_loads_by_trial(trials)}


def trace_fingerprints(trials: Iterable[Trial]) -> dict[int, str]:
    """Return, by primary key, a value for every trial that changes when its samples do. Batches are only ever added."""
    return {
        trial.pk: ",".join(f"{load.pk}:{load.batch_count}" for load in page_loads if load.batch_count)
        for trial, page_loads in page_loads_by_trial(trials)
    }


def _summarise(page_loads: list[PageLoad]) -> CaptureSummary:
    shown = [
        load
        for load, following in zip_longest(page_loads, page_loads[1:])
        if load.batch_count or following is None or following.began_at - load.began_at > NEVER_SHOWN
    ]
    return CaptureSummary(
        page_loads=len(shown),
        unfinished_page_loads=sum(not load.finished for load in shown),
        batches=sum(load.batch_count for load in shown),
        missing_batches=sum(load.expected_batches - load.batch_count for load in shown),
        samples=sum(load.sample_count for load in shown),
        moves=sum(load.move_count for load in shown),
        duration_ms=sum(load.duration_ms for load in shown),
        hidden_ms=sum(load.hidden_ms for load in shown),
    )
