import numpy as np
import pandas as pd
import pytest

from analysis.consensus.names import describe_gestures, describe_points


def gesture(kind, duration_ms, right_px, down_px):
    distance = np.hypot(right_px, down_px)
    return {
        "type": kind,
        "duration_ms": duration_ms,
        "euc_dist_total": distance,
        "euc_dist_vel_total": distance / duration_ms * 1000,
        "pxl_dist_total_x": abs(right_px),
        "pxl_dist_total_y": abs(down_px),
        "net_x_px": right_px,
        "net_y_px": down_px,
    }


@pytest.mark.parametrize(
    ("members", "name"),
    [
        ([("rest", 5000, 0, 0)], "long still rest"),
        ([("rest", 800, 30, 0)], "short rest with drift right"),
        ([("move", 200, 0, 200)], "fast move down"),
        ([("move", 2000, -400, 0)], "long slow move left"),
        ([("move", 400, 0, 200), ("move", 400, 0, -200)], "vertical move"),
        ([("move", 400, 140, 140)], "medium move"),
        ([("move", 40, 4, 4)], "nudge"),
        ([("move", 40, 4, 4), ("rest", 80, 3, 3)], "twitch"),
    ],
)
def test_a_name_says_what_the_gestures_do(members, name):
    gestures = pd.DataFrame([gesture(*member) for member in members])

    assert describe_gestures(gestures, np.zeros(len(members), int))["name"].tolist() == [name]


def test_features_alone_tell_a_rest_from_a_move_but_not_up_from_down():
    gestures = pd.DataFrame([gesture("rest", 5000, 0, 0), gesture("move", 200, 0, 200)])

    types = describe_gestures(gestures.drop(columns=["type", "net_x_px", "net_y_px"]), np.arange(2))

    assert types["name"].tolist() == ["long still rest", "fast vertical move"]


def test_types_that_are_alike_are_told_apart_by_their_size_and_then_by_a_number():
    gestures = pd.DataFrame([gesture("rest", duration, 0, 0) for duration in (2000, 9000, 9000)])

    assert describe_gestures(gestures, np.arange(3))["name"].tolist() == [
        "long still rest (2.0 s, 0 px)",
        "long still rest (9.0 s, 0 px) 1",
        "long still rest (9.0 s, 0 px) 2",
    ]


def test_other_data_is_named_by_the_features_that_stand_out():
    features = pd.DataFrame({"noise": [0, 1, 0, 1], "width": [0, 2, 2, 4], "height": [9, 9, 1, 1]})

    types = describe_points(features, features.to_numpy(float), np.array([0, 0, 1, 1]))

    assert types["name"].tolist() == ["high height, low width", "low height, high width"]
