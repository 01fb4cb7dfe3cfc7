"""What the cursor and the scroll did before and after each sample: the inputs of the gaze model.

Positions are measured from the corner of the model's typical window, and nothing looks across an interruption.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.areas import BOX, innermost_rows
from analysis.gaze.alignment import segment_starts
from analysis.gaze.layouts import Layout, onto_layout, usable_areas
from analysis.gaze.mixture import Numbers
from analysis.gestures.log import Bools, Floats, Ints

# In samples of 50 ms.
LAGS = (2, 5, 10, 20, 40, 80, 160)
WINDOWS = (4, 20, 80, 400)
PAUSE = 6  # This much stillness ends a movement or a burst of scrolling.
HORIZON = 600  # A longer wait tells no more.

AREA_FEATURES = 8
MAX_AREAS = 500
USUAL_WIDTH_PX, USUAL_HEIGHT_PX = 1280.0, 1000.0


@dataclass(frozen=True)
class Context:
    """For each sample: its features, the anchors of `analysis.gaze.network`, and typical pixels per page pixel."""

    features: Numbers
    anchors: Numbers
    scale: Numbers

    def __getitem__(self, rows: Ints | Bools | slice) -> "Context":
        return Context(self.features[rows], self.anchors[rows], self.scale[rows])

    def __len__(self) -> int:
        return len(self.features)

    @classmethod
    def joined(cls, parts: Sequence["Context"]) -> "Context":
        return cls(*(np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0])))


def describe(
    track: pd.DataFrame, rows: Ints, layouts: pd.DataFrame, typical: Layout, areas: pd.DataFrame | None = None
) -> Context:
    """Return the context of some rows of a `cursor_track`, given its trials' `page_layouts` and areas."""
    trial, trial_ids = pd.factorize(track["trial_id"])
    scale, shift = onto_layout(layouts.reindex(trial_ids), typical)
    page, scroll = (track[names].to_numpy() * scale[trial] for names in (["x", "y"], ["scroll_x", "scroll_y"]))
    hand = page - scroll + shift[trial]
    moments = _Moments(track, np.column_stack([hand, scroll[:, 1]]), rows)

    width, height = typical["width"] or USUAL_WIDTH_PX, typical["height"] or USUAL_HEIGHT_PX
    around = np.full((len(rows), AREA_FEATURES), np.nan)
    own = pd.Series(rows).groupby(trial[rows]).indices
    for number, low, size in _innermost_boxes(areas, trial_ids) if areas is not None else ():
        corners = low * scale[number] + shift[number], size * scale[number]
        for part in np.array_split(places := own.get(number, np.empty(0, int)), 1 + len(places) // 2000):
            at = rows[part]
            around[part] = _among_areas(hand[at], scroll[at], *corners, height)

    # New features go last: a saved model reads as many as it was trained on.
    parts = chain(moments.features(), [around], moments.bends(width, height))
    features = np.column_stack([np.asarray(part, np.float32) for part in parts])
    return Context(features, moments.anchors().astype(np.float32), scale[trial[rows]].astype(np.float32))


def _innermost_boxes(areas: pd.DataFrame, trial_ids: pd.Index) -> Iterator[tuple[int, Floats, Floats]]:
    """Yield the number of each trial that has areas, with the corners and sizes of those that hold no other."""
    boxes = usable_areas(areas).groupby("trial_id").head(MAX_AREAS).drop_duplicates(["trial_id", "name"])
    numbers, values = trial_ids.get_indexer(boxes["trial_id"]), boxes[BOX].to_numpy()
    for own in boxes.groupby(numbers).indices.values():
        if numbers[own[0]] >= 0:
            low, size = np.hsplit(values[own], 2)
            inner = innermost_rows(low, size)
            yield numbers[own[0]], low[inner], size[inner]


def _among_areas(hand: Floats, scroll: Floats, low: Floats, size: Floats, height: float) -> Floats:
    """Describe the area nearest to the cursor, and where the areas that show lie in the window."""
    low = low - scroll[:, None]
    high = low + size
    gap = np.linalg.norm(hand[:, None] - hand[:, None].clip(low, high), axis=2)
    nearest = gap.argmin(axis=1)
    down = (hand[:, 1] - low[np.arange(len(hand)), nearest, 1]) / size[nearest, 1]
    top, bottom = low[..., 1].clip(0, height), high[..., 1].clip(0, height)
    showing = (bottom - top) * size[:, 0] + 1e-3
    x = low[..., 0] + size[:, 0] / 2
    mean_x, mean_y, squares, mean_height = (
        (showing * each).sum(axis=1) / showing.sum(axis=1) for each in (x, (top + bottom) / 2, x * x, size[:, 1])
    )
    spread = np.sqrt(np.maximum(squares - mean_x**2, 0))
    cursor = np.log1p(gap.min(axis=1)), np.log(size[nearest, 1]), down.clip(0, 1)
    return np.column_stack([*cursor, mean_x, mean_y, spread, mean_height, showing.sum(axis=1)])


def _squashed(px: Floats) -> Floats:
    return np.arcsinh(px / 50)


def _bumps(values: Floats, centres: ArrayLike, width: float) -> Floats:
    """Return how near each value is to each centre, from 0 to 1."""
    return np.exp(-0.5 * np.square((values[:, None] - np.asarray(centres)) / width, dtype=np.float32))


class _Moments:
    """The wanted rows of a track, and the other rows of their segments. `motion` is x, y and the scroll."""

    def __init__(self, track: pd.DataFrame, motion: Floats, rows: Ints) -> None:
        starts = segment_starts(track)
        self.segment = np.cumsum(starts) - 1
        bounds = np.append(np.flatnonzero(starts), starts.size)
        self.rows, self.first, self.last = rows, bounds[self.segment[rows]], bounds[self.segment[rows] + 1] - 1
        self.motion, self.now = motion, motion[rows]
        self.steps = np.where(starts[:, None], 0.0, np.diff(motion, axis=0, prepend=motion[:1]))
        self.moving, self.click = track["moving"].to_numpy(), track["click"].to_numpy()
        self.scrolling = self.steps[:, 2] != 0
        self.settled, self.leaving = self.latest(self.scrolling), self.coming(self.scrolling)
        self.edges = self.first, self.last, self.settled, self.leaving, self.coming(self.moving)
        self.stops = self.coming(self.bursts(self.moving)[1]), self.coming(self.click), self.latest(self.moving)

    def bursts(self, active: Bools) -> tuple[Bools, Bools]:
        """Mark the sample before each burst of activity, and its last."""
        places = np.flatnonzero(active)
        apart = places + PAUSE * self.segment[places]  # No burst runs on into another segment.
        begins, ends = np.zeros_like(active), np.zeros_like(active)
        begins[places[np.diff(apart, prepend=-np.inf) > PAUSE] - 1] = True
        ends[places[np.diff(apart, append=np.inf) > PAUSE]] = True
        return begins, ends

    def after(self, samples: int) -> Ints:
        return np.clip(self.rows + samples, self.first, self.last)

    def latest(self, marks: Bools) -> Ints:
        places = np.append(-1, np.flatnonzero(marks))
        return np.maximum(places[np.searchsorted(places, self.rows, side="right") - 1], self.first)

    def coming(self, marks: Bools) -> Ints:
        places = np.append(np.flatnonzero(marks), marks.size)
        return np.minimum(places[np.searchsorted(places, self.rows)], self.last)

    def wait(self, other: Ints) -> Floats:
        return np.log1p(np.minimum(np.abs(other - self.rows), HORIZON))

    def in_window(self, motion: Floats) -> Floats:
        """Return where the spot of the page that was pointed to at another moment is in the window now."""
        return motion[:, :2] + (motion[:, 2:] - self.now[:, 2:]).clip(-1000, 1000) * [0, 1]

    def distance(self, other: Ints) -> Floats:
        return _squashed(np.linalg.norm(self.in_window(self.motion[other]) - self.now[:, :2], axis=1))

    def change(self, other: Ints) -> Floats:
        return _squashed(self.motion[other] - self.now)

    def anchors(self) -> Floats:
        places = [self.in_window(self.motion[other]) for other in (self.rows, *self.stops)]
        return np.stack([*places, np.zeros_like(places[0])], axis=2)

    def features(self) -> Iterator[Floats]:
        yield from (self.now[:, :2], _squashed(self.now[:, 2]))
        for lag in LAGS:
            yield from (self.change(self.after(sign * lag)) for sign in (-1, 1))
        for other in (self.after(6), self.after(20), *self.stops):
            yield from (self.in_window(self.motion[other]), self.distance(other))
        yield from self._windows()
        yield from self._events()

    def bends(self, width: float, height: float) -> Iterator[Floats]:
        """Yield ranges and sizes of the chief features. Training blurs its inputs too much to learn such curves."""
        for axis, size, bands in ((0, width, 10), (1, height, 8)):
            yield _bumps(self.now[:, axis] * bands / size, np.arange(bands) + 0.5, 0.85)
        for other in (*self.stops, *self.edges):
            yield _bumps(self.wait(other), (0, 1.5, 3, 4.5), 1.0)
        for other in (self.after(20), *self.stops[:2]):
            yield _bumps(self.distance(other), (0, 1, 2, 3), 0.6)
        for samples in (sign * lag for lag in LAGS for sign in (-1, 1)):
            x, y, scroll = self.change(self.after(samples)).T
            yield from (np.hypot(x, y), np.abs(scroll))

    def _windows(self) -> Iterator[Floats]:
        travelled = np.cumsum(np.abs(self.steps), axis=0)
        active = self.motion * self.moving[:, None]
        sums = np.cumsum(np.column_stack([self.motion, self.scrolling, self.moving, active]), axis=0)
        for window in WINDOWS:
            before, after = self.after(-window), self.after(window)
            yield _squashed(travelled[self.rows] - travelled[before])
            yield _squashed(travelled[after] - travelled[self.rows])
            means = (sums[after] - sums[before]) / np.maximum(after - before, 1)[:, None]
            yield from (means[:, :2], (means[:, 2] - self.now[:, 2]).clip(-1000, 1000), means[:, 3:5])
            yield self.in_window((means[:, 5:] + 0.01 * self.now) / (means[:, 4:5] + 0.01))  # Where it moved about.

    def _events(self) -> Iterator[Floats]:
        begins, ends = self.bursts(self.scrolling)
        for other in (*self.stops, self.latest(self.bursts(self.moving)[0]), self.latest(begins), self.coming(ends)):
            yield from (self.wait(other), self.change(other))
        yield from map(self.wait, (*self.edges, self.latest(self.click)))
        yield (self.rows - self.settled) / np.maximum(self.leaving - self.settled, 1)
        depth = pd.Series(self.motion[:, 2]).groupby(self.segment)
        for deepest in (depth.cummax(), depth.transform("max")):
            yield _squashed(deepest.to_numpy()[self.rows] - self.now[:, 2])
