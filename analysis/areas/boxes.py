"""An areas table as arrays, and the one test of whether a box holds a position at a time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.areas.table import BOX, has_size
from analysis.arrays import Bools, Floats, Ints
from analysis.compiled import subroutine

LEFT, TOP, RIGHT, BOTTOM, SINCE, UNTIL = range(6)


@dataclass(frozen=True)
class Boxes:
    """The areas of some trials, and their boxes. Both are in the order of the trials."""

    # For each area: its trial_id, name, kind and index, and its trial's number.
    areas: pd.DataFrame
    trial: Ints
    # For each box. Those of a trial are bounds[trial]:bounds[trial + 1].
    bounds: Ints
    area: Ints
    edges: Floats  # (n, 6): LEFT, TOP, RIGHT, BOTTOM, SINCE and UNTIL.
    fixed: Bools

    @property
    def changes(self) -> tuple[Ints, Floats]:
        """The trial and time of each box's appearance or disappearance."""
        times = self.edges[:, [SINCE, UNTIL]]
        box, side = np.nonzero(np.isfinite(times))
        return self.trial[self.area[box]], times[box, side]


def index_boxes(areas: pd.DataFrame, trial_ids: pd.Index) -> Boxes:
    """Return the boxes that a complete areas table has for these trials. Boxes of one name are one area."""
    trial = trial_ids.get_indexer(areas["trial_id"])
    order = np.argsort(trial, kind="stable")
    order = order[trial[order] >= 0]
    table, trial = areas.take(order), trial[order]
    name, names = pd.factorize(table["name"], use_na_sentinel=False)
    area, _ = pd.factorize(trial * len(names) + name)
    _, first = np.unique(area, return_index=True)

    sized = has_size(table)
    x, y, width, height, since, until = table[[*BOX, "t_ms", "end_ms"]].to_numpy()[sized].T
    since, until = np.where(np.isnan(since), -np.inf, since), np.where(np.isnan(until), np.inf, until)
    return Boxes(
        table[["trial_id", "name", "kind", "index"]].take(first).reset_index(drop=True),
        trial[first],
        np.searchsorted(trial[sized], np.arange(len(trial_ids) + 1)),
        area[sized],
        np.column_stack([x, y, x + width, y + height, since, until]),
        table["fixed"].to_numpy()[sized],
    )


@subroutine(inline="always")
def holds_at(edges: Floats, box: int, t_ms: float) -> bool:
    """Say whether the box is there at that time. Every box is, at an unknown time."""
    return not (t_ms < edges[box, SINCE]) | (t_ms >= edges[box, UNTIL])


@subroutine(inline="always")
def contains(edges: Floats, box: int, x: float, y: float) -> bool:
    """Say whether a point is in the box. One on the edge that two boxes share is in the right or lower one."""
    # Without branches, Numba need not count references to the array, which would cost more than the test.
    return (edges[box, TOP] <= y) & (y < edges[box, BOTTOM]) & (edges[box, LEFT] <= x) & (x < edges[box, RIGHT])
