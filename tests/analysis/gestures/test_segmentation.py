import numpy as np
import pandas as pd
import pytest

from analysis.gestures import extract, extract_gestures
from tests.support.gestures import as_a_browser_logs, log_of, random_path, walk

RIGHT = [(10, 0)] * 5


def spans(*rows):
    return list(extract_gestures(log_of(*rows))[["type", "start_ms", "end_ms"]].itertuples(index=False, name=None))


def trace(*rows):
    return extract(log_of(*rows)).tables["traces"].iloc[0]


@pytest.mark.parametrize(
    ("steps_px", "expected"),
    [
        pytest.param([9, 5, 5, 9], [("move", 0, 160)], id="exactly-5-px-continues"),
        pytest.param([9, 4, 9], [("move", 0, 120)], id="one-short-step-is-no-rest"),
        pytest.param([9, 4, 4, 9], [("move", 0, 40), ("rest", 40, 120), ("move", 120, 160)], id="two-short-steps"),
        pytest.param([0, 0, 5, 0, 0], [("rest", 0, 80), ("move", 80, 120), ("rest", 120, 200)], id="one-long-step"),
        pytest.param([4, 9, 4], [("move", 0, 120)], id="short-steps-at-the-edges"),
        pytest.param([4] * 50, [("rest", 0, 2000)], id="slow-tracing"),
        pytest.param([4], [("rest", 0, 40)], id="nothing-but-one-short-step"),
    ],
)
def test_a_rest_begins_at_two_steps_under_5_px_and_ends_at_a_longer_one(steps_px, expected):
    assert spans(*walk([(step, 0) for step in steps_px])) == expected


def test_samples_up_to_100_ms_apart_are_interpolated_and_a_longer_silence_is_held():
    before = walk([(10, 0)] * 4, step_ms=20)
    bridged = extract_gestures(log_of(*before, (180, 190, 100), (200, 200, 100)))
    held = extract_gestures(log_of(*before, (181, 190, 100), (200, 200, 100)))

    assert bridged["type"].tolist() == ["move"]
    assert bridged["euc_dist_sd"].item() == pytest.approx(0)
    assert held[["type", "euc_dist_total"]].to_numpy().tolist() == [["move", 40], ["rest", 0], ["move", 60]]


def test_the_end_of_the_last_move_is_kept_when_the_log_stops_between_grid_times():
    assert extract_gestures(log_of(*walk([(10, 0)] * 7, step_ms=10)))["euc_dist_total"].item() == pytest.approx(70)


@pytest.mark.parametrize("seed", range(1000, 1025))
def test_one_path_gives_the_same_gestures_at_60_125_and_1000_hz(seed):
    slow, usual, fast = (extract_gestures(as_a_browser_logs(*random_path(seed), rate)) for rate in (60, 125, 1000))
    moves = fast["type"] == "move"

    assert moves.sum() == 6
    for other in (slow, usual):
        assert other["type"].tolist() == fast["type"].tolist()
        np.testing.assert_allclose(other["start_ms"], fast["start_ms"], atol=40)
        np.testing.assert_allclose(other["euc_dist_total"][moves], fast["euc_dist_total"][moves], rtol=0.05)
        # A step of about 5 px at either end of a rest can fall on either side of the threshold.
        np.testing.assert_allclose(other["euc_dist_total"][~moves], fast["euc_dist_total"][~moves], atol=12)


