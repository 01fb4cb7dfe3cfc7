"""Pairing the cursor with the fixation under way (Guo & Agichtein 2010, "Eye-mouse distance characteristics")."""

import math

import numpy as np
import pandas as pd

from analysis.errors import InputError
from analysis.gaze.coordination.chunks import in_chunks
from analysis.gestures import page_positions
from analysis.gestures.log import CLICK, POSITION, Bools, Floats, Log, read_log, require_columns

STEP_MS = 50.0
PAPER_STEP_PX = 5.0
THRESHOLDS_PX = (100, 150, 200)
PAPER_FEATURES = [
    *("x", "y", "elapsed_ms", "step_ms", "step_x", "step_y"),
    *("speed_x", "direction_x", "speed_y", "direction_y"),
]
FIXATION_COLUMNS = ["trial_id", "t_ms", "x", "y", "duration_ms"]
MAX_COORDINATE = 1e8


def cursor_track(cursor: pd.DataFrame) -> pd.DataFrame:
    """Return the robust protocol's samples: the cursor every 50 ms, carried along with the scroll while it rests.

    The columns are those of `page_positions`, with `moving` (the hand has moved since the sample before), `click`
    (this is the last sample at or before a click) and the paper's features.
    """
    track = page_positions(cursor, STEP_MS)
    hand = track[["x", "y"]].to_numpy() - track[["scroll_x", "scroll_y"]].to_numpy()
    step_px = np.abs(np.diff(hand, axis=0, prepend=hand[:1])).max(axis=1)
    track["moving"] = (step_px >= 0.5) & ~segment_starts(track)
    log = read_log(cursor)
    clicks = log.flags & CLICK > 0
    samples = log.trial_ids.get_indexer(track["trial_id"]), track["t_ms"].to_numpy()
    found = _latest(*samples, log.trial[clicks], log.t_ms[clicks])
    track["click"] = np.isin(np.arange(len(track)), found)
    return with_paper_features(track, log.t_ms[np.searchsorted(log.trial, samples[0])])


def segment_starts(track: pd.DataFrame) -> Bools:
    """Mark the first sample of each trial, and the first after each interruption."""
    keys = np.column_stack([pd.factorize(track["trial_id"])[0], track["segment"]])
    return np.count_nonzero(np.diff(keys, axis=0, prepend=-1), axis=1) > 0


def paper_track(cursor: pd.DataFrame) -> pd.DataFrame:
    """Return the paper's samples, a mouse move after every 5 px or 50 ms, with the features of its Table 3."""
    log = read_log(cursor)
    kept = _thinned(log)
    trial = log.trial[kept]
    track = pd.DataFrame(
        {"trial_id": log.trial_ids.take(trial), "t_ms": log.t_ms[kept], "x": log.x[kept], "y": log.y[kept]}
    )
    return with_paper_features(track, log.t_ms[np.searchsorted(log.trial, trial)])


def with_paper_features(track: pd.DataFrame, start_ms: Floats) -> pd.DataFrame:
    """Add the features of Table 3 to samples in trial and time order. `start_ms` is when each one's trial began."""
    follows = np.diff(pd.factorize(track["trial_id"])[0], prepend=-1) == 0

    def steps(name: str) -> Floats:
        change = np.diff(track[name].to_numpy(float), prepend=np.nan)
        return np.where(follows & ~np.isnan(change), change, 0.0)

    step_ms = steps("t_ms")
    features = {"elapsed_ms": track["t_ms"].to_numpy() - start_ms, "step_ms": step_ms}
    for axis in "xy":
        step = steps(axis)
        velocity = np.divide(step, step_ms, out=np.zeros(len(step)), where=step_ms > 0)
        features |= {f"step_{axis}": step, f"speed_{axis}": np.abs(velocity), f"direction_{axis}": np.sign(velocity)}
    return pd.concat([track, pd.DataFrame(features, track.index, copy=False)], axis="columns")


def _thinned(log: Log) -> list[int]:
    moves = np.flatnonzero(log.flags == POSITION)
    kept = []
    last_trial, last_ms, last_x, last_y = -1, 0.0, 0.0, 0.0
    columns = (moves, log.trial[moves], log.t_ms[moves], log.x[moves], log.y[moves])
    for row, trial, t_ms, x, y in zip(*(column.tolist() for column in columns), strict=True):
        if trial != last_trial or t_ms - last_ms >= STEP_MS or math.hypot(x - last_x, y - last_y) >= PAPER_STEP_PX:
            kept.append(row)
            last_trial, last_ms, last_x, last_y = trial, t_ms, x, y
    return kept


