"""How kernels are compiled: cached on disk, and releasing the GIL.

numba checks a cached kernel against its own file only. After editing a kernel that another file
calls, delete the `*.nbi` files under this package.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Infinities stay meaningful, since log space writes zero as -inf. Counting references would cost
# more than multiplying a small table, and code that allocates nothing can do without.
_HOT = {"fastmath": {"contract", "nnan", "nsz", "reassoc"}, "_nrt": False}


def _decorator(**options: Any) -> Callable[[_Function], _Function]:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    decorate = numba.njit(**options)
    return cast(Callable[[_Function], _Function], decorate)


kernel = _decorator(cache=True)
"""May allocate arrays."""

hot_kernel = _decorator(cache=True, **_HOT)
"""Allocates nothing."""

routine = _decorator(no_cpython_wrapper=True, **_HOT)
"""Allocates nothing, and only kernels may call it."""

inlined = _decorator(no_cpython_wrapper=True, forceinline=True, **_HOT)
"""A routine without a call, which would copy seven words for every array that it is given."""

pasted = _decorator(inline="always")
"""Compiled as part of its caller, and so free to return a view."""


def constant(value: int) -> int:
    """An integer for kernels. They would be compiled anew for each plain one passed to them."""
    return cast(int, np.int64(value))
