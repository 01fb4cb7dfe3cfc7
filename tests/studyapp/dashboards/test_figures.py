"""Wording, the theme and the shared forms of chart."""

import html

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.gestures import FEATURES
from analysis.validity import INDICES
from studyapp.dashboards import curves, plots, theme, wording
from studyapp.dashboards.gestures import shared


@pytest.mark.parametrize(
    ("write", "value", "expected"),
    [
        (wording.fixed, -0.001, "0.00"),
        (wording.fixed, -1.5, "−1.50"),
        (wording.fixed, None, "–"),
        (wording.percent, 0.0001, "<0.1%"),
        (wording.percent, 0.052, "5.2%"),
        (wording.percent, 0.997, "99.7%"),
        (wording.percent, 0.99999, ">99.9%"),
        (wording.percent, 1, "100%"),
        (wording.p_is, 0.0004, "p < 0.001"),
        (wording.p_is, 0.001, "p = 0.001"),
        (wording.p_is, float("nan"), "p = –"),
        (wording.measure, 12345.6, "12,346"),
        (wording.duration, 1680, "1.68 s"),
        (wording.listed, "abc", "a, b and c"),
        (wording.listed, "abcdefg", "a, b, c, d and 3 more"),
    ],
)
def test_values_are_written_without_rounding_away_their_meaning(write, value, expected):
    assert write(value) == expected


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("<>&%{}/;#abr", max_size=40))
def test_users_text_holds_no_markup_or_template_and_reads_back_the_same(words):
    safe = theme.text(words)

    assert not {"<", ">"} & set(safe)
    assert "%{" not in safe
    assert html.unescape(safe) == words


def test_long_text_is_cut_before_its_end():
    assert theme.text("one two three four five six", 9, 2) == "one two<br>three…six"


def test_a_column_name_is_broken_at_an_underscore():
    assert theme.text("body_time_to_first_fixation", 16) == "body_time_to_<br>first_fixation"


def test_a_hundred_types_each_have_their_own_look():
    assert len({(theme.colour(number), theme.symbol(number)) for number in range(100)}) == 100


def test_every_feature_and_index_has_its_own_name():
    assert len({shared.feature_name(feature) for feature in FEATURES}) == len(FEATURES)
    assert shared.feature_name("pxl_dist_acc_avg_sq_rt_y") == "Vertical acceleration, RMS"
    assert tuple(shared.INDICES) == INDICES


def test_whiskers_reach_the_ends_of_an_uneven_interval():
    points = pd.DataFrame({"row": [0], "value": [0.7], "low": [0.4], "high": [0.8], "hover": [""]})

    error = plots.dots(["a"], {"AUC": points}, "")["data"][0]["error_x"]

    assert (error["arrayminus"][0], error["array"][0]) == pytest.approx((0.3, 0.1))


def test_a_confusion_matrix_has_actual_classes_in_rows_whatever_the_order_of_its_table():
    cells = [("yes", "no", 1), ("no", "no", 8), ("yes", "yes", 3), ("no", "yes", 2)]
    table = pd.DataFrame(cells, columns=["actual", "predicted", "trials"])

    figure = curves.confusion_figure(table, ["yes", "no"], "liked")

    assert figure["layout"]["yaxis"]["ticktext"] == ["yes", "no"]
    assert figure["data"][0]["z"] == pytest.approx(np.array([[0.75, 0.25], [0.2, 0.8]]))
