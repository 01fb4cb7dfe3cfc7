import json
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import rankdata, spearmanr

from analysis.consensus.ranking import SHORTLIST, aggregate, agreement, choose_clique, impute, index_ranks
from analysis.validity import INDICES

CASES = json.loads((Path(__file__).parents[2] / "fixtures/rank-aggregation/expected.json").read_text())["cases"]
EXACT = ["full_5x5", "full_4x6_importance", "full_7x7", "full_5x8"]


def ranks_of(case):
    """An item a row, a list a column; a list of importance 3 stands three times."""
    ranks = np.array([[items.index(item) + 1.0 for items in case["lists"]] for item in sorted(case["lists"][0])])
    return np.repeat(ranks, case["importance"], axis=1)


def footrule(ranks, order):
    return np.abs(ranks[list(order)] - np.arange(1, len(ranks) + 1)[:, None]).sum(axis=0).mean()


def kendall(ranks, order):
    ordered = ranks[order]
    return sum((ordered[i] > ordered[i + 1 :]).sum(axis=0) for i in range(len(order))).mean()


@pytest.mark.parametrize("name", [*EXACT, "ce_10x30"])
def test_footrule_order_is_the_reference_optimum(name):
    ranks = ranks_of(CASES[name])

    assert footrule(ranks, aggregate(ranks, "footrule")) == pytest.approx(
        CASES[name]["footrule_assignment"]["objective"]
    )


@pytest.mark.parametrize("name", EXACT)
def test_kendall_order_reaches_the_brute_force_optimum(name):
    ranks = ranks_of(CASES[name])

    assert kendall(ranks, aggregate(ranks, "kendall")) == pytest.approx(CASES[name]["Kendall"]["objective"])


@settings(derandomize=True, max_examples=25, deadline=None)
@given(arrays(np.int8, (5, 3), elements=st.integers(0, 3)))
def test_with_tied_ranks_the_footrule_is_optimal_and_kendall_is_no_worse_by_its_measure(scores):
    ranks = rankdata(scores, axis=0)
    order = aggregate(ranks, "footrule")

    assert footrule(ranks, order) == pytest.approx(min(footrule(ranks, other) for other in permutations(range(5))))
    assert kendall(ranks, aggregate(ranks, "kendall")) <= kendall(ranks, order)


def test_rows_beyond_the_shortlist_follow_by_mean_rank():
    ranks = rankdata(np.random.default_rng(0).random((SHORTLIST + 50, 5)), axis=0)
    order = aggregate(ranks, "kendall")
    means = ranks.mean(axis=1)

    assert sorted(order) == list(range(len(ranks)))
    assert means[order[SHORTLIST:]].tolist() == sorted(means)[SHORTLIST:]


def test_a_missing_score_is_the_mean_of_the_five_nearest_complete_rows_whatever_the_units():
    place = np.arange(20.0)
    scores = np.column_stack([place, 10.0**place, place**2])
    scores[10, 2] = scores[11, 2] = np.nan

    # Row 10 is nearest to 9, 8, 12, 7 and 13; in raw units it would be nearest to 9, 8, 7, 6 and 5.
    assert impute(scores)[10, 2] == pytest.approx((81 + 64 + 144 + 49 + 169) / 5)


def test_each_index_ranks_in_its_own_direction_with_ties_shared_and_nan_last():
    scores = np.repeat([[1.0], [3.0], [3.0], [np.nan], [np.inf]], len(INDICES), axis=1)
    ranks = dict(zip(INDICES, index_ranks(scores[:4]).T.tolist(), strict=True))
    high = {"dunn", "calinski_harabasz", "gamma", "log_ss_ratio", "pbm", "point_biserial", "silhouette"}

    assert ranks == {name: [3, 1.5, 1.5, 4] if name in high else [1, 2.5, 2.5, 4] for name in INDICES}
    assert index_ranks(scores)[4, INDICES.index("dunn")] == 1


def test_agreement_is_spearmans_correlation():
    scores = np.random.default_rng(0).integers(0, 5, (30, 4))

    assert agreement(rankdata(scores, axis=0)) == pytest.approx(spearmanr(scores).statistic)


def test_the_clique_grows_from_the_heaviest_edge_by_summed_weight():
    weights = np.eye(5)
    for a, b, weight in [(1, 3, 0.9), (0, 1, 0.8), (0, 3, 0.1), (2, 1, 0.5), (2, 3, 0.5), (2, 4, 0.85), (4, 1, 0.2)]:
        weights[a, b] = weights[b, a] = weight

    # After 1 and 3, vertex 2 has 1.0 against 0.9 for vertex 0; then vertex 4 has 1.05 against 0.9.
    assert choose_clique(weights, 4) == [1, 3, 2, 4]
