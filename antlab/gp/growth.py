"""Random trees."""

import numpy as np

from antlab.arrays import Bits, Indices, Words
from antlab.compiler.jit import kernel, routine
from antlab.compiler.rng import below, start_generation
from antlab.gp.population import Brood
from antlab.gp.rules import Rules
from antlab.gp.trees import ARITY, ONE_LEVEL, complete
from antlab.problems.ant.primitives import CHOOSER, NEUT_PROGN, TERMINALS

_TERMINALS = len(TERMINALS)


def new_slots(max_depth: int) -> Indices:
    """Room for the levels of the children that a growing tree still lacks."""
    return np.zeros(4 * max_depth, np.int64)


@routine
def grow(
    rng: Bits, rules: Rules, full: int, depth: int, room: int, slots: Indices, out: Words, at: int
) -> int:
    """Write a tree of at most `depth` levels and `room` nodes, and return its size.

    The first `full` levels hold only functions. A tree that comes out too large is drawn again.
    """
    size, open_slots, code = 0, 1, 0
    slots[0] = 1
    while open_slots:
        open_slots -= 1
        level = slots[open_slots]
        if code == NEUT_PROGN:
            code = CHOOSER + below(rng, 4)
        else:
            first = _TERMINALS * (level <= full and level < depth)
            last = _TERMINALS + rules.functions * (level < depth)
            code = rules.primitives >> 4 * (first + below(rng, last - first)) & 0xF
        out[at + size] = code + level * ONE_LEVEL
        size += 1
        for _ in range(ARITY[code]):
            slots[open_slots] = level + 1
            open_slots += 1
        if size + open_slots > room:
            size, open_slots, code = 0, 1, 0
            slots[0] = 1
    complete(out, at, size)
    return size


@kernel
def populate(rng: Bits, rules: Rules, generation: int, slots: Indices, brood: Brood) -> None:
    """Ramped half-and-half: full and grown trees in turn at each depth, a function at the root."""
    start_generation(rng, rules.seed, generation)
    depths = rules.greatest_initial_depth - rules.least_initial_depth + 1
    population = len(brood.remaining)
    for individual in range(population):
        turn = (generation - 1) * population + individual
        depth = rules.least_initial_depth + turn // 2 % depths
        full, at = depth if turn % 2 == 0 else 1, brood.starts[individual]
        size = grow(rng, rules, full, depth, rules.max_size, slots, brood.nodes, at)
        brood.starts[individual + 1] = at + size
        brood.parents[individual] = brood.twins[individual] = -1
