"""Where each page load lies in its trial's time."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from operator import attrgetter

from studyapp.bulk import keys_of
from studyapp.models import PageLoad, Trial

BETWEEN_PAGE_LOADS_MS = 1


@dataclass(frozen=True)
class Placed:
    trial: Trial
    page_load: PageLoad
    offset_ms: float  # The trial's time at the page load's zero.

    @property
    def recorded(self) -> bool:
        return self.page_load.token is not None


def page_loads_by_trial(trials: Iterable[Trial]) -> list[tuple[Trial, list[PageLoad]]]:
    """Return the trials in the order given, each with its page loads, oldest first."""
    trials = list(trials)
    page_loads = PageLoad.objects.filter(trial__in=keys_of(trials)).order_by("trial_id", "pk")
    found = {pk: list(group) for pk, group in groupby(page_loads, attrgetter("trial_id"))}
    return [(trial, found.get(trial.pk, [])) for trial in trials]


def place_page_loads(trials: Iterable[Trial]) -> list[Placed]:
    """Return the page loads that hold samples. An imported log keeps its own times.

    Recordings are placed by the server's clock, and the first starts at zero. One that would overlap the one before
    (two computers, or a slow page) starts at its end instead, so that the trace keeps every sample and never mixes two.
    """
    placed = []
    for trial, page_loads in page_loads_by_trial(trials):
        heard = [page_load for page_load in page_loads if page_load.batch_count]
        free_ms = 0.0
        for page_load in heard:
            offset_ms = 0.0
            if page_load.token is not None:
                offset_ms = max(free_ms, (page_load.began_at - heard[0].began_at) // timedelta(milliseconds=1))
                free_ms = offset_ms + page_load.duration_ms + BETWEEN_PAGE_LOADS_MS
            placed.append(Placed(trial, page_load, offset_ms))
    return placed
