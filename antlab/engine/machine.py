"""Array types, and the few machine operations that Numba has no name for."""

from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint32]
Bits = NDArray[np.uint64]
Indices = NDArray[np.int64]
Floats = NDArray[np.float64]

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
