"""Times as logs write them: dates in place of numbers, clocks that start again, and durations in another unit."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analysis.arrays import Floats, Ints
from analysis.errors import InputError
from analysis.readers.numbers import matches
from analysis.readers.settings import MS_PER_UNIT
from analysis.readers.table import Table

DAY_MS = 86_400_000
_CLOCK = (
    r"^\s*(?:(?P<date>\d{1,4}[-./]\d{1,2}[-./]\d{1,4})[T,_ ]+)?"
    r"(?P<hour>\d{1,2}):(?P<minute>[0-5]\d):(?P<second>[0-6]\d)(?:[.,:](?P<fraction>\d{1,9}))?\s*(?P<half>[AaPp][Mm])?"
    r"\s*(?:Z|UTC|(?P<sign>[-+])(?P<zone_hours>\d\d):?(?P<zone_minutes>\d\d)?)?\s*$"
)
# The median fixation lies well within this range, which is as wide as the step from one unit to the next.
FIXATION_MS = (10, 10_000)
FEWEST_SAMPLES = 3  # That two stretches of rows must each have in the same span of time to be two trials.
# Between two trials, the samples pause for at least this long, and the cursor jumps at least this far.
LEAST_PAUSE_MS, LEAST_JUMP_PX = 500, 20


def holds_dates(table: Table, column: str) -> bool:
    return bool(matches(table.column(column).slice(0, 100), _CLOCK).any())


def read_dates(table: Table, column: str, trials: Ints) -> tuple[Floats, Floats]:
    """Return the ms since each trial's first sample, and that start as Unix ms. A time without a zone counts as UTC."""
    table.refuse(~matches(table.column(column), _CLOCK), column, "is not a date and time")
    parts = pc.extract_regex(table.column(column), _CLOCK)

    def number(name: str, prefix: str = "0") -> Floats:
        return pc.cast(pc.utf8_replace_slice(pc.struct_field(parts, name), 0, 0, prefix), pa.float64()).to_numpy()

    half = pc.struct_field(parts, "half")
    hours = np.where(matches(half, "."), number("hour") % 12 + 12 * matches(half, "[Pp]"), number("hour"))
    west = matches(pc.struct_field(parts, "sign"), "-")
    minutes = number("minute") - np.where(west, -1, 1) * (number("zone_hours") * 60 + number("zone_minutes"))
    fraction_ms = (number("fraction", "0.") * 1000).round(3)
    ms = (hours * 3600 + minutes * 60 + number("second")) * 1000
    dates = pd.Series(pc.struct_field(parts, "date"), dtype="str")
    if (dates == "").all():  # A time of day, which may pass midnight.
        first = pd.Series(ms).groupby(trials).transform("first").to_numpy()
        ms = first + (ms - first + DAY_MS / 2) % DAY_MS - DAY_MS / 2
    else:
        ms = ms + _midnights_ms(table, column, dates)
    if not fraction_ms.any() and pd.DataFrame({"trial": trials, "ms": ms}).duplicated().mean() > 0.5:
        raise table.error(0, f"{table.find(column)} has whole seconds only, which many samples share")
    start_ms = pd.Series(ms + fraction_ms).groupby(trials).transform("min").to_numpy()
    return (ms - start_ms + fraction_ms).round(3), start_ms.round(3)


def _midnights_ms(table: Table, column: str, dates: pd.Series) -> Floats:
    """Only the days between dates matter, so 3/4 is read in whichever way puts the dates closest together."""
    codes, texts = dates.str.replace(r"[./]", "-", regex=True).factorize()
    spellings = ("%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%d-%m-%y", "%m-%d-%y")
    readings = [pd.to_datetime(texts, format=spelling, errors="coerce") for spelling in spellings]
    fewest_missing = min(days.isna().sum() for days in readings)
    readings = [days for days in readings if days.isna().sum() == fewest_missing]
    table.refuse(readings[0].isna()[codes], column, "has no valid date")
    days = min(readings, key=lambda days: days.max() - days.min())
    if any(other[0] != days[0] and other.max() - other.min() == days.max() - days.min() for other in readings):
        table.notes.append(
            f"Took {dates.iloc[0]} for {days[0]:%Y-%m-%d}, though it can be read another way. If that is wrong, so is "
            "t0_unix_ms: write dates as year-month-day."
        )
    return days.as_unit("ms").astype("int64").to_numpy(float)[codes]


def find_restarts(trials: Ints, t_ms: Floats, x: Floats, y: Floats) -> Ints:
    """Return the samples at which a trial's clock starts again, so that a second trace shares its span of time.

    Rows that are merely out of order give no restart: shuffled rows, late rows, swapped batches and repeated rows.
    """
    order = np.argsort(trials, kind="stable")
    same_trial = np.diff(trials[order]) == 0
    back = (np.diff(t_ms[order]) < 0) & same_trial
    if back.sum() * FEWEST_SAMPLES > same_trial.sum():  # The file is sorted by something else.
        return np.empty(0, np.intp)
    restarts: list[int] = []
    bounds = np.concatenate([[0], np.flatnonzero(~same_trial) + 1, [len(order)]])
    for number in np.unique(np.searchsorted(bounds, np.flatnonzero(back), "right")):
        rows = order[bounds[number - 1] : bounds[number]]
        runs = np.split(rows, np.flatnonzero(np.diff(t_ms[rows]) < 0) + 1)
        repeated = pd.DataFrame({"t_ms": t_ms[rows], "x": x[rows], "y": y[rows]}, rows).duplicated()
        overlaps = [
            min(len(first), len(second)) >= FEWEST_SAMPLES
            and repeated[second].mean() < 0.5
            and _overlap(t_ms[first], t_ms[second])
            for first, second in pairwise(runs)
        ]
        if any(overlaps):
            # Once a clock is known to restart, so it does wherever it falls back by half, however short the trial.
            halved = [t_ms[second[0]] < t_ms[first].mean() for first, second in pairwise(runs)]
            restarts += [run[0] for run, *signs in zip(runs[1:], overlaps, halved, strict=True) if any(signs)]
    return np.sort(np.array(restarts, np.intp))


