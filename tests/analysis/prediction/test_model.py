import io
import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from analysis.clustering import Representation
from analysis.consensus import Vocabulary
from analysis.errors import InputError
from analysis.gestures import FEATURES, extract
from analysis.prediction import Model, evaluate_robust, load_model, resolve_target, trial_profiles
from analysis.prediction.model import MAX_BYTES
from analysis.results import Results
from analysis.simulation import simulate_study
from tests.support.prediction import simulated, typed_by_rule


@pytest.fixture(scope="module")
def run():
    """A run's results as the site stores them, with a prototype for each rule-made type in place of a sweep."""
    cursor, trials, _ = simulate_study(22, 3.0, seed=0)
    gestures, traces = extract(cursor).tables.values()
    space = Representation.fit("log_scaled", gestures[FEATURES])
    centres = pd.DataFrame(space.transform(gestures[FEATURES])).groupby(typed_by_rule(gestures)["robust_type"]).mean()
    types = pd.DataFrame({"name": [f"kind {j}" for j in centres.index]})
    vocabulary = Vocabulary("robust", FEATURES, space, centres.to_numpy(), np.arange(len(centres)), types=types)
    labelled = gestures.assign(robust_type=vocabulary.assign(gestures), paper_type=0)
    trials["felt"] = np.where(trials["interest"] >= 4, "interesting", "dull")
    profiles = trial_profiles(labelled, traces, vocabulary.k, 1)
    results = vocabulary.to_results()
    results.update(evaluate_robust(profiles, trials, resolve_target(trials, "felt")))
    return Results.from_bytes(results.to_bytes())


@pytest.fixture(scope="module")
def new_study():
    return simulate_study(20, 3.0, seed=1)


def rezipped(run, **changes):
    """Return the model file with members added or replaced; `summary_json` stands for summary.json."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(Model.from_run(run).to_bytes())) as old:
        members = {name: old.read(name) for name in old.namelist()}
    for key, change in changes.items():
        name = ".".join(key.rsplit("_", 1))
        members[name] = change(members.get(name))
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name, content in members.items():
            new.writestr(name, content)
    return buffer.getvalue()


def saved(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def test_a_saved_model_predicts_new_participants_in_the_labels_own_words(run, new_study, tmp_path):
    (tmp_path / "model").write_bytes(Model.from_run(run).to_bytes())
    liked = new_study.trials["interest"] >= 4

    predictions = load_model(tmp_path / "model").predict(new_study.cursor)

    pd.testing.assert_frame_equal(predictions, Model.from_run(run).predict(new_study.cursor), check_exact=True)
    assert roc_auc_score(liked, predictions["score"]) > 0.9
    assert (predictions["predicted"] == np.where(liked, "interesting", "dull")).mean() > 0.8


def test_a_trace_scores_the_same_alone_as_among_others(run, new_study):
    model, cursor = Model.from_run(run), new_study.cursor

    alone = model.predict(cursor[cursor["trial_id"] == new_study.trials["trial_id"][7]])

    assert alone["score"].item() == model.predict(cursor)["score"][7]


def test_a_trace_without_movement_is_listed_with_its_reason(run):
    row = Model.from_run(run).predict(pd.DataFrame({"trial_id": "a", "t_ms": [0, 900], "x": 1, "y": 1})).iloc[0]

    assert row[["score", "predicted"]].isna().all()
    assert row["left_out"] == "no cursor movement"


def test_the_file_names_no_trial_or_participant(run):
    with zipfile.ZipFile(io.BytesIO(Model.from_run(run).to_bytes())) as archive:
        content = b"".join(archive.read(name) for name in archive.namelist())

    assert run.tables["prediction_trials"]["participant_id"][0].encode() not in content.replace(b"\0", b"")


def test_a_run_without_a_prediction_says_why_it_has_no_model(run):
    profiles, trials = simulated()
    tiny = evaluate_robust(profiles, trials.head(4), resolve_target(trials, "condition"))

    with pytest.raises(InputError, match=r"has no model\. Too few participants"):
        Model.from_run(run, tiny)


def with_format(number):
    return lambda old: json.dumps(json.loads(old) | {"readtrace_model": number})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        pytest.param({"summary_json": with_format(2)}, "format 2.*Upgrade", id="newer"),
        pytest.param({"summary_json": with_format("one")}, "damaged", id="format-is-no-number"),
        pytest.param({"summary_json": lambda _: "{}"}, "not a Readtrace model", id="other-results"),
        pytest.param({"padding_npy": lambda _: bytes(MAX_BYTES)}, "too large", id="large-when-unpacked"),
        pytest.param({"predictor_knots_npy": lambda old: old[:200]}, "damaged", id="short-array"),
        pytest.param({"predictor_knots_npy": lambda _: saved(np.zeros((3, 3)))}, "damaged", id="wrong-shape"),
        pytest.param({"predictor_cuts_npy": lambda _: saved(np.array([np.nan]))}, "damaged", id="not-a-number"),
        pytest.param({"predictor_cuts_npy": lambda _: saved(np.array([0.0], object))}, "damaged", id="object-array"),
        pytest.param({"predictor_cuts_npy": lambda _: pickle.dumps(np.zeros(1))}, "damaged", id="pickle"),
        pytest.param({"robust_prototype_types_npy": lambda _: saved([10**9])}, "damaged", id="too-many-types"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_by_name(run, changes, message):
    with pytest.raises(InputError, match=f"^my.model .*{message}"):
        Model.from_bytes(rezipped(run, **changes), "my.model")


def test_a_cut_off_empty_or_missing_file_is_refused(run, tmp_path):
    for data in (Model.from_run(run).to_bytes()[:-100], b"", b"trial_id,t_ms,x,y\n"):
        with pytest.raises(InputError, match="damaged"):
            Model.from_bytes(data)
    with pytest.raises(InputError, match=r"Cannot read .*absent"):
        load_model(tmp_path / "absent")
