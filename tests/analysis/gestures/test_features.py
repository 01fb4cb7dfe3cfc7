import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from analysis.gestures import FEATURES, extract, extract_gestures
from analysis.simulation import simulate_study
from tests.support.gestures import differences, log_of, reference_gestures, walk, without_ties


def gesture_of(steps):
    (gesture,) = extract_gestures(log_of(*walk(steps))).to_dict("records")
    return gesture


def circle(turns):
    """Twelve steps a turn. Positive turns go right, down, left, up: clockwise on a screen."""
    angles = np.sign(turns) * np.arange(round(12 * abs(turns)) + 1) * np.pi / 6
    return list(zip(20 * np.cos(angles), 20 * np.sin(angles), strict=True))


def test_table_1_has_62_clustered_features_and_the_type():
    columns = extract_gestures(log_of(*walk([(9, 0)]))).columns

    assert len(set(FEATURES)) == 62
    assert set(columns) == {"trial_id", "start_ms", "end_ms", "type", "segment", "net_x_px", "net_y_px", *FEATURES}


def test_every_feature_of_a_worked_example():
    # Points (0, 0), (6, 8), (6, 28), (-24, 28): steps of 10, 20 and 30 px, 25 a second.
    # |x| steps are 6, 0, 30 and |y| steps 8, 20, 0. A change of 1 px a step is 625 px/s².
    expected = dict.fromkeys(FEATURES, 0.0) | {"duration_ms": 120, "no_pnts": 4, "net_x_px": -24, "net_y_px": 28}
    expected["dispersal"] = 10 + 20 + 30 + 820**0.5 + 1360**0.5 + 1300**0.5
    for kind, axis, distances, accelerations in [
        ("euc", "", (60, 10, 30, 20, (200 / 3) ** 0.5), (10, 10, 10)),
        ("pxl", "_x", (36, 0, 30, 12, 168**0.5), (-6, 30, 468**0.5)),
        ("pxl", "_y", (28, 0, 20, 28 / 3, (608 / 9) ** 0.5), (-20, 12, 272**0.5)),
    ]:
        for summary, value in zip(("total", "min", "max", "avg", "sd"), distances, strict=True):
            expected[f"{kind}_dist_{summary}{axis}"] = value
            expected[f"{kind}_dist_vel_{summary}{axis}"] = value / (0.12 if summary == "total" else 0.04)
        for summary, value in zip(("min", "max", "avg_sq_rt"), accelerations, strict=True):
            expected[f"{kind}_dist_acc_{summary}{axis}"] = 625 * value
    expected |= {"angle_45_60": 1 / 3, "angle_90_105": 1 / 3, "angle_0_15": 1 / 3}
    # Three speeds have one frequency, 25/3 Hz, and two accelerations one, 25/2 Hz, unless they are equal.
    expected |= dict.fromkeys(["fft_vel_eucl", "fft_vel_pxl_x", "fft_vel_pxl_y"], 25 / 3)
    expected |= dict.fromkeys(["fft_acc_pxl_x", "fft_acc_pxl_y"], 12.5)

    gesture = gesture_of([(6, 8), (0, 20), (-30, 0)])

    assert {name: gesture[name] for name in expected} == pytest.approx(expected)


def test_what_one_step_or_a_still_cursor_leaves_undefined_is_zero():
    move, rest = extract_gestures(log_of(*walk([(9, 0), (0, 0), (0, 0)])))[FEATURES].to_dict("records")

    assert not any(value for name, value in move.items() if "acc" in name or "fft" in name or "sd" in name)
    assert {name: value for name, value in rest.items() if value != 0} == {"duration_ms": 80, "no_pnts": 3}


@pytest.mark.parametrize(
    ("step", "low"),
    [((9, 0), 0), ((-9, 0), 0), ((9, 9), 45), ((-9, -9), 45), ((0, 9), 90), ((0, -9), 90), ((9, -1), 165)],
)
def test_directions_are_binned_modulo_180_degrees(step, low):
    assert gesture_of([step, (0, 0), step])[f"angle_{low}_{low + 15}"] == 1


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        pytest.param(circle(1), (1, 0), id="clockwise"),
        pytest.param(circle(-2.5), (0, 2), id="anticlockwise"),
        pytest.param(circle(0.9), (0, 0), id="not-a-full-turn"),
        pytest.param(circle(1) + circle(-1), (1, 1), id="figure-of-eight"),
        pytest.param([(9, 0), (-9, 0)] * 6, (0, 0), id="shaking"),
    ],
)
def test_full_turns_are_counted_as_seen_on_a_screen(steps, expected):
    gesture = gesture_of(steps)

    assert (gesture["rot_clck_wise"], gesture["rot_cnt_clck_wise"]) == expected