def _overlap(first_ms: Floats, second_ms: Floats) -> bool:
    """Tell whether two stretches of rows, each in order of time, both fill the same span of time."""
    ours = first_ms[first_ms >= second_ms[0] - np.median(np.diff(first_ms))]
    theirs = second_ms[second_ms <= first_ms[-1] + np.median(np.diff(second_ms))]
    ours, theirs = ours[ours <= second_ms[-1]], theirs[theirs >= first_ms[0] - np.median(np.diff(first_ms))]
    fewer, more = sorted((len(ours), len(theirs)))
    if fewer < FEWEST_SAMPLES or more > 5 * fewer:  # A few late rows lie sparsely among the others.
        return False
    turns = len(np.unique(np.searchsorted(ours, theirs)))  # Swapped batches take few turns, and two traces many.
    return turns >= max(FEWEST_SAMPLES, fewer / 8)


def find_second_traces(trials: Ints, t_ms: Floats, xy: Floats | None, blocks: Ints | None = None) -> Ints:
    """Return the samples at which a trial's id is used again, for a trace that lies before or after its first.

    A trial's rows come in several stretches where other trials lie between them, time steps back, or `blocks` change.
    Stretches that were only stored out of order join up again in time, or in place if the cursor rested. So the file
    holds second traces if most of its seams do neither. Gaze jumps anyway, and is given without `xy`.
    """
    begins = (np.diff(trials, prepend=-1) != 0) | (np.diff(t_ms, prepend=t_ms[:1]) < 0)
    if blocks is not None:
        begins |= np.diff(blocks, prepend=blocks[:1]) != 0
    first = np.flatnonzero(begins)
    last = np.append(first[1:], len(t_ms)) - 1
    in_time = np.lexsort((t_ms[first], trials[first]))
    first, last = first[in_time], last[in_time]
    seams = np.flatnonzero(np.diff(trials[first]) == 0)
    if not len(seams) or np.median(last - first + 1) < FEWEST_SAMPLES:  # Or the file is sorted by something else.
        return np.empty(0, np.intp)
    end, start, within = last[seams], first[seams + 1], ~begins[1:]
    broken = t_ms[start] - t_ms[end] > max(LEAST_PAUSE_MS, 5 * np.median(np.diff(t_ms)[within]))
    broken &= np.minimum(end - first[seams], last[seams + 1] - start) + 1 >= FEWEST_SAMPLES
    if xy is not None:
        steps_px = np.nan_to_num(np.hypot(*np.diff(xy, axis=0)[within].T))
        broken &= np.hypot(*(xy[start] - xy[end]).T) > max(LEAST_JUMP_PX, np.quantile(steps_px, 0.9))
    # Of a seam's two stretches, the second trace is the one that comes later in the file.
    return np.sort(np.maximum(start, first[seams])[broken]) if broken.mean() > 0.5 else np.empty(0, np.intp)


def durations_in_ms(table: Table, column: str, durations: Floats, unit: str) -> Floats:
    """Return fixations' durations of unstated unit. Programs that count time in seconds often give these in ms."""
    if table.verbatim or not (durations > 0).any():
        return durations * MS_PER_UNIT[unit]
    median = float(np.median(durations[durations > 0]))
    fitting = next((name for name, ms in MS_PER_UNIT.items() if FIXATION_MS[0] <= median * ms < FIXATION_MS[1]), unit)
    if fitting != unit:
        table.notes.append(f"Read {table.find(column)} as {fitting}: no fixation lasts {median:g} {unit}.")
    return (durations * MS_PER_UNIT[fitting]).round(3)


def check_fixations_follow_each_other(table: Table, fixations: pd.DataFrame) -> None:
    """One eye's fixations follow each other. If most do not, a unit is wrong, or both eyes are listed."""
    if table.verbatim:
        return
    rows, gaps = _gaps_to_next(fixations)
    if not gaps.all():  # A repeated row is no overlap.
        fixations = fixations.drop_duplicates()
        rows, gaps = _gaps_to_next(fixations)
    durations = fixations["duration_ms"].to_numpy()
    overlapping = np.flatnonzero(gaps < durations[rows] / 2)
    if len(overlapping) >= max(2, 0.4 * len(gaps)):
        example = overlapping[0]
        raise InputError(
            f"{table.name}: the fixations overlap. One lasts {durations[rows[example]]:g} ms, and the next "
            f"begins after {gaps[example]:g} ms. Check the units of time and duration, and that the rows are of "
            "one eye and each trial has an id of its own."
        )
    if len(gaps) > 1 and gaps.min() > 500 * (usual := fixations["duration_ms"].median()) > 0:
        raise InputError(
            f"{table.name}: the fixations last {usual:g} ms, yet lie {np.median(gaps):g} ms apart. "
            "Check the unit of time."
        )


def _gaps_to_next(fixations: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows that another of their trial follows, and the time until it begins."""
    t_ms = fixations["t_ms"].to_numpy()
    trials = fixations["trial_id"].factorize()[0] if "trial_id" in fixations else np.zeros(len(t_ms))
    order = np.lexsort((fixations["duration_ms"].to_numpy(), t_ms, trials))  # The same for any order of the rows.
    gaps = np.diff(t_ms[order])
    followed = (np.diff(trials[order]) == 0) & ~np.isnan(gaps)
    return order[:-1][followed], gaps[followed]
