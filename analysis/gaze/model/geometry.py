"""The size of each trial's window and the place of its text, by which a model carries over to other pages."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from analysis.gestures.log import Floats, require_columns

GEOMETRY = ["width", "height", "left", "right"]
MAX_STRETCH = 3.0
Geometry = Mapping[str, float | None]


def page_geometry(trials: pd.DataFrame | None = None, boxes: pd.DataFrame | None = None) -> pd.DataFrame:
    """Return the window's width and height and the main column's left and right, by trial id; NaN where unknown.

    The window is the trials' `viewport_width` and `viewport_height`, or else `screen_width` and `screen_height`. The
    boxes are their `usual_boxes`.
    """
    found = {}
    if trials is not None:
        require_columns(trials, "trials", ["trial_id"])
        trial_ids = pd.Index(trials["trial_id"].astype("str"))
        for side in ("width", "height"):
            viewport, screen = _sizes(trials, f"viewport_{side}"), _sizes(trials, f"screen_{side}")
            found[side] = pd.Series(np.where(np.isnan(viewport), screen, viewport), trial_ids)[~trial_ids.duplicated()]
    if boxes is not None:
        found |= {"left": _middle(boxes, boxes["x"]), "right": _middle(boxes, boxes["x"] + boxes["width"])}
    return pd.DataFrame(found, columns=GEOMETRY, dtype=float).rename_axis("trial_id")


def _sizes(trials: pd.DataFrame, name: str) -> Floats:
    if name not in trials:
        return np.full(len(trials), np.nan)
    sizes = pd.to_numeric(trials[name], errors="coerce").to_numpy(float, na_value=np.nan)
    return np.where((sizes > 0) & np.isfinite(sizes), sizes, np.nan)


def _middle(boxes: pd.DataFrame, edge: pd.Series) -> pd.Series:
    """Return each trial's median edge, weighted by area, so that a sidebar or a button does not move the column."""
    ordered = boxes.assign(edge=edge, size=boxes["width"] * boxes["height"]).sort_values("edge")
    sizes = ordered.groupby("trial_id")["size"]
    return ordered[sizes.cumsum() >= sizes.transform("sum") / 2].groupby("trial_id")["edge"].first()


def typical_geometry(geometry: pd.DataFrame) -> dict[str, float | None]:
    """Return the median of each measure, or None where no trial has it."""
    return {name: float(geometry[name].median()) if geometry[name].notna().any() else None for name in GEOMETRY}


def onto_geometry(geometry: pd.DataFrame, typical: Geometry) -> tuple[Floats, Floats]:
    """Return scale and shift, each (trials, 2): scale × position + shift is the like place in the typical window.

    Across, the main columns are laid over each other, or else the windows; down, the windows. What is unknown on
    either side is taken to be the same.
    """
    width, height, left, right = np.array([typical[name] for name in GEOMETRY], float)
    by_column = (right - left) / (geometry["right"] - geometry["left"])
    scale = np.column_stack([by_column.fillna(width / geometry["width"]), height / geometry["height"]])
    scale = np.nan_to_num(scale, nan=1.0).clip(1 / MAX_STRETCH, MAX_STRETCH)
    across = ((left + right) - scale[:, 0] * (geometry["left"] + geometry["right"])) / 2
    return scale, np.column_stack([across.fillna(0.0), np.zeros(len(scale))])


def compare_geometry(geometry: pd.DataFrame, typical: Geometry) -> dict[str, object]:
    """Return the trials' own typical layout, and how many could not be fitted to a model's across, and down."""
    known = geometry[GEOMETRY].notna() & [typical[name] is not None for name in GEOMETRY]
    return {
        "layout": typical_geometry(geometry),
        "unfitted_across": int((~known["left"] & ~known["width"]).sum()),
        "unfitted_down": int((~known["height"]).sum()),
    }
