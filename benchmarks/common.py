"""What every benchmark shares: the real data, the CPU clock and the form of a result line."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

DATA = Path(os.environ.get("READTRACE_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def real_data(name: str) -> Path:
    """Return the folder of a public data set, or end the benchmark with the reason."""
    if (DATA / name).is_dir():
        return DATA / name
    message = f"Skipped: {DATA / name} is missing. Set READTRACE_TEST_DATA to the folder of the public data sets."
    if os.environ.get("CI") == "true":
        raise SystemExit(message)
    print(message)
    raise SystemExit(0)


def cpu_timed(work: Callable[[], T]) -> tuple[T, float]:
    """Return the work's result and the CPU seconds that it took."""
    start = time.process_time()
    result = work()
    return result, time.process_time() - start


def report(measure: str, value: str, target: str = "", met: bool | None = None) -> None:
    """Print one measure beside its target."""
    verdict = {None: "", True: "met", False: "MISSED"}[None if met is None else bool(met)]
    print(f"{measure:<64} {value:>24}  {target:<20} {verdict}".rstrip(), flush=True)
