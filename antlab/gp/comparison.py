"""Compares individuals with each other, for the measures that are taken on request."""

from antlab.arrays import Bits, Bytes, Floats
from antlab.compiler.jit import kernel
from antlab.compiler.machine import count_ones
from antlab.gp.population import Brood
from antlab.gp.trees import opcode, span


@kernel
def mark_changed(brood: Brood, elders: Brood, changed: Bytes) -> None:
    """Mark the children whose tree is not their parent's."""
    for child in range(len(changed)):
        if brood.parents[child] >= 0:
            root, other = brood.starts[child], elders.starts[brood.parents[child]]
            size, node = span(brood.nodes, root), 0
            while node < size and opcode(brood.nodes, root + node) == opcode(
                elders.nodes, other + node
            ):
                node += 1
            changed[child] = node < size


@kernel
def count_differences(rows: Bits, distances: Floats) -> None:
    """Manhattan distances between rows of bits, in the order of SciPy's `pdist`."""
    pair = 0
    for one in range(len(rows)):
        for other in range(one + 1, len(rows)):
            total = 0
            for word in range(rows.shape[1]):
                total += count_ones(rows[one, word] ^ rows[other, word])
            distances[pair] = total
            pair += 1
