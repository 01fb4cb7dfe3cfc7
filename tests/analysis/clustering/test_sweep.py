import json
import subprocess
import sys
from collections import Counter
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import silhouette_score

from analysis import InputError
from analysis.clustering import (
    ALGORITHMS,
    GRIDS,
    PAPER_REPRESENTATIONS,
    REPEAT,
    SCORED,
    Representation,
    SweepSettings,
    merge_units,
    plan_units,
    refit,
    run_unit,
    sweep,
    units,
)
from analysis.clustering.grid import families
from analysis.gestures import FEATURES, extract_gestures
from analysis.results import Results
from analysis.simulation import simulate_study
from analysis.validity import INDICES
from tests.support.clustering import blobs, same_partition

QUICK = SweepSettings("quick")


def run(points, chosen=QUICK):
    merged = merge_units(sweep(points, chosen))
    return merged.tables["configurations"], merged.arrays["labels"]


@pytest.fixture(scope="module")
def gestures():
    return extract_gestures(simulate_study(4).cursor)[FEATURES].to_numpy()[:450]


@pytest.fixture(scope="module")
def swept(gestures):
    return run(gestures)


def paper_counts(grid):
    in_paper = [family for family in families(grid, 40) if family.representation in PAPER_REPRESENTATIONS]
    return Counter(family.algorithm for family in in_paper for _ in family.members)


def test_the_full_grid_has_45664_configurations():
    each = {"k-means": 2 * 40, "em": 40, "agglomerative": 9 * 40, "spectral": (56 + 169) * 40, "cobweb": 44 * 44}

    assert paper_counts("full") == {algorithm: 4 * count for algorithm, count in each.items()}
    assert paper_counts("full").total() == 45_664


@pytest.mark.parametrize(("grid", "about"), [("quick", 500), ("standard", 5000)])
def test_a_smaller_grid_keeps_every_algorithm(grid, about):
    assert set(paper_counts(grid)) == set(ALGORITHMS)
    assert paper_counts(grid).total() == pytest.approx(about, rel=0.05)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.sampled_from(GRIDS), st.integers(2, 100), st.integers(1, 6000))
def test_the_units_hold_each_configuration_once(grid, max_k, n):
    planned = plan_units(np.zeros((n, 1)), SweepSettings(grid, max_k))

    held = [(unit, family) for unit in planned for family in families(grid, max_k)[unit["start"] : unit["stop"]]]

    assert tuple(family for _, family in held) == families(grid, max_k)
    assert all(unit["representation"] == family.representation for unit, family in held)


def test_every_configuration_has_a_row_with_scores_or_a_reason(swept):
    table, labels = swept
    scored = table["status"] == SCORED

    assert table["configuration"].tolist() == list(range(families("quick", 40)[-1].configurations.stop))
    assert set(table.loc[scored, "algorithm"]) == set(ALGORITHMS)
    assert table.loc[scored, list(INDICES)].notna().all(axis=None)
    assert table.loc[~scored, list(INDICES)].isna().all(axis=None)
    assert set(table.loc[table["k"] == 1, "status"]) == {"one cluster"}
    assert table.loc[scored, "clusters"].tolist() == [len(set(row)) for row in labels]
    assert table["paper"].equals(table["representation"] != "log_scaled")
    assert len(np.unique(labels, axis=0)) == table["partition"].nunique() > len(table) / 2


def test_scores_belong_to_the_stored_labels_which_a_refit_gives_again(gestures, swept):
    table, labels = swept
    scored = table[table["status"] == SCORED].reset_index(drop=True)

    for row in scored.groupby(["representation", "algorithm"]).sample(1, random_state=0).itertuples():
        points = Representation.fit(row.representation, gestures).transform(gestures)
        assert row.silhouette == pytest.approx(silhouette_score(points, labels[row.Index]), abs=1e-5)
        assert np.array_equal(refit(gestures, row.configuration, QUICK), labels[row.Index])


def test_a_partition_is_scored_once_in_each_representation():
    points, truth = blobs(4, 120)

    table, _ = run(points)

    found = table[(table["k"] == 4) & (table["representation"] == "scaled") & (table["algorithm"] != "spectral")]
    assert found["status"].tolist() == [SCORED, REPEAT, REPEAT, REPEAT]
    assert same_partition(refit(points, found["configuration"].iloc[-1], QUICK), truth)
    assert (table.loc[table["partition"] == found["partition"].iloc[0], "status"] == SCORED).sum() == 5


def test_the_size_and_order_of_units_change_nothing(gestures, swept, monkeypatch):
    monkeypatch.setattr(units, "_UNIT_SIZE", 15_000)
    planned = plan_units(gestures, QUICK)

    merged = merge_units(run_unit(gestures, unit, QUICK) for unit in np.random.default_rng(0).permutation(planned))

    assert len(planned) > 12
    pd.testing.assert_frame_equal(merged.tables["configurations"], swept[0], check_exact=True)
    assert np.array_equal(merged.arrays["labels"], swept[1])


