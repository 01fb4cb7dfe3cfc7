"""How a whole trial's path is spread over time and over the window."""

import math

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.compiled import kernel

EXTENT = ["path_25_ms", "path_50_ms", "path_75_ms", "x_range_px", "y_range_px", "x_sd_px", "y_sd_px"]


def measure_extent(x: Floats, y: Floats, step_px: Floats, bounds: Ints, trial: Ints, step_ms: Floats) -> Floats:
    """Return a row of EXTENT for each entry of `step_ms`, which is by trial. It is 0 for a trial with no segment here.

    Segment j holds the points bounds[j]:bounds[j + 1] and belongs to trial[j]. A trial's segments are laid end to end.
    """
    table = np.zeros((step_ms.size, len(EXTENT)))
    edges = np.searchsorted(trial, np.arange(step_ms.size + 1))
    _quarters(np.delete(step_px, bounds[1:] - 1), bounds[edges] - edges, step_ms, table)
    _spread(x, bounds[edges], EXTENT.index("x_range_px"), EXTENT.index("x_sd_px"), table)
    _spread(y, bounds[edges], EXTENT.index("y_range_px"), EXTENT.index("y_sd_px"), table)
    return table


@kernel(error_model="numpy")
def _quarters(step_px: Floats, bounds: Ints, step_ms: Floats, table: Floats) -> None:
    for trial in range(step_ms.size):
        total = covered = 0.0
        for i in range(bounds[trial], bounds[trial + 1]):
            total += step_px[i]
        quarter = 1
        for i in range(bounds[trial], bounds[trial + 1]):
            while quarter < 4 and step_px[i] > 0 and covered + step_px[i] >= total * quarter / 4:
                steps = i - bounds[trial] + (total * quarter / 4 - covered) / step_px[i]
                table[trial, quarter - 1] = steps * step_ms[trial]
                quarter += 1
            covered += step_px[i]


@kernel(error_model="numpy")
def _spread(values: Floats, bounds: Ints, range_column: int, sd_column: int, table: Floats) -> None:
    for trial in range(bounds.size - 1):
        count = bounds[trial + 1] - bounds[trial]
        low, high, total, squares = math.inf, -math.inf, 0.0, 0.0
        for i in range(bounds[trial], bounds[trial + 1]):
            low, high, total = min(low, values[i]), max(high, values[i]), total + values[i]
        mean = total / count
        for i in range(bounds[trial], bounds[trial + 1]):
            squares += (values[i] - mean) * (values[i] - mean)
        if count:
            table[trial, range_column], table[trial, sd_column] = high - low, math.sqrt(squares / count)
