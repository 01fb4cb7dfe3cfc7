"""A plain NumPy loop over gestures, which the fast code must equal, and cursor logs made to order."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

NOISE = 1e-6


def reference_gestures(cursor, step_ms=40.0):
    """Return the gestures of a log in time order, with known offsets, no interruptions and one position a timestamp."""
    rows = []
    for trial_id, log in cursor.groupby("trial_id"):
        times, points = _resample(log, step_ms)
        for first, last, kind in _spans(points):
            net_x, net_y = points[last] - points[first]
            where = {"trial_id": trial_id, "start_ms": times[first], "end_ms": times[last], "type": kind, "segment": 0}
            rows.append({**where, "net_x_px": net_x, "net_y_px": net_y, **_features(points[first : last + 1], step_ms)})
    return pd.DataFrame(rows)


def _viewport(log):
    moves, scrolls = log[log["event"].isin(["mousemove", "click"])], log[log["event"] == "scroll"]
    t, page = moves["t_ms"].to_numpy(float), moves[["x", "y"]].to_numpy(float)
    offsets = np.vstack([[0, 0], scrolls[["x", "y"]].to_numpy(float)])
    lags_ms = [0] if (log["event"] == "start").any() else [0, 8]
    hands = [page - offsets[np.searchsorted(scrolls["t_ms"], t + lag, side="right")] for lag in lags_ms]
    return t, min(hands, key=lambda hand: np.abs(np.diff(hand, axis=0)).sum())


def _resample(log, step_ms):
    t, hand = _viewport(log)
    origin, end = log["t_ms"].iloc[[0, -1]]
    first = 0 if (log["event"] == "start").any() else np.ceil((t[0] - origin) / step_ms)
    falls_silent = t[-1] == end and log["event"].iloc[-1] != "end"
    last = (np.ceil if falls_silent else np.floor)((end - origin) / step_ms)
    times = origin + np.arange(first, last + 1) * step_ms
    before = np.maximum(np.searchsorted(t, times, side="right") - 1, 0)
    held = np.append(np.diff(t), np.inf)[before] > 2.5 * step_ms
    between = np.column_stack([np.interp(times, t, hand[:, 0]), np.interp(times, t, hand[:, 1])])
    return times, np.where(held[:, None], hand[before], between)


def _spans(points):
    short = np.linalg.norm(np.diff(points, axis=0), axis=1) < 5 - 1e-9
    padded = np.pad(short, 1)
    resting = short & (padded[:-2] | padded[2:] | (short.size == 1))
    cuts = [0, *(np.flatnonzero(np.diff(resting)) + 1), short.size]
    return [(a, b, "rest" if resting[a] else "move") for a, b in pairwise(cuts)]


def _features(points, step_ms):
    seconds = step_ms / 1000
    steps = np.diff(points, axis=0)
    euclidean = np.linalg.norm(steps, axis=1)
    row = {"duration_ms": len(steps) * step_ms, "no_pnts": len(points), "dispersal": pdist(points).sum()}
    for kind, axis, name, distance in (
        ("euc", "", "eucl", euclidean),
        ("pxl", "_x", "pxl_x", np.abs(steps[:, 0])),
        ("pxl", "_y", "pxl_y", np.abs(steps[:, 1])),
    ):
        speed = distance / seconds
        acceleration = np.diff(speed) / seconds if len(steps) > 1 else np.zeros(1)
        row[f"{kind}_dist_total{axis}"] = distance.sum()
        row[f"{kind}_dist_vel_total{axis}"] = distance.sum() / (len(steps) * seconds)
        for summary, function in (("min", np.min), ("max", np.max), ("avg", np.mean), ("sd", np.std)):
            row[f"{kind}_dist_{summary}{axis}"] = function(distance)
            row[f"{kind}_dist_vel_{summary}{axis}"] = function(speed)
        row[f"{kind}_dist_acc_min{axis}"] = acceleration.min()
        row[f"{kind}_dist_acc_max{axis}"] = acceleration.max()
        row[f"{kind}_dist_acc_avg_sq_rt{axis}"] = np.sqrt(np.mean(acceleration**2))
        row[f"fft_vel_{name}"] = _strongest_hz(speed * seconds, seconds)
        row[f"fft_acc_{name}"] = _strongest_hz(acceleration * seconds**2, seconds)

    dx, dy = steps[euclidean >= NOISE].T
    bins = ((np.degrees(np.arctan2(dy, dx)) + NOISE) % 180 // 15).astype(int)
    for place, count in enumerate(np.bincount(bins, minlength=12)):
        row[f"angle_{15 * place}_{15 * place + 15}"] = count / max(bins.size, 1)
    row["rot_clck_wise"] = row["rot_cnt_clck_wise"] = turned = 0
    turns = np.degrees(np.arctan2(dx[:-1] * dy[1:] - dy[:-1] * dx[1:], dx[:-1] * dx[1:] + dy[:-1] * dy[1:]))
    for turn in turns[np.abs(turns) < 180 - NOISE].tolist():
        turned += turn
        if abs(turned) > 360 - NOISE:
            row["rot_clck_wise" if turned > 0 else "rot_cnt_clck_wise"] += 1
            turned -= np.copysign(360, turned)
    return row


def _strongest_hz(signal, seconds):
    amplitude = np.abs(np.fft.rfft(signal))[1:]
    if amplitude.size == 0 or amplitude.max() <= NOISE:
        return 0.0
    return (np.argmax(amplitude**2 * (1 + NOISE) >= amplitude.max() ** 2) + 1) / (signal.size * seconds)


def differences(gestures, reference):
    """Return the names of the columns in which two gesture tables differ by more than rounding."""
    if len(gestures) != len(reference):
        return ["the number of rows"]
    texts = [name for name in ("trial_id", "type") if gestures[name].tolist() != reference[name].tolist()]
    numbers = gestures.columns.difference(["trial_id", "type"])
    return texts + [name for name in numbers if not np.allclose(gestures[name], reference[name], rtol=1e-7, atol=1e-6)]


def without_ties(cursor):
    """Return the log with only the last position and the last offset of each timestamp."""
    keys = cursor[["trial_id", "t_ms"]].assign(kind=cursor["event"].replace("click", "mousemove"))
    return cursor[~keys.duplicated(keep="last")].reset_index(drop=True)


def log_of(*rows, trial_id="t"):
    """Return a cursor table from (t_ms, x, y), (t_ms, x, y, event) and (t_ms, event) rows."""
    whole = [(row[0], np.nan, np.nan, row[1]) if len(row) == 2 else (*row, "mousemove")[:4] for row in rows]
    return pd.DataFrame(whole, columns=["t_ms", "x", "y", "event"]).assign(trial_id=trial_id)


def walk(steps, start=(0, 100, 100), step_ms=40):
    """Return (t_ms, x, y) rows from `start` on, taking one (dx, dy) at each step."""
    points = np.cumsum([start[1:], *steps], axis=0).tolist()
    return [(start[0] + step_ms * i, x, y) for i, (x, y) in enumerate(points)]


def random_path(seed, reach_px=(150, 700), reaches=6):
    """Return a function from times to positions, and its length in ms: curved minimum-jerk reaches between pauses."""
    rng = np.random.default_rng(seed)
    angles = rng.uniform(0, 2 * np.pi, reaches)
    travel = rng.uniform(*reach_px, reaches) * np.exp(1j * angles)
    bow = rng.normal(0, 0.1, reaches)
    duration_ms, pause_ms = rng.uniform(300, 800, reaches), rng.uniform(300, 2000, reaches)
    begin_ms = np.cumsum(pause_ms + duration_ms) - duration_ms

    def position(t_ms):
        time = np.clip((t_ms[:, None] - begin_ms) / duration_ms, 0, 1)
        way = 10 * time**3 - 15 * time**4 + 6 * time**5
        return 3000 + 3000j + (travel * (way + 1j * bow * np.sin(np.pi * way))).sum(axis=1)

    return position, begin_ms[-1] + duration_ms[-1] + 500


def as_a_browser_logs(position, length_ms, rate_hz):
    """Return the path from `start` to `end` in whole pixels, with an event only when the pixel changes."""
    t_ms = np.arange(0, length_ms, 1000 / rate_hz)
    place = position(t_ms).round()
    moved = np.append(True, np.diff(place) != 0)
    moves = pd.DataFrame({"t_ms": t_ms, "x": place.real, "y": place.imag, "event": "mousemove", "trial_id": "t"})
    return pd.concat([log_of((0, "start")), moves[moved], log_of((length_ms, "end"))], ignore_index=True)
