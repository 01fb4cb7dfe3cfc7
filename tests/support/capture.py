"""Trials and batches for the tests and benchmarks of capture."""

from itertools import count

import numpy as np

from studyapp.capture.codec import CODE
from studyapp.models import Participant, Study, Trial

ENDPOINT = "/api/batches"
_numbers = count()


def make_trials(*codes):
    """Return new trials of one new participant, by code."""
    study = Study.objects.create(slug=f"capture-{next(_numbers)}", title="Capture")
    participant = Participant.objects.create(study=study, code="p")
    trials = Trial.objects.bulk_create(Trial(study=study, participant=participant, code=code) for code in codes)
    return {trial.code: trial for trial in trials}


def batch(config, sequence, rows, **changes):
    """Return what the tracker would send for rows of (event, t_ms, x, y)."""
    steps = np.diff(np.rint(np.array([row[1:] for row in rows]) * 10).astype(int), axis=0, prepend=0)
    samples = np.column_stack([[CODE[row[0]] for row in rows], steps]).ravel().tolist()
    sent = {"token": config["token"], "sequence": sequence, "anchor_ms": 1.8e12, "hidden_ms": 0, "samples": samples}
    return sent | changes


def layout(t_ms=0, **changes):
    geometry = {"viewport": [800, 600], "content": [785, 600], "page": [785, 2000], "screen": [1920, 1080]}
    rest = {"window": [0, 0, 800, 700], "pixel_ratio": 1, "pinch": 1, "pointer": "mouse", "areas": []}
    return {"t_ms": t_ms} | geometry | rest | changes