def test_the_strongest_frequency_is_in_hertz():
    t_s = np.arange(50) / 25
    gesture = gesture_of([(20 + 8 * np.sin(2 * np.pi * 3 * t), 20 + 4 * np.sin(2 * np.pi * 5 * t)) for t in t_s])

    assert (gesture["fft_vel_pxl_x"], gesture["fft_vel_pxl_y"]) == pytest.approx((3, 5))
    assert gesture["fft_acc_pxl_x"] == pytest.approx(3, abs=25 / 49 / 2)


def test_a_lone_twitch_takes_the_lowest_of_its_equal_frequencies():
    assert gesture_of([(0, 0)] * 10 + [(1, 0)] + [(0, 0)] * 14)["fft_vel_eucl"] == pytest.approx(1)


def test_the_dispersal_of_an_hour_at_rest_is_exact():
    cursor = log_of((0, "start"), (0, 0, 0), (1_800_000, 3, 0), (3_600_000, "end"))

    assert extract_gestures(cursor)["dispersal"].item() == 45_000 * 45_001 * 3


def test_the_dispersal_of_an_hour_of_straight_drift_is_within_3_in_10000():
    n = 90_001
    cursor = pd.DataFrame({"trial_id": "t", "t_ms": 40 * np.arange(n), "x": np.arange(n), "y": 0})

    assert extract_gestures(cursor)["dispersal"].item() == pytest.approx((n**3 - n) / 6, rel=3e-4)


@pytest.mark.parametrize("points", [4096, 4097])
def test_dispersal_agrees_with_scipy_on_both_sides_of_the_exact_limit(points):
    cursor = log_of(*walk(np.random.default_rng(0).uniform(-2, 2, (points - 1, 2))))

    assert extract_gestures(cursor)["dispersal"].item() == pytest.approx(pdist(cursor[["x", "y"]]).sum(), rel=1e-5)


def test_a_trials_extent_lays_its_segments_end_to_end():
    # Steps of 10, 0 and 30 px, an interruption, then one of 40: the quarters of 80 px fall 1/3 into the third step,
    # at its end, and halfway through the fourth.
    rows = [*walk([(10, 0), (0, 0), (30, 0)], (0, 0, 0)), (130, "leave"), *walk([(0, 40)], (4000, 60, 0))]
    trace = extract(log_of(*rows)).tables["traces"].iloc[0]

    assert trace[["path_25_ms", "path_50_ms", "path_75_ms"]].tolist() == pytest.approx([280 / 3, 120, 140])
    assert trace[["x_range_px", "y_range_px"]].tolist() == [60, 40]
    assert trace[["x_sd_px", "y_sd_px"]].tolist() == pytest.approx([600**0.5, (2000 / 9) ** 0.5])


@pytest.mark.parametrize("name", ["adserp", "freihaut-stress"])
def test_real_logs_equal_the_plain_loop(real_data, name):
    cursor = without_ties(pd.read_csv(real_data / name / "cursor.csv", nrows=20_000))

    assert differences(extract_gestures(cursor), reference_gestures(cursor)) == []


def test_simulated_reading_equals_the_plain_loop():
    cursor = simulate_study(2).cursor

    assert differences(extract_gestures(cursor), reference_gestures(cursor)) == []


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from([1, 16, 40, 100, 101, 700]), st.integers(-12, 12), st.integers(-12, 12)), max_size=40
    )
)
def test_any_path_equals_the_plain_loop(steps):
    rows = np.cumsum([(0, 0, 0), (40, 1, 0), *steps], axis=0).tolist()
    cursor = log_of((0, "start"), *map(tuple, rows))

    assert differences(extract_gestures(cursor), reference_gestures(cursor)) == []
