"""Vector operations on a block of words, which LLVM fits to whatever processor it finds.

Most subtrees fit one block, so a copy has no loop whose end the processor could mispredict. Blocks
reach past the nodes that are wanted: arrays of nodes end in padding.
"""

from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from antlab.arrays import Bits, Words

BLOCK = 32  # nodes
SPAN_SHIFT, SPAN_BITS = 17, 0x7FFF
ROW_BLOCK = 8  # words of cases


class _Vectors:
    """Emits instructions on blocks of an array's words."""

    def __init__(self, context: Any, builder: Any, array_type: Any, length: int = BLOCK) -> None:
        self.context, self.builder, self.array_type = context, builder, array_type
        self.word = ir.IntType(array_type.dtype.bitwidth)
        self.type = ir.VectorType(self.word, length)
        self.zeros = ir.Constant(self.type, None)
        self.places = ir.Constant(self.type, list(range(length)))

    def _address(self, array: Any, index: Any) -> Any:
        data = self.context.make_array(self.array_type)(self.context, self.builder, array).data
        return self.builder.bitcast(self.builder.gep(data, [index]), self.type.as_pointer())

    def load(self, array: Any, index: Any) -> Any:
        return self.builder.load(self._address(array, index), align=4)

    def store(self, block: Any, array: Any, index: Any) -> None:
        self.builder.store(block, self._address(array, index), align=4)

    def repeated(self, number: Any) -> Any:
        word = (
            self.word(number) if isinstance(number, int) else self.builder.trunc(number, self.word)
        )
        first = self.builder.insert_element(self.zeros, word, ir.IntType(32)(0))
        everywhere = ir.Constant(ir.VectorType(ir.IntType(32), self.type.count), None)
        return self.builder.shuffle_vector(first, self.zeros, everywhere)


if TYPE_CHECKING:

    def block_max(nodes: Words, start: int, count: int, field: int) -> int:
        """The greatest `node & field` among the block's first `count` nodes."""

    def block_copy(
        source: Words, start: int, target: Words, at: int, keep: int, add: int, beyond: int
    ) -> None:
        """Copy `node & keep`, plus `add` where the node's place plus its span passes `beyond`."""

    def block_choose(
        rows: Bits, test: int, then: int, otherwise: int, flip: int, negate: int, at: int
    ) -> None:
        """Bit by bit, write `(then ^ flip if test else otherwise) ^ negate`, given their places."""

else:

    @intrinsic
    def block_max(_, nodes, start, count, field):
        def emit(context, builder, signature, arguments):
            array, start, count, field = arguments
            vectors = _Vectors(context, builder, nodes)
            wanted = builder.icmp_signed("<", vectors.places, vectors.repeated(count))
            fields = builder.and_(vectors.load(array, start), vectors.repeated(field))
            greatest = cgutils.get_or_insert_function(
                builder.module,
                ir.FunctionType(vectors.word, [vectors.type]),
                f"llvm.vector.reduce.umax.v{BLOCK}{vectors.word}",
            )
            kept = builder.select(wanted, fields, vectors.zeros)
            return builder.zext(builder.call(greatest, [kept]), ir.IntType(64))

        return types.int64(nodes, *[types.int64] * 3), emit

    @intrinsic
    def block_copy(_, source, start, target, at, keep, add, beyond):
        def emit(context, builder, signature, arguments):
            from_array, start, to_array, at, *numbers = arguments
            vectors = _Vectors(context, builder, source)
            keep, add, beyond = map(vectors.repeated, numbers)
            block = vectors.load(from_array, start)
            spans = builder.lshr(block, vectors.repeated(SPAN_SHIFT))
            ends = builder.add(builder.and_(spans, vectors.repeated(SPAN_BITS)), vectors.places)
            block, passes = builder.and_(block, keep), builder.icmp_signed(">", ends, beyond)
            vectors.store(builder.select(passes, builder.add(block, add), block), to_array, at)
            return context.get_dummy_value()

        return types.void(source, types.int64, source, *[types.int64] * 4), emit

    @intrinsic
    def block_choose(_, rows, test, then, otherwise, flip, negate, at):
        def emit(context, builder, signature, arguments):
            array, *starts, flip, negate, at = arguments
            vectors = _Vectors(context, builder, rows, ROW_BLOCK)
            test, then, otherwise = (vectors.load(array, start) for start in starts)
            differences = builder.xor(builder.xor(then, vectors.repeated(flip)), otherwise)
            chosen = builder.xor(builder.and_(test, differences), otherwise)
            vectors.store(builder.xor(chosen, vectors.repeated(negate)), array, at)
            return context.get_dummy_value()

        return types.void(rows, *[types.int64] * 6), emit
