"""The robust prediction of a study: its figures, its tables, its verdict and its final predictor."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from analysis.prediction import baselines, features
from analysis.prediction.intervals import Bootstrap, Estimate
from analysis.prediction.metrics import classification_metrics, confusion_table, roc_points
from analysis.prediction.predictor import Predictor
from analysis.prediction.procedure import PERMUTATIONS, Design, Task, permutation_test
from analysis.prediction.resampling import FOLDS, participant_splits, varies_within
from analysis.prediction.ridge import Fit, Split
from analysis.prediction.verdict import obstacle, verdict
from analysis.results import Results
from analysis.stats.correlations import correlate
from analysis.stats.frequencies import type_counts
from analysis.stats.study import Floats, Study
from analysis.stats.target import Target

_OPTIONAL_KEYS = (
    *(key.format(metric) for metric in ("auc", "rho") for key in ("{}", "{}_low", "{}_high", "time_only_{}")),
    *("p_value", "beyond_time_p_value", "gain", "gain_low", "gain_high"),
    *("accuracy", "balanced_accuracy", "majority", "procedure"),
)


def evaluate_robust(
    profiles: pd.DataFrame, trials: pd.DataFrame, target: Target, seed: int = 0, type_names: Sequence[str] = ()
) -> Results:
    """Predict the target in held-out participants, test the result, and fit the final predictor on all trials.

    `type_names` are the robust vocabulary's, for describing features. A study that allows no prediction gets a
    verdict that says why, and no tables.
    """
    study = Study.of(profiles, trials, target).traced().labelled()
    metric = "auc" if target.classes else "rho"
    summary: dict[str, Any] = dict.fromkeys(_OPTIONAL_KEYS)
    summary |= {"target": target.describe(), "metric": metric, "trials": len(study), "participants": study.n_people}
    if reason := obstacle(study, target):
        return Results({"prediction": summary | {"finding": reason[0], "verdict": reason[1]}})

    rng = np.random.default_rng(seed)
    task, design = Task.of(study.y, target.classes is not None, study.people), Design.of(study.profiles)
    splits = participant_splits(study.people, rng)
    ridge = task.ridge(design)
    held_out, thresholds = ridge.held_out(splits)
    scores = {"cursor": held_out[:, 0]} | baselines.baseline_scores(study, task, splits)
    test, beyond_time = (permutation_test(task, each, splits, rng) for each in (design, design.beyond_time()))
    bootstrap = Bootstrap(task, test.widening, int(rng.integers(2**31)))
    further = {
        "stimuli_held_out": baselines.stimuli_held_out(study, design, bootstrap, rng),
        "within": bootstrap.within_participants(scores["cursor"]),
    }
    estimates = {name: bootstrap.skill(values) for name, values in scores.items()}
    estimates |= {name: estimate for name, estimate in further.items() if estimate}

    finding, sentence = verdict(target.column, estimates, test, beyond_time, bootstrap)
    summary |= _figures(metric, estimates["cursor"]) | _figures(
        "gain", bootstrap.gain(estimates["cursor"], estimates["time"])
    )
    summary |= {f"time_only_{metric}": estimates["time"].value}
    summary |= {"p_value": test.p_value, "beyond_time_p_value": beyond_time.p_value}
    summary |= {"finding": finding, "verdict": sentence, "procedure": _procedure(task, design, splits)}

    fit = ridge.fit(np.empty(0, np.intp))
    predictor = _predictor(design, fit, task, target, study.y, scores["cursor"])
    results = predictor.to_results()
    by_trial = study.trials[["trial_id", "participant_id"]].assign(score=scores["cursor"])
    if target.classes:
        predicted = scores["cursor"] > thresholds
        names = np.array(target.classes)
        by_trial = by_trial.assign(actual=names[study.y.astype(int)], predicted=names[predicted.astype(int)])
        judged = classification_metrics(study.y, predicted)
        summary |= {key: judged[key] for key in ("accuracy", "balanced_accuracy", "majority")}
        curves = [roc_points(study.y, s).assign(model=key, name=baselines.NAMES[key]) for key, s in scores.items()]
        results.tables["prediction_roc"] = pd.concat(curves, ignore_index=True)
        results.tables["prediction_confusion"] = confusion_table(study.y, predicted, target.classes)
    else:
        by_trial = by_trial.assign(actual=study.y, predicted=predictor.decide(scores["cursor"]))
    type_names = type_names or [f"type {j}" for j in type_counts(study.profiles, "robust")]
    results.summary["prediction"] = summary
    results.tables |= {
        "prediction_trials": by_trial,
        "prediction_baselines": pd.DataFrame(
            [(key, baselines.NAMES[key], e.value, e.low, e.high) for key, e in estimates.items()],
            columns=["model", "name", "value", "low", "high"],
        ),
        "prediction_null": pd.DataFrame({"value": test.null}),
        "prediction_features": _feature_table(task, design, fit, type_names),
        "prediction_families": _family_table(task, design, fit, splits),
    }
    return results


def _figures(key: str, estimate: Estimate) -> dict[str, float]:
    return {key: estimate.value, f"{key}_low": estimate.low, f"{key}_high": estimate.high}


def _procedure(task: Task, design: Design, splits: Sequence[Split]) -> dict[str, Any]:
    """Return the settings that a methods paragraph needs."""
    varies = varies_within(task.y, task.people)
    folds = min(FOLDS, len(varies))
    return {
        "features": len(design.names),
        "folds": folds,
        "repeats": len(splits) // folds,
        "permutations": PERMUTATIONS,
        "permuted": "within" if varies.all() else "within and across" if varies.any() else "across",
    }


def _predictor(design: Design, fit: Fit, task: Task, target: Target, values: Floats, held_out: Floats) -> Predictor:
    cuts, outcomes = fit.threshold, list(target.class_values or ())
    if not task.binary:
        # The slope comes from held-out scores, so that a predictor without skill predicts the median.
        slope = max(np.cov(task.y, held_out)[0, 1] / max(held_out.var(ddof=1), 1e-9), 1e-9)
        shares = np.linspace(0.01, 0.99, 99)
        cuts, outcomes = (shares - 0.5) / slope, np.quantile(values, shares).tolist()
    return Predictor(design.names, design.knots, fit.coefficients[:, 0], cuts, outcomes)


def _feature_table(task: Task, design: Design, fit: Fit, type_names: Sequence[str]) -> pd.DataFrame:
    """Return the final predictor's weights, largest first, beside each feature's own correlation with the target."""
    alone = correlate(pd.DataFrame(design.x), task.y, task.people, ranked=True, protocol="robust")
    table = pd.DataFrame(
        {
            "feature": design.names,
            "name": [features.describe_feature(name, type_names) for name in design.names],
            "family": [features.family(name) for name in design.names],
            "weight": fit.coefficients[:, 0] * design.x.std(axis=0),
        }
    ).join(alone[["r", "low", "high"]])
    return table.sort_values("weight", key=np.abs, ascending=False, kind="stable", ignore_index=True)


def _family_table(task: Task, design: Design, fit: Fit, splits: Sequence[Split]) -> pd.DataFrame:
    """Return each candidate's weight in the final predictor, and its held-out skill with reading time only."""
    rows = [
        (name, len(columns), weight, task.skill(task.ridge(design, only=name).held_out(splits)[0][:, 0]))
        for (name, columns), weight in zip(design.candidates.items(), fit.belief[:, 0], strict=True)
    ]
    return pd.DataFrame(rows, columns=["family", "features", "weight", "value"])
