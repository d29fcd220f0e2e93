"""Trees as the engine holds them: prefix order, one 32-bit word a node.

A word carries the opcode, the node's level and its subtree's size (its span), so that crossover
finds a subtree's end and depth without walking the tree.
"""

import numpy as np

from antlab import limits
from antlab.arrays import Bytes, Indices, Words
from antlab.compiler.blocks import BLOCK, SPAN_SHIFT, block_copy, block_max
from antlab.compiler.jit import inline, kernel, routine
from antlab.compiler.machine import signed
from antlab.problems.ant import primitives as opcodes
from antlab.problems.ant.primitives import CHOOSER, IF_FOOD_AHEAD, NEUT_PROGN
from antlab.program import Program

ARITY = np.array(opcodes.ARITY, np.int64)
OPCODE = 0xF
REACHED = 1 << 4  # a terminal that the tree's controller can run; set by compiling
BYPASSED = 1 << 5  # an else branch or a switched-off one: skipped on arriving from its left
ONE_LEVEL = 1 << 6
ONE_SPAN = 1 << SPAN_SHIFT
_LEVEL = ONE_SPAN - ONE_LEVEL
PADDING = 64  # spare words after the last tree: kernels read and write a little past an end


@inline
def opcode(nodes: Words, node: int) -> int:
    return signed(nodes[node]) & OPCODE


@inline
def level(nodes: Words, node: int) -> int:
    return signed(nodes[node] & _LEVEL) // ONE_LEVEL


@inline
def span(nodes: Words, node: int) -> int:
    return signed(nodes[node]) >> SPAN_SHIFT


@inline
def set_opcode(nodes: Words, node: int, code: int) -> None:
    nodes[node] = nodes[node] & ~OPCODE | code


@inline
def _greatest(nodes: Words, root: int, field: int) -> int:
    greatest, size = 0, span(nodes, root)
    for offset in range(0, size, BLOCK):
        greatest = max(greatest, block_max(nodes, root + offset, size - offset, field))
    return greatest


@inline
def height(nodes: Words, root: int) -> int:
    return _greatest(nodes, root, _LEVEL) // ONE_LEVEL - level(nodes, root) + 1


@inline
def may_run(nodes: Words, root: int) -> bool:
    """False only if the subtree is never entered. With a chooser it might be, and yet not act."""
    return _greatest(nodes, root, REACHED | CHOOSER) != 0


@inline
def mark_bypassed(nodes: Words, node: int) -> int:
    """Say which of the node's children are BYPASSED, and return the end of the last."""
    code, child = opcode(nodes, node), node + 1
    bypassed = 0b10 * (code == IF_FOOD_AHEAD)
    if code == NEUT_PROGN:
        bypassed = ~opcode(nodes, child) << 1
    for place in range(ARITY[code]):
        nodes[child] = nodes[child] & ~BYPASSED | (bypassed >> place & 1) * BYPASSED
        child += span(nodes, child)
    return child


@routine
def complete(nodes: Words, root: int, size: int) -> None:
    """Add the rest to a tree that has only opcodes and levels."""
    for node in range(root + size - 1, root - 1, -1):
        nodes[node] += (mark_bypassed(nodes, node) - node) * ONE_SPAN


@inline
def _copy(
    source: Words, start: int, count: int, target: Words, at: int, keep: int, add: int, beyond: int
) -> None:
    """Copy the `keep` bits, and `add` to the nodes whose subtrees end past the offset `beyond`."""
    offset = 0
    while True:
        block_copy(source, start + offset, target, at + offset, keep, add, beyond - offset)
        offset += BLOCK
        if offset >= count:
            return


@inline
def copy_nodes(source: Words, start: int, count: int, target: Words, at: int) -> None:
    _copy(source, start, count, target, at, -1, 0, 0)


@inline
def graft(host: Words, root: int, point: int, donor: Words, cut: int, out: Words, at: int) -> None:
    """Write the tree at `root` to `out`, with the subtree at `cut` in place of that at `point`."""
    removed, added, before = span(host, point), span(donor, cut), point - root
    _copy(host, root, before, out, at, -1, (added - removed) * ONE_SPAN, before)
    sinking = (level(host, point) - level(donor, cut)) * ONE_LEVEL
    _copy(donor, cut, added, out, at + before, ~REACHED, sinking, 0)
    out[at + before] = donor[cut] + sinking & ~(REACHED | BYPASSED) | host[point] & BYPASSED
    copy_nodes(host, point + removed, span(host, root) - before - removed, out, at + before + added)


@kernel
def load_trees(genes: Bytes, starts: Indices, nodes: Words) -> None:
    """Turn rows of opcodes into the engine's trees."""
    for tree in range(len(starts) - 1):
        root, end = starts[tree], starts[tree + 1]
        for node in range(root, end):
            nodes[node] = genes[node] + ONE_LEVEL
        complete(nodes, root, end - root)
        for node in range(root, end):
            child = node + 1
            for _ in range(ARITY[opcode(nodes, node)]):
                # Only trees that never breed are too deep for the field.
                nodes[child] += min(level(nodes, node), limits.EVOLVED_DEPTH) * ONE_LEVEL
                child += span(nodes, child)


def pack(programs: list[Program]) -> tuple[Words, Indices]:
    """The programs' nodes end to end, and where each starts."""
    starts = np.cumsum([0, *(program.size for program in programs)], dtype=np.int64)
    nodes = np.zeros(starts[-1] + PADDING, np.uint32)
    load_trees(np.frombuffer(bytearray().join(p.genes for p in programs), np.uint8), starts, nodes)
    return nodes, starts


def unpack(nodes: Words, root: int = 0) -> Program:
    size = int(nodes[root]) // ONE_SPAN
    return Program((nodes[root : root + size] & OPCODE).astype(np.uint8).tobytes())
