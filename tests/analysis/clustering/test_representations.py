import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler

from analysis.clustering import REPRESENTATIONS, Representation
from analysis.results import Results

SAMPLE, NEW = np.split(np.random.default_rng(0).lognormal(0, 1.5, (260, 8)) * np.arange(1, 9) ** 2, [200])


@pytest.mark.parametrize(
    ("name", "peer"),
    [
        ("original", FunctionTransformer()),
        ("scaled", MinMaxScaler()),
        ("pca", PCA(0.95)),
        ("scaled_pca", make_pipeline(MinMaxScaler(), PCA(0.95))),
    ],
)
def test_new_points_lie_as_far_apart_as_in_scikit_learn(name, peer):
    ours, theirs = Representation.fit(name, SAMPLE).transform(NEW), peer.fit(SAMPLE).transform(NEW)

    assert ours.shape == theirs.shape
    assert pdist(ours) == pytest.approx(pdist(theirs))


def test_log_scaling_compresses_only_a_heavy_tail():
    points = np.array([[0, 0], [1, 1], [2, 2], [3, 1000]])

    moved = Representation.fit("log_scaled", points).transform(points)

    assert moved[:, 0] == pytest.approx([0, 1 / 3, 2 / 3, 1])
    # The median of 1, 2 and 1,000 is 2; the 95th percentile of three values lies 90% of the way from the second.
    unit = 0.1 * np.arcsinh(1) + 0.9 * np.arcsinh(500)
    assert moved[:, 1] == pytest.approx(np.arcsinh([0, 0.5, 1, 500]) / unit)


@pytest.mark.parametrize("name", REPRESENTATIONS)
def test_a_feature_that_is_constant_but_for_rounding_adds_no_distance(name):
    padded = np.column_stack([SAMPLE, np.resize([0.3, 0.1 + 0.2], len(SAMPLE))])

    with_it, without = (Representation.fit(name, points).transform(points) for points in (padded, SAMPLE))

    assert pdist(with_it) == pytest.approx(pdist(without))


@pytest.mark.parametrize("name", REPRESENTATIONS)
def test_a_stored_representation_moves_points_as_before(name):
    fitted = Representation.fit(name, SAMPLE)

    stored = Results.from_bytes(Results(arrays=fitted.to_arrays("paper_")).to_bytes())
    restored = Representation.from_arrays(stored.arrays, "paper_")

    assert restored.name == name
    assert np.array_equal(restored.transform(NEW), fitted.transform(NEW))


@pytest.mark.parametrize("name", REPRESENTATIONS)
def test_a_point_lands_in_the_same_place_alone_as_among_others(name):
    fitted = Representation.fit(name, SAMPLE)

    assert np.array_equal(np.vstack([fitted.transform([point]) for point in NEW]), fitted.transform(NEW))
