"""The operations of `propagation/simd.py` as LLVM's vector instructions."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

_intrinsic: Callable[[Any], Callable[..., Any]] = intrinsic
_declare: Callable[..., Any] = cgutils.get_or_insert_function

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_ALIGN = cgutils.int32_t(8)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)  # type: ignore[no-untyped-call]


_LANES = _Lanes()


def _entry(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [arguments[1]])


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.bitcast(_entry(context, builder, signature, arguments), _VECTOR.as_pointer())


def _in_all_lanes(builder: Any, value: Any) -> Any:
    lanes = ir.Constant(ir.VectorType(value.type, LANES), None)
    for lane in range(LANES):
        lanes = builder.insert_element(lanes, value, cgutils.int32_t(lane))
    return lanes


def _first_lanes(builder: Any, count: Any) -> Any:
    numbers = ir.Constant(ir.VectorType(count.type, LANES), list(range(LANES)))
    return builder.icmp_signed("<", numbers, _in_all_lanes(builder, count))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(_declare(builder.module, kind, name), arguments)


@_intrinsic
def zeros(_: Any) -> Any:
    return _LANES(), lambda *_: ir.Constant(_VECTOR, None)


@_intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return _LANES(array, types.int64), generate


@_intrinsic
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)

    return types.void(array, types.int64, _LANES), generate


@_intrinsic
def load_some(_: Any, array: Any, at: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        mask, others = _first_lanes(builder, arguments[2]), ir.Constant(_VECTOR, None)
        return _call(builder, "llvm.masked.load.v8f64.p0", _VECTOR, address, _ALIGN, mask, others)

    return _LANES(array, types.int64, types.int64), generate


@_intrinsic
def store_some(_: Any, array: Any, at: Any, count: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        mask, name = _first_lanes(builder, arguments[2]), "llvm.masked.store.v8f64.p0"
        _call(builder, name, ir.VoidType(), arguments[3], address, _ALIGN, mask)

    return types.void(array, types.int64, types.int64, _LANES), generate


@_intrinsic
def position(_: Any, positions: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(_entry(context, builder, signature, arguments), "unordered", 4)

    return types.uint32(positions, types.int64), generate


@_intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _entry(context, builder, signature, arguments)
        for_reading_data = map(cgutils.int32_t, (0, 3, 1))
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, *for_reading_data)

    return types.void(array, types.int64), generate


@_intrinsic
def add_scaled(_: Any, total: Any, lanes: Any, factor: Any) -> Any:
    """total + lanes * factor"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        factors = _in_all_lanes(builder, arguments[2])
        product = builder.fmul(arguments[1], factors, flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return _LANES(_LANES, _LANES, types.float64), generate


@_intrinsic
def add_product(_: Any, total: Any, lanes: Any, factors: Any) -> Any:
    """total + lanes * factors"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.fmul(arguments[1], arguments[2], flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return _LANES(_LANES, _LANES, _LANES), generate
