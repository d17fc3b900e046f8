"""Eight numbers that the processor works on at once, as a type that numba can compile.

Lanes add, multiply and divide like a small array, so the one recursion runs on them unchanged. numba does
vectorise loops by itself, but for loops this short its checks cost more than the work.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import lower_builtin, lower_cast, models, register_jitable, register_model, type_callable

LANES = 8


@register_jitable
def table(rows: int, columns: int) -> np.ndarray:
    """Zeros, placed so that no lanes straddle two lines of the cache. `columns` is a multiple of LANES."""
    size = rows * columns
    room = np.zeros(size + LANES)
    first = (LANES - room.ctypes.data // 8 % LANES) % LANES
    return room[first : first + size].reshape(rows, columns)


def load(table: np.ndarray, row: int, column: int) -> Any:
    """The eight numbers from table[row, column] on. Compiled, nothing checks that they exist."""
    return table[row, column : column + LANES].copy()


def store(table: np.ndarray, row: int, column: int, lanes: Any) -> None:
    """Put them back, or put one number in all eight places."""
    table[row, column : column + LANES] = lanes


# The rest tells numba how to compile those two, and the arithmetic.


class LanesType(types.Type):
    def can_convert_from(self, context: Any, other: Any) -> Conversion | None:
        return Conversion.safe if isinstance(other, types.Number) else None


LANES_TYPE, VECTOR = LanesType("lanes"), ir.VectorType(ir.DoubleType(), LANES)
PLACE = types.float64[:, ::1], types.intp, types.intp
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))
type_callable(load)(lambda context: lambda table, row, column: LANES_TYPE(*PLACE))
type_callable(store)(lambda context: lambda table, row, column, lanes: types.none(*PLACE, LANES_TYPE))


@lower_cast(types.Number, LanesType)
def _repeat(context: Any, builder: Any, kind: Any, _: Any, number: Any) -> Any:
    number = context.cast(builder, number, kind, types.float64)
    first = builder.insert_element(VECTOR(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _address(context: Any, builder: Any, arguments: list) -> Any:
    table = context.make_array(PLACE[0])(context, builder, arguments[0])
    first = cgutils.get_item_pointer(context, builder, PLACE[0], table, arguments[1:3])
    return builder.bitcast(first, VECTOR.as_pointer())


@lower_builtin(load, *PLACE)
def _load(context: Any, builder: Any, _: Any, arguments: list) -> Any:
    return builder.load(_address(context, builder, arguments), align=8)


@lower_builtin(store, *PLACE, LanesType)
def _store(context: Any, builder: Any, _: Any, arguments: list) -> Any:
    builder.store(arguments[3], _address(context, builder, arguments), align=8)
    return context.get_dummy_value()


def _define(operation: Callable, emit: Callable) -> None:
    def signature(left: Any, right: Any) -> Any:
        return LANES_TYPE(LANES_TYPE, LANES_TYPE) if LANES_TYPE in (left, right) else None

    type_callable(operation)(lambda context: signature)
    lower_builtin(operation, LanesType, LanesType)(lambda context, builder, _, pair: emit(builder, *pair))


def _power(builder: Any, *pair: Any) -> Any:
    kind = ir.FunctionType(VECTOR, [VECTOR, VECTOR])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.pow.v{LANES}f64"), pair)


FUSED = ["contract"]  # a product and a sum may become one instruction
_define(operator.add, lambda builder, *pair: builder.fadd(*pair, flags=FUSED))
_define(operator.sub, lambda builder, *pair: builder.fsub(*pair, flags=FUSED))
_define(operator.mul, lambda builder, *pair: builder.fmul(*pair, flags=FUSED))
_define(operator.truediv, lambda builder, *pair: builder.fdiv(*pair))
_define(operator.pow, _power)
