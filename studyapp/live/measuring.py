"""Measuring the views that have ended, and adding them to their site's totals."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from django.db import connection, transaction
from django.db.models.functions import Now
from django.utils import timezone
from psycopg2.extras import execute_values

from studyapp.bulk import by_keys
from studyapp.capture.codec import unpack_layouts
from studyapp.live import jobs, totals
from studyapp.live.totals import HEAT_CELLS, HEAT_COLUMNS, HEAT_ROWS, Contribution
from studyapp.models import Answer, Batch, PageLoad, PageVersion, PageView, Trial
from studyapp.trials.measures import measure, stored

logger = logging.getLogger(__name__)

VIEWS_AT_ONCE = 500
GLIMPSE_MS = 1000  # Areas that appear this late in a view are the next page's, after a single-page navigation.
# A tab that is left open must not outweigh the people who read.
MOST_ENGAGED_MS = 3_600_000
MOST_IN_VIEW_MS = 120_000
MOST_CELL_MS = 5000


@dataclass
class Shown:
    """The version of its page that a view showed, with its areas' names in reading order."""

    checksum: str = ""
    names: list[str] = field(default_factory=list)

    @property
    def kinds(self) -> str:
        return "".join(name[0] for name in self.names)


@transaction.atomic
def measure_ended_views() -> int:
    """Measure some of the views that are due, which no other worker has taken, and return how many."""
    due = PageView.objects.filter(due_at__lte=Now()).order_by("due_at").select_related("trial")
    # It is the trials that are held. A batch changes its view's row, and must never wait for a worker.
    held = Trial.objects.filter(page_view__due_at__lte=Now()).order_by("page_view__due_at")
    keys = held.select_for_update(of=["self"], no_key=True, skip_locked=True).values_list("pk", flat=True)
    views = list(due.filter(pk__in=by_keys(list(keys[:VIEWS_AT_ONCE]))))  # As the last worker left them.
    if views:
        _measure_or_skip(views)
    return len(views)


