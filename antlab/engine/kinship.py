"""Compares children with their parents."""

from antlab.engine.jit import kernel
from antlab.engine.machine import Bytes
from antlab.engine.population import Brood
from antlab.engine.trees import opcode, span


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
