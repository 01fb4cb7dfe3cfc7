import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from analysis.validity import INDICES, validity_indices

FIXTURES = Path(__file__).parents[2] / "fixtures" / "validity"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text())["datasets"]


@pytest.mark.parametrize("name", EXPECTED)
def test_all_indices_equal_the_textbook_reference(name):
    scores = validity_indices(pd.read_csv(FIXTURES / f"{name}.csv"), pd.read_csv(FIXTURES / f"{name}_labels.csv"))

    for labeling, case in EXPECTED[name].items():
        expected = {index.lower(): float(value) for index, value in (case["clusterCrit"] | case["textbook"]).items()}
        assert tuple(expected) == INDICES
        for index, value in expected.items():
            # Iris has decimal data, so rounding decides which of its distances tie.
            slack = {"gamma": 2e-3, "g_plus": 2e-4}.get(index, 0) if name == "iris" else 0
            assert scores.loc[labeling, index] == pytest.approx(value, rel=1e-9, abs=slack), (labeling, index)
