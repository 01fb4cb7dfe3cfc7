"""What a user chooses about a sweep."""

from dataclasses import dataclass
from numbers import Integral

from analysis.errors import InputError

GRIDS = ("quick", "standard", "full")
AGGREGATIONS = ("footrule", "kendall")
MAX_CLUSTERS = 100
# Every pair of points has a distance. At this size a worker stays well under 2 GB.
MAX_SAMPLE_SIZE = 5000


@dataclass(frozen=True)
class SweepSettings:
    """JSON values only, so that `dataclasses.asdict` stores them and `SweepSettings(**stored)` reads them."""

    grid: str = "standard"
    max_k: int = 40
    seed: int = 0
    sample_size: int = 3000
    aggregation: str = "footrule"

    def __post_init__(self) -> None:
        for name, choices in (("grid", GRIDS), ("aggregation", AGGREGATIONS)):
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
        for name, low, high in (
            ("max_k", 2, MAX_CLUSTERS),
            ("seed", 0, 2**32 - 1),
            ("sample_size", 10, MAX_SAMPLE_SIZE),
        ):
            value = getattr(self, name)
            if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
                raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}.")
            object.__setattr__(self, name, int(value))
