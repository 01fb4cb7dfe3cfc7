import numpy as np
import pandas as pd
import pytest

from analysis.errors import InputError
from analysis.stats.scales import cronbach_alpha, score_scale


@pytest.mark.parametrize(
    ("items", "alpha", "people", "mean", "sd"),
    [
        pytest.param(slice("interested", "active"), 0.9113, 2998, 9.969, 6.735, id="positive"),
        pytest.param(slice("distressed", "afraid"), 0.8364, 2975, 3.303, 4.008, id="negative"),
    ],
)
def test_panas_sums_and_alpha_equal_the_check_figures_of_the_msq_data(real_data, items, alpha, people, mean, sd):
    answers = pd.read_csv(real_data / "panas-msq" / "panas_items.csv").loc[:, items]

    scores = score_scale(answers, low=0, high=3, min_answered=1)

    assert cronbach_alpha(answers) == pytest.approx(alpha, abs=5e-5)
    assert (scores.count(), scores.mean(), scores.std()) == pytest.approx((people, mean, sd), abs=5e-4)


def test_a_reversed_item_counts_from_the_other_end():
    answers = pd.DataFrame([{"easy": 4, "taxing": 1, "confusing": "2"}])

    assert score_scale(answers, low=1, high=5, method="mean", reverse=["taxing", "confusing"]).item() == 13 / 3


def test_a_few_skipped_items_are_prorated_and_many_leave_no_score():
    answers = pd.DataFrame([[1, 2, 3, 4, None], [1, 2, 3, None, None], [None] * 5], columns=list("abcde"))

    np.testing.assert_array_equal(score_scale(answers, low=1, high=5), [12.5, np.nan, np.nan])


@pytest.mark.parametrize("answer", [0, 6, "often", np.inf])
def test_an_answer_off_the_scale_is_refused_by_name(answer):
    with pytest.raises(InputError, match=f"Item b has the answer {answer}"):
        score_scale(pd.DataFrame([{"a": 1, "b": answer}]), low=1, high=5)


@pytest.mark.parametrize("rows", [[[1, 2]], [[1], [2]], [[3, 3], [3, 3]], []])
def test_alpha_is_undefined_without_two_people_two_items_and_some_variance(rows):
    assert np.isnan(cronbach_alpha(pd.DataFrame(rows)))
