"""Positions on pages whose areas, such as paragraphs, lie in different places for different people.

A set of boxes is a table of x, y, width and height in page pixels, indexed by the areas' names.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

BOX = ["x", "y", "width", "height"]
Floats = NDArray[np.float64]


def innermost(boxes: pd.DataFrame) -> pd.DataFrame:
    """Return the boxes that hold no smaller one, such as paragraphs but not the body, from the top of the page down."""
    boxes = boxes[(boxes["width"] > 0) & (boxes["height"] > 0) & ~boxes.index.duplicated()]
    return boxes.iloc[innermost_rows(*_corners(boxes))]


def innermost_rows(low: Floats, size: Floats) -> NDArray[np.intp]:
    """Return the rows that `innermost` keeps, given each box's top left corner and its size."""
    high, area = low + size, size.prod(axis=1)
    holds = ((low[:, None] <= low + 1) & (high[:, None] >= high - 1)).all(axis=2) & (area[:, None] > area)
    order = np.lexsort(low.T)
    return order[~holds.any(axis=1)[order]]


def nearest_box(xy: Floats, boxes: pd.DataFrame) -> tuple[NDArray[np.intp], Floats]:
    """Return for each of (n, 2) positions the row of the nearest box, and how far outside it lies in x and y."""
    low, size = _corners(boxes)
    nearest, least = np.zeros(len(xy), np.intp), np.full(len(xy), np.inf)
    for row in range(len(low)):
        distance = np.square(xy - xy.clip(low[row], low[row] + size[row])).sum(axis=1)
        nearest[distance < least] = row
        least = np.minimum(least, distance)
    return nearest, xy - xy.clip(low[nearest], (low + size)[nearest])


def carry_over(xy: Floats, boxes: pd.DataFrame, onto: pd.DataFrame) -> Floats:
    """Return where (n, 2) positions lie in another layout of the same page.

    A position keeps its share of the way across and down its nearest box, and its distance in pixels outside it.
    Where the layouts share no area, it stays as it is.
    """
    shared = boxes.index.intersection(onto.index)
    if shared.empty:
        return xy
    row, outside = nearest_box(xy, boxes.loc[shared])
    (low, size), (new_low, new_size) = _corners(boxes.loc[shared]), _corners(onto.loc[shared])
    return new_low[row] + (xy - outside - low[row]) * (new_size / size)[row] + outside


def time_by_area(xy: Floats, duration_ms: Floats, boxes: pd.DataFrame) -> pd.DataFrame:
    """Return for each box over_ms, the time spent in it, and beside_ms, the time level with it in the margin."""
    row, outside = nearest_box(xy, boxes)
    level, within = (outside == 0).T[::-1]
    chosen = {"over_ms": level & within, "beside_ms": level & ~within}
    return pd.DataFrame(
        {name: np.bincount(row, duration_ms * rows, len(boxes)) for name, rows in chosen.items()}, boxes.index
    )


def _corners(boxes: pd.DataFrame) -> tuple[Floats, Floats]:
    values = boxes[BOX].to_numpy(np.float64)
    return values[:, :2], values[:, 2:]
