"""Simulated questionnaire answers."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.simulation.reader import Person


class Scale(NamedTuple):
    """How many items a scale has, and its typical answer on five points."""

    items: int
    centre: float = 3.0


SCALES = {
    "pre_positive_affect": Scale(10, 2.9),
    "pre_negative_affect": Scale(10, 0.9),
    "post_positive_affect": Scale(10, 2.9),
    "post_negative_affect": Scale(10, 0.9),
    "affect": Scale(1, 3.3),
    "focused_attention": Scale(9, 2.8),
    "interest": Scale(1, 3.5),
}
_LOADING = 0.7


def draw_feelings(person: Person, liked: bool, rng: np.random.Generator) -> dict[str, float]:
    """Return the latent value of each of SCALES, roughly a standard score, for a text that was liked or disliked."""
    noise = rng.normal(size=8).tolist()
    appeal = (1 if liked else -1) + 0.25 * noise[0]
    cheer, worry = 0.9 * person.cheer + 0.4 * noise[1], 0.9 * person.worry + 0.4 * noise[2]
    return {
        "pre_positive_affect": cheer,
        "pre_negative_affect": worry,
        "post_positive_affect": 0.9 * cheer + 0.35 * appeal + 0.3 * noise[3],
        "post_negative_affect": 0.9 * worry - 0.15 * appeal + 0.35 * noise[4],
        "affect": 0.6 * appeal + 0.4 * cheer - 0.2 * worry + 0.3 * noise[5],
        "focused_attention": 0.65 * appeal + 0.6 * person.absorption + 0.4 * noise[6],
        "interest": 1.7 * appeal + 0.2 * noise[7],
    }


def likert_answers(
    latent: float, items: int, rng: np.random.Generator, *, centre: float = 3.0, points: int = 5
) -> NDArray[np.int64]:
    """Return answers from 1 to `points` to items that measure `latent`. `centre` is the typical answer on five points.

    Over standard-normal latent values, ten items have a Cronbach's α near 0.9.
    """
    felt = centre + _LOADING * latent + rng.normal(0, math.sqrt(1 - _LOADING**2), items)
    return np.minimum(np.maximum(np.ceil((felt - 0.5) * points / 5), 1), points).astype(np.int64)
