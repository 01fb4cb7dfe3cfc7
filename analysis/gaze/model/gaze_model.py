"""A saved gaze model: it predicts gaze from the cursor alone, and says what it was trained on and how well it did."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from analysis.areas import usual_boxes
from analysis.errors import InputError
from analysis.gaze.coordination.alignment import cursor_track, segment_starts
from analysis.gaze.coordination.chunks import in_chunks
from analysis.gaze.model.context import Context, sample_context
from analysis.gaze.model.geometry import page_geometry
from analysis.gaze.model.network import Network
from analysis.gaze.model.predictor import Predictor
from analysis.gestures.log import Floats, Ints
from analysis.model_files import ModelFormat
from analysis.results import Results

FORMAT = 2
"""Raise it when the file changes or a feature changes its meaning, and keep reading every released format."""
MAX_BYTES = 8_000_000
MAX_NETWORKS, MAX_HIDDEN = 32, 1024
SAMPLES_A_MOMENT, DRAWS = 4, 8
_FILE = ModelFormat("gaze model", "readtrace_gaze_model", FORMAT, MAX_BYTES, oldest=2)
_PROBE = {"trial_id": "probe", "t_ms": [0, 100, 200], "x": [0, 50, 90], "y": [0, 9, 5]}
Figure = Annotated[float, Field(ge=-1e9, le=1e9)]
Size = Annotated[float, Field(gt=0, le=1e9)]


class _Position(BaseModel):
    rmse: Figure
    cursor_rmse: Figure
    coverage: Figure
    change_high: Figure | None


class _Geometry(BaseModel):
    width: Size | None
    height: Size | None
    left: Figure | None
    right: Figure | None


class _About(BaseModel):
    name: Annotated[str, Field(max_length=300, pattern=r"^[^\x00]*$")]
    simulated: bool
    participants: Annotated[int, Field(gt=0, lt=10**9)]
    trials: Annotated[int, Field(gt=0, lt=10**9)]
    layout: _Geometry
    position: _Position
    in_focus: dict[Literal["100", "150", "200"], dict[Literal["auc", "accuracy", "majority"], Figure | None]]


@dataclass(frozen=True)
class GazeModel:
    """It names no trial or participant. `about` holds its source, its typical layout and its held-out figures."""

    predictor: Predictor
    about: dict[str, Any]

    @classmethod
    def checked(cls, predictor: Predictor, about: dict[str, Any]) -> "GazeModel":
        """Make a model and try it on one small trace, so that parts which do not fit fail now and not in use."""
        model = cls(predictor, _About(**about).model_dump())
        with np.errstate(all="ignore"):
            if not np.isfinite(model.predict(pd.DataFrame(_PROBE)).drop(columns="trial_id")).all(axis=None):
                raise ValueError("The model gives no prediction.")
        return model

    @property
    def description(self) -> str:
        """What to say wherever its predictions are shown."""
        about, position = self.about, self.about["position"]
        source = f" of “{about['name']}”" if about["name"] else ""
        return (
            f"The model learned from {about['trials']:,} {'simulated trials' if about['simulated'] else 'trials'} by "
            f"{about['participants']:,} participants{source}. On people held out of that study it missed the gaze by "
            f"{position['rmse']:,.0f} px (RMS), where the cursor missed by {position['cursor_rmse']:,.0f} px, and its "
            f"80% region held {position['coverage']:.0%} of the gaze."
        )

    def _contexts(
        self, cursor: pd.DataFrame, trials: pd.DataFrame | None, areas: pd.DataFrame | None, every: int
    ) -> Iterator[tuple[pd.DataFrame, Context, Floats]]:
        """Yield the moments of some trials at a time, with their context and the cursor's position."""
        areas = None if areas is None else usual_boxes(areas, cursor)
        geometry = page_geometry(trials, areas)
        for part, boxes in in_chunks(cursor, areas):
            track = cursor_track(part)
            rows, moments = _moments(track, every)
            yield (
                moments,
                sample_context(track, rows, geometry, self.about["layout"], boxes),
                track[["x", "y"]].to_numpy()[rows],
            )

    def predict(
        self,
        cursor: pd.DataFrame,
        trials: pd.DataFrame | None = None,
        areas: pd.DataFrame | None = None,
        every: int = 1,
    ) -> pd.DataFrame:
        """Return the predicted gaze every 50 ms, or at `every` times that interval.

        The columns are trial_id, t_ms, duration_ms, x and y (page pixels), region_x and region_y (the half-axes of an
        ellipse meant to hold 80% of true gaze), and in_focus_100, _150 and _200 (probabilities). Window sizes in
        `trials`, and `areas`, fit the model to pages unlike its own.
        """
        parts = self._contexts(cursor, trials, areas, every)
        return pd.concat(
            (moments.join(self.predictor.predict(context, xy)) for moments, context, xy in parts), ignore_index=True
        )

    def attention(
        self, cursor: pd.DataFrame, trials: pd.DataFrame | None = None, areas: pd.DataFrame | None = None, seed: int = 0
    ) -> pd.DataFrame:
        """Return trial_id, t_ms, duration_ms, x and y: positions drawn from the predicted distribution of gaze.

        Use these for heat maps and time by area. The expected gaze of `predict` would bunch in the middle of the page.
        """
        rng, parts = np.random.default_rng(seed), []
        for moments, context, cursor_xy in self._contexts(cursor, trials, areas, SAMPLES_A_MOMENT):
            offsets = np.vstack([mixture.draw(DRAWS, rng) for mixture in self.predictor.mixtures(context)])
            x, y = (offsets + cursor_xy[:, None]).reshape(-1, 2).T
            drawn = moments.loc[moments.index.repeat(DRAWS)]
            parts.append(drawn.assign(duration_ms=drawn["duration_ms"] / DRAWS, x=x, y=y))
        return pd.concat(parts, ignore_index=True)

    def to_bytes(self) -> bytes:
        """Return the model file: a zip of JSON and NumPy arrays."""
        return Results({_FILE.key: FORMAT, "about": self.about}, arrays=predictor_arrays(self.predictor)).to_bytes()

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The file") -> "GazeModel":
        """Read a model file, running no code from it. `name` is for messages."""
        return _FILE.open(data, name, lambda found: cls.checked(predictor_from(found.arrays), found.summary["about"]))


