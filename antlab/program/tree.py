"""A program as plain data. Nothing here recurses, so depth is no danger."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from antlab import limits
from antlab.errors import InputError
from antlab.problems.ant.primitives import ARITY, CHOOSER, NAMES, NEUT_PROGN

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, repr=False)
class Program:
    """An immutable tree. A node is named by its index in prefix order; the root is 0."""

    genes: bytes

    def __post_init__(self) -> None:
        limits.check("the program's size", self.size, limits.PROGRAM_SIZE)
        limits.check("the program's depth", self.depth, limits.PROGRAM_DEPTH)

    @property
    def size(self) -> int:
        """The number of nodes, choosers too."""
        return len(self.genes)

    @property
    def depth(self) -> int:
        """The number of levels: 1 for a lone terminal."""
        return max(self.levels)

    @cached_property
    def levels(self) -> tuple[int, ...]:
        """Each node's level: 1 for the root."""
        levels, open_slots, after_neut = [], [1], False
        for gene in self.genes:
            if not open_slots or gene >= len(ARITY) or (gene >= CHOOSER) != after_neut:
                raise InputError("the nodes do not form a program.")
            levels.append(level := open_slots.pop())
            if ARITY[gene]:
                open_slots += [level + 1] * ARITY[gene]
            after_neut = gene == NEUT_PROGN
        if open_slots:
            raise InputError("the nodes do not form a program.")
        return tuple(levels)

    @cached_property
    def ends(self) -> tuple[int, ...]:
        """For each node, the index just past its subtree."""
        ends = [0] * self.size
        for node in reversed(range(self.size)):
            end = node + 1
            for _ in range(ARITY[self.genes[node]]):
                end = ends[end]
            ends[node] = end
        return tuple(ends)

    @cached_property
    def inactive(self) -> tuple[bool, ...]:
        """For each node, whether a chooser switches it off."""
        import numpy as np

        genes, ends = np.frombuffer(self.genes, np.uint8), np.array(self.ends)
        return tuple(switched_off(genes, ends).tolist())

    def name(self, node: int) -> str:
        return NAMES[self.genes[node]]

    def children(self, node: int) -> list[int]:
        children, child = [], node % self.size + 1
        while child < self.ends[node]:
            children.append(child)
            child = self.ends[child]
        return children

    def subtree(self, node: int) -> "Program":
        return Program(self.genes[node : self.ends[node]])

    def replace(self, node: int, subtree: "Program") -> "Program":
        """A copy with `subtree` in place of the subtree at `node`."""
        return Program(self.genes[:node] + subtree.genes + self.genes[self.ends[node] :])

    def relabel(self, node: int, name: str) -> "Program":
        """A copy in which `node` is `name`, which must take as many arguments."""
        if name not in NAMES or ARITY[NAMES.index(name)] != ARITY[self.genes[node]]:
            raise InputError(f"{self.name(node)} cannot become {name}.")
        return Program(self.genes[:node] + bytes([NAMES.index(name)]) + self.genes[node + 1 :])

    def __str__(self) -> str:
        words, levels = [], self.levels
        for gene, level, next_level in zip(self.genes, levels, [*levels[1:], 1], strict=True):
            name = NAMES[gene]
            words.append(f"({name}" if ARITY[gene] else name + ")" * (level - next_level))
        return " ".join(words)

    def __repr__(self) -> str:
        return f"antlab.parse({str(self)!r})"


def switched_off(genes: "NDArray[np.uint8]", ends: "NDArray[np.int64]") -> "NDArray[np.bool_]":
    """Which nodes choosers switch off, in one tree or in many laid end to end."""
    import numpy as np  # here, so that `antlab --help` does without it

    choosers = np.flatnonzero(genes >= CHOOSER)
    first, second = choosers + 1, ends[choosers + 1]
    off = np.concatenate([first[genes[choosers] & 1 == 0], second[genes[choosers] & 2 == 0]])
    room = len(genes) + 1
    opened = np.bincount(off, minlength=room) - np.bincount(ends[off], minlength=room)
    return np.cumsum(opened[:-1]) > 0
