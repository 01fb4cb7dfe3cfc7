import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

import analysis
from analysis.simulation import simulate_study
from tests.support.planted import planted


def learn(features, groups=None, max_k=10, **settings):
    return analysis.learn_vocabulary(features, groups, grid="quick", max_k=max_k, **settings)


@pytest.mark.parametrize(("k", "n"), [(2, 600), (7, 800), (20, 2000)])
def test_planted_types_are_recovered(k, n):
    points, truth, groups = planted(k, seed=500 + k, n=n)

    vocabulary = learn(points, groups, max_k=k + 8)

    assert vocabulary.k == k
    assert adjusted_rand_score(truth, vocabulary.labels) >= 0.9
    assert vocabulary.summary["structure"]


def test_far_apart_clusters_in_few_dimensions_are_not_cut_up():
    points, truth = make_blobs(450, centers=[[0, 0, 0], [30, 0, 10], [0, 90, 20]], random_state=0)

    assert adjusted_rand_score(truth, learn(points).labels) == 1


def test_a_cluster_that_one_participant_makes_is_no_type():
    points, truth, groups = planted(4, seed=3, n=600)

    assert learn(points, np.where(truth == 0, 99, groups)).k == 3


@pytest.mark.parametrize("draw", ["normal", "uniform", "lognormal"])
def test_noise_is_one_type_and_is_said_to_have_no_structure(draw):
    points = getattr(np.random.default_rng(0), draw)(size=(500, 24))

    vocabulary = learn(points, np.arange(500) % 20)

    assert (vocabulary.k, vocabulary.summary["structure"], vocabulary.names) == (1, False, ["any gesture"])
    assert vocabulary.summary["verdict"].startswith("No structure")
    assert not vocabulary.assign(points * 3).any()


def test_a_continuum_is_said_to_have_no_structure_and_is_not_cut_finely():
    vocabulary = learn(np.random.default_rng(0).normal(size=(500, 1)))

    assert (vocabulary.k, vocabulary.summary["structure"]) == (2, False)
    assert "continuum" in vocabulary.summary["verdict"]


def test_a_vocabulary_that_meets_the_ceiling_says_so():
    points, _, groups = planted(4, seed=1, n=400)

    assert "raise max_k" in learn(points, groups, max_k=4).summary["verdict"]
    assert "max_k" not in learn(points, groups, max_k=8).summary["verdict"]


def test_thirty_gestures_of_one_person_are_divided_into_moves_and_rests():
    gestures = analysis.extract_gestures(simulate_study(1).cursor).head(30)

    vocabulary = learn(gestures, ["one"] * 30)

    assert vocabulary.k >= 2
    assert vocabulary.types["move_share"].min() < 1 / 3 < 2 / 3 < vocabulary.types["move_share"].max()


@pytest.mark.parametrize("protocol", ["robust", "paper"])
@pytest.mark.parametrize("points", [np.zeros((1, 3)), np.ones((40, 3))], ids=["one row", "equal rows"])
def test_data_that_cannot_be_divided_is_one_type(points, protocol):
    vocabulary = learn(points, protocol=protocol)

    assert (vocabulary.k, vocabulary.summary["stability"], vocabulary.summary["algorithm"]) == (1, None, None)
    assert vocabulary.labels.tolist() == [0] * len(points)
    assert vocabulary.summary["indices"] == []


@pytest.mark.parametrize("name", ["adserp", "freihaut-stress"])
def test_real_gestures_have_more_types_than_moves_and_rests_whatever_the_ceiling(real_data, name):
    gestures = analysis.extract_gestures(pd.read_csv(real_data / name / "cursor.csv", dtype={"trial_id": str}))
    people = pd.read_csv(real_data / name / "trials.csv", dtype=str).set_index("trial_id")["participant_id"]

    low, high = (learn(gestures, gestures["trial_id"].map(people), max_k, sample_size=800) for max_k in (25, 50))

    assert low.k > 2
    assert np.bincount(low.labels).max() <= 0.7 * len(gestures)
    assert abs(high.k - low.k) <= low.k / 4
