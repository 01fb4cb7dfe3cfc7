"""What a trial's moves and rests are like, and how one follows another, whatever the vocabulary.

The gestures come sorted, with a `trial` column of row numbers. A summary that a trial cannot have is NaN.
"""

from itertools import pairwise

import numpy as np
import pandas as pd

_QUARTERS = ("first", "second", "third", "last")
DESCRIPTIONS = {
    "motion_moves_per_s": "Moves a second",
    "motion_move_ms": "Duration of a move",
    "motion_move_px": "Length of a move",
    "motion_peak_speed": "Peak speed of moves",
    "motion_unevenness": "Unevenness of speed within moves",
    "motion_straightness": "Straightness of moves",
    "motion_sideways": "Sideways share of a move",
    "motion_turns": "Full turns in a move",
    "motion_rest_ms": "Duration of a rest",
    "motion_rest_ms_spread": "Variety in the duration of rests",
    "motion_drift_speed": "Speed of drift during rests",
    "motion_drift_sideways": "Sideways share of drift",
    "motion_drifting_share": "Share of rests that drift",
    "motion_clicks_per_s": "Clicks a second",
    "motion_scrolls_per_s": "Scrolls a second",
    "motion_scroll_depth_px": "Depth scrolled to",
    "motion_scroll_back": "Share of scrolling that goes back up",
    "pace_path_px": "Distance travelled",
    "pace_backtrack_x_px": "Sideways travel that was undone",
    "pace_backtrack_y_px": "Vertical travel that was undone",
    "pace_x_range_px": "Width of the area visited",
    "pace_y_range_px": "Height of the area visited",
    "pace_x_sd_px": "Sideways spread of positions",
    "pace_y_sd_px": "Vertical spread of positions",
    "pace_moving_share": "Share of time spent moving",
    "pace_speed": "Speed of moves",
    "pace_speed_spread": "Variety in the speed of moves",
    "pace_move_px_spread": "Variety in the length of moves",
    "pace_twitch_share": "Share of moves under a tenth of the longest",
    "pace_first_rest_ms": "Rest before the first move",
    "pace_last_rest_ms": "Rest after the last move",
    **{f"pace_{name}_quarter_ms": f"Time for the {name} quarter of the path" for name in _QUARTERS},
    **{f"pace_{name}_quarter_share": f"Share of time for the {name} quarter of the path" for name in _QUARTERS},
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


def summarise(gestures: pd.DataFrame, traces: pd.DataFrame) -> pd.DataFrame:
    """Return the columns of DESCRIPTIONS for each row of traces."""
    measures = _measures(gestures)
    families = {"motion": _motion(measures, traces), "pace": _pace(measures, traces), "order": _order(measures)}
    columns = {f"{family}_{name}": values for family, table in families.items() for name, values in table.items()}
    # The predictor works on ranks, which would turn rounding errors between equal values into differences.
    return pd.DataFrame(columns, index=traces.index, dtype=float).round(6)


def _motion(measures: pd.DataFrame, traces: pd.DataFrame) -> dict[str, pd.Series]:
    """Describe the usual move and rest, slow drift and scrolling."""
    moves, rests = (measures[measures["is_move"] == kind].groupby("trial") for kind in (True, False))
    total, move_total, rest_total = measures.groupby("trial").sum(), moves.sum(), rests.sum()
    move, rest = moves.mean(), rests.mean()
    seconds = traces["reading_ms"].where(traces["reading_ms"] > 0) / 1000
    return {
        "moves_per_s": total["is_move"] / total["ms"] * 1000,
        "move_ms": move["duration"],
        "move_px": move["length"],
        "peak_speed": move["peak_speed"],
        "unevenness": move["unevenness"],
        "straightness": move_total["net_px"] / move_total["px"],
        "sideways": move["sideways"],
        "turns": move["turns"],
        "rest_ms": rest["duration"],
        "rest_ms_spread": rests["duration"].std(),
        "drift_speed": rest_total["px"] / rest_total["ms"] * 1000,
        "drift_sideways": rest_total["x_px"] / (rest_total["x_px"] + rest_total["y_px"]),
        "drifting_share": rest["drifts"],
        "clicks_per_s": traces["clicks"] / seconds,
        "scrolls_per_s": traces["scrolls"] / seconds,
        "scroll_depth_px": traces["max_scroll_px"],
        "scroll_back": traces["scroll_up_px"] / (traces["scroll_up_px"] + traces["scroll_down_px"]),
    }


def _pace(measures: pd.DataFrame, traces: pd.DataFrame) -> dict[str, pd.Series]:
    """Describe the path as a whole: how far it reaches, and where along it the hand hurries or hesitates."""
    total, moves = measures.groupby("trial").sum(), measures[measures["is_move"]].groupby("trial")
    resting_ms = measures["ms"].mask(measures["is_move"], 0).groupby(measures["trial"])
    twitches = moves.obj["px"] < moves["px"].transform("max") / 10
    marks = [0, traces["path_25_ms"], traces["path_50_ms"], traces["path_75_ms"], total["ms"]]
    quarters = {name: end - start for name, (start, end) in zip(_QUARTERS, pairwise(marks), strict=True)}
    return {
        "path_px": total["px"],
        "backtrack_x_px": total["x_px"] - total["net_x_px"].abs(),
        "backtrack_y_px": total["y_px"] - total["net_y_px"].abs(),
        **{name: traces[name] for name in ("x_range_px", "y_range_px", "x_sd_px", "y_sd_px")},
        "moving_share": 1 - resting_ms.sum() / total["ms"],
        "speed": moves["speed"].mean(),
        "speed_spread": moves["speed"].std(),
        "move_px_spread": moves["length"].std(),
        "twitch_share": twitches.groupby(moves.obj["trial"]).mean(),
        "first_rest_ms": resting_ms.first(),
        "last_rest_ms": resting_ms.last(),
        **{f"{name}_quarter_ms": ms for name, ms in quarters.items()},
        **{f"{name}_quarter_share": ms / total["ms"] for name, ms in quarters.items()},
    }


def _order(measures: pd.DataFrame) -> dict[str, pd.Series]:
    """Describe the order of gestures by correlations within the trial, which ignore what its gestures are like."""
    trial, is_move, segment = measures["trial"], measures["is_move"], measures["segment"]
    values = measures[["length", "speed", "sideways", "duration", "start_ms"]]
    mean, spread = (values.groupby([trial, is_move]).transform(name) for name in ("mean", "std"))
    z = (values - mean) / spread.where(spread > 1e-9)
    z[["east", "south"]] = measures[["net_x_px", "net_y_px"]].div(measures["net_px"].clip(lower=1), axis=0)
    alike = z.groupby([trial, is_move, segment]).shift()
    neighbours = z["duration"].groupby([trial, segment])
    move, rest = z.where(is_move), z.mask(is_move)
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
    return dict(pd.DataFrame(products).groupby(trial).mean())


def _measures(gestures: pd.DataFrame) -> pd.DataFrame:
    """Return what the summaries need of each gesture. Length, duration and speed are logarithms, to be averaged."""
    x_px, y_px = gestures["pxl_dist_total_x"], gestures["pxl_dist_total_y"]
    measures = {
        "is_move": gestures["type"] == "move",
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
    return gestures[["trial", "segment", "start_ms", "net_x_px", "net_y_px"]].assign(**measures)
