"""What the workers do for a comparison."""

from typing import Any

import pandas as pd

from analysis import comparison
from analysis.results import Results
from analysis.variables import from_json, to_json
from studyapp.analyses.compare.settings import CompareSettings, with_measure_variables
from studyapp.models import Run, Trial
from studyapp.runs import storage
from studyapp.runs.pipeline import RunOutput
from studyapp.studies.services import primary_outcome
from studyapp.trials.measures import measure_chunk, with_measures


def measure_trials(run: Run, *, trials: list[int]) -> Results:
    measure_chunk(trials, wait=True)
    return Results()


def gather(run: Run, *, content: str, declared: list[dict[str, Any]]) -> Results:
    """Join the measures to the run's trials."""
    table = storage.load_table(run, "trials")
    variables = with_measure_variables(run.study, from_json(declared))
    table = with_measures(
        table, Trial.objects.filter(study=run.study_id, code__in=table["trial_id"].tolist()), variables
    )
    return Results({"variables": to_json(variables)}, {"trials": table.reindex(columns=["participant_id", *variables])})


def fit(run: Run, *, outcomes: list[dict[str, Any]], factors: list[str], covariates: list[str]) -> Results:
    """Compare some of the outcomes."""
    gathered = storage.only_output(run, "gather")
    variables = from_json([*gathered.summary["variables"], *outcomes])
    summaries = []
    for name in from_json(outcomes):
        found = comparison.compare_outcome(gathered.tables["trials"], variables, name, factors, covariates)
        summaries.append(
            found.summary | {"title": comparison.in_a_sentence(variables[name]), "unit": comparison.unit_of(name)}
        )
    return Results({"summaries": summaries})


def collect(run: Run) -> RunOutput:
    """Lead with the chosen outcome. The study's primary outcome, or else that one, stands outside the family."""
    settings, gathered = CompareSettings.of(run), storage.only_output(run, "gather")
    variables = settings.with_scale(from_json(gathered.summary["variables"]))
    summaries = {each["outcome"]: each for unit in storage.outputs(run, "fit") for each in unit.summary["summaries"]}
    chosen = summaries[settings.outcome_name()]
    alone = primary_outcome(run.study) or chosen["outcome"]
    family = comparison.family_table([each for name, each in summaries.items() if name != alone])
    q_values = family.set_index(["outcome", "term"])["q"].to_dict()
    for name, summary in summaries.items():
        for test in summary["tests"]:
            test["q"] = q_values.get((name, test["term"]))

    covariates = settings.covariates or []
    table = comparison.typed_trials(gathered.tables["trials"], variables, list(summaries), settings.factors, covariates)
    tables = {
        name: pd.DataFrame([{"outcome": each["outcome"]} | row for each in summaries.values() for row in each[name]])
        for name in ("tests", "means", "contrasts")
    }
    tables |= {"family": family, "points": comparison.participant_points(table, chosen), "model_data": table}
    titles = {name: comparison.in_a_sentence(variables[name]) for name in (*settings.factors, *covariates)}
    reasons = comparison.reasons_left_out(table, chosen, titles | {chosen["outcome"]: chosen["title"]})
    tables["inclusion"] = storage.load_table(run, "trials")[["trial_id", "participant_id"]].assign(reason=reasons)
    others = [each for each in summaries.values() if each is not chosen]
    summary = chosen | {"titles": titles, "stands_alone": alone, "others": others}
    return RunOutput(Results(summary, {name: table for name, table in tables.items() if len(table)}))
