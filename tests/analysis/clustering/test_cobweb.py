import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.clustering.concept_tree import Cobweb
from tests.support.clustering import PlainCobweb, blobs, same_partition

WEKA = Path(__file__).parents[2] / "fixtures" / "weka-cobweb"
CASES = json.loads((WEKA / "expected.json").read_text())["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: "{data}-{acuity}-{cutoff:.2g}".format(**case))
def test_the_clusters_are_those_of_weka(case):
    points = pd.read_csv(WEKA / f"{case['data']}.csv").to_numpy()

    labels = Cobweb(points, np.arange(len(points)), case["acuity"]).labels(case["cutoff"])

    assert same_partition(labels, case["labels"])


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 1000), st.integers(1, 12), st.floats(0.2, 3), st.floats(0.001, 0.2))
def test_the_clusters_follow_from_the_definition_also_with_repeats(seed, features, acuity, cutoff):
    rng = np.random.default_rng(seed)
    points = rng.standard_t(2, (30, features))
    arrivals = rng.integers(0, 30, 60)

    labels = Cobweb(points, arrivals, acuity).labels(cutoff)

    assert same_partition(labels[arrivals], PlainCobweb(points[arrivals], acuity, cutoff).labels())


def test_reusing_a_tree_for_the_next_cutoff_changes_nothing():
    points, arrivals = blobs(6, 200)[0], np.arange(200)
    cutoffs = np.geomspace(0.001, 0.5, 60)
    shared = Cobweb(points, arrivals, 0.45)

    reused = [shared.labels(cutoff) for cutoff in [*cutoffs, *cutoffs[::-1]]]
    fresh = [Cobweb(points, arrivals, 0.45).labels(cutoff) for cutoff in cutoffs]

    assert np.array_equal(reused, fresh + fresh[::-1])
    assert 3 < len({id(labels) for labels in reused[:60]}) < 60
