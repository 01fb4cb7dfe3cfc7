"""Peak memory of each algorithm and of the consensus, at the largest sample and max_k allowed. Linux only."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from analysis.clustering import ALGORITHMS, MAX_CLUSTERS, SweepSettings, run_unit
from analysis.clustering.grid import families
from analysis.clustering.settings import MAX_SAMPLE_SIZE
from analysis.consensus import learn_vocabulary
from analysis.gestures import FEATURES, extract_gestures
from analysis.simulation import simulate_study
from benchmarks.common import cpu_timed, report


def main() -> None:
    points = extract_gestures(simulate_study(30).cursor)[FEATURES].head(MAX_SAMPLE_SIZE).to_numpy()
    # Equal gestures are clustered once, so the worst case has none.
    points = points + np.random.default_rng(0).uniform(0, 1e-3, points.shape)
    settings = SweepSettings("full", MAX_CLUSTERS, sample_size=MAX_SAMPLE_SIZE)
    print(f"{len(points):,} distinct simulated gestures, k up to {MAX_CLUSTERS}, in one process as in a worker")
    grid = [family.algorithm for family in families("full", MAX_CLUSTERS) if family.representation == "original"]
    for algorithm in ALGORITHMS:
        stop = len(grid) - grid[::-1].index(algorithm)  # Its last family needs the most: centroid linkage, or tanh.
        unit = {"representation": "original", "start": stop - 1, "stop": stop}
        _measure(f"  One family of {algorithm}", partial(run_unit, points, unit, settings))
    largest = {"max_k": MAX_CLUSTERS, "sample_size": MAX_SAMPLE_SIZE}
    _measure("  The quick grid and its consensus", partial(learn_vocabulary, points, grid="quick", **largest))


def _measure(name: str, work: Callable[[], object]) -> None:
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak to what is held now.
    _, seconds = cpu_timed(work)
    peak_mb = int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
    report(name, f"{peak_mb:,.0f} MB, {seconds:.1f} s", "< 2 GB", peak_mb < 2000)


if __name__ == "__main__":
    main()
