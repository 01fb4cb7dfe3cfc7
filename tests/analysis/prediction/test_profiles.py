import numpy as np
import pandas as pd
import pytest

from analysis.prediction.features import feature_table, normal_scores, quantile_knots
from analysis.simulation import simulate_study
from analysis.stats.frequencies import transition_counts
from tests.support.prediction import rule_profiles


def sequences(*texts):
    return pd.DataFrame({"robust_sequence": texts, "robust_count_0": 1, "robust_count_1": 1})


def test_summaries_of_a_worked_trace():
    # Rest 400 ms, go 300 px right in 400 ms, rest 800 ms, and come 100 px back in 400 ms.
    x = np.r_[np.zeros(10), np.linspace(0, 300, 11), np.full(19, 300), np.linspace(300, 200, 11)]
    cursor = pd.DataFrame({"trial_id": "a", "t_ms": 40.0 * np.arange(len(x)), "x": x, "y": 50.0})

    profile = rule_profiles(cursor).iloc[0]

    expected = {
        "pace_path_px": 400,
        "pace_backtrack_x_px": 200,
        "pace_moving_share": 0.4,
        "pace_first_rest_ms": 400,
        "pace_last_rest_ms": 0,
        "pace_first_quarter_ms": 400 + 400 / 3,
        "motion_moves_per_s": 1,
        "motion_straightness": 1,
        "motion_sideways": 1,
        "order_heading": -1,
        "mean_is_move": 0.5,
    }
    assert profile[list(expected)].to_dict() == pytest.approx(expected)


def test_a_study_profiled_in_chunks_equals_the_whole_even_with_a_chunk_of_no_gestures():
    cursor = simulate_study(2, seed=0).cursor
    still = pd.DataFrame({"trial_id": "still", "t_ms": [0.0, 500], "x": 5.0, "y": 5.0, "event": "mousemove"})
    cursor = pd.concat([cursor, still])

    chunks = [rule_profiles(trace) for _, trace in cursor.groupby("trial_id")]

    pd.testing.assert_frame_equal(pd.concat(chunks, ignore_index=True), rule_profiles(cursor), check_exact=True)


def test_an_interruption_is_marked_in_the_sequence():
    t_ms, x = [0, 40, 80, 90, 5000, 5000, 5040, 5080], [0, 90, 180, np.nan, np.nan, 0, 90, 180]
    event = [*["mousemove"] * 3, "hidden", "visible", *["mousemove"] * 3]

    profiles = rule_profiles(pd.DataFrame({"trial_id": "a", "t_ms": t_ms, "x": x, "y": 0.0, "event": event}))

    assert profiles["robust_sequence"].item() == "7 -1 7"


@pytest.mark.parametrize(("lag", "expected"), [(1, [[0, 1, 1, 1], [0, 0, 0, 0]]), (2, [[1, 0, 0, 0], [0, 0, 0, 0]])])
def test_no_transition_crosses_an_interruption_or_a_trial(lag, expected):
    assert transition_counts(sequences("0 1 0 -1 1 1", "0"), lag).toarray().tolist() == expected


def test_a_transition_feature_is_the_excess_over_what_the_mix_would_give():
    profiles = rule_profiles(simulate_study(1, seed=0).cursor).assign(robust_sequence=["0 1 0 1 0", "0 0 1 1 0"])

    # Both trials leave type 0 twice and reach type 1 twice in four steps, so they expect 0 → 1 once.
    assert feature_table(profiles, ["next_1_0_1"])["next_1_0_1"].tolist() == pytest.approx([1 / 2**0.5, 0], abs=1e-6)


def test_normal_scores_ignore_the_size_of_an_outlier_and_put_gaps_at_the_middle():
    values = pd.DataFrame({"heavy": [*range(199), 1e12], "flat": 3.0, "absent": np.nan})
    new = pd.DataFrame({"heavy": [99.5, np.nan, 1e30], "flat": [3, 9, 3.0], "absent": 1.0})

    scores = normal_scores(new, quantile_knots(values))

    # 2.579 is the normal quantile of 100.5/101, the last of the knots.
    np.testing.assert_allclose(scores, [[0, 0, 0], [0, 0, 0], [2.579, 0, 0]], atol=1e-3)
