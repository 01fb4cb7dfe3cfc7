"""A progress bar for library calls that take a while."""

import sys

from tqdm import tqdm

DELAY_S = 1


def progress_bar(description: str, steps: int) -> tqdm:
    """Return a bar that shows after a second on a terminal or in a notebook, and never in a log."""
    # A notebook's stream is no terminal either, so tqdm's own test (None) would hide the bar there.
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return tqdm(
        desc=description, total=steps, unit="step", delay=DELAY_S, leave=False, disable=False if in_notebook else None
    )
