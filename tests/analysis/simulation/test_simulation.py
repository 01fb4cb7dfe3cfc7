from functools import cache

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy.stats import f_oneway, mannwhitneyu, wilcoxon

from analysis.errors import InputError
from analysis.gestures import extract, page_positions
from analysis.simulation import SCALES, Effect, Page, Person, likert_answers, simulate_study, simulate_trace

MIX = ["moves", "rest_ms", "move_px", "speed", "level", "loops"]


@cache
def study(effect, planted="mix"):
    """Return the trials of 120 readers, each with summaries of its gestures."""
    cursor, trials, _ = simulate_study(120, effect, seed=3, planted=planted)
    gestures, traces = extract(cursor).tables.values()
    gestures["next_ms"] = gestures.groupby("trial_id")["duration_ms"].shift(-1)
    moves, rests = (gestures[gestures["type"] == kind].groupby("trial_id") for kind in ("move", "rest"))
    summaries = {
        "moves": moves.size(),
        "rest_ms": rests["duration_ms"].median(),
        "move_px": moves["euc_dist_total"].median(),
        "speed": moves["euc_dist_vel_max"].mean(),
        "level": moves["angle_0_15"].mean(),
        "loops": moves["rot_clck_wise"].mean(),
        "pairing": moves[["pxl_dist_total_x", "next_ms"]].corr("spearman")["next_ms"][:, "pxl_dist_total_x"],
    }
    return trials.merge(traces).join(pd.DataFrame(summaries), on="trial_id")


def separation(trials, column):
    """How far the column's AUC for interest is from 0.5. Chance has a standard deviation of 0.037."""
    yes, no = trials.loc[trials["interest"] >= 4, column], trials.loc[trials["interest"] < 4, column]
    return abs(mannwhitneyu(yes, no).statistic / (len(yes) * len(no)) - 0.5)


def test_no_effect_plants_nothing():
    assert max(separation(study(0), column) for column in [*MIX, "pairing", "reading_ms", "scrolls"]) < 0.1


def test_people_order_and_articles_shape_the_traces_even_with_no_effect():
    trials = study(0)
    minutes = trials.pivot(index="participant_id", columns="order", values="reading_ms")

    assert trials.pivot(index="participant_id", columns="order", values="speed").corr().loc[1, 2] > 0.25
    assert wilcoxon(minutes[1], minutes[2], alternative="greater").pvalue < 0.01
    assert f_oneway(*(times for _, times in trials.groupby("stimulus_id")["reading_ms"])).pvalue < 0.001


def test_an_effect_in_the_mix_changes_the_gestures_but_not_the_reading_time():
    assert separation(study(1), "level") > 0.2
    np.testing.assert_allclose(study(1)["reading_ms"], study(0)["reading_ms"], atol=300)


def test_an_effect_in_the_order_changes_what_follows_what_and_nothing_else():
    trials = study(2, "order")

    assert separation(trials, "pairing") > 0.3
    assert max(separation(trials, column) for column in [*MIX, "reading_ms"]) < 0.1


def test_trials_are_of_about_the_size_of_the_papers():
    # 2,913 gestures and 176,550 positions at 40 ms over 44 trials: 66 gestures in 160 s.
    trials = study(0)

    assert trials["left_out"].isna().all()
    assert 66 <= trials["n_gestures"].median() <= 132
    assert trials["reading_ms"].between(60_000, 180_000).mean() > 0.8


def test_the_design_is_counterbalanced_and_the_manipulation_mostly_works():
    trials = study(0)

    assert set(trials.groupby(["order", "genre", "condition"]).size()) == {20}
    assert 0.85 < ((trials["interest"] >= 4) == (trials["condition"] == "interesting")).mean() < 0.99


def test_scores_are_the_sums_of_items_with_realistic_reliability():
    _, trials, answers = simulate_study(100, seed=1)

    assert set(answers["answer"]) == {1, 2, 3, 4, 5}
    for name, scale in SCALES.items():
        items = answers[answers["scale"] == name].pivot(index="trial_id", columns="item", values="answer")
        assert items.sum(axis=1).tolist() == trials[name].tolist()
        if scale.items > 1:
            alpha = scale.items / (scale.items - 1) * (1 - items.var().sum() / items.sum(axis=1).var())
            assert 0.78 < alpha < 0.94


def test_the_seed_fixes_each_person_whatever_the_size_of_the_study():
    small, large = simulate_study(2, seed=5), simulate_study(3, seed=5)

    for part, whole in zip(small, large, strict=True):
        assert_frame_equal(part, whole[: len(part)])
    assert not small.cursor.equals(simulate_study(2, seed=6).cursor)


@pytest.mark.parametrize(
    "page",
    [
        Page.of_article("usual", 450),
        Page.of_article("empty", 0),
        Page.of_article("long", 20_000),
        Page.of_article("small window", 600, 320, 300),
        Page("gallery", 10, 100, 1800, 100, 30_000, window_width=1920, window_height=1080),
    ],
    ids=lambda page: page.name,
)
def test_a_trace_is_what_a_browser_would_log_on_that_page(page):
    for seed in range(3 if page.words > 1000 else 25):
        rng = np.random.default_rng(seed)
        trace = simulate_trace(Person.draw(rng), page, rng, interested=seed % 2 == 0, effect=Effect(seed % 11))
        moves = trace[trace["event"] == "mousemove"]
        seen = page_positions(trace.assign(trial_id="t"))

        assert trace["event"].iloc[[0, 1, -2, -1]].tolist() == ["load", "start", "click", "end"]
        assert trace["t_ms"].is_monotonic_increasing
        assert moves["t_ms"].diff().min() == 16
        assert (moves[["x", "y"]] % 1 == 0).all(axis=None)
        assert seen["x"].between(0, page.window_width - 1).all()
        assert (seen["y"] - seen["scroll_y"]).between(0, page.window_height - 1).all()
        assert page.bottom < trace["y"].iloc[-2] < page.bottom + 140


@pytest.mark.parametrize("points", [2, 5, 7])
def test_likert_answers_follow_the_latent_value_on_any_scale(points):
    rng = np.random.default_rng(0)
    low, middle, high = (likert_answers(latent, 2000, rng, points=points) for latent in (-9, 0, 9))

    assert (set(low), set(high)) == ({1}, {points})
    assert middle.mean() == pytest.approx((points + 1) / 2, abs=0.06)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"participants": 0}, "participants"),
        ({"participants": 2.5}, "participants"),
        ({"participants": 10**6}, "participants"),
        ({"effect": -1}, "between 0 and 10"),
        ({"effect": float("nan")}, "between 0 and 10"),
        ({"seed": -1}, "seed"),
        ({"planted": "speed"}, '"mix" or "order"'),
    ],
)
def test_unusable_settings_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        simulate_study(**{"participants": 2, **arguments})
