"""What a trial's moves and rests are like, and how one follows another, whatever the vocabulary.

The gestures come sorted, with a `trial` column of row numbers. A summary that a trial cannot have is NaN.
"""

import numpy as np
import pandas as pd

DESCRIPTIONS = {
    "motion_path_px": "Distance travelled",
    "motion_backtrack_x_px": "Sideways travel that was undone",
    "motion_backtrack_y_px": "Vertical travel that was undone",
    "motion_moving_share": "Share of time spent moving",
    "motion_moves_per_s": "Moves a second",
    "motion_move_ms": "Duration of a move",
    "motion_move_px": "Length of a move",
    "motion_move_px_spread": "Variety in the length of moves",
    "motion_speed": "Speed of moves",
    "motion_speed_spread": "Variety in the speed of moves",
    "motion_peak_speed": "Peak speed of moves",
    "motion_unevenness": "Unevenness of speed within moves",
    "motion_straightness": "Straightness of moves",
    "motion_sideways": "Sideways share of a move",
    "motion_turns": "Full turns in a move",
    "motion_rest_ms": "Duration of a rest",
    "motion_rest_ms_spread": "Variety in the duration of rests",
    "motion_first_rest_ms": "Rest before the first move",
    "motion_drift_speed": "Speed of drift during rests",
    "motion_drift_sideways": "Sideways share of drift",
    "motion_drifting_share": "Share of rests that drift",
    "motion_clicks_per_s": "Clicks a second",
    "motion_scrolls_per_s": "Scrolls a second",
    "motion_scroll_depth_px": "Depth scrolled to",
    "motion_scroll_back": "Share of scrolling that goes back up",
    "order_length_run": "Likeness in length of successive moves",
    "order_speed_run": "Likeness in speed of successive moves",
    "order_sideways_run": "Likeness in slope of successive moves",
    "order_rest_run": "Likeness in duration of successive rests",
    "order_drift_run": "Likeness in drift of successive rests",
    "order_heading": "Tendency of a move to keep the last one's direction",
    "order_rest_after_move": "Longer rests after longer moves",
    "order_rest_before_move": "Longer rests before longer moves",
    "order_length_trend": "Moves growing longer over the trial",
    "order_speed_trend": "Moves growing faster over the trial",
    "order_sideways_trend": "Moves growing flatter over the trial",
    "order_rest_trend": "Rests growing longer over the trial",
    "order_drift_trend": "Drift growing over the trial",
}
DRIFT_PX = 10


def motion_summaries(gestures: pd.DataFrame, traces: pd.DataFrame) -> pd.DataFrame:
    """Summarise moves, rests, slow drift and scrolling. Lengths, speeds and durations are averaged as logarithms."""
    measures = _measures(gestures)
    is_move = gestures["type"] == "move"
    everything, moves, rests = (measures[rows].groupby("trial") for rows in (slice(None), is_move, ~is_move))
    total, move_total, rest_total = everything.sum(), moves.sum().reindex(everything.size().index), rests.sum()
    move, rest = moves.mean(), rests.mean()
    opening_rest = gestures["duration_ms"].where(~is_move, 0).groupby(gestures["trial"]).first()
    seconds = traces["reading_ms"].where(traces["reading_ms"] > 0) / 1000
    summaries = {
        "path_px": total["px"],
        "backtrack_x_px": total["x_px"] - total["net_x_px"].abs(),
        "backtrack_y_px": total["y_px"] - total["net_y_px"].abs(),
        "moving_share": move_total["ms"].fillna(0) / total["ms"],
        "moves_per_s": is_move.groupby(gestures["trial"]).sum() / total["ms"] * 1000,
        "move_ms": move["duration"],
        "move_px": move["length"],
        "move_px_spread": moves["length"].std(),
        "speed": move["speed"],
        "speed_spread": moves["speed"].std(),
        "peak_speed": move["peak_speed"],
        "unevenness": move["unevenness"],
        "straightness": move_total["net_px"] / move_total["px"],
        "sideways": move["sideways"],
        "turns": move["turns"],
        "rest_ms": rest["duration"],
        "rest_ms_spread": rests["duration"].std(),
        "first_rest_ms": opening_rest,
        "drift_speed": rest_total["px"] / rest_total["ms"] * 1000,
        "drift_sideways": rest_total["x_px"] / (rest_total["x_px"] + rest_total["y_px"]),
        "drifting_share": rest["drifts"],
        "clicks_per_s": traces["clicks"] / seconds,
        "scrolls_per_s": traces["scrolls"] / seconds,
        "scroll_depth_px": traces["max_scroll_px"],
        "scroll_back": traces["scroll_up_px"] / (traces["scroll_up_px"] + traces["scroll_down_px"]),
    }
    return _rounded(summaries)


