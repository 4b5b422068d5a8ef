"""Eight numbers at a time. The compiler does not vectorise loops as short as a table's rows.

These are the operations as the interpreter runs them. `simd_intrinsics.py` has them for numba.
"""

import numpy as np

from jtdesk.inference.jit import intrinsic
from jtdesk.model.arrays import Floats

LANES = 8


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
def add_scaled(total: Floats, lanes: Floats, factor: float) -> Floats:
    return total + lanes * factor


@intrinsic
def add_product(total: Floats, lanes: Floats, factors: Floats) -> Floats:
    return total + lanes * factors
