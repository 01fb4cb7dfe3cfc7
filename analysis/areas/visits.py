"""Assigning positions to areas. A visit is an unbroken run of positions in one area."""

from dataclasses import dataclass

import numpy as np

from analysis.areas.boxes import BOTTOM, TOP, Boxes, contains, holds_at
from analysis.areas.positions import Positions
from analysis.arrays import Bools, Floats, Ints
from analysis.compiled import kernel, subroutine

BLOCK = 64  # Consecutive positions lie close together, so a block of them is held against few boxes.


@dataclass(frozen=True)
class Visits:
    """Each visit's area, and its first and last position. They are in the order of the first."""

    area: Ints
    first: Ints
    last: Ints
    area_count: int

    def take(self, chosen: Bools) -> "Visits":
        return Visits(self.area[chosen], self.first[chosen], self.last[chosen], self.area_count)

    def sums(self, values: Floats) -> Floats:
        """Return each visit's sum of a value of its positions."""
        return _sums(self.first, self.last, values)

    def by_area(self, values: np.ndarray | None = None) -> Floats:
        """Return each area's sum of a value of its visits, or else their number."""
        return np.bincount(self.area, values, self.area_count).astype(np.float64)

    def of_first(self, values: np.ndarray) -> Floats:
        """Return for each area the value of its first visit; NaN if it had none."""
        areas, visit = np.unique(self.area, return_index=True)
        found = np.full(self.area_count, np.nan)
        found[areas] = values[visit]
        return found


def find_visits(positions: Positions, boxes: Boxes) -> Visits:
    """Return the visits to every area. Areas may nest, but a fixed box covers the page that scrolls under it."""
    where = positions.bounds, positions.t_ms, positions.page, positions.offset, positions.interrupted
    found = _find_visits(*where, boxes.bounds, boxes.area, boxes.edges, boxes.fixed, len(boxes.areas))
    return Visits(*found.T.copy(), len(boxes.areas))  # type: ignore[call-arg]


@kernel(allocates=True)
def _sums(first: Ints, last: Ints, values: Floats) -> Floats:
    return np.array([values[first[visit] : last[visit] + 1].sum() for visit in range(first.size)])


@kernel(allocates=True)
def _find_visits(
    bounds: Ints,
    t_ms: Floats,
    page: Floats,
    offset: Floats,
    interrupted: Bools,
    box_bounds: Ints,
    area: Ints,
    edges: Floats,
    fixed: Bools,
    area_count: int,
) -> Ints:
    """Return a row of area, first position and last position for each visit."""
    visits = [(0, 0, 0) for _ in range(0)]
    latest = np.full(area_count, -1)  # Each area's latest visit.
    near = np.empty(area.size, np.int64)
    for trial in range(bounds.size - 1):
        for start in range(bounds[trial], bounds[trial + 1], BLOCK):
            stop = min(start + BLOCK, bounds[trial + 1])
            count = _boxes_near(page[start:stop, 1], box_bounds[trial], box_bounds[trial + 1], edges, fixed, near)
            for row in range(start, stop):
                covered = False
                for place in range(count):
                    box = near[place]
                    x, y = page[row, 0], page[row, 1]
                    if fixed[box]:
                        x, y = x - offset[row, 0], y - offset[row, 1]
                    elif covered:
                        break
                    if not (contains(edges, box, x, y) and holds_at(edges, box, t_ms[row])):
                        continue
                    covered = fixed[box]
                    visit = latest[area[box]]
                    last = visits[visit][2] if visit >= 0 else -2
                    if last == row - 1 and not interrupted[row]:
                        visits[visit] = (area[box], visits[visit][1], row)
                    elif last != row:
                        latest[area[box]] = len(visits)
                        visits.append((area[box], row, row))
    found = np.empty((len(visits), 3), np.int64)
    for visit in range(len(visits)):
        found[visit, 0], found[visit, 1], found[visit, 2] = visits[visit]
    return found


@subroutine()
def _boxes_near(y: Floats, first_box: int, stop_box: int, edges: Floats, fixed: Bools, near: Ints) -> int:
    """Fill `near` with the fixed boxes, then those that are level with any of the positions, and count them."""
    top, bottom, count = np.inf, -np.inf, 0
    for value in y:
        top, bottom = value if value < top else top, value if value > bottom else bottom
    for wanted in (True, False):
        for box in range(first_box, stop_box):
            if fixed[box] == wanted and (wanted or (edges[box, TOP] <= bottom and top < edges[box, BOTTOM])):
                near[count] = box
                count += 1
    return count
