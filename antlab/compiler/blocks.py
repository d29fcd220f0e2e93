"""Vector operations on a block of nodes, which LLVM fits to whatever processor it finds.

Most subtrees fit one block, so a copy has no loop whose end the processor could mispredict. Blocks
reach past the nodes that are wanted: arrays of nodes end in padding.
"""

from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from antlab.arrays import Words

BLOCK = 32
SPAN_SHIFT = 17

_WORD = ir.IntType(32)
_VECTOR = ir.VectorType(_WORD, BLOCK)
_PLACES = ir.Constant(_VECTOR, list(range(BLOCK)))


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), _VECTOR.as_pointer())


def _repeated(builder: Any, number: Any) -> Any:
    zeros = ir.Constant(_VECTOR, None)
    first = builder.insert_element(zeros, builder.trunc(number, _WORD), _WORD(0))
    return builder.shuffle_vector(first, zeros, zeros)


if TYPE_CHECKING:

    def block_max(nodes: Words, start: int, count: int, field: int) -> int:
        """The greatest `node & field` among the block's first `count` nodes."""

    def block_copy(
        source: Words, start: int, target: Words, at: int, keep: int, add: int, beyond: int
    ) -> None:
        """Copy `node & keep`, plus `add` where the node's place plus its span passes `beyond`."""

else:

    @intrinsic
    def block_max(_, nodes, start, count, field):
        def emit(context, builder, signature, arguments):
            array, start, count, field = arguments
            block = builder.load(_address(context, builder, nodes, array, start), align=4)
            wanted = builder.icmp_signed("<", _PLACES, _repeated(builder, count))
            fields = builder.and_(block, _repeated(builder, field))
            greatest = cgutils.get_or_insert_function(
                builder.module,
                ir.FunctionType(_WORD, [_VECTOR]),
                f"llvm.vector.reduce.umax.v{BLOCK}i32",
            )
            kept = builder.select(wanted, fields, ir.Constant(_VECTOR, None))
            return builder.zext(builder.call(greatest, [kept]), ir.IntType(64))

        return types.int64(nodes, *[types.int64] * 3), emit

    @intrinsic
    def block_copy(_, source, start, target, at, keep, add, beyond):
        def emit(context, builder, signature, arguments):
            from_array, start, to_array, at, *numbers = arguments
            keep, add, beyond = (_repeated(builder, number) for number in numbers)
            block = builder.load(_address(context, builder, source, from_array, start), align=4)
            spans = builder.lshr(block, ir.Constant(_VECTOR, [SPAN_SHIFT] * BLOCK))
            passes = builder.icmp_signed(">", builder.add(spans, _PLACES), beyond)
            block = builder.and_(block, keep)
            block = builder.select(passes, builder.add(block, add), block)
            builder.store(block, _address(context, builder, target, to_array, at), align=4)
            return context.get_dummy_value()

        return types.void(source, types.int64, target, *[types.int64] * 4), emit
