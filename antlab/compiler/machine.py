"""The few machine operations that Numba has no name for."""

from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

if TYPE_CHECKING:

    def unsigned(value: Any) -> int: ...
    def signed(value: Any) -> int: ...
    def count_ones(word: int) -> int: ...
    def lowest_one(word: int) -> int: ...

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
