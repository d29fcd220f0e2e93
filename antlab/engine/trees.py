"""Trees as the engine holds them: prefix order, one 32-bit word a node.

A word carries the opcode, the node's level and its subtree's size (its span), so that crossover
finds a subtree's end and depth without walking the tree.
"""

import numpy as np

from antlab.engine.jit import inline, kernel
from antlab.engine.machine import Bytes, Indices, Words, signed, unsigned
from antlab.program import Program, opcodes

ARITY = np.array(opcodes.ARITY, np.int64)
OPCODE = 0xF
ONE_LEVEL = 1 << 5
ONE_SPAN = 1 << 17
PADDING = 64  # spare words after the last tree: kernels read and write a little past an end


@inline
def opcode(nodes: Words, node: int) -> int:
    return signed(nodes[unsigned(node)]) & OPCODE


@inline
def level(nodes: Words, node: int) -> int:
    return signed(nodes[unsigned(node)]) >> 5 & 0xFFF


@inline
def span(nodes: Words, node: int) -> int:
    return signed(nodes[unsigned(node)]) >> 17


@inline
def set_opcode(nodes: Words, node: int, code: int) -> None:
    nodes[unsigned(node)] = nodes[unsigned(node)] & ~OPCODE | code


@inline
def height(nodes: Words, root: int) -> int:
    deepest = 0
    for node in range(root, root + span(nodes, root)):
        deepest = max(deepest, level(nodes, node))
    return deepest - level(nodes, root) + 1


@inline
def measure_spans(nodes: Words, root: int, size: int) -> None:
    """Add the spans to a tree that has only opcodes and levels."""
    for node in range(root + size - 1, root - 1, -1):
        end = node + 1
        for _ in range(ARITY[opcode(nodes, node)]):
            end += span(nodes, end)
        nodes[unsigned(node)] += (end - node) * ONE_SPAN


@inline
def copy_nodes(source: Words, start: int, count: int, target: Words, at: int, add: int) -> None:
    for offset in range(count):
        target[unsigned(at + offset)] = source[unsigned(start + offset)] + add


@inline
def graft(host: Words, root: int, point: int, donor: Words, cut: int, out: Words, at: int) -> None:
    """Write the tree at `root` to `out`, with the subtree at `cut` in place of that at `point`."""
    removed, added, before = span(host, point), span(donor, cut), point - root
    for offset in range(before):
        is_ancestor = offset + span(host, root + offset) > before
        growth = (added - removed) * ONE_SPAN * is_ancestor
        out[unsigned(at + offset)] = host[unsigned(root + offset)] + growth
    sinking = (level(host, point) - level(donor, cut)) * ONE_LEVEL
    copy_nodes(donor, cut, added, out, at + before, sinking)
    after = span(host, root) - before - removed
    copy_nodes(host, point + removed, after, out, at + before + added, 0)


@kernel
def load_trees(genes: Bytes, starts: Indices, nodes: Words) -> None:
    """Turn rows of opcodes into the engine's trees."""
    for tree in range(len(starts) - 1):
        root, end = starts[tree], starts[tree + 1]
        for node in range(root, end):
            nodes[node] = genes[node] + ONE_LEVEL
        measure_spans(nodes, root, end - root)
        for node in range(root, end):
            child = node + 1
            for _ in range(ARITY[opcode(nodes, node)]):
                nodes[child] += level(nodes, node) * ONE_LEVEL
                child += span(nodes, child)


def pack(programs: list[Program]) -> tuple[Words, Indices]:
    """The programs' nodes end to end, and where each starts."""
    starts = np.cumsum([0, *(program.size for program in programs)], dtype=np.int64)
    nodes = np.zeros(starts[-1] + PADDING, np.uint32)
    load_trees(np.frombuffer(b"".join(p.genes for p in programs), np.uint8), starts, nodes)
    return nodes, starts


def unpack(nodes: Words, root: int = 0) -> Program:
    size = int(nodes[root]) // ONE_SPAN
    return Program((nodes[root : root + size] & OPCODE).astype(np.uint8).tobytes())
