"""When a trial's gaze is too poor to trust."""

MAX_LOST_SHARE = 0.25
MAX_ERROR_DEG = 1.5

COLUMNS = {
    "gaze_lost_share": "The share of the trial for which the eye tracker gave no position.",
    "gaze_accuracy_deg": "The mean distance of gaze from lab mode's targets, in degrees.",
    "gaze_quality": "The flags that these two raise, or “no flag”.",
}


def gaze_flags(lost_share: float | None, accuracy_deg: float | None) -> list[str]:
    """Return what is wrong with a trial's gaze. A measure that is missing raises no flag."""
    measures = {"lost samples": (lost_share, MAX_LOST_SHARE), "inaccurate": (accuracy_deg, MAX_ERROR_DEG)}
    return [flag for flag, (value, most) in measures.items() if isinstance(value, int | float) and value > most]