def with_gaze(track: pd.DataFrame, fixations: pd.DataFrame) -> pd.DataFrame:
    """Add gaze_x, gaze_y and distance in page pixels. They are NaN for a sample that falls in no fixation."""
    onset_ms, x, y, duration_ms = fixation_numbers(fixations).T
    trial, trial_ids = pd.factorize(track["trial_id"])
    owner = trial_ids.get_indexer(fixations["trial_id"].astype("str"))
    order = np.lexsort((y, x, duration_ms, onset_ms, owner))
    t_ms = track["t_ms"].to_numpy()
    found = np.append(order, -1)[_latest(owner[order], onset_ms[order], trial, t_ms)]
    found[t_ms > np.append(onset_ms + duration_ms, np.nan)[found]] = -1
    gaze_x, gaze_y = np.append(x, np.nan)[found], np.append(y, np.nan)[found]
    return track.assign(gaze_x=gaze_x, gaze_y=gaze_y, distance=np.hypot(gaze_x - track["x"], gaze_y - track["y"]))


def _latest(trial: np.ndarray, t_ms: Floats, asked_trial: np.ndarray, asked_ms: Floats) -> np.ndarray:
    """Return for each asked moment the last of the sorted rows at or before it in its trial, or -1."""
    found = np.full(len(asked_ms), -1)
    for number, asked in pd.Series(asked_ms).groupby(asked_trial).indices.items():
        start, stop = np.searchsorted(trial, [number, number + 1])
        earlier = np.searchsorted(t_ms[start:stop], asked_ms[asked], side="right")
        found[asked] = np.where(earlier > 0, start + earlier - 1, -1)
    return found


def fixation_numbers(fixations: pd.DataFrame) -> Floats:
    """Return the onset, x, y and duration of each fixation, or raise InputError naming a row that cannot be used."""
    require_columns(fixations, "fixations", FIXATION_COLUMNS)
    columns = (pd.to_numeric(fixations[name], errors="coerce") for name in FIXATION_COLUMNS[1:])
    numbers = np.column_stack([column.to_numpy(float, na_value=np.nan) for column in columns])
    bad = ~np.isfinite(numbers) | (np.abs(numbers) > [np.inf, MAX_COORDINATE, MAX_COORDINATE, np.inf])
    bad[:, 3] |= numbers[:, 3] < 0
    if bad.any():
        row, column = np.argwhere(bad)[0]
        raise InputError(
            f"Row {row + 1} of the fixations table: {FIXATION_COLUMNS[column + 1]} is not a usable number."
        )
    return numbers


def align_gaze(cursor: pd.DataFrame, fixations: pd.DataFrame, protocol: str = "robust") -> pd.DataFrame:
    """Pair each cursor sample with the fixation under way.

    Parameters
    ----------
    cursor, fixations
        The tidy tables, in page pixels and on one clock.
    protocol
        ``"robust"`` samples the cursor every 50 ms, resting or not; ``"paper"`` keeps a move after 5 px or 50 ms.

    Returns
    -------
    A row for each sample that falls in a fixation, with ``gaze_x``, ``gaze_y`` and their ``distance`` from the cursor.

    Examples
    --------
    >>> cursor = pd.DataFrame({"trial_id": "a", "t_ms": [0, 100, 400], "x": [0, 30, 60], "y": 0})
    >>> fixations = pd.DataFrame({"trial_id": ["a"], "t_ms": 0, "x": 0, "y": 40, "duration_ms": 200})
    >>> align_gaze(cursor, fixations, "paper")["distance"].tolist()
    [40.0, 50.0]
    """
    if protocol not in ("robust", "paper"):
        raise InputError(f"The protocol must be 'robust' or 'paper', not {protocol!r}.")
    fixation_numbers(fixations)  # So that a bad row is named by its place in the whole table.
    track = cursor_track if protocol == "robust" else paper_track
    parts = (with_gaze(track(part), own).dropna(subset="distance") for part, own in in_chunks(cursor, fixations))
    return pd.concat(parts, ignore_index=True)
