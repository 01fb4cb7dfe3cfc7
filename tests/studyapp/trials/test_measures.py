import pandas as pd
import pytest
from django.db import connection, transaction

import analysis
from studyapp.capture import batches, selectors, services, thinning
from studyapp.local import processes
from studyapp.models import Fixations, Participant, Study, Trial, TrialMeasures
from studyapp.participation.withdrawal import withdraw
from studyapp.trials import measures
from studyapp.trials.fixations import store_fixations
from studyapp.trials.measures import background, computing
from studyapp.trials.variables import study_variables
from tests.support.capture import layout, make_trials, recording, send
from tests.support.installation import wait_for
from tests.support.measures import areas, log
from tests.support.runs import stored_study

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    """Trial a rests on the advertisement for 300 ms and b for 600 ms. Trial c has none."""
    ends = {"a": 300, "b": 600, "c": 900}
    cursor = pd.concat(log((0, 10, 10), (ms, 10, 70), (1000, 10, 90), trial_id=code) for code, ms in ends.items())
    trials = pd.DataFrame({"trial_id": list(ends), "participant_id": ["p", "p", "q"], "viewport_width": 800})
    study = stored_study("own", cursor, trials.assign(viewport_height=600))
    boxes = [areas(("ad", 0, 0, 50, 50), ("paragraph_1", 0, 60, 50, 50), trial_id=code) for code in "ab"]
    services.store_areas(by_code(study), pd.concat(boxes))
    return study


@pytest.fixture
def computed(monkeypatch):
    """The codes of the trials that have been measured, each time that they were."""
    codes, measure = [], computing._measure
    monkeypatch.setattr(computing, "_measure", lambda trials: codes.extend(map(str, trials)) or measure(trials))
    return codes


def by_code(study):
    return {trial.code: trial for trial in study.trials.order_by("code")}


def column(study, name):
    return measures.measures_table(study.trials.order_by("code"))[name].fillna(-1).tolist()


def test_stored_measures_are_the_librarys_and_are_computed_once(study, computed):
    trials = study.trials.order_by("code")
    tables = selectors.cursor_table(trials), selectors.areas_table(trials)
    sizes = pd.DataFrame({"trial_id": list("abc"), "viewport_width": 800, "viewport_height": 600})

    for _ in range(2):
        pd.testing.assert_frame_equal(measures.measures_table(trials), analysis.trial_measures(*tables, trials=sizes))
        stored = measures.area_measures_table(trials)
        pd.testing.assert_frame_equal(stored.drop(columns="source"), analysis.area_measures(*tables, trials=sizes))

    assert column(study, "ad_cursor_ms") == [300, 600, -1]
    assert computed == ["a", "b", "c"]


def test_any_of_a_studys_trials_give_the_same_columns_which_are_its_variables(study):
    before = [variable.name for variable in measures.measure_variables(study)]

    table = measures.measures_table(study.trials.filter(code="c"))

    assert (
        list(table) == ["trial_id", *before] == ["trial_id", *(each.name for each in measures.measure_variables(study))]
    )
    variable = study_variables(study, table)["ad_in_view_ms"]
    assert (variable.role, variable.type, variable.label) == ("outcome", "duration", "Ad: time in view")


def test_a_column_of_the_trials_own_is_not_replaced_by_a_measure(study):
    table = pd.DataFrame({"trial_id": ["b", "a"], "clicks": ["many", "few"]})

    joined = measures.with_measures(table, study.trials.all(), ["clicks", "ad_cursor_ms"])

    assert joined.to_numpy().tolist() == [["b", "many", 600], ["a", "few", 300]]


def test_a_trial_is_measured_again_when_its_areas_gaze_or_window_change(study, computed):
    trials = by_code(study)
    measures.measure(trials.values())
    computed.clear()

    services.store_areas(trials, areas(("ad", 0, 0, 50, 50), trial_id="c"))
    assert column(study, "ad_cursor_ms") == [300, 600, 900]
    for duration_ms in (200, 250):
        Fixations.objects.all().delete()
        store_fixations(
            trials, pd.DataFrame([{"trial_id": "a", "t_ms": 0, "x": 5, "y": 5, "duration_ms": duration_ms}])
        )
        assert column(study, "ad_gaze_ms") == [duration_ms, -1, -1]
    Trial.objects.filter(code="b").update(columns={"answer": 3})
    assert column(study, "ad_in_view_ms") == [1000, -1, 1000]
    assert computed == ["c", "a", "a", "b"]


