"""Measuring trials, and storing the result."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd
from django.db import connection, transaction
from django.db.models import QuerySet

from analysis import areas as area_library
from analysis import measures as library
from analysis.errors import InputError
from studyapp.bulk import by_keys, keys_of
from studyapp.capture import selectors
from studyapp.capture.thinning import is_very_long
from studyapp.local.home import home
from studyapp.locks import Lock, advisory_lock
from studyapp.models import Trial, TrialMeasures
from studyapp.studies.stimuli import Article
from studyapp.trials.fixations import fixations_table
from studyapp.trials.measures import packing
from studyapp.trials.measures.fingerprints import USED_COLUMNS, unmeasured, with_fingerprints
from studyapp.trials.stimuli import texts_of

_FIELDS = [field.name for field in TrialMeasures._meta.fields if not field.primary_key]


def as_queryset(trials: Iterable[Trial]) -> QuerySet[Trial]:
    if isinstance(trials, QuerySet):
        return Trial.objects.filter(pk__in=trials.values("pk"))
    return Trial.objects.filter(pk__in=keys_of(trials))


def stale_chunks(trials: Iterable[Trial]) -> list[list[int]]:
    """Return the primary keys of the trials that need measuring, in chunks that each suit one unit of work."""
    stale = unmeasured(as_queryset(trials)).order_by("pk").only("pk")
    return [[trial.pk for trial in chunk] for chunk in selectors.trial_chunks(stale)]


def measure(trials: Iterable[Trial]) -> None:
    """Measure those of one study's trials that need it, and store the result."""
    for _ in compute(trials, store=True):
        pass


def measure_chunk(chunk: list[int], *, wait: bool) -> bool:
    """Measure one of the `stale_chunks`. Without `wait`, return False at once if another process is at it."""
    with advisory_lock(Lock.MEASURES_CHUNK, chunk[0], wait=wait) as held:
        if held:
            measure(Trial.objects.filter(pk__in=by_keys(chunk)))
    return held


def compute(trials: Iterable[Trial], *, store: bool) -> Iterator[TrialMeasures]:
    """Yield fresh measures for those of one study's trials that need them."""
    for chunk in stale_chunks(trials):
        # The fingerprints are read before the data, so whatever arrives meanwhile makes the result stale.
        stale = unmeasured(Trial.objects.filter(pk__in=by_keys(chunk)))
        rows = _measure_apart(list(with_fingerprints(stale).select_related("participant").order_by("pk")))
        if store:
            _store(rows)
        yield from rows


def heat_areas(trials: Sequence[Trial], areas: pd.DataFrame) -> pd.DataFrame:
    """Name each shuffled search result by its rank before the shuffle, so that a heat map follows it."""
    names = {
        (trial.code, f"result_{place}"): f"result_{rank}"
        for trial in trials
        for place, rank in enumerate(str(trial.columns.get("result_order") or "").split(), 1)
    }
    if not names or areas.empty:
        return areas
    shown = areas[["trial_id", "name"]].astype("str")
    renamed = pd.Series(names, dtype="str").reindex(pd.MultiIndex.from_frame(shown))
    return areas.assign(name=renamed.set_axis(areas.index).fillna(shown["name"]))


def _measure_apart(trials: list[Trial]) -> list[TrialMeasures]:
    """Measure the trials together or, if one cannot be, in halves until it is alone."""
    try:
        return _measure(trials) if trials else []
    except InputError as error:
        if len(trials) == 1:
            return [TrialMeasures(trial=trials[0], fingerprint=trials[0].fingerprint, problem=str(error))]  # type: ignore[attr-defined]
        return _measure_apart(trials[: len(trials) // 2]) + _measure_apart(trials[len(trials) // 2 :])


def _measure(trials: list[Trial]) -> list[TrialMeasures]:
    layouts = selectors.shown_layouts(trials)
    columns = pd.DataFrame([trial.columns for trial in trials], columns=list(USED_COLUMNS))
    columns["trial_id"] = [trial.code for trial in trials]
    # Only an article is there to be read to its end, so only it has a reading speed.
    bodies = {pk: text.body if text.kind == Article.kind else "" for pk, text in texts_of(trials).items()}
    counts = {body: len(body.split()) for body in set(bodies.values())}
    columns["words"] = [counts[bodies[trial.pk]] or trial.columns.get("words") for trial in trials]
    tables = fixations_table(trials), selectors.areas_table(trials, layouts), _layouts_table(trials, layouts), columns
    if len(trials) == 1 and is_very_long(trials[0]):
        found = library.measure_long_trial(selectors.cursor_chunks(trials), *tables, folder=home())
    else:
        found = library.measure_trials(selectors.cursor_table(trials, categories=True), *tables)

    measures = found.trials.columns[1:].tolist()
    values = {
        trial_id: {name: value for name, value in zip(measures, row, strict=True) if not math.isnan(value)}
        for trial_id, *row in found.trials.to_numpy().tolist()
    }
    names: dict[str, dict[str, None]] = {}
    for trial_id, name in found.areas.loc[found.areas["index"].isna(), ["trial_id", "name"]].to_numpy().tolist():
        names.setdefault(trial_id, {})[name] = None
    boxes: dict[str, list] = {}
    for trial_id, *row in heat_areas(trials, found.boxes).to_numpy().tolist():
        boxes.setdefault(trial_id, []).append(row)
    is_word = found.areas["kind"] == area_library.WORD
    fields = {
        "areas": packing.AREAS.pack(found.areas[~is_word]),
        "words": packing.AREAS.pack(found.areas[is_word]),
        "heat": packing.HEAT.pack(heat_areas(trials, found.heat)),
        "path": packing.PATH.pack(found.paths),
    }
    return [
        TrialMeasures(
            trial=trial,
            fingerprint=trial.fingerprint,  # type: ignore[attr-defined]
            values=values.get(trial.code, {}),
            named_areas=list(names.get(trial.code, ())),
            boxes=json.dumps(sorted(boxes.get(trial.code, []))),
            **{field: packed.get(trial.code, b"") for field, packed in fields.items()},
        )
        for trial in trials
    ]


def _layouts_table(trials: list[Trial], layouts: dict[int, list[dict]]) -> pd.DataFrame:
    rows = [(trial.code, each["t_ms"], each["content"], each["page"]) for trial in trials for each in layouts[trial.pk]]
    return pd.DataFrame(rows, columns=["trial_id", "t_ms", "content", "page"])


@transaction.atomic
def _store(rows: list[TrialMeasures]) -> None:
    with connection.cursor() as cursor:
        # A trial that is being deleted is left out, and the others cannot be until this commits.
        sql = "SELECT id FROM studyapp_trial WHERE id = ANY(%s) FOR KEY SHARE SKIP LOCKED"
        cursor.execute(sql, [[row.pk for row in rows]])
        present = {pk for (pk,) in cursor.fetchall()}
    TrialMeasures.objects.bulk_create(
        [row for row in rows if row.pk in present],
        update_conflicts=True,
        update_fields=_FIELDS,
        unique_fields=["trial"],
    )
