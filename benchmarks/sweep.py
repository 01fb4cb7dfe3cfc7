"""The whole grid, clustered and scored, beside a plain scikit-learn and SciPy loop; and the time to compile."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.clustering import (
    GRIDS,
    PAPER_REPRESENTATIONS,
    SCORED,
    SweepSettings,
    merge_units,
    plan_units,
    run_unit,
    sweep,
)
from analysis.clustering.partitions import FITTERS
from analysis.gestures import FEATURES, extract_gestures
from analysis.simulation import simulate_study
from analysis.validity import Scorer
from benchmarks.common import cpu_timed, real_data, report
from benchmarks.sweep_peer import run_peer

GESTURES = 2913
SCORING = "the 15 indices"
OBJECTIVES = {"k-means": "k-means objective", "em": "EM likelihood", "spectral": "Normalised cut"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", choices=["adserp", "freihaut-stress", "simulated"], default="adserp")
    parser.add_argument("--grid", choices=GRIDS, default="full")
    options = parser.parse_args()
    points, settings = gesture_sample(options.data), SweepSettings(options.grid)
    compile_kernels()
    table, seconds = _timed_sweep(points, settings)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    peer = run_peer(points, table, settings)

    print(f"The {options.grid} grid on {len(points):,} gestures ({options.data}), in CPU time")
    for part, spent in seconds.most_common():
        report(f"  {part}", f"{spent:.1f} s")
    ours, theirs = seconds.total() / len(table), np.average(peer["seconds"], weights=peer["stands_for"])
    report(f"{len(table):,} configurations", f"{seconds.total():.0f} s, {ours * 1000:.2f} ms each")
    for algorithm, rows in peer.groupby("algorithm"):
        report(
            f"  the peer on {len(rows)} of {algorithm}",
            f"{np.average(rows['seconds'], weights=rows['stands_for']):.3f} s each",
        )
    report("The peer, weighted by the grid", f"{theirs * 1000:.0f} ms each")
    target = ("≥ 400×", theirs / ours >= 400) if options.grid == "full" else ()
    report("Speed against the peer", f"{theirs / ours:.0f}×", *target)
    for status, count in table["status"].value_counts().items():
        report(f"  {status}", f"{count:,}")
    distinct = table.loc[table["status"] == SCORED, "partition"].nunique()
    share = distinct / len(table)
    report("Scored and distinct, across representations too", f"{distinct:,} ({share:.0%})", "≥ 50%", share >= 0.5)
    for algorithm, objective in OBJECTIVES.items():
        median, worst = peer.loc[peer["algorithm"] == algorithm, "shortfall"].quantile([0.5, 1])
        report(
            f"{objective}, worse than the peer's by",
            f"{median:+.1%} (worst {worst:+.1%})",
            "median ≤ 2%",
            median <= 0.02,
        )
    report("Peak memory", f"{peak_mb:,.0f} MB", "< 2 GB", peak_mb < 2000)
    compiling = _compile_seconds()
    report("Compiling, for gestures and a quick sweep", f"{compiling:.1f} s", "≤ 30 s", compiling <= 30)


def gesture_sample(name: str) -> NDArray[np.float64]:
    """Return the features of as many gestures as the paper had, drawn from a public data set or simulated reading."""
    cursor = simulate_study(22).cursor if name == "simulated" else pd.read_csv(real_data(name) / "cursor.csv")
    return extract_gestures(cursor).sample(GESTURES, random_state=0)[FEATURES].to_numpy()


def compile_kernels() -> None:
    """Extract a few gestures and sweep them, which compiles the kernels of both."""
    sweep(extract_gestures(simulate_study(1).cursor)[FEATURES], SweepSettings("quick", max_k=3))


def _timed_sweep(points: NDArray[np.float64], settings: SweepSettings) -> tuple[pd.DataFrame, Counter[str]]:
    """Run the units of the paper's four representations. Return their table, and where the time went."""
    seconds: Counter[Any] = Counter()

    def timed(part: str, work: Callable[..., Any], *arguments: Any) -> Any:
        result, spent = cpu_timed(lambda: list(work(*arguments)))
        seconds[part] += spent
        return result

    score = Scorer.score
    units = [unit for unit in plan_units(points, settings) if unit["representation"] in PAPER_REPRESENTATIONS]
    with (
        patch.dict(FITTERS, {name: partial(timed, name, fit) for name, fit in FITTERS.items()}),
        patch.object(Scorer, "score", lambda *arguments: timed(SCORING, score, *arguments)),
    ):
        merged, total = cpu_timed(lambda: merge_units(run_unit(points, unit, settings) for unit in units))
    seconds["the rest"] = total - seconds.total()
    return merged.tables["configurations"], seconds


def _compile_seconds() -> float:
    """Return how much longer the small job takes in a new process with an empty cache than with a full one."""
    job = "import time, benchmarks.sweep as b; b.compile_kernels(); print(time.process_time())"
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        cold, warm = (float(subprocess.check_output([sys.executable, "-c", job], env=environment)) for _ in range(2))
    return cold - warm


if __name__ == "__main__":
    main()
