import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.clustering import SweepSettings
from analysis.consensus import draw_sample
from analysis.errors import InputError


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(1, 40), min_size=1, max_size=15), st.integers(10, 100))
def test_a_participant_gives_all_their_rows_or_within_one_of_the_most(counts, size):
    groups = np.repeat(np.arange(len(counts)), counts)

    rows = draw_sample(groups, SweepSettings(sample_size=size))

    drawn = np.bincount(groups[rows], minlength=len(counts))
    assert len(rows) == min(size, len(groups))
    assert (np.diff(rows) > 0).all()
    assert ((drawn == counts) | (drawn >= drawn.max() - 1)).all()


def test_the_seed_decides_the_sample_and_the_participants_names_do_not():
    groups = np.arange(300) % 7

    def drawn(names, seed):
        return draw_sample(names, SweepSettings(sample_size=30, seed=seed)).tolist()

    assert drawn(groups, 1) == drawn([f"p{9 - group}" for group in groups], 1) != drawn(groups, 2)


def test_a_row_without_a_participant_is_refused():
    with pytest.raises(InputError, match="Row 1 has no participant"):
        draw_sample(["a", None, "b"], SweepSettings())