def _moments(track: pd.DataFrame, every: int) -> tuple[Ints, pd.DataFrame]:
    """Return every nth row of each segment, and the time that each stands for."""
    if not isinstance(every, int) or every < 1:
        raise InputError(f"every must be a whole number from 1 up, not {every!r}.")
    rows = np.arange(len(track))
    kept = (rows - np.maximum.accumulate(rows * segment_starts(track))) % every == 0
    moments = track.loc[kept, ["trial_id", "t_ms"]].reset_index(drop=True)
    return np.flatnonzero(kept), moments.assign(duration_ms=np.bincount(kept.cumsum() - 1, track["duration_ms"]))


def predictor_arrays(predictor: Predictor) -> dict[str, Any]:
    """Return all of a predictor as arrays, under their names in the model file."""
    return {
        "standard": predictor.mean_and_sd,
        "reach": np.array(predictor.region_sds),
        "odds": np.array(predictor.platt),
        "first": np.stack([network.hidden_weights for network in predictor.networks]),
        "second": np.stack([network.output_weights for network in predictor.networks]),
    }


def predictor_from(arrays: dict[str, Any]) -> Predictor:
    """Read what `predictor_arrays` gave."""
    mean_and_sd, hidden, output = (np.asarray(arrays[name], np.float32) for name in ("standard", "first", "second"))
    region_sds, (slope, intercept) = float(arrays["reach"]), map(float, arrays["odds"])
    if len(hidden) > MAX_NETWORKS or hidden.shape[2] > MAX_HIDDEN or not (region_sds > 0 and slope > 0):
        raise ValueError("The model's parts are out of range.")
    return Predictor(mean_and_sd, tuple(map(Network, hidden, output)), region_sds, (slope, intercept))


def load_gaze_model(path: str | PathLike[str]) -> GazeModel:
    """Read a gaze model's file, running no code from it.

    Parameters
    ----------
    path
        A file from ``readtrace predict STUDY --kind gaze --save-model FILE``, or from `GazeModel.to_bytes`.

    Returns
    -------
    The model, whose ``predict(cursor)`` gives the gaze every 50 ms. Raises InputError if the file is missing, damaged,
    oversized or from a newer release.

    Examples
    --------
    >>> load_gaze_model("absent.model")
    Traceback (most recent call last):
    analysis.errors.InputError: Cannot read absent.model: No such file or directory.
    """
    return GazeModel.from_bytes(_FILE.read(path), str(path))
