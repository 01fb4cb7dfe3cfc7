"""Whether a run is out of date: the one test behind every page, list, report and JSON reply."""

from functools import cached_property

import pandas as pd
from django.core.cache.backends.locmem import LocMemCache
from django.db import connection
from django.db.models import BigIntegerField, Count, OuterRef, QuerySet, Subquery, Sum, TextField
from django.db.models.functions import MD5, Cast, Coalesce

from analysis.variables import Variable, from_json
from studyapp.bulk import fetch_rows
from studyapp.caching import until_next_commit
from studyapp.models import Area, PageLoad, Run, Study, Trial
from studyapp.runs.provenance import digest
from studyapp.runs.storage import load_table
from studyapp.trials.tables import analysable_trials, shown_values, trials_table
from studyapp.trials.variables import corrected_variables

# Each column of `trial_states`, and what to say of a run that saw another value in it.
_CHANGES = {
    "samples": "lacks samples that have since arrived for {}",
    "gaze_fingerprint": "was made before gaze was added to or removed from {}",
    "imported_areas": "was made before the areas of {} changed",
    "answers_fingerprint": "was made before the answers or labels of {} changed",
}

# PostgreSQL gives each new version of a row another place (ctid) or transaction (xmin). So these sums change with any
# row that `_states` reads, however it was written, and are far quicker to take.
_SUM = "SELECT sum(hashtidextended(ctid, xmin::text::bigint))"
_ROW_VERSIONS = f"""
WITH trials AS NOT MATERIALIZED (SELECT id FROM studyapp_trial WHERE study_id = %(study)s)
SELECT ({_SUM} FROM studyapp_participant WHERE study_id = %(study)s),
    ({_SUM} FROM studyapp_trial WHERE study_id = %(study)s),
    ({_SUM} FROM studyapp_pageload WHERE trial_id IN (SELECT id FROM trials)),
    ({_SUM} FROM studyapp_fixations WHERE trial_id IN (SELECT id FROM trials)),
    ({_SUM} FROM studyapp_area WHERE trial_id IN (SELECT id FROM trials))
"""
_compared = LocMemCache("staleness", {})


def trial_states(trials: QuerySet[Trial]) -> pd.DataFrame:
    """Return, by trial id, values that change whenever the trial's data does."""
    rows = [(code, *state) for code, state in _states(trials).items()]
    return pd.DataFrame(rows, columns=["trial_id", *_CHANGES]).set_index("trial_id")


def _states(trials: QuerySet[Trial]) -> dict[str, tuple]:
    """No sample or fixation is read."""
    loads, areas = (model.objects.filter(trial=OuterRef("pk")).values("trial") for model in (PageLoad, Area))
    rows = trials.order_by().values_list(
        "code",
        Coalesce(Subquery(loads.annotate(total=Cast(Sum("sample_count"), BigIntegerField())).values("total")), 0),
        Coalesce("fixations__pk", 0, output_field=Trial._meta.pk),  # Fixations are replaced, never edited.
        Coalesce(Subquery(areas.annotate(total=Count("*")).values("total")), 0),
        MD5(Cast("columns", TextField())),
    )
    return {row[0]: row[1:] for row in fetch_rows(rows)}


@until_next_commit
def _versions(study: Study) -> tuple[tuple, dict[str, Variable]]:
    """Return the versions of the study's rows, and its corrected variables."""
    with connection.cursor() as cursor:
        cursor.execute(_ROW_VERSIONS, {"study": study.pk})
        return cursor.fetchone(), corrected_variables(study)


class _StudyData:
    """A study's data as it is now. Each part is read at most once."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.row_versions, self.corrected = _versions(study)

    @cached_property
    def states(self) -> dict[str, tuple]:
        return _states(analysable_trials(self.study))


class Staleness:
    """Compares runs with their studies' data. It reads each study once, so make a new one for each request."""

    def __init__(self) -> None:
        self._studies: dict[int, _StudyData] = {}
        self._changes: dict[int, str] = {}

    def changes(self, run: Run) -> str:
        """Say how a finished run is out of date. It is "" for a current run, and for one that has no results."""
        if run.status != Run.Status.FINISHED:
            return ""
        if run.pk not in self._changes:
            found = self._compare(run)
            self._changes[run.pk] = f"Run {run.pk} {', and '.join(found)}." if found else ""
        return self._changes[run.pk]

    def _compare(self, run: Run) -> list[str]:
        found = ["still counts someone who has withdrawn"] if run.withdrawn_at else []
        if run.study.kind == Study.Kind.LIVE:  # It always has newer views, and too many to read.
            return found
        if run.study_id not in self._studies:
            self._studies[run.study_id] = _StudyData(run.study)
        data = self._studies[run.study_id]
        key = digest(run.pk, run.where, run.withdrawn_at, data.row_versions)
        found += _compared.get_or_set(key, lambda: _changed_trials(run, data.states)) or []
        frozen = from_json(run.variables) if data.corrected else {}
        if corrected := [name for name, own in data.corrected.items() if _meaning(own) != _meaning(frozen.get(name))]:
            found.append(f"was made before the variable {min(corrected)} was corrected")
        return found


def _changed_trials(run: Run, now: dict[str, tuple]) -> list[str]:
    stored, found = load_table(run, "recordings"), []
    states = zip(*(stored[column].tolist() for column in _CHANGES), strict=True)
    then = dict(zip(stored["trial_id"].tolist(), states, strict=True))
    if excluded := len(then.keys() - now.keys()):
        found.append(f"counts {_trials(excluded)} that the study now excludes")
    if added := _count_wanted(run, now.keys() - then.keys()):
        found.append(f"lacks {_trials(added)} that can now be analysed")
    differing = [code for code, state in then.items() if now.get(code, state) != state]
    for at, words in enumerate(_CHANGES.values()):
        if changed := sum(now[code][at] != then[code][at] for code in differing):
            found.append(words.format(_trials(changed)))
    return found


def _meaning(variable: Variable | None) -> tuple[object, ...] | None:
    return (variable.role, variable.type, variable.unit, variable.low, variable.high) if variable else None


def _count_wanted(run: Run, trial_ids: set[str]) -> int:
    """Count the trials that pass the run's filter. It lacks the others on purpose."""
    if not (trial_ids and run.where):
        return len(trial_ids)
    others = trials_table(analysable_trials(run.study).filter(code__in=trial_ids))
    values = others.reindex(columns=list(run.where)).apply(shown_values)
    return int(values.isin(run.where).all(axis="columns").sum())


def _trials(number: int) -> str:
    return f"{number:,} trial{'' if number == 1 else 's'}"
