import numpy as np
import pandas as pd

from analysis.areas import BOX, carry_over, innermost, time_by_area


def boxes(**by_name):
    return pd.DataFrame(by_name, BOX).T


WIDE = boxes(first=[400, 100, 600, 100], second=[400, 220, 600, 200])
NARROW = boxes(first=[20, 150, 300, 200], second=[20, 370, 300, 400])


def test_body_gives_way_to_its_paragraphs():
    page = boxes(second=[0, 60, 50, 40], body=[0, 10, 50, 90], first=[0, 10, 50, 40], hidden=[0, 0, 0, 0])

    assert innermost(page).index.tolist() == ["first", "second"]


def test_position_keeps_its_place_in_its_paragraph_in_a_narrower_window():
    # The middle of the first; a quarter across and down the second; 30 px right of the middle of the second.
    wide = np.array([[700.0, 150], [550, 270], [1030, 320]])

    assert carry_over(wide, WIDE, NARROW).tolist() == [[170, 250], [95, 470], [350, 570]]


def test_position_follows_its_area_when_the_order_is_shuffled():
    swapped = boxes(first=[400, 320, 600, 100], second=[400, 100, 600, 200])

    assert carry_over(np.array([[700.0, 150]]), WIDE, swapped).tolist() == [[700, 370]]


def test_time_between_two_paragraphs_counts_for_neither():
    xy = np.array([[500.0, 150], [1100, 150], [500, 210], [500, 400]])

    times = time_by_area(xy, np.array([10.0, 20, 40, 80]), WIDE)

    assert times.to_dict("list") == {"over_ms": [10, 80], "beside_ms": [20, 0]}
