"""Rank tests that count each participant once, their effect sizes, and the correction for many tests."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import ndtr

from analysis.arrays import Floats, Ints

ALPHA = 0.05
# With five pairs, even five differences of one sign have p = 2 / 2**5.
MIN_PAIRS = 6
TEST_COLUMNS = ["test", "n", "statistic", "z", "r", "rank_biserial", "p_value"]
COMPARISON_COLUMNS = [*TEST_COLUMNS, "dropped", "mean_0", "mean_1"]


def wilcoxon(first: Floats, second: Floats) -> dict[str, Any]:
    """Wilcoxon's signed-rank test of pairs, two-sided. z and the effect sizes are positive when `second` is higher.

    r is z over the root of the number of pairs that differ. With too few pairs to reach p < 0.05, p is NaN.
    """
    differences = _rounded_for_ties(second - first, np.concatenate([first, second]))
    row = {"test": "Wilcoxon", "n": len(differences)}
    changed = differences[differences != 0]
    if not len(differences):
        return row
    testable = len(differences) >= MIN_PAIRS
    if not len(changed):
        return row | {"z": 0.0, "r": 0.0, "rank_biserial": 0.0, "p_value": 1.0 if testable else np.nan}
    ranks = stats.rankdata(np.abs(changed))
    balance = ranks @ np.sign(changed)
    z = balance / np.linalg.norm(ranks)
    if not testable:
        p_value = np.nan
    elif len(differences) <= 13:
        # SciPy also tries every choice of signs at this size, but takes 0.4 s a test when there are ties.
        signs = 1 - 2 * (np.arange(2 ** len(ranks))[:, None] >> np.arange(len(ranks)) & 1)
        p_value = np.mean(np.abs(signs @ ranks) >= abs(balance))
    elif len(differences) <= 50 and len(np.unique(ranks)) == len(differences):  # Exact, with no ties or zeros.
        p_value = stats.wilcoxon(differences).pvalue
    else:  # SciPy's normal approximation, without ranking again.
        p_value = 2 * ndtr(-abs(z))
    return row | {
        "statistic": (ranks.sum() - abs(balance)) / 2,
        "z": z,
        "r": z / np.sqrt(len(changed)),
        "rank_biserial": balance / ranks.sum(),
        "p_value": p_value,
    }


def mann_whitney(first: Floats, second: Floats) -> dict[str, Any]:
    """The Mann-Whitney test, two-sided. U, z and the effect sizes are those of `second` against `first`.

    With groups too small for any order of their values to reach p < 0.05, p is NaN.
    """
    pooled = np.concatenate([first, second])
    first, second = _rounded_for_ties(first, pooled), _rounded_for_ties(second, pooled)
    n, pairs = len(pooled), len(first) * len(second)
    row = {"test": "Mann-Whitney", "n": n}
    if not pairs:
        return row
    u, p_value = stats.mannwhitneyu(second, first)
    if math.comb(n, len(first)) <= 2 / ALPHA:
        p_value = np.nan
    spread = np.sqrt(pairs / (n - 1) * stats.rankdata(np.concatenate([first, second])).var())
    z = (u - pairs / 2) / spread if spread else 0.0
    return row | {"statistic": u, "z": z, "r": z / np.sqrt(n), "rank_biserial": 2 * u / pairs - 1, "p_value": p_value}


def _rounded_for_ties(values: Floats, among: Floats) -> Floats:
    """Keep 12 digits of the largest of `among`: means that are equal on paper must tie, in any unit."""
    return np.round(values / 10 ** np.ceil(np.log10(np.abs(among).max(initial=0) or 1)), 12)


def participant_means(values: pd.DataFrame, group: Floats, people: Ints) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return every participant's means over their trials of group 0 and of group 1; NaN where they have none."""
    everyone = np.unique(people)
    first, second = (values[group == g].groupby(people[group == g]).mean().reindex(everyone) for g in (0, 1))
    return first, second


def compare_groups(values: pd.DataFrame, group: Floats, people: Ints) -> pd.DataFrame:
    """Test each column between the trials of group 0 and of group 1, on participants' means; a row for each column.

    Wilcoxon compares each participant with themselves. Where fewer participants are in both groups than in either
    group alone, Mann-Whitney compares those who are in one. `dropped` counts the participants that the test cannot use.
    """
    firsts, seconds = participant_means(values, group, people)
    rows = []
    for first, second in zip(firsts.to_numpy(float).T, seconds.to_numpy(float).T, strict=True):
        in_first, in_second = ~np.isnan(first), ~np.isnan(second)
        both = in_first & in_second
        if both.sum() >= min((in_first & ~both).sum(), (in_second & ~both).sum()):
            first, second = first[both], second[both]
            row = wilcoxon(first, second)
        else:
            first, second = first[in_first & ~both], second[in_second & ~both]
            row = mann_whitney(first, second)
        means = {"mean_0": first.mean(), "mean_1": second.mean()} if len(first) else {}
        rows.append(row | means | {"dropped": (in_first | in_second).sum() - row["n"]})
    return pd.DataFrame(rows, index=values.columns, columns=COMPARISON_COLUMNS)


def with_fdr_adjustment(table: pd.DataFrame, protocol: str = "robust") -> pd.DataFrame:
    """Add `protocol`, `q_value` and `significant` to a table of tests, which is one family.

    The robust protocol corrects by Benjamini-Hochberg; the paper's does not correct, and has no q_value.
    """
    p_values = table["p_value"].to_numpy(float)
    q_values = np.full(len(table), np.nan)
    tested = ~np.isnan(p_values)
    if protocol == "robust" and tested.any():
        q_values[tested] = stats.false_discovery_control(p_values[tested])
    significant = (q_values if protocol == "robust" else p_values) < ALPHA
    table = table.assign(p_value=p_values, q_value=q_values, significant=significant).reset_index(drop=True)
    table.insert(0, "protocol", protocol)
    return table


def chi_square(counts: Floats) -> dict[str, float]:
    """Pearson's χ² without continuity correction and the signed φ of a 2×2 table; NaN if a margin is empty."""
    if not (counts.sum(axis=0).all() and counts.sum(axis=1).all()):
        return dict.fromkeys(("chi_square", "phi", "p_value"), np.nan)
    test = stats.chi2_contingency(counts, correction=False)
    direction = np.sign(counts[0, 0] * counts[1, 1] - counts[0, 1] * counts[1, 0])
    phi = direction * np.sqrt(test.statistic / counts.sum())
    return {"chi_square": test.statistic, "phi": phi, "p_value": test.pvalue}