def order_summaries(gestures: pd.DataFrame) -> pd.DataFrame:
    """Summarise the order of gestures by correlations within the trial, which ignore what its gestures are like."""
    measures = _measures(gestures).assign(start_ms=gestures["start_ms"])
    keys = [gestures["trial"], gestures["type"]]
    shown = measures[["length", "speed", "sideways", "duration", "start_ms"]].groupby(keys)
    spread = shown.transform("std")
    z = (shown.obj - shown.transform("mean")) / spread.where(spread > 1e-9)
    z[["east", "south"]] = gestures[["net_x_px", "net_y_px"]].div(measures["net_px"].clip(lower=1), axis=0)
    alike = z.groupby([*keys, gestures["segment"]]).shift()
    neighbours = z["duration"].groupby([gestures["trial"], gestures["segment"]])
    move, rest = z[gestures["type"] == "move"], z[gestures["type"] == "rest"]
    products = {
        "length_run": move["length"] * alike["length"],
        "speed_run": move["speed"] * alike["speed"],
        "sideways_run": move["sideways"] * alike["sideways"],
        "rest_run": rest["duration"] * alike["duration"],
        "drift_run": rest["speed"] * alike["speed"],
        "heading": move["east"] * alike["east"] + move["south"] * alike["south"],
        "rest_after_move": move["length"] * neighbours.shift(-1),
        "rest_before_move": move["length"] * neighbours.shift(),
        "length_trend": move["length"] * move["start_ms"],
        "speed_trend": move["speed"] * move["start_ms"],
        "sideways_trend": move["sideways"] * move["start_ms"],
        "rest_trend": rest["duration"] * rest["start_ms"],
        "drift_trend": rest["speed"] * rest["start_ms"],
    }
    return _rounded(pd.DataFrame(products, index=gestures.index).groupby(gestures["trial"]).mean())


def _measures(gestures: pd.DataFrame) -> pd.DataFrame:
    x_px, y_px = gestures["pxl_dist_total_x"], gestures["pxl_dist_total_y"]
    measures = {
        "px": gestures["euc_dist_total"],
        "x_px": x_px,
        "y_px": y_px,
        "net_px": np.hypot(gestures["net_x_px"], gestures["net_y_px"]),
        "ms": gestures["duration_ms"],
        "length": np.log1p(gestures["euc_dist_total"]),
        "duration": np.log1p(gestures["duration_ms"]),
        "speed": np.log1p(gestures["euc_dist_vel_avg"]),
        "peak_speed": np.log1p(gestures["euc_dist_vel_max"]),
        "unevenness": gestures["euc_dist_vel_sd"] / gestures["euc_dist_vel_avg"],
        "sideways": x_px / (x_px + y_px),
        "turns": gestures["rot_clck_wise"] + gestures["rot_cnt_clck_wise"],
        "drifts": gestures["euc_dist_total"] >= DRIFT_PX,
    }
    return gestures[["trial", "net_x_px", "net_y_px"]].assign(**measures)


def _rounded(summaries: dict[str, pd.Series] | pd.DataFrame) -> pd.DataFrame:
    """The predictor works on ranks, which would turn rounding errors between equal values into differences."""
    return pd.DataFrame(summaries, dtype=float).round(6)
