"""Where on one page the trials' time went, whatever the size of their windows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from django.db.models import QuerySet, Sum

from analysis.areas import carry_over, time_by_area
from studyapp.dashboards import plots
from studyapp.dashboards.replay.stimuli import Boxes, box_table, by_layout, layouts_of
from studyapp.models import Trial

CELL_PX = 16
MARGIN_PX = 128
MAX_CELLS = (80, 400)
# These bound the time of a request. A batch is all that it holds in memory at once.
MAX_TRIALS = 10_000
MAX_SAMPLES = 20_000_000
BATCH_SAMPLES = 1_000_000

Batches = Sequence[Sequence[Trial]]
# Returns the trial_id, t_ms, duration_ms, and x and y on the page, of some trials: the cursor's, or the gaze's.
Positions = Callable[[Sequence[Trial]], pd.DataFrame]


@dataclass
class Attention:
    """The time of several trials, carried over to one layout of their page and summed."""

    boxes: pd.DataFrame
    edges: list[np.ndarray]  # Of the square cells, across and down.
    shares: np.ndarray  # By row and column of cells. A trial adds 1, less its share outside them.
    area_ms: np.ndarray  # For each box, the time over it and beside it.
    trials: int = 0
    layouts: set[Boxes] = field(default_factory=set)

    @classmethod
    def empty(cls, boxes: pd.DataFrame, xy: np.ndarray) -> "Attention":
        """Lay cells over the boxes and their margins or, with no boxes, over nearly all of these positions."""
        if boxes.empty:
            low, high = np.quantile(xy, [0.002, 0.998], axis=0) + 3 * CELL_PX * np.array([[-1], [1]])
        else:
            corner, size = np.hsplit(boxes.to_numpy(float), 2)
            margin = np.array([MARGIN_PX, MARGIN_PX / 2])
            low, high = corner.min(axis=0) - margin, (corner + size).max(axis=0) + margin
        cell = max(CELL_PX, *np.ceil((high - low) / MAX_CELLS))
        across, down = (np.arange(start, stop + cell, cell) for start, stop in zip(low, high, strict=True))
        return cls(boxes, [across, down], np.zeros((len(down) - 1, len(across) - 1)), np.zeros((len(boxes), 2)))


def batches_of(trials: QuerySet[Trial]) -> tuple[Batches, str]:
    """Split trials so that each batch is spread over all. Past the limits they are a sample, as the sentence says."""
    trials = trials.select_related("participant")
    found = list(trials.annotate(samples=Sum("page_loads__sample_count", default=0)).order_by("code"))
    table = pd.DataFrame({"samples": [trial.samples for trial in found]})
    affordable = len(table) * MAX_SAMPLES // max(1, table["samples"].sum())
    table, sampled = plots.thinned(table, max(1, min(MAX_TRIALS, affordable)), "trial")
    kept, parts = [found[row] for row in table.index], 1 + int(table["samples"].sum()) // BATCH_SAMPLES
    return [kept[start::parts] for start in range(min(parts, len(kept)))], sampled


def gather(batches: Batches, positions_of: Positions) -> Attention | None:
    """Sum the trials' positions, in the layout that the first batch showed most; None if they have none."""
    attention = None
    for trials in batches:
        positions = positions_of(trials)
        positions = positions[positions["duration_ms"] > 0]
        if not positions.empty:
            attention = _add(attention, trials, positions)
    return attention


def _add(attention: Attention | None, trials: Sequence[Trial], positions: pd.DataFrame) -> Attention:
    t_ms, duration_ms = positions[["t_ms", "duration_ms"]].to_numpy(float).T
    xy, weight = positions[["x", "y"]].to_numpy(float, copy=True), np.zeros(len(positions))
    own, layouts = positions.groupby("trial_id").indices, layouts_of(trials)
    under: dict[Boxes, list[np.ndarray]] = defaultdict(list)
    shown: Counter[Boxes] = Counter()
    for trial in trials:
        if (rows := own.get(trial.code)) is not None:
            weight[rows] = duration_ms[rows] / duration_ms[rows].sum()
            for boxes, chosen in by_layout(trial, layouts[trial.pk], t_ms[rows]):
                under[boxes].append(rows[chosen])
                shown[boxes] += weight[rows[chosen]].sum()
    attention = attention or Attention.empty(box_table(max(shown, key=lambda boxes: (bool(boxes), shown[boxes]))), xy)
    for boxes, parts in under.items():
        rows = np.concatenate(parts)
        xy[rows] = carry_over(xy[rows], box_table(boxes), attention.boxes)
    attention.shares += np.histogramdd(xy, attention.edges, weights=weight)[0].T
    if not attention.boxes.empty:
        attention.area_ms += time_by_area(xy, duration_ms, attention.boxes)[["over_ms", "beside_ms"]].to_numpy()
    attention.trials += len(own)
    attention.layouts |= under.keys()
    return attention