def _measure_or_skip(views: list[PageView]) -> None:
    """Anyone can send a view. One that cannot be measured is found by halving, and holds up no other."""
    try:
        with transaction.atomic():
            measure_views(views)
    except jobs.PASSING_ERRORS:
        raise
    except Exception:
        if len(views) > 1:
            _measure_or_skip(views[: len(views) // 2])
            _measure_or_skip(views[len(views) // 2 :])
        else:
            logger.exception("Trial %s could not be measured, and is left out of its site's totals", views[0].pk)
            PageView.objects.filter(pk=views[0].pk).update(due_at=None)


def measure_views(views: Sequence[PageView]) -> None:
    """Store the views' measures and columns, and replace what they add to the totals. The caller holds the trials."""
    codes = {view.pk: view.trial.code for view in views}  # Of any sites: no two views anywhere have the same code.
    measure(stored.trials_of(codes))
    page_loads = {load.trial_id: load for load in PageLoad.objects.filter(trial__in=[view.pk for view in views])}
    shown = _shown_versions(page_loads)
    version_ids = _version_ids(
        {(view.site_id, view.path, shown[view.pk].checksum, shown[view.pk].kinds) for view in views}
    )
    of_trial = stored.trial_rows(codes, ["engaged_ms", "scroll_depth"]).set_index("trial_id").fillna(0).to_dict("index")
    of_areas = _by_trial(
        stored.area_rows(codes).fillna({"in_view_ms": 0, "in_view_at_end": 0}), "in_view_ms", "in_view_at_end"
    )
    of_heat = _by_trial(_heat_cells(pd.concat(stored.heat_chunks(codes))), "duration_ms", "cell")

    rows, added, grown = [], [], Counter[int]()
    for view in views:
        code, page = view.trial.code, shown[view.pk]
        version = version_ids[view.site_id, view.path, page.checksum, page.kinds]
        found = of_trial.get(code, {"engaged_ms": 0, "scroll_depth": 0})
        engaged_ms = round(min(found["engaged_ms"], MOST_ENGAGED_MS))
        places = {name: place for place, name in enumerate(page.names)}
        reached, in_view_ms, exits = _reading(places, len(page.names), of_areas[code])
        part = Contribution(
            version,
            timezone.localdate(view.began_at).isoformat(),
            view.device,
            view.variant,
            [
                1,
                engaged_ms,
                round(1000 * found["scroll_depth"]),
                sum(reached[-1:]),
                int(view.asked or bool(view.interest)),
            ],
            [[int(view.interest == answer) for answer in range(1, 6)], reached, in_view_ms, exits],
            *_heat(places, of_heat[code]),
        )
        size = totals.MEASURES_BYTES + page_loads[view.pk].stored_bytes
        added.append(part)
        grown[view.site_id] += size - view.stored_bytes
        rows.append((view.pk, view.due_at, engaged_ms, part.pack(), size, json.dumps(_columns(view, page))))

    totals.replace(old=[view.contribution for view in views], new=added)
    _store(views, rows)
    for site_id in sorted(grown):
        jobs.note_change(site_id, grown[site_id])


def _shown_versions(page_loads: dict[int, PageLoad]) -> dict[int, Shown]:
    """Return, by trial, the last version that it showed, which has all the content that came late."""
    by_pk = {load.pk: load for load in page_loads.values()}
    shown = {trial: Shown() for trial in page_loads}
    batches = Batch.objects.filter(page_load__in=by_pk, layouts__isnull=False).order_by("page_load_id", "sequence")
    for pk, packed in batches.values_list("page_load_id", "layouts"):
        load = by_pk[pk]
        for layout in unpack_layouts(packed or b""):
            is_glimpse = shown[load.trial_id].names and layout["t_ms"] > max(GLIMPSE_MS, load.duration_ms - GLIMPSE_MS)
            if layout["areas"] and not is_glimpse:
                shown[load.trial_id] = Shown(layout["version"], [area[0] for area in layout["areas"]])
    return shown


def _version_ids(keys: set[tuple[int, str, str, str]]) -> dict[tuple[int, str, str, str], int]:
    names = ("site_id", "path", "checksum", "kinds")
    sites, paths, checksums, _ = map(set, zip(*keys, strict=True))
    stored = PageVersion.objects.filter(site__in=sites, path__in=paths, checksum__in=checksums).values_list(
        "pk", *names
    )
    found = {row[1:]: row[0] for row in stored}
    if missing := sorted(keys - found.keys()):
        versions = [PageVersion(**dict(zip(names, key, strict=True))) for key in missing]
        PageVersion.objects.bulk_create(versions, ignore_conflicts=True)
        found = {row[1:]: row[0] for row in stored.all()}
    return found


def _by_trial(table: pd.DataFrame, *columns: str) -> dict[str, list[tuple[Any, ...]]]:
    """Return each trial's rows, as the area's name and then the columns."""
    rows = defaultdict(list)
    for code, *row in zip(*(table[name].tolist() for name in ("trial_id", "name", *columns)), strict=True):
        rows[code].append(tuple(row))
    return rows


def _heat_cells(heat: pd.DataFrame) -> pd.DataFrame:
    """Return the cursor's time in each cell of each area's grid."""
    inside = heat[(heat["dx"] == 0) & (heat["dy"] == 0)].dropna(subset=["name"])
    column = np.minimum(inside["across"] * HEAT_COLUMNS, HEAT_COLUMNS - 1).astype(int)
    row = np.minimum(inside["down"] * HEAT_ROWS, HEAT_ROWS - 1).astype(int)
    cells = inside.assign(cell=row * HEAT_COLUMNS + column)
    return cells.groupby(["trial_id", "name", "cell"], as_index=False, observed=True)["duration_ms"].sum()


def _reading(
    places: dict[str, int], count: int, areas: list[tuple[Any, ...]]
) -> tuple[list[int], list[int], list[int]]:
    """Return, for each area: whether it or a later one came into view, its time in view, and whether it was last."""
    in_view_ms, deepest, last_at_end = [0] * count, -1, -1
    for name, time_ms, at_end in areas:
        if name in places and time_ms > 0:
            in_view_ms[places[name]] = round(min(time_ms, MOST_IN_VIEW_MS))
            deepest = max(deepest, places[name])
            last_at_end = max(last_at_end, places[name] if at_end else -1)
    left_at = deepest if last_at_end < 0 else last_at_end
    return (
        [int(place <= deepest) for place in range(count)],
        in_view_ms,
        [int(place == left_at) for place in range(count)],
    )


def _heat(places: dict[str, int], cells: list[tuple[Any, ...]]) -> tuple[list[int], list[int]]:
    known = [(places[name] * HEAT_CELLS + cell, time_ms) for name, time_ms, cell in cells if name in places]
    return [cell for cell, _ in known], [round(min(time_ms, MOST_CELL_MS)) for _, time_ms in known]


def _columns(view: PageView, page: Shown) -> dict[str, Any]:
    """Return the view's row of the trials table; `studyapp.trials.live_variables` says what each column means."""
    return {
        "stimulus_id": view.path,
        "page_version": page.checksum or None,
        "began_at": view.began_at.isoformat(timespec="seconds"),
        "device": view.device,
        "variant": view.variant or None,
        "goals": " ".join(view.goals) or None,
        "poll": "answered" if view.interest else "skipped" if view.asked else "not asked",
        "interest": view.interest,
    }


def _store(views: Sequence[PageView], rows: list[tuple[Any, ...]]) -> None:
    Answer.objects.bulk_create(
        Answer(
            participant_id=view.trial.participant_id,
            trial=view.trial,
            questionnaire="poll",
            item="interest",
            value=view.interest,
        )
        for view in views
        if view.interest and not view.trial.columns.get("interest")
    )
    with connection.cursor() as cursor:
        execute_values(
            cursor.cursor,
            """WITH new (id, due_at, engaged_ms, contribution, size, columns) AS (VALUES %s),
            trials AS (UPDATE studyapp_trial AS trial SET columns = new.columns::jsonb FROM new WHERE trial.id = new.id)
            UPDATE studyapp_pageview AS view SET predicted = NULL, predicted_by = 0,
                due_at = nullif(view.due_at, new.due_at),  -- One that has sent more meanwhile stays due.
                engaged_ms = new.engaged_ms, contribution = new.contribution, stored_bytes = new.size
            FROM new WHERE trial_id = new.id""",
            rows,
            page_size=VIEWS_AT_ONCE,
        )
