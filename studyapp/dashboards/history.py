"""A study's runs: what each was asked, what it found, and how many were tried."""

from collections.abc import Iterator, Sequence

import pandas as pd
from django.db.models import Count, Q, Sum

from studyapp.dashboards.blocks import Block, Column, Table
from studyapp.dashboards.registry import analysis_of
from studyapp.dashboards.wording import NOTHING, count, listed
from studyapp.models import Run, Study
from studyapp.runs.selectors import result_of
from studyapp.runs.storage import load_table
from studyapp.trials.tables import analysable_trials, shown_values, trials_table


def verdict_of(run: Run) -> str:
    """Return what a finished run found, or why there is nothing."""
    if run.status == Run.Status.FINISHED:
        return analysis_of(run.kind).verdict(result_of(run))
    return run.error


def role_of(run: Run) -> str:
    return ("Primary" if run.is_primary else "Exploratory") + (", out of date" if run.out_of_date else "")


def changes_since(run: Run) -> str:
    """Say how the study's usable trials now differ from those that the run analysed, if they do."""
    recordings, trials = load_table(run, "recordings"), analysable_trials(run.study).order_by()
    then = dict(zip(recordings["trial_id"], recordings["samples"], strict=True))
    now = dict(trials.values_list("code").annotate(samples=Sum("page_loads__sample_count", default=0)))
    added = now.keys() - then.keys()
    if added and run.where:  # A run of chosen trials lacks the others on purpose.
        others = trials_table(trials.filter(code__in=added)).set_index("trial_id", drop=False)
        others = others.reindex(columns=list(run.where)).apply(shown_values)
        added = set(others.index[others.isin(run.where).all(axis="columns")])
    changes = []
    if excluded := then.keys() - now.keys():
        changes.append(f"counts {count(len(excluded), 'trial')} that the study now excludes")
    if added:
        changes.append(f"lacks {count(len(added), 'trial')} that can now be analysed")
    if grown := sum(now.get(code, 0) > samples for code, samples in then.items()):
        changes.append(f"lacks samples that have since arrived for {count(grown, 'trial')}")
    return f"Run {run.pk} {', and '.join(changes)}." if changes else ""


def settings_of(run: Run) -> dict[str, str]:
    """Return what the run was asked to do, in words."""
    where = "; ".join(f"{column}: {listed(values)}" for column, values in run.where.items())
    settings = {name.replace("_", " ").capitalize(): str(value) for name, value in sorted(run.settings.items())}
    outcome = {"Outcome": run.label or "none"} if run.kind == Run.Kind.GESTURES else {}
    area = {"Area of the eye metrics": run.area} if run.area else {}
    return {**outcome, "Trials chosen": where or "all", **area, **settings}


def tally(study: Study) -> str:
    """Say how many analyses were tried. No run is ever deleted, so the count is complete."""
    runs = study.runs.aggregate(
        every=Count("pk"),
        exploratory=Count("pk", filter=Q(is_primary=False)),
        unfinished=Count("pk", filter=~Q(status=Run.Status.FINISHED)),
    )
    primary = runs["every"] - runs["exploratory"]
    words = (
        f"This study has had {count(runs['every'], 'run')}: {primary:,} primary and {runs['exploratory']:,} "
        "exploratory."
    )
    return words + (f" Of these, {runs['unfinished']:,} did not finish." if runs["unfinished"] else "")


def comparison(runs: Sequence[Run]) -> Iterator[Block]:
    """Set finished runs side by side."""
    described = {
        f"Run {run.pk}": {
            "Analysis": analysis_of(run.kind).title,
            "Role": role_of(run),
            **settings_of(run),
            "Analysis code": run.versions["analysis code"],
            **analysis_of(run.kind).figures(result_of(run)),
        }
        for run in runs
    }
    names = dict.fromkeys(name for own in sorted(described.values(), key=len, reverse=True) for name in own)
    table = pd.DataFrame(described, index=list(names)).fillna(NOTHING)
    table["differs"] = table.nunique(axis="columns") > 1
    table.loc["Verdict"] = [*map(verdict_of, runs), False]
    columns = {"property": Column("Property")} | {name: Column(name) for name in described}
    sentence = "What each run was asked and what it found. The rows that differ are marked."
    table = table.reset_index(names="property")
    yield Table("comparison", "Side by side", sentence, table, columns=columns, strong="differs")
    for kind in dict.fromkeys(run.kind for run in runs):
        yield from analysis_of(kind).comparison([result_of(run) for run in runs if run.kind == kind])


def run_table(study: Study) -> Table:
    """List every run of the study, the newest first."""
    table = pd.DataFrame(
        {
            "run": run.pk,
            "started": run.started_at.date().isoformat(),
            "role": role_of(run),
            "settings": "; ".join(f"{name}: {value}" for name, value in settings_of(run).items()),
            "result": verdict_of(run) if run.status == Run.Status.FINISHED else run.get_status_display(),
        }
        for run in study.runs.all()
    )
    columns = {name: Column(name.capitalize(), str if name in ("run", "started") else None) for name in table}
    return Table("runs", "Every run of this study", tally(study), table, columns=columns)
