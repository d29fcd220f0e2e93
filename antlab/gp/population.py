"""A generation's trees and scores."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from antlab.arrays import Bits, Indices, Words
from antlab.gp.trees import PADDING, unpack
from antlab.problems.ant.world import words_for
from antlab.program import Program


class Brood(NamedTuple):
    nodes: Words  # the trees, end to end
    starts: Indices  # each tree's root, then the end of the last
    remaining: Indices
    errors: Bits  # a row an individual, a bit a case
    parents: Indices  # each one's first parent in the generation before, or -1
    twins: Indices  # that parent if it is sure to score the same, or -1

    def program(self, individual: int) -> Program:
        return unpack(self.nodes, int(self.starts[individual]))

    def error_table(self, cases: int) -> NDArray[np.int32]:
        """Individuals by cases. Signed and wide, so that users' arithmetic does not wrap."""
        bits = np.unpackbits(self.errors.view(np.uint8), axis=1, count=cases, bitorder="little")
        return bits.astype(np.int32)

    def first(self, count: int) -> "Brood":
        """A view of the first individuals."""
        by_individual: list[Any] = [array[:count] for array in self[2:]]
        return Brood(self.nodes, self.starts[: count + 1], *by_individual)

    def copy(self) -> "Brood":
        """A copy without the room to grow."""
        return Brood._make(array.copy() for array in self._in_use())

    def _in_use(self) -> tuple[NDArray[Any], ...]:
        return self.nodes[: self.starts[-1] + PADDING], *self[1:]

    def load(self, other: "Brood") -> None:
        self.starts[-1] = other.starts[-1]
        for ours, theirs in zip(self._in_use(), other._in_use(), strict=True):
            ours[:] = theirs


def new_brood(population: int, size_limit: int, cases: int) -> Brood:
    return Brood(
        # Room for the worst case. The system gives real memory only to the part in use.
        nodes=np.empty(population * size_limit + PADDING, np.uint32),
        starts=np.zeros(population + 1, np.int64),
        remaining=np.zeros(population, np.int64),
        errors=np.zeros((population, words_for(cases)), np.uint64),
        parents=np.full(population, -1, np.int64),
        twins=np.full(population, -1, np.int64),
    )
