"""An exponential that compiled loops can vectorise, which they cannot do with the C library's."""

import math
from typing import Any

import numpy as np

from analysis.compiled import subroutine

# exp(-x) stops falling here: processors are slow on the tiniest numbers.
MAX_EXPONENT = 50
_TAYLOR = tuple(np.float32(1 / math.factorial(power)) for power in range(7, 0, -1))

_inlined = subroutine(fastmath={"contract", "nnan", "nsz"}, error_model="numpy", forceinline=True)


@_inlined
def expm1(x: Any) -> Any:
    """Return exp(x) - 1 in the precision of x, which is clipped to 0…MAX_EXPONENT.

    Taylor's series gives it for x / 2⁷, and exp(2x) - 1 = (exp(x) - 1)(exp(x) + 1) doubles that seven times.
    """
    small = min(max(x, np.float32(0)), np.float32(MAX_EXPONENT)) * np.float32(1 / 128)
    value = np.float32(0)
    for coefficient in _TAYLOR:
        value = value * small + coefficient
    value *= small
    for _ in range(7):
        value *= value + np.float32(2)
    return value


@_inlined
def decay(x: Any) -> Any:
    """Return exp(-x)."""
    return np.float32(1) / (expm1(x) + np.float32(1))
