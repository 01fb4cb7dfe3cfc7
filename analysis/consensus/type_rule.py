"""Which clusters count as gesture types."""

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Bools, Ints
from analysis.compiled import kernel

MIN_SHARE = 0.005
MIN_GESTURES = 5
MIN_PARTICIPANTS = 3


class TypeRule:
    """A cluster is a type if it is not tiny and several participants use it."""

    def __init__(self, participants: Ints) -> None:
        self._participants = np.unique(participants, return_inverse=True)[1]
        self._people = int(self._participants.max()) + 1
        self._min_people = min(MIN_PARTICIPANTS, (self._people + 1) // 2)
        self.min_size = max(MIN_GESTURES, round(MIN_SHARE * len(participants)))

    def types(self, labels: NDArray[np.integer]) -> Bools:
        """Say of each cluster whether it is a type."""
        sizes, users = _count_members(labels.astype(np.intp, copy=False), self._participants, self._people)
        return (sizes >= self.min_size) & (users >= self._min_people)


@kernel(allocates=True, nogil=True)
def _count_members(labels: Ints, participants: Ints, people: int) -> tuple[Ints, Ints]:
    """Return each cluster's number of points, and of participants."""
    clusters = labels.max() + 1
    sizes, users = np.zeros(clusters, np.intp), np.zeros(clusters, np.intp)
    seen = np.zeros((clusters, people), np.bool_)
    for at in range(len(labels)):
        label, person = labels[at], participants[at]
        sizes[label] += 1
        users[label] += not seen[label, person]
        seen[label, person] = True
    return sizes, users
