"""How gestures go with the target and the scores: the paper's Tables 1 and 4, and its test of frequencies."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.stats.comparisons import compare_groups, participant_means, wilcoxon, with_fdr_adjustment
from analysis.stats.correlations import CORRELATION_COLUMNS, correlate, independent_p_value
from analysis.stats.frequencies import type_counts, type_shares
from analysis.stats.study import Study


def feature_correlations(study: Study, protocol: str) -> pd.DataFrame:
    """Correlate each gesture feature with the target: over gestures (paper), or over trials' means (robust)."""
    means = study.profiles.filter(regex="^mean_").rename(columns=lambda name: name.removeprefix("mean_"))
    table = correlate(means, study.y, study.people, ranked=False, protocol=protocol)
    if protocol == "paper" and len(study):
        variances = study.profiles[[f"variance_{name}" for name in means]].to_numpy(float)
        sizes = study.profiles["n_gestures"].to_numpy(float)
        weights = sizes / sizes.sum()
        x, y = (v - weights @ v for v in (means.to_numpy(float), study.y))
        spread = weights @ (variances + x**2) * (weights @ y**2)
        varies = (variances.any(axis=0) | means.nunique().gt(1).to_numpy()) & (np.ptp(study.y) > 0)
        r = (weights * y) @ x / np.sqrt(np.where(varies, spread, np.nan))
        table = table.assign(r=r, n=int(sizes.sum()), p_value=independent_p_value(r, int(sizes.sum())))
    return with_fdr_adjustment(table.rename_axis("feature").reset_index(), protocol)


def type_tests(study: Study, protocol: str) -> pd.DataFrame:
    """Test each type's frequency between the two values of the label."""
    return with_fdr_adjustment(
        compare_groups(_frequencies(study, protocol), study.y, study.people).reset_index(), protocol
    )


def pooled_frequency_test(study: Study) -> dict[str, Any]:
    """Return the paper's single Wilcoxon test, which takes every participant's count of every type as one pair."""
    first, second = participant_means(type_counts(study.profiles, "paper"), study.y, study.people)
    paired = (first.notna() & second.notna()).to_numpy()
    return wilcoxon(first.to_numpy(float)[paired], second.to_numpy(float)[paired])


def score_correlations(study: Study, protocol: str) -> pd.DataFrame:
    """Return Spearman's ρ of every type's frequency with every score."""
    # Ranked once for all scores. Only one with gaps needs them ranked again, among its own trials.
    ranks = _frequencies(study, protocol).rank()
    tables = [
        correlate(ranks, values.rank().to_numpy(), study.people, ranked=values.hasnans, protocol=protocol)
        .reset_index()
        .assign(score=name)
        for name, values in study.scores.items()
    ]
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    return with_fdr_adjustment(table.reindex(columns=["score", "measure", "type", *CORRELATION_COLUMNS]), protocol)


def _frequencies(study: Study, protocol: str) -> pd.DataFrame:
    """Longer reading yields more of every gesture, so the robust protocol sets shares beside counts."""
    measures = {"count": type_counts} | ({"share": type_shares} if protocol == "robust" else {})
    tables = {name: measure(study.profiles, protocol) for name, measure in measures.items()}
    return pd.concat(tables, axis=1, names=["measure", "type"])
