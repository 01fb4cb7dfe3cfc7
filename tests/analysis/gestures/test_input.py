import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from analysis.errors import InputError
from analysis.gestures import extract, extract_gestures, extraction, gesture_paths, page_positions
from analysis.results import Results
from tests.support.gestures import log_of, walk

CLEAN = log_of(*walk([(10, 0)] * 4 + [(0, 0)] * 3 + [(0, 20)] * 2))
EVENTS = ["mousemove"] * 8 + ["scroll", "click", "load", "start", "end", "hidden", "visible", "leave", "keyup"]


def assert_same(results, expected):
    for name, table in expected.tables.items():
        assert_frame_equal(results.tables[name], table, check_exact=True)


def test_repeated_and_shuffled_rows_give_the_same_gestures_as_the_clean_log(real_data):
    cursor = pd.read_csv(real_data / "adserp" / "cursor.csv", nrows=20_000)
    messy = pd.concat([cursor, cursor.iloc[::3]]).sample(frac=1, random_state=0)

    assert_same(extract(messy), extract(cursor))


def test_of_several_positions_with_one_timestamp_the_farthest_along_counts():
    cursor = pd.concat([CLEAN, log_of((160, 133, 100), (160, 137, 100))])

    assert_frame_equal(extract_gestures(cursor), extract_gestures(CLEAN))


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda log: log.drop(columns="event"), id="no-event-column"),
        pytest.param(lambda log: log.assign(event=None), id="empty-events"),
        pytest.param(lambda log: log.assign(event=" MouseMove"), id="letter-case"),
        pytest.param(lambda log: log.astype(str), id="numbers-as-text"),
        pytest.param(lambda log: log.astype(object), id="objects"),
        pytest.param(lambda log: log.astype("category"), id="categories"),
        pytest.param(lambda log: log.convert_dtypes(dtype_backend="pyarrow"), id="arrow"),
        pytest.param(lambda log: log.astype({"t_ms": "uint16", "x": "Int32", "y": "float32"}), id="small-types"),
        pytest.param(lambda log: pd.concat([log, log_of((-7, 0, 0, "focus"), (999, "keyup"))]), id="other-events"),
        pytest.param(lambda log: pd.concat([log, log_of((20, np.nan, 4))]), id="move-with-no-position"),
    ],
)
def test_the_same_log_in_another_form_gives_the_same_result(change):
    assert_same(extract(change(CLEAN)), extract(CLEAN))


def test_a_wall_clock_only_shifts_the_times():
    epoch_ms = 1_700_000_000_013
    gestures = extract_gestures(CLEAN.assign(t_ms=CLEAN["t_ms"] + epoch_ms))
    gestures[["start_ms", "end_ms"]] -= epoch_ms

    assert_frame_equal(gestures, extract_gestures(CLEAN))


def test_numeric_trial_ids_become_text():
    assert extract_gestures(CLEAN.assign(trial_id=7))["trial_id"].tolist() == ["7"] * 3


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([(0, "start"), (9000, "end")], "no cursor positions"),
        ([(0, "keyup")], "no cursor positions"),
        ([(0, "start"), (5, 1, 1), (9000, "end")], "only one cursor position"),
        (walk([(0, 0)] * 9), "no cursor movement"),
        ([(0, 1, 1), (10, 9, 9), (20, "leave")], "too short between interruptions"),
        ([(0, "start"), *walk([(9, 0)]), (1e12, "end")], "over 24 hours"),
        ([*walk([(9, 0)]), (1.7e12, 5, 5)], "over 24 hours"),
    ],
)
def test_a_trial_that_can_have_no_gestures_is_listed_with_the_reason_and_spoils_no_other(rows, reason):
    gestures, traces = extract(pd.concat([CLEAN, log_of(*rows, trial_id="odd")])).tables.values()

    assert_frame_equal(gestures, extract_gestures(CLEAN))
    assert traces[["trial_id", "n_gestures"]].to_numpy().tolist() == [["odd", 0], ["t", 3]]
    assert traces["left_out"][0].startswith(reason)
    assert pd.isna(traces["left_out"][1])


