"""Segmentation and features beside a NumPy loop over gestures; rates, long traces, compiling and the simulator."""

import os
import subprocess
import sys
import tempfile
from functools import partial

import numpy as np
import pandas as pd

from analysis.gestures import extract_gestures
from analysis.simulation import simulate_study
from benchmarks.common import cpu_timed, real_data, report
from tests.support.gestures import as_a_browser_logs, differences, log_of, random_path, reference_gestures, without_ties

SAMPLES = 1_000_000
PATHS = 300
_FIRST_CALL = """
from analysis.gestures import extract
from benchmarks.common import cpu_timed
from tests.support.gestures import log_of, walk
print(cpu_timed(lambda: extract(log_of(*walk([(9, 0)] * 9))))[1])
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        seconds = float(subprocess.check_output([sys.executable, "-c", _FIRST_CALL], env=environment))
    report("Compiling the kernels", f"{seconds:.1f} s", "under 6 s", seconds < 6)

    study, seconds = cpu_timed(lambda: simulate_study(2200))
    report(f"Simulating 2,200 participants ({len(study.cursor):,} rows)", f"{seconds:.1f} s")
    compare_rates(150, 700)
    compare_rates(40, 150)
    time_long_traces()
    race("simulated reading", study.cursor)
    for name in ("adserp", "freihaut-stress"):
        log = without_ties(pd.read_csv(real_data(name) / "cursor.csv"))
        copies = (log.assign(trial_id=log["trial_id"] + f"-{copy}") for copy in range(SAMPLES // len(log) + 1))
        race(f"{name}, repeated", pd.concat(copies, ignore_index=True))


def race(name: str, cursor: pd.DataFrame) -> None:
    """Time both on the whole trials that hold the first million rows."""
    cursor = cursor[cursor["trial_id"].isin(cursor["trial_id"].iloc[:SAMPLES].unique())]
    expected, slow = cpu_timed(lambda: reference_gestures(cursor))
    gestures, fast = cpu_timed(lambda: extract_gestures(cursor))
    if unequal := differences(gestures, expected):
        raise SystemExit(f"On {name}, the gestures differ from the loop's in {', '.join(unequal)}.")
    measure = f"1 million samples of {name} ({len(gestures):,} gestures)"
    report(measure, f"{slow:.1f} s / {fast:.2f} s = {slow / fast:.0f}×", "20× or more", slow / fast >= 20)


def compare_rates(shortest_px: int, longest_px: int) -> None:
    """Log the same paths at three rates, in whole pixels and only when they move."""
    same, moves, rests_px, totals = 0, [], [], []
    for seed in range(PATHS):
        path = random_path(seed, (shortest_px, longest_px))
        tables = [extract_gestures(as_a_browser_logs(*path, rate_hz)) for rate_hz in (60, 125, 1000)]
        if any(table["type"].tolist() != tables[0]["type"].tolist() for table in tables):
            continue
        same += 1
        distance = np.array([table["euc_dist_total"] for table in tables])
        move = (tables[0]["type"] == "move").to_numpy()
        moves.extend(np.ptp(distance[:, move], axis=0) / distance[:, move].mean(axis=0))
        rests_px.extend(np.ptp(distance[:, ~move], axis=0))
        totals.append(np.ptp(distance.sum(axis=1)) / distance.sum(axis=1).mean())
    measure = f"Reaches of {shortest_px}–{longest_px} px: same gestures at 60, 125 and 1,000 Hz"
    report(measure, f"{same} of {PATHS}", "all", same == PATHS)
    report("  their total distance differs by at most", f"{max(totals):.2%}", "5%", max(totals) <= 0.05)
    close = int(np.sum(np.array(moves) <= 0.05))
    report("  moves whose distance is within 5%", f"{close:,} of {len(moves):,}", "all", close == len(moves))
    report("  a move's distance differs by: median, most", f"{np.median(moves):.1%}, {max(moves):.1%}")
    report("  a rest's distance differs by: median, most", f"{np.median(rests_px):.1f} px, {max(rests_px):.1f} px")


def time_long_traces() -> None:
    for hours in (1, 10):
        t_ms = np.arange(hours * 90_000) * 40
        rest = log_of((0, "start"), (40, 0, 0), (80, 1, 0), (t_ms[-1], "end"))
        drift = pd.DataFrame({"trial_id": "t", "t_ms": t_ms, "x": 300 * np.cos(t_ms / 7e3), "y": np.sin(t_ms / 9e3)})
        seconds = [cpu_timed(partial(extract_gestures, log))[1] for log in (rest, drift)]
        report(f"One rest, and one slow drift, of {hours} h", f"{seconds[0]:.2f} s, {seconds[1]:.2f} s")


if __name__ == "__main__":
    main()
