"""Correlations over trials: as the paper tests them, and with whole participants as the unit."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import gammaln

from analysis.arrays import Floats, Ints
from analysis.stats.study import group_sums

CORRELATION_COLUMNS = ["r", "n", "participants", "low", "high", "p_value"]
MIN_PARTICIPANTS = 5
_ALMOST_ONE = 1 - 1e-12


def correlate(values: pd.DataFrame, other: Floats, people: Ints, *, ranked: bool, protocol: str) -> pd.DataFrame:
    """Correlate each column (which has no gaps) with `other`, over the trials where that is known; a row a column.

    `ranked` gives Spearman's ρ, else Pearson's r. The paper's protocol treats the trials as independent.
    """
    known = ~np.isnan(other)
    a, b = values.to_numpy(float)[known], other[known, None]
    people = np.unique(people[known], return_inverse=True)[1]
    n_people = len(np.unique(people))
    found: dict[str, Any] = dict.fromkeys(CORRELATION_COLUMNS, np.nan) | {"n": len(b), "participants": n_people}
    if len(b) < 3:
        return pd.DataFrame(found, values.columns)
    a, b = (_standardised(stats.rankdata(x, axis=0) if ranked else x) for x in (a, b))
    found["r"] = r = np.clip((a * b).sum(axis=0), -1, 1)
    if protocol == "paper":
        found["p_value"] = independent_p_value(r, len(b))
    elif n_people >= MIN_PARTICIPANTS:
        perfect = np.abs(r) >= _ALMOST_ONE
        z = np.where(perfect, np.nan, _fisher(r))
        error = np.sqrt(np.maximum(_jackknife_variance(a, b, people), _permutation_variance(a, b, people)))
        margin = stats.t.ppf(0.975, n_people - 1) * error
        found["low"], found["high"] = np.tanh(z - margin), np.tanh(z + margin)
        found["p_value"] = 2 * stats.t.sf(np.abs(z) / np.maximum(error, 1e-9), n_people - 1)
        if perfect.any():
            found["p_value"][perfect] = _perfect_p_value(b[:, 0], people)
    return pd.DataFrame(found, values.columns)


def independent_p_value(r: Floats, n: int) -> Floats:
    """Return the two-sided p-value of correlations over n independent observations."""
    r = np.clip(r, -_ALMOST_ONE, _ALMOST_ONE)
    return 2 * stats.t.sf(np.abs(r) * np.sqrt(max(n - 2, 0) / (1 - r**2)), n - 2)


def _perfect_p_value(b: Floats, people: Ints) -> float:
    """Return twice the chance that b, permuted within participants and its means across them, falls as it stands.

    Fisher's z of a perfect correlation is infinite, though among a few participants chance often gives one.
    """
    own = pd.Series(b).groupby(people)
    alike = np.concatenate([own.value_counts(), own.mean().round(12).value_counts()])
    group_sizes = np.append(own.size(), own.ngroups)
    return min(1.0, 2 * np.exp(gammaln(alike + 1).sum() - gammaln(group_sizes + 1).sum()))


def _standardised(x: Floats) -> Floats:
    """Centre each column and give it length 1; a constant column becomes NaN."""
    centred = x - x.mean(axis=0)
    return centred / np.where(np.ptp(x, axis=0) > 0, np.linalg.norm(centred, axis=0), np.nan)


def _fisher(r: Floats) -> Floats:
    return np.arctanh(np.clip(r, -_ALMOST_ONE, _ALMOST_ONE))


def _jackknife_variance(a: Floats, b: Floats, people: Ints) -> Floats:
    """Return the variance of Fisher's z from leaving out each participant in turn."""
    n, sum_a, sum_b, sum_aa, sum_bb, sum_ab = (
        x.sum(axis=0) - group_sums(x, people) for x in (np.ones_like(b), a, b, a * a, b * b, a * b)
    )
    spread = (sum_aa - sum_a**2 / n) * (sum_bb - sum_b**2 / n)
    # Without the only participant in whom a column varies, nothing is left of the correlation.
    r = np.where(spread > 1e-12, (sum_ab - sum_a * sum_b / n) / np.sqrt(np.maximum(spread, 1e-12)), 0)
    return (len(r) - 1) * _fisher(r).var(axis=0)


def _permutation_variance(a: Floats, b: Floats, people: Ints) -> Floats:
    """Return the variance of r if b were permuted within participants and its means across them.

    The jackknife alone is too sure of a type that few participants use; this is its floor.
    """
    sizes = np.bincount(people)[:, None]
    mean_a, mean_b = group_sums(a, people) / sizes, group_sums(b, people) / sizes
    within = ((a - mean_a[people]) ** 2).sum(axis=0) * ((b - mean_b[people]) ** 2).sum() / max(len(b) - len(sizes), 1)
    between = ((sizes * mean_a) ** 2).sum(axis=0) * (mean_b**2).sum() / (len(sizes) - 1)
    return within + between