def test_an_empty_table_gives_empty_tables_with_the_usual_columns():
    stored = Results.from_bytes(extract(CLEAN[:0]).to_bytes())

    assert_same(stored, Results(tables={name: table[:0] for name, table in extract(CLEAN).tables.items()}))


@pytest.mark.parametrize(
    ("cursor", "message"),
    [
        ("cursor.csv", "must be a pandas DataFrame, not str"),
        (CLEAN.drop(columns=["t_ms", "y"]), "no column t_ms, y"),
        (pd.concat([CLEAN, CLEAN["x"]], axis=1), "two columns named x"),
        (CLEAN.assign(trial_id=["t", None] * 5), "Row 2 .*trial_id is empty"),
        (CLEAN.assign(t_ms=[0, 1, None, 3, 4] * 2), "Row 3 .*t_ms is empty"),
        (CLEAN.assign(x=["1", "2,5"] * 5), r"Row 2 .*x \(2,5\) is not a number"),
        (CLEAN.assign(x=[[1, 2]] * 10), "Row 1 .*is not a number"),
        (CLEAN.assign(y=np.inf), r"Row 1 .*y \(inf\) is beyond"),
        (CLEAN.assign(t_ms=1.7e18), "t_ms .*check its unit"),
        (CLEAN.assign(t_ms=pd.Timestamp("2020-01-01")), "t_ms .*must hold numbers"),
        (log_of((0, "start"), *walk([(9, 0)]), (1e12, "end")), "Trial t has over 24 hours"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(cursor, message):
    with pytest.raises(InputError, match=message):
        extract_gestures(cursor)


def test_working_in_batches_changes_nothing(monkeypatch):
    cursor = pd.concat([CLEAN.assign(trial_id=name, t_ms=CLEAN["t_ms"] + t) for name in "abcde" for t in (0, 99_000)])
    expected = extract(cursor)
    monkeypatch.setattr(extraction, "BATCH_POINTS", 15)

    assert_same(extract(cursor), expected)


logs = st.lists(
    st.tuples(
        st.sampled_from([0, 0, 3, 16, 40, 150, 900, 61_000]),
        st.integers(0, 40),
        st.integers(0, 400),
        st.sampled_from(EVENTS),
    ),
    min_size=1,
    max_size=30,
).map(lambda rows: log_of(*rows).assign(t_ms=lambda log: log["t_ms"].cumsum()))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(logs, logs)
def test_any_log_gives_sound_gestures_whatever_its_row_order_and_neighbours(cursor, other):
    untouched = cursor.copy()
    results = extract(cursor)
    gestures, traces = results.tables.values()
    crowd = extract(pd.concat([other.assign(trial_id="z"), cursor[::-1], other.assign(trial_id="a"), cursor]))
    own = {name: table.query("trial_id == 't'").reset_index(drop=True) for name, table in crowd.tables.items()}

    assert_frame_equal(cursor, untouched)
    assert_same(Results(tables=own), results)
    assert np.isfinite(gestures.select_dtypes("number")).all(axis=None)
    assert np.isfinite(traces.select_dtypes("number")).all(axis=None)
    assert gestures.empty == traces["left_out"].notna().item()
    assert (gestures["start_ms"].to_numpy()[1:] >= gestures["end_ms"].to_numpy()[:-1]).all()
    for t_ms in cursor.loc[cursor["event"].isin(["load", "hidden", "visible", "leave"]), "t_ms"]:
        assert not ((gestures["start_ms"] < t_ms) & (t_ms < gestures["end_ms"])).any()
    assert len(gesture_paths(cursor, gestures)) == gestures["no_pnts"].sum()
    assert page_positions(cursor)["duration_ms"].sum() <= traces["reading_ms"].item()
