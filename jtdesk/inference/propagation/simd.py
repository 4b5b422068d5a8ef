"""Eight numbers at a time. The compiler does not vectorise loops as short as a table's rows.

These are the operations as the interpreter runs them. `simd_intrinsics.py` has them for numba.
"""

import numpy as np
from numpy.typing import NDArray

from jtdesk.inference.jit import intrinsic
from jtdesk.model.arrays import Floats

LANES = 8


def aligned(cells: int) -> Floats:
    """Starts on a cache line. A vector that straddles two takes twice as long to store."""
    space = np.empty(cells + 7)
    return space[-space.ctypes.data // 8 % 8 :][:cells]


@intrinsic
def zeros() -> Floats:
    return np.zeros(LANES)


@intrinsic
def load(array: Floats, at: int) -> Floats:
    return array[at : at + LANES]


@intrinsic
def store(array: Floats, at: int, lanes: Floats) -> None:
    array[at : at + LANES] = lanes


@intrinsic
def load_some(array: Floats, at: int, count: int) -> Floats:
    """The other lanes are zero, and nothing is read for them."""
    return np.concatenate([array[at : at + count], np.zeros(LANES - count)])


@intrinsic
def store_some(array: Floats, at: int, count: int, lanes: Floats) -> None:
    array[at : at + count] = lanes[:count]


@intrinsic
def position(positions: NDArray[np.uint32], at: int) -> int:
    """A loop that reads by this is not vectorised. Its gathers would be slower than plain loads."""
    return int(positions[at])


@intrinsic
def prefetch(array: Floats, at: int) -> None:
    """Ask for the cache line that holds this entry."""


@intrinsic
def add_scaled(total: Floats, lanes: Floats, factor: float) -> Floats:
    return total + lanes * factor


@intrinsic
def add_product(total: Floats, lanes: Floats, factors: Floats) -> Floats:
    return total + lanes * factors
