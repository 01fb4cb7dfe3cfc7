"""Short vectors for Numba's compiled code, which LLVM fits to any processor's registers.

In a plain loop over several running sums, each sum passes through memory at every step. A `Vector` holds them in
registers. It supports +, -, *, /, `maximum` and `minimum`, with another vector or with a number.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

_CACHE_LINE = 64


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Return zeros that start on a cache line. A vector that straddles two lines takes twice as long to read."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def aligned(values: NDArray[Any]) -> NDArray[Any]:
    """Return a C-contiguous copy that starts on a cache line."""
    copy = aligned_zeros(values.shape, values.dtype)
    copy[...] = values
    return copy


class Vector(types.Type):
    """The Numba type of `lanes` floating-point numbers."""

    def __init__(self, dtype: types.Float, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _as_vector(context: Any, builder: Any, value: Any, given: Any, vector: Vector) -> Any:
    """Return a vector as it is, and a number repeated in every lane."""
    if isinstance(given, Vector):
        return value
    zeros, lane_0 = context.get_value_type(vector)(None), ir.VectorType(ir.IntType(32), vector.lanes)(None)
    first = builder.insert_element(zeros, context.cast(builder, value, given, vector.dtype), ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, lane_0)


def _address(context: Any, builder: Any, signature: Any, values: Any, vector: Vector) -> Any:
    """Return the address of matrix[row, column], which are the first three arguments."""
    matrix = context.make_array(signature.args[0])(context, builder, values[0])
    index = [context.cast(builder, values[at], signature.args[at], types.intp) for at in (1, 2)]
    element = cgutils.get_item_pointer(context, builder, signature.args[0], matrix, index)
    return builder.bitcast(element, context.get_value_type(vector).as_pointer())


def _load(typing: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """Return matrix[row, column : column + lanes]. The matrix is C-contiguous; bounds are not checked."""
    if not isinstance(lanes, types.IntegerLiteral) or matrix.layout != "C":
        return None
    vector = Vector(matrix.dtype, lanes.literal_value)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, vector), align=1)

    return vector(matrix, row, column, lanes), build


def _store(typing: Any, matrix: Any, row: Any, column: Any, vector: Any) -> Any:
    """Write the vector into the matrix, from [row, column] on."""
    if vector.dtype != matrix.dtype or matrix.layout != "C":
        return None

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[3], _address(context, builder, signature, values, vector), align=1)
        return context.get_dummy_value()

    return types.void(matrix, row, column, vector), build


def _full(typing: Any, lanes: Any, number: Any) -> Any:
    """Return a vector with the floating-point number in every lane."""
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    vector = Vector(number, lanes.literal_value)
    return vector(lanes, number), lambda context, builder, _, values: _as_vector(
        context, builder, values[1], number, vector
    )


def _sqrt(typing: Any, vector: Any) -> Any:
    """Return the square root of each lane."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = values[0].type
        name = f"llvm.sqrt.v{vector.lanes}f{vector.dtype.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind, [kind]), name), values)

    return vector(vector), build


def _total(typing: Any, vector: Any) -> Any:
    """Return the sum of the lanes, whose number is a power of two."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        terms = [builder.extract_element(values[0], ir.IntType(32)(lane)) for lane in range(vector.lanes)]
        while len(terms) > 1:
            terms = [builder.fadd(a, b) for a, b in zip(terms[::2], terms[1::2], strict=True)]
        return terms[0]

    return vector.dtype(vector), build


def _where_greater(typing: Any, first: Any, second: Any, number: Any, otherwise: Any) -> Any:
    """Return the number in the lanes where the first vector is greater than the second, and else the last vector."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        chosen = _as_vector(context, builder, values[2], number, otherwise)
        return builder.select(builder.fcmp_ordered(">", values[0], values[1]), chosen, values[3])

    return otherwise(first, second, number, otherwise), build


def _lane_by_lane(instruction: Callable[[Any, Any, Any], Any]) -> Any:
    """Return a function of a vector, and of a vector or a number."""

    def typed(typing: Any, vector: Any, other: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return instruction(builder, values[0], _as_vector(context, builder, values[1], other, vector))

        return vector(vector, other), build

    return intrinsic(typed)


def _define_operator(symbols: list[Any], instruction: str) -> None:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        other = _as_vector(context, builder, values[1], signature.args[1], signature.args[0])
        # "contract" lets a product and a sum become one instruction.
        return getattr(builder, instruction)(values[0], other, flags=["contract"])

    for symbol in symbols:
        type_callable(symbol)(lambda _: lambda vector, other: vector if isinstance(vector, Vector) else None)
        lower_builtin(symbol, Vector, types.Any)(build)


load: Any = intrinsic(prefer_literal=True)(_load)
store: Any = intrinsic(_store)
full: Any = intrinsic(prefer_literal=True)(_full)
sqrt: Any = intrinsic(_sqrt)
total: Any = intrinsic(_total)
where_greater: Any = intrinsic(_where_greater)
maximum = _lane_by_lane(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
minimum = _lane_by_lane(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_define_operator([operator.add, operator.iadd], "fadd")
_define_operator([operator.sub, operator.isub], "fsub")
_define_operator([operator.mul, operator.imul], "fmul")
_define_operator([operator.truediv], "fdiv")
