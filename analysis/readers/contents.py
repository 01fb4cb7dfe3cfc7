"""What the user can tell a reader, and what a reader hands back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from analysis.errors import InputError

Size = tuple[float, float]

COLUMNS = {
    "cursor": {"trial_id": "str", "t_ms": "float64", "x": "float64", "y": "float64", "event": "str"},
    "trials": {"trial_id": "str", "participant_id": "str"},
    "fixations": {"trial_id": "str", "t_ms": "float64", "x": "float64", "y": "float64", "duration_ms": "float64"},
    "areas": {"trial_id": "str", "name": "str", **dict.fromkeys(("x", "y", "width", "height"), "float64")},
}
MS_PER_UNIT = {"s": 1000.0, "ms": 1.0, "us": 0.001}
POSITION_UNITS = ("px", "fraction", "norm", "height")
ORIGINS = ("top-left", "bottom-left", "centre", "centre-up")


def empty(table: str) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(dtype=kind) for name, kind in COLUMNS[table].items()})


class MissingSetting(InputError):
    """The file leaves open something that only the user knows. `setting` is the field of `Settings` that says it."""

    def __init__(self, setting: str, question: str, example: str) -> None:
        self.setting, self.question = setting, question
        super().__init__(f"{question} Give it as {setting}, for example --{setting.replace('_', '-')} {example}.")


@dataclass(frozen=True)
class Settings:
    """What a file may not say about itself."""

    screen: Size | None = None
    time_unit: str | None = None
    position_unit: str | None = None
    origin: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # From a tidy name to the file's own.

    def __post_init__(self) -> None:
        for name, known in (("time_unit", MS_PER_UNIT), ("position_unit", POSITION_UNITS), ("origin", ORIGINS)):
            if getattr(self, name) not in (None, *known):
                raise InputError(f"{name} must be one of {', '.join(known)}; it is {getattr(self, name)!r}.")
        if self.screen is not None and not (len(self.screen) == 2 and all(1 <= side <= 1e5 for side in self.screen)):
            raise InputError(f"screen must be a width and a height from 1 to 100,000 pixels; it is {self.screen}.")

    def need_screen(self, file: str, what: str = "screen") -> Size:
        if self.screen is None:
            raise MissingSetting("screen", f"{file} does not say how many pixels the {what} has.", "1920x1080")
        return self.screen

    def need_time_unit(self, file: str, column: str) -> float:
        """Return the milliseconds in one unit of the column."""
        if self.time_unit is None:
            raise MissingSetting("time_unit", f"{file} does not say whether {column} is in s, ms or us.", "ms")
        return MS_PER_UNIT[self.time_unit]


def to_pixels(x: np.ndarray, y: np.ndarray, unit: str, origin: str, screen: Size) -> tuple[np.ndarray, np.ndarray]:
    """Return positions as pixels from the top left. norm and height are PsychoPy's units."""
    width, height = screen
    scale = {"px": (1, 1), "fraction": screen, "norm": (width / 2, height / 2), "height": (height, height)}[unit]
    left, top = {"top-left": (0, 0), "bottom-left": (0, height)}.get(origin, (width / 2, height / 2))
    down = -1 if origin in ("bottom-left", "centre-up") else 1
    return left + x * scale[0], top + down * y * scale[1]


@dataclass
class Contents:
    """What one file holds, as tidy tables."""

    format: str
    cursor: pd.DataFrame = field(default_factory=lambda: empty("cursor"))
    trials: pd.DataFrame = field(default_factory=lambda: empty("trials"))
    fixations: pd.DataFrame = field(default_factory=lambda: empty("fixations"))
    areas: pd.DataFrame = field(default_factory=lambda: empty("areas"))
    notes: list[str] = field(default_factory=list)  # What was skipped or could not be known.
