"""Kernels: functions that numba compiles, and caches on disk. They release the GIL.

numba is slow to import, and its first compile takes many seconds. So it is imported only when a
kernel has to run compiled, and a caller that wants an answer soon may let small work be
interpreted instead. The code is the same either way.
"""

import functools
import math
import threading
import time
from collections.abc import Callable
from operator import itemgetter
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np

from jtdesk.inference.llvm_preload import preload_llvm

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

LONGEST_INTERPRETATION = 1.0
"""Seconds, as estimated from the size of the work. Longer work waits for the compiler."""

# Some of these options are private to numba, so pyproject.toml caps its version. Infinities stay
# meaningful, since log space writes zero as -inf. Counting references would cost more than
# multiplying a small table, and code that allocates nothing can do without.
_HOT: dict[str, Any] = {"fastmath": {"contract", "nnan", "nsz", "reassoc"}, "_nrt": False}

on_compile: Callable[[], None] | None = None
"""Called before the first kernel is compiled that was not found in the cache."""

_declared: list[tuple[Any, dict[str, Any]]] = []
_declaring = threading.RLock()
_allowance = 0.0
_last_interpreted = -math.inf
_PAUSE_SECONDS, _LONGEST_WAIT = 0.2, 5.0


class _Thread(threading.local):
    is_interpreting = False
    may_interpret = True


_thread = _Thread()


def allow_interpreting(seconds: float) -> None:
    """From now on, interpret small work rather than wait for numba, for so long in all."""
    global _allowance
    _allowance = seconds


def may_interpret() -> bool:
    return _allowance > 0 and _thread.may_interpret


def compile_on_this_thread() -> None:
    """From now on, this thread waits for numba whatever the allowance."""
    _thread.may_interpret = False


def run(
    seconds: float,
    work: Callable[_Arguments, _Result],
    *arguments: _Arguments.args,
    **named: _Arguments.kwargs,
) -> _Result:
    """Do work that calls kernels, and would take about `seconds` if they were interpreted."""
    global _allowance, _last_interpreted
    if seconds > _allowance or seconds > LONGEST_INTERPRETATION or not may_interpret():
        return work(*arguments, **named)
    _allowance -= seconds
    was_interpreting, _thread.is_interpreting = _thread.is_interpreting, True
    try:
        with np.errstate(all="ignore"):
            return work(*arguments, **named)
    finally:
        _thread.is_interpreting, _last_interpreted = was_interpreting, time.monotonic()


def _compiled(function: Any) -> Any:
    """numba's version of a kernel, which can call all those that are declared by now."""
    preload_llvm()
    from jtdesk.inference import numba_setup

    with _declaring:
        while _declared:
            numba_setup.prepare(*_declared.pop(), _before_compiling)
    return function.dispatcher


def _before_compiling() -> None:
    """Compiling holds the GIL for most of a minute, so interpreted work gets to finish first."""
    global on_compile
    deadline = time.monotonic() + _LONGEST_WAIT
    while _allowance == math.inf and time.monotonic() < min(
        _last_interpreted + _PAUSE_SECONDS, deadline
    ):
        time.sleep(_PAUSE_SECONDS)
    announce, on_compile = on_compile, None
    if announce is not None:
        announce()


def _routine(**options: Any) -> Callable[[_Function], _Function]:
    def declare(function: _Function) -> _Function:
        with _declaring:
            _declared.append((function, options))
        return function

    return declare


def _kernel(has_fixed_types: bool = False, **options: Any) -> Callable[[_Function], _Function]:
    def declare(function: _Function) -> _Function:
        compiled = None

        @functools.wraps(function)
        def call(*arguments: Any) -> Any:
            nonlocal compiled
            if _thread.is_interpreting:
                return function(*arguments)
            if compiled is None:
                found = _compiled(call)
                if has_fixed_types:
                    found = found.compile(tuple(map(found.typeof_pyval, arguments)))
                compiled = found
            return compiled(*arguments)

        return cast(_Function, _routine(cache=True, **options)(call))

    return declare


kernel = _kernel()
"""May allocate arrays."""

hot_kernel = _kernel(**_HOT)
"""Allocates nothing."""

fixed_kernel = _kernel(has_fixed_types=True, **_HOT)
"""A hot kernel whose arguments are always of the first call's types. Nothing checks that, as
working out the types of a plan's many arrays takes as long as propagating a small network."""

routine = _routine(no_cpython_wrapper=True, **_HOT)
"""Allocates nothing, and only kernels may call it."""

inlined = _routine(no_cpython_wrapper=True, forceinline=True, **_HOT)
"""A routine without a call, which would copy seven words for every array that it is given."""

pasted = _routine(inline="always")
"""Compiled as part of its caller, and so free to return a view."""

intrinsic = _routine(is_intrinsic=True)
"""Compiled from the instructions that `numba_setup` has under its name."""


def constant(value: int) -> int:
    """An integer for kernels. They would be compiled anew for each plain one passed to them."""
    return cast(int, np.int64(value))


def records(fields: list[tuple[str, type]]) -> np.dtype[np.void]:
    """A type for arrays whose fields a kernel reads as attributes, also when it is interpreted."""
    # np.record looks each field up in Python, which is half of an interpreted propagation.
    record = type("Record", (np.void,), {name: _field(name) for name, _ in fields})
    return np.dtype((record, np.dtype(fields, align=True)))


def _field(name: str) -> property:
    return property(itemgetter(name), lambda record, value: record.__setitem__(name, value))
