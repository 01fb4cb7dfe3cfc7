import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from analysis.prediction.metrics import classification_metrics, resampled_skill, skill

trials = st.lists(st.tuples(st.integers(0, 1), st.integers(-3, 3), st.integers(1, 3)), min_size=4, max_size=40).filter(
    lambda rows: all(len({row[column] for row in rows}) > 1 for column in (0, 1))
)


@pytest.mark.parametrize(
    ("in_focus", "guess", "row"),
    [(262, 0, (73.8, 42.5, 0, 0)), (418, 0, (58.2, 36.8, 0, 0)), (551, 1, (55.1, 35.5, 55.1, 100))],
)
def test_the_majority_guess_gives_the_baseline_rows_of_guo_and_agichtein_2010_table_4(in_focus, guess, row):
    judged = classification_metrics(np.arange(1000) < in_focus, np.full(1000, guess))

    names = ("accuracy", "macro_f1", "positive_precision", "positive_recall")
    assert [100 * judged[name] for name in names] == pytest.approx(row, abs=0.05)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(trials)
def test_metrics_equal_scikit_learns(rows):
    y, scores, _ = np.array(rows).T
    predicted = scores > 0

    judged = classification_metrics(y, predicted, scores)

    weighted = metrics.precision_recall_fscore_support(y, predicted, average="weighted", zero_division=0)[:3]
    assert [judged[name] for name in ("precision", "recall", "f1")] == pytest.approx(weighted)
    assert judged["macro_f1"] == pytest.approx(metrics.f1_score(y, predicted, average="macro"))
    assert judged["auc"] == pytest.approx(metrics.roc_auc_score(y, scores))


@settings(derandomize=True, deadline=None, max_examples=25)
@given(trials)
def test_the_skill_of_a_sample_is_that_of_its_repeated_trials(rows):
    y, scores, times = np.array(rows).T
    repeated = y.repeat(times), scores.repeat(times)

    auc, rho = (resampled_skill(y, scores, times[:, None], binary=binary).item() for binary in (True, False))

    assert auc == pytest.approx(metrics.roc_auc_score(*repeated))
    assert rho == pytest.approx(stats.spearmanr(*repeated).statistic)
    assert skill(y[:, None], scores[:, None], binary=False).item() == pytest.approx(
        stats.spearmanr(y, scores).statistic
    )
