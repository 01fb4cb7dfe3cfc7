"""Pupil Labs surface exports: seconds on the device's clock, and fractions of the surface from its bottom left."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.readers.contents import Contents, Recording, file_stem, in_time, named_after_file
from analysis.readers.settings import Settings, to_pixels
from analysis.readers.table import Table

GAZE = ("gaze_timestamp", "x_norm", "y_norm")
FIXATIONS = ("fixation_id", "start_timestamp", "duration", "norm_pos_x", "norm_pos_y", "on_surf")
MIN_CONFIDENCE = 0.6  # Pupil Player's own default.


def read_gaze(table: Table, path: Path, settings: Settings) -> Contents:
    recording = _recording(path, settings)
    x, y = to_pixels(table.numbers("x_norm"), table.numbers("y_norm"), "fraction", "bottom-left", settings.screen)
    if table.has("confidence"):
        x = np.where(table.numbers("confidence") >= MIN_CONFIDENCE, x, np.nan)
    recording.gaze = in_time((table.numbers("gaze_timestamp", required=True) * 1000).round(3), x, y)
    return Contents(recordings=[recording])


def read_fixations(table: Table, path: Path, settings: Settings) -> Contents:
    recording = _recording(path, settings)
    start_s, duration_ms, x, y = (table.numbers(name, required=True) for name in FIXATIONS[1:5])
    table.refuse(duration_ms < 0, "duration", "is negative")
    x, y = to_pixels(x, y, "fraction", "bottom-left", settings.screen)
    # A fixation is listed once for each frame of the video.
    frames = pd.DataFrame({"t_ms": (start_s * 1000).round(3), "x": x, "y": y, "duration_ms": duration_ms})
    found = frames.groupby(table.ids("fixation_id")).agg(
        {"t_ms": "first", "x": "mean", "y": "mean", "duration_ms": "first"}
    )
    recording.fixations = found.sort_values("t_ms", ignore_index=True)
    width, height = settings.screen or (0, 0)
    outside = int((~(found["x"].between(0, width) & found["y"].between(0, height))).sum())
    return Contents(recordings=[recording], notes=[f"{outside:,} fixations lie beside the surface."] * bool(outside))


def _recording(path: Path, settings: Settings) -> Recording:
    settings.need(path.name, "screen")
    surface = re.sub(r"^(gaze_positions|fixations)_on_surface_", "", file_stem(path.name))
    # Every recording's files have the same names: <session>/<recording>/exports/<export>/surfaces/<file>.
    folders = path.absolute().parts[:-1]
    if folders[-3:-2] == ("exports",) and not settings.participant:
        surface = "-".join((*folders[1:-3][-2:], surface))
    return Recording(named_after_file(surface, settings), frame="surface", screen=settings.screen)