class TestInterruptions:
    @pytest.mark.parametrize("event", ["hidden", "leave", "load", "visible"])
    def test_no_gesture_spans_one(self, event):
        gestures = extract_gestures(log_of(*walk(RIGHT), (210, event), *walk(RIGHT, start=(240, 900, 500))))

        assert gestures[["start_ms", "end_ms", "segment"]].to_numpy().tolist() == [[0, 200, 0], [240, 440, 1]]
        assert gestures["euc_dist_total"].tolist() == [50, 50]

    def test_ten_minutes_in_the_background_are_neither_a_rest_nor_reading_time(self):
        away = [(1000, "hidden"), (601_000, "visible")]
        rows = [(0, "start"), *walk(RIGHT), *away, *walk(RIGHT, start=(602_000, 700, 20)), (603_000, "end")]

        assert spans(*rows) == [
            ("move", 0, 200),
            ("rest", 200, 1000),
            ("rest", 601_000, 602_000),
            ("move", 602_000, 602_200),
            ("rest", 602_200, 603_000),
        ]
        assert trace(*rows)[["reading_ms", "interruptions"]].tolist() == [3000, 1]

    def test_a_short_spell_in_the_background_of_an_imported_log_is_not_reading_time(self):
        rows = [*walk(RIGHT), (400, "hidden"), (9400, "visible"), *walk(RIGHT, start=(10_000, 0, 0))]

        assert trace(*rows)["reading_ms"] == 400 + 800

    def test_a_page_opened_in_the_background_is_read_from_when_it_shows(self):
        rows = [(0, "load"), (0, "start"), (0, "hidden"), (8000, "visible"), *walk(RIGHT, start=(9000, 0, 0))]

        assert spans(*rows) == [("rest", 8000, 9000), ("move", 9000, 9200)]
        assert trace(*rows)["reading_ms"] == 1200

    def test_time_with_the_pointer_outside_is_reading_but_no_rest(self):
        rows = [(0, "start"), *walk(RIGHT), (200, "leave"), (900, "hidden"), (1000, "visible"), (5000, "end")]

        assert spans(*rows) == [("move", 0, 200)]
        assert trace(*rows)["reading_ms"] == 4900

    def test_a_reader_who_comes_back_by_keyboard_and_never_moves_is_resting(self):
        rows = [(0, "start"), *walk(RIGHT), (200, "hidden"), (1000, "visible"), (5000, "end")]

        assert spans(*rows) == [("move", 0, 200), ("rest", 1000, 5000)]

    @pytest.mark.parametrize(
        ("closing", "first_load_ms"), [([(1000, "end")], 1000), ([], 200), ([(4000, "end")], 4000)]
    )
    def test_the_time_between_two_page_loads_is_not_reading_time(self, closing, first_load_ms):
        second = [(4000, "load"), (4000, "start"), *walk(RIGHT, start=(4400, 800, 0)), (5000, "end")]
        rows = [(0, "load"), (0, "start"), *walk(RIGHT), *closing, *second]

        assert trace(*rows)[["reading_ms", "interruptions"]].tolist() == [first_load_ms + 1000, 1]
        assert extract_gestures(log_of(*rows))["euc_dist_total"].sum() == 100

    @pytest.mark.parametrize(("silence_ms", "rests"), [(60_000, 1), (60_040, 0)])
    def test_over_a_minute_of_silence_interrupts_an_imported_log(self, silence_ms, rests):
        rows = [*walk(RIGHT), *walk(RIGHT, start=(200 + silence_ms, 150, 100))]

        assert [kind for kind, *_ in spans(*rows)].count("rest") == rests
        assert trace(*rows)["reading_ms"] == 400 + rests * silence_ms

    def test_silence_in_a_complete_record_is_a_rest_however_long(self):
        rows = [(0, "start"), *walk(RIGHT, start=(90_000, 0, 0)), (3_690_200, "end")]

        assert spans(*rows) == [("rest", 0, 90_000), ("move", 90_000, 90_200), ("rest", 90_200, 3_690_200)]


class TestStep:
    @pytest.mark.parametrize(("poll_ms", "expected"), [(16, 40), (41, 40), (50, 50), (150, 150), (1000, 1000)])
    def test_a_slowly_polled_log_uses_its_own_interval(self, poll_ms, expected):
        assert trace(*walk([(30, 0)] * 10, step_ms=poll_ms))["step_ms"] == expected

    def test_polls_skipped_while_the_hand_is_still_do_not_lengthen_the_step(self):
        times = np.cumsum([0, 150, 151, 450, 150, 600, 900, 149, 300, 750])

        assert trace(*((t, 30 * i, 0) for i, t in enumerate(times)))["step_ms"] == 150

    def test_speeds_in_a_slowly_polled_log_are_true(self):
        gesture = extract_gestures(log_of(*walk([(30, 0)] * 10, step_ms=150))).iloc[0]

        assert gesture[["duration_ms", "euc_dist_vel_max"]].tolist() == pytest.approx([1500, 200])

    @pytest.mark.parametrize("burst", [0, 12])
    def test_a_mostly_still_hand_is_not_mistaken_for_a_slow_poll(self, burst):
        twitches = walk([(1, 0), (0, 2)] * 100, step_ms=500)

        assert trace(*twitches, *walk([(20, 0)] * burst, start=twitches[-1], step_ms=16))["step_ms"] == 40

    def test_a_complete_record_is_never_taken_for_a_poll(self):
        assert trace((0, "start"), *walk([(30, 0)] * 10, step_ms=150))["step_ms"] == 40

    def test_the_abandonment_logs_are_found_to_be_polled_every_150_ms(self, real_data):
        traces = extract(pd.read_csv(real_data / "abandonment" / "cursor.csv")).tables["traces"]

        assert traces.loc[traces["n_samples"] >= 10, "step_ms"].between(150, 170).all()
