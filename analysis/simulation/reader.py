"""Who reads, what they read, and what interest does to their cursor."""

import math
import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analysis.errors import InputError

# What a hand does between pauses. Every array of habits has one log-odds for each.
ACTS = JUMP, TRACE, NUDGE, STEP, FIDGET = range(5)
MAX_EFFECT = 10.0
MAX_WORDS = 20_000


@dataclass(frozen=True)
class Effect:
    """How far interest shows in the cursor, and where: in the "mix" of gestures, or in their "order" alone."""

    size: float = 1.0
    planted: str = "mix"

    def __post_init__(self) -> None:
        if not 0 <= self.size <= MAX_EFFECT:
            raise InputError(f"The effect must be between 0 and {MAX_EFFECT:g}, not {self.size}.")
        if self.planted not in ("mix", "order"):
            raise InputError(f'An effect is planted in "mix" or "order", not "{self.planted}".')


@dataclass(frozen=True)
class Person:
    """A reader's lasting traits. Those of mood are standard scores, and have no bearing on the cursor."""

    words_per_minute: float
    acts_per_minute: float
    slowness: float
    drift_share: float
    habits: NDArray[np.float64]
    cheer: float
    worry: float
    absorption: float

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Person":
        """Return a random reader."""
        return cls(
            words_per_minute=rng.lognormal(math.log(240), 0.18),
            acts_per_minute=rng.lognormal(math.log(19), 0.22),
            slowness=rng.lognormal(0, 0.12),
            drift_share=rng.beta(4, 10),
            habits=rng.normal(0, 0.35, len(ACTS)),
            cheer=rng.normal(),
            worry=rng.normal(),
            absorption=rng.normal(),
        )


@dataclass(frozen=True)
class Page:
    """An article in a window, in page pixels. The text fills left…right and top…bottom."""

    name: str
    words: int
    left: float
    right: float
    top: float
    bottom: float
    line_px: float = 30.0
    window_width: int = 1366
    window_height: int = 768

    def __post_init__(self) -> None:
        if not 0 <= self.words <= MAX_WORDS:
            raise InputError(f"A simulated article has at most {MAX_WORDS:,} words; {self.name} has {self.words:,}.")
        if not (0 <= self.left < self.right <= self.window_width and 0 <= self.top < self.bottom <= 1e6):
            raise InputError(f"The text of {self.name} must have a width and a height, and fit the window's width.")

    @classmethod
    def of_article(cls, name: str, words: int, window_width: int = 1366, window_height: int = 768) -> "Page":
        """Return a usual layout: a centred column of eleven words a line, under a headline, in short paragraphs."""
        margin = max(window_width - 680, 32) / 2
        bottom = 260 + 30 * math.ceil(words / 11 + words / 60 + 1)
        return cls(name, words, margin, window_width - margin, 260, bottom, 30, window_width, window_height)

    @cached_property
    def quirks(self) -> tuple[float, NDArray[np.float64]]:
        """What the article does to all its readers: a factor on their time and a shift of habits, fixed by its name."""
        rng = np.random.default_rng(zlib.crc32(self.name.encode()))
        return rng.lognormal(0, 0.08), rng.normal(0, 0.15, len(ACTS))
