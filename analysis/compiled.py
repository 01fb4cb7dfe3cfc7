"""The two decorators of code that Numba compiles. Each takes the options of `numba.njit`.

Compiling delays the first analysis after an install. Two habits keep it short. A kernel's caller makes its arrays,
since Numba compiles `np.zeros` anew for each type and shape, and counts references to what it makes. And a subroutine
with one caller is best given `inline="always"`, or it is optimised alone and then again within that caller.

Numba notices a change to a kernel's own file only. After changing what it calls in another, such as `simd`, delete the
caches (`*.nbi`).
"""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

# The last three are stated, since otherwise a function takes them from whichever caller happens to compile it first.
_DEFAULTS: dict[str, Any] = {"no_cfunc_wrapper": True, "fastmath": False, "error_model": "python", "forceinline": False}


def kernel(*, allocates: bool = False, **options: Any) -> Callable[[Function], Function]:
    """Compile a function when it is first called, and keep the machine code for later processes.

    Numba refuses to make an array in it, or in its subroutines, unless it `allocates`.
    """
    return _compiled(cache=True, _nrt=allocates, **options)


def subroutine(**options: Any) -> Callable[[Function], Function]:
    """Compile a function into the kernels that call it. Python must not call it: it has no entry for that."""
    return _compiled(no_cpython_wrapper=True, **options)


def _compiled(**options: Any) -> Any:
    return njit(**_DEFAULTS | options)