def test_another_process_with_more_threads_gives_the_same_unit(gestures, monkeypatch):
    unit = plan_units(gestures, QUICK)[3]
    job = Results({"unit": unit, "settings": asdict(QUICK)}, arrays={"points": gestures})
    script = """
import sys
from analysis.clustering import SweepSettings, run_unit
from analysis.results import Results
job = Results.from_bytes(sys.stdin.buffer.read())
done = run_unit(job.arrays["points"], job.summary["unit"], SweepSettings(**job.summary["settings"]))
sys.stdout.buffer.write(done.to_bytes())
"""
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    run_unit(gestures[::-1] + 1, unit, SweepSettings("quick", seed=5))  # Leaves another set-up behind.

    here = run_unit(gestures, unit, QUICK)
    there = Results.from_bytes(subprocess.check_output([sys.executable, "-c", script], input=job.to_bytes()))

    pd.testing.assert_frame_equal(there.tables["configurations"], here.tables["configurations"], check_exact=True)
    assert np.array_equal(there.arrays["labels"], here.arrays["labels"])


def test_raising_max_k_only_adds_configurations(gestures, swept):
    columns = ["representation", "algorithm", "setting", "k", "partition"]

    wider, _ = run(gestures, SweepSettings("quick", max_k=100))

    assert wider.loc[wider["k"].fillna(0) <= 40, columns].reset_index(drop=True).equals(swept[0][columns])
    assert set(wider.loc[(wider["clusters"] > 40) & (wider["status"] == SCORED), "algorithm"]) >= set(ALGORITHMS[:4])


def test_the_order_of_the_gestures_changes_no_scaled_partition(gestures, swept):
    order = np.random.default_rng(0).permutation(len(gestures))
    table, _ = swept

    for number in table[(table["representation"] == "scaled") & table["partition"].notna()].index[::12]:
        assert same_partition(refit(gestures[order], number, QUICK), refit(gestures, number, QUICK)[order])


def test_another_seed_gives_other_partitions(gestures):
    assert not same_partition(refit(gestures, 39, QUICK), refit(gestures, 39, SweepSettings("quick", seed=1)))


def test_a_tree_with_over_100_clusters_is_not_scored():
    points = np.random.default_rng(0).uniform(size=(400, 2))
    chosen = SweepSettings("full", max_k=2)
    first = next(place for place, family in enumerate(families("full", 2)) if family.algorithm == "cobweb")

    unit = run_unit(points, {"representation": "original", "start": first, "stop": first + 1}, chosen)

    finest = unit.tables["configurations"].iloc[0]
    assert finest["clusters"] > 100
    assert finest["status"] == "over 100 clusters"


@pytest.mark.parametrize("points", [[[1, 2]], np.zeros((50, 3)), np.full((500, 1), 0.1)], ids=["one", "zeros", "equal"])
def test_identical_points_give_every_row_and_no_scores(points):
    table, labels = run(points)

    assert len(table) == families("quick", 40)[-1].configurations.stop
    assert set(table["status"]) <= {"one cluster", "disconnected graph", "fewer than k positive eigenvalues"}
    assert labels.shape == (0, len(points))


def test_with_fewer_distinct_points_than_k_each_is_a_cluster():
    table, _ = run(np.repeat([[0, 7], [1, 7], [5, 7]], 20, axis=0))

    plenty = table[(table["k"] >= 3) & (table["algorithm"] != "spectral")]
    assert set(plenty["clusters"]) == {3}
    assert plenty["partition"].nunique() == 1


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    arrays(
        float,
        st.tuples(st.integers(1, 14), st.integers(1, 4)),
        elements=st.sampled_from([0, -0.0, 1, 2, 1 + 1e-15, 1e-30, -1e12, 1e50]) | st.integers(-9, 9),
    )
)
def test_any_small_table_sweeps_and_equal_rows_stay_together(points):
    table, labels = run(points, SweepSettings("quick", max_k=5))

    equal = (points[:, None] == points).all(axis=2)
    assert all((row[:, None] == row)[equal].all() for row in labels)
    assert (table["clusters"] <= table["k"]).all()


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([[1, np.nan]], "finite"),
        ([["a", "b"]], "numbers"),
        ([1, 2, 3], "table"),
        (np.zeros((0, 3)), "from 1 to 6,000 rows"),
        (np.zeros((6001, 3)), "from 1 to 6,000 rows"),
        ([[1e300], [0]], "within"),
        ([[1e-300], [0]], "vary by at least"),
    ],
)
def test_unusable_features_are_refused_with_the_cause(points, cause):
    with pytest.raises(InputError, match=cause):
        sweep(points, QUICK)


@pytest.mark.parametrize("configuration", [-1, 100_000])
def test_a_configuration_outside_the_grid_is_refused(configuration):
    with pytest.raises(InputError, match=f"no configuration {configuration}"):
        refit([[0], [1]], configuration, QUICK)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("grid", "huge"),
        ("aggregation", None),
        ("max_k", 1),
        ("max_k", 101),
        ("max_k", 4.5),
        ("seed", -1),
        ("seed", True),
        ("seed", "1"),
        ("sample_size", 5001),
    ],
)
def test_a_bad_setting_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=name):
        SweepSettings(**{name: value})


def test_settings_survive_json_even_when_given_as_numpy_numbers():
    chosen = SweepSettings("full", max_k=np.int64(80), seed=np.uint32(7))

    assert SweepSettings(**json.loads(json.dumps(asdict(chosen)))) == chosen