def test_a_late_batch_is_measured_and_words_and_fixed_boxes_follow_the_layouts(client):
    trial = make_trials("t")["t"]
    moves = (
        [("mousemove", 0, 15, 15), ("mousemove", 400, 115, 15)],
        [("mousemove", 1500, 15, 115)],
        [("click", 1900, 15, 115)],
    )
    first, second, last = recording(services.begin_page_load(trial), *moves)
    bar = [["bar", 0, 500, 800, 100, 1]]
    send(client, first | {"layouts": [layout(words=[0, 0, 100, 30, 100, 0, 100, 30]), layout(300, areas=bar)]})
    assert measures.measures_table([trial])["time_ms"].tolist() == [400]

    send(client, second | {"layouts": [layout(1500, words=[0, 0, 100, 30, 0, 100, 100, 30])]}, last)

    found = measures.area_measures_table([trial]).set_index("name")
    assert found["total_ms"].to_dict() == {"bar": 0, "word_1": 400, "word_2": 1600}
    assert found.loc["bar", "in_view_ms"] == 1200


def test_withdrawal_takes_the_measures_and_a_trial_deleted_while_being_measured_leaves_none(study, monkeypatch):
    measures.measure(study.trials.filter(code="a"))
    store = computing._store
    person = study.participants.get(code="p")
    monkeypatch.setattr(computing, "_store", lambda rows: (withdraw(participant=person), store(rows)))

    measures.measure(study.trials.all())

    assert [row.trial.code for row in TrialMeasures.objects.all()] == ["c"]


def test_a_very_long_trial_keeps_every_step_of_its_path(monkeypatch):
    monkeypatch.setattr(thinning, "WHOLE_SAMPLES", 2000)
    monkeypatch.setattr(batches, "SAMPLES_AT_ONCE", 700)
    monkeypatch.setattr(services, "EXACT_BATCH_SAMPLES", 300)
    # 10,000 steps of 3 px across and 4 px up or down, with one rest of 9 s.
    steps = [(t_ms + 9000 * (t_ms > 5000), 3 * t_ms, 4 * (t_ms % 2)) for t_ms in range(10_001)]
    cursor = log(*steps, (2000.5, "click", 6000, 0))
    study = stored_study("long", cursor, pd.DataFrame([{"trial_id": "t", "participant_id": "p"}]))
    monkeypatch.delattr(selectors, "cursor_table")

    found = measures.measures_table(study.trials.all()).iloc[0]

    assert found[["time_ms", "engaged_ms", "path_px", "rests", "clicks"]].tolist() == [19_000, 14_999, 50_000, 1, 1]


def test_kept_measures_outlive_the_samples(study):
    Study.objects.update(kind=Study.Kind.READING)
    measures.measure(study.trials.all())
    measures.keep_measures(study.trials.all())
    services.erase_traces(study.trials.all())

    assert column(study, "time_ms") == [1000] * 3


def test_a_read_only_transaction_gets_measures_without_storing_them(study):
    codes, chosen = dict(study.trials.values_list("pk", "code")), measures.Measures.of(study)
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION READ ONLY")
        assert measures.chosen_measures(codes, chosen, store=False)["time_ms"].tolist() == [1000] * 3
        transaction.set_rollback(True)


def test_a_trial_that_cannot_be_measured_says_why_and_does_not_hold_up_the_others(study):
    services.store_traces(by_code(study), log((2000, 1e9, 0), trial_id="b"))

    assert column(study, "time_ms") == [1000, -1, 1000]
    assert "check its unit" in TrialMeasures.objects.exclude(problem="").get().problem
    assert not measures.stale_chunks(study.trials.all())


def test_idle_workers_measure_finished_sessions_and_leave_those_under_way(study, monkeypatch):
    monkeypatch.setattr(background, "_next_look", 0)
    study.participants.filter(code="q").update(status=Participant.Status.ACTIVE)

    assert background.has_work()
    assert background.do_work()

    assert sorted(row.trial.code for row in TrialMeasures.objects.all()) == ["a", "b"]
    assert not background.has_work()


def test_a_table_of_answers_has_no_measures_and_a_reading_study_no_reach(study):
    answers = stored_study("answers", log(), pd.DataFrame([{"trial_id": "t", "participant_id": "p"}]))
    study.kind = Study.Kind.READING
    study.save()

    assert measures.measure_variables(answers) == []
    assert measures.measures_table(answers.trials.all()).to_dict("list") == {"trial_id": ["t"]}
    assert {"path_px", "max_deviation_px"} & {each.name for each in measures.measure_variables(study)} == {"path_px"}


@pytest.mark.django_db(transaction=True)
def test_a_real_worker_finds_and_measures_new_trials_by_itself(study):
    (worker,) = processes.start_workers(1)
    try:
        wait_for(lambda: TrialMeasures.objects.count() == 3, seconds=300)
    finally:
        worker.kill()

    assert sorted(row.values["time_ms"] for row in TrialMeasures.objects.all()) == [1000] * 3
