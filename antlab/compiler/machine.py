"""The few machine operations that Numba has no name for."""

from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from antlab.compiler.jit import inline

if TYPE_CHECKING:

    def unsigned(value: Any) -> int: ...
    def signed(value: Any) -> int: ...
    def count_ones(word: int) -> int: ...
    def lowest_one(word: int) -> int: ...
    def as_float(word: Any) -> float:
        """The float that has these 64 bits."""

    def as_word(number: float) -> int: ...
    def take_ticket(counter: Any) -> int:
        """`counter[0]`, which it raises by one. No two threads get the same."""

    def either(condition: Any, one: int, other: int) -> int:
        """`one if condition else other`, without a branch for the processor to mispredict."""

else:
    unsigned = np.uint64
    signed = np.int64

    @intrinsic
    def count_ones(_, word):
        return types.int64(types.uint64), lambda _, builder, __, args: builder.ctpop(args[0])

    @intrinsic
    def lowest_one(_, word):
        def emit(_, builder, __, args):
            return builder.cttz(args[0], ir.Constant(ir.IntType(1), 0))

        return types.int64(types.uint64), emit

    @intrinsic
    def as_float(_, word):
        def emit(_, builder, __, args):
            return builder.bitcast(args[0], ir.DoubleType())

        return types.float64(types.uint64), emit

    @intrinsic
    def as_word(_, number):
        def emit(_, builder, __, args):
            return builder.bitcast(args[0], ir.IntType(64))

        return types.uint64(types.float64), emit

    @intrinsic
    def either(_, condition, one, other):
        def emit(_, builder, __, args):
            choice = builder.select(*args)
            choice.set_metadata("unpredictable", builder.module.add_metadata([]))
            return choice

        return types.int64(types.boolean, types.int64, types.int64), emit

    @intrinsic
    def take_ticket(_, counter):
        def emit(context, builder, __, args):
            data = context.make_array(counter)(context, builder, args[0]).data
            return builder.atomic_rmw("add", data, ir.IntType(64)(1), "monotonic")

        return types.int64(counter), emit


@inline
def bits_below(count: int) -> int:
    """A word whose lowest `count` bits are set. The count may be anything."""
    return ~unsigned(0) >> unsigned(max(0, 64 - count)) if count > 0 else unsigned(0)
