import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from analysis.stats.comparisons import chi_square, compare_groups, mann_whitney, wilcoxon, with_fdr_adjustment

ratings = st.lists(st.integers(-4, 4).map(float), min_size=6, max_size=60)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(ratings.filter(lambda values: any(values) and not 9 < len(values) < 14))
def test_wilcoxon_equals_scipy(differences):
    ours, theirs = wilcoxon(np.zeros(len(differences)), np.array(differences)), stats.wilcoxon(differences)

    assert (ours["statistic"], ours["p_value"]) == pytest.approx((theirs.statistic, theirs.pvalue))
    assert abs(ours["z"]) == pytest.approx(abs(stats.wilcoxon(differences, method="asymptotic").zstatistic))


@pytest.mark.parametrize("pairs", [14, 50, 51, 400])
@pytest.mark.parametrize(("decimals", "zeros"), [(6, 0), (6, 1), (1, 0)], ids=["distinct", "a zero", "ties"])
def test_wilcoxon_is_exact_or_approximate_where_scipy_is(pairs, decimals, zeros):
    differences = np.random.default_rng(0).normal(0.3, 1, pairs).round(decimals)
    differences[:zeros] = 0

    expected = stats.wilcoxon(differences).pvalue
    assert wilcoxon(np.zeros(pairs), differences)["p_value"] == pytest.approx(expected, rel=1e-9, abs=0)


def test_wilcoxon_effect_sizes_follow_a_worked_example():
    # The zero drops out, leaving the ranks 1…4: 9 positive, 1 negative, and a sum of squares of 30.
    row = wilcoxon(np.zeros(5), np.array([0, -1, 2, 3, 4.0]))

    assert (row["rank_biserial"], row["z"], row["r"]) == pytest.approx((0.8, 8 / 30**0.5, 4 / 30**0.5))


def test_differences_that_are_only_rounding_count_as_none():
    assert wilcoxon(np.full(20, 0.3), np.full(20, 0.1 + 0.2))["p_value"] == 1


@settings(derandomize=True, deadline=None, max_examples=40)
@given(ratings, ratings.filter(lambda values: len(set(values)) > 1))
def test_mann_whitney_equals_scipy(first, second):
    ours, theirs = mann_whitney(np.array(first), np.array(second)), stats.mannwhitneyu(second, first)
    normal = stats.mannwhitneyu(second, first, method="asymptotic", use_continuity=False)

    assert (ours["statistic"], ours["p_value"]) == pytest.approx((theirs.statistic, theirs.pvalue))
    assert 2 * stats.norm.sf(abs(ours["z"])) == pytest.approx(normal.pvalue)
    assert ours["rank_biserial"] == pytest.approx(np.sign(np.subtract.outer(second, first)).mean())


def test_a_label_that_varies_within_people_is_tested_on_their_pairs_and_the_rest_are_counted():
    people = np.array([0, 0, 0, 1, 1, 2, 2, 3, 3])
    group = np.array([0, 1, 1, 0, 1, 0, 1, 1, 1.0])
    values = pd.DataFrame({"x": [1, 2, 6, 5, 4, 0, 2, 90, 99.0]})

    row = compare_groups(values, group, people).loc["x"]

    assert (row["test"], row["n"], row["dropped"], row["mean_0"], row["mean_1"]) == ("Wilcoxon", 3, 1, 2, 10 / 3)
    assert row["statistic"] == stats.wilcoxon([3, -1, 2]).statistic


def test_a_label_constant_within_people_is_tested_on_their_means_even_if_one_person_has_both():
    people = np.array([0, 0, 1, 2, 3, 3, 4, 5, 5])
    group = np.array([0, 0, 0, 1, 1, 1, 1, 0, 1.0])
    values = pd.DataFrame({"x": [1, 3, 4, 5, 6, 8, 3, 50, 60.0]})

    row = compare_groups(values, group, people).loc["x"]

    assert (row["test"], row["n"], row["dropped"]) == ("Mann-Whitney", 5, 1)
    assert row["statistic"] == stats.mannwhitneyu([5, 7, 3], [2, 4]).statistic


@pytest.mark.parametrize(("pairs", "p_value"), [(1, np.nan), (5, np.nan), (6, 2 / 64)])
def test_too_few_pairs_to_reach_significance_are_not_tested(pairs, p_value):
    np.testing.assert_allclose(wilcoxon(np.zeros(pairs), 1.0 + np.arange(pairs))["p_value"], p_value)


@pytest.mark.parametrize(("low", "high", "p_value"), [(3, 3, np.nan), (2, 7, np.nan), (2, 8, 2 / 45), (4, 4, 2 / 70)])
def test_groups_too_small_to_reach_significance_are_not_tested(low, high, p_value):
    np.testing.assert_allclose(mann_whitney(np.arange(low), 10.0 + np.arange(high))["p_value"], p_value)


def test_the_correction_equals_statsmodels_and_skips_tests_that_could_not_be_made():
    p_values = np.random.default_rng(0).random(50) ** 4
    rejected, q_values, *_ = multipletests(p_values, method="fdr_bh")
    table = pd.DataFrame({"p_value": [*p_values, np.nan]})

    np.testing.assert_allclose(with_fdr_adjustment(table)["q_value"], [*q_values, np.nan])
    assert with_fdr_adjustment(table)["significant"].tolist() == [*rejected, False]
    assert with_fdr_adjustment(table, "paper")["significant"].tolist() == [*(p_values < 0.05), False]


def test_chi_square_and_phi_follow_a_worked_example():
    # φ = (20·15 − 5·10) / √(25·25·30·20), and χ² = nφ².
    phi = 250 / 375_000**0.5

    assert chi_square(np.array([[20, 5], [10, 15]])) == pytest.approx(
        {"phi": phi, "chi_square": 50 * phi**2, "p_value": stats.chi2.sf(50 * phi**2, 1)}
    )
    assert chi_square(np.array([[5, 20], [15, 10]]))["phi"] == pytest.approx(-phi)
    assert np.isnan(chi_square(np.array([[0, 20], [0, 10]]))["p_value"])


@pytest.mark.parametrize("unit", [1e-13, 1e9])
@pytest.mark.parametrize("within", [True, False])
def test_a_comparison_does_not_depend_on_the_unit_of_the_score(unit, within):
    people = np.arange(120) // 6
    group = (np.arange(120) if within else people) % 2.0
    values = pd.DataFrame({"x": np.random.default_rng(0).integers(1, 4, 120) + group})

    scaled, plain = (compare_groups(values * factor, group, people)[["z", "p_value"]] for factor in (unit, 1))

    np.testing.assert_allclose(scaled, plain)
