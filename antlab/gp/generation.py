"""The generation loop: select, vary, score, and note the figures."""

from typing import NamedTuple

import numpy as np

from antlab.arrays import Bits, Floats, Indices, Words
from antlab.compiler.jit import inline, kernel
from antlab.compiler.machine import signed
from antlab.gp.groups import group
from antlab.gp.population import Brood
from antlab.gp.rules import Rules
from antlab.gp.selection import Selector, select
from antlab.gp.trees import PADDING, copy_nodes, span
from antlab.gp.variation import Nursery, breed
from antlab.problems.ant.scoring import Scorer, score

# The figures that kernels write for each generation. The last only where a row has room for it.
FIGURES = ("best", "mean", "size", "error_diversity")
_BEST, _MEAN, _SIZE, _ERROR_DIVERSITY = range(4)
REMAINING, FOUND_IN, COST = range(3)


class Champion(NamedTuple):
    """The first individual to reach the run's best score."""

    nodes: Words
    facts: Indices  # its food REMAINING, the generation FOUND_IN, and its COST in individuals


def new_champion(size_limit: int) -> Champion:
    return Champion(np.zeros(size_limit + PADDING, np.uint32), np.array([1 << 60, 0, 0], np.int64))


@inline
def crown(brood: Brood, individual: int, generation: int, cost: int, champion: Champion) -> None:
    """Make the individual the champion, if it is better."""
    if brood.remaining[individual] < champion.facts[REMAINING]:
        root = brood.starts[individual]
        copy_nodes(brood.nodes, root, span(brood.nodes, root), champion.nodes, 0)
        champion.facts[REMAINING] = brood.remaining[individual]
        champion.facts[FOUND_IN], champion.facts[COST] = generation, cost


@kernel
def review(
    brood: Brood,
    generation: int,
    cost: int,
    selector: Selector,
    champion: Champion,
    figures: Floats,
) -> None:
    """Write the brood's figures, and crown its best if that beats the champion."""
    population, best, total = len(brood.remaining), 1 << 60, 0
    for individual in range(population):
        best = min(best, brood.remaining[individual])
        total += brood.remaining[individual]
    figures[_BEST], figures[_MEAN] = best, total / population
    figures[_SIZE] = brood.starts[population] / population
    if len(figures) > _ERROR_DIVERSITY:
        distinct = group(brood.errors, selector.all_cases, selector.groups)
        figures[_ERROR_DIVERSITY] = distinct / population
    first = 0
    while brood.remaining[first] != best:
        first += 1
    crown(brood, first, generation, cost, champion)


@kernel
def evolve(
    rng: Bits,
    rules: Rules,
    generation: int,
    selector: Selector,
    nursery: Nursery,
    scorer: Scorer,
    elders: Brood,
    brood: Brood,
    picks: Indices,
    champion: Champion,
    figures: Floats,
) -> int:
    """Breed a generation for each row of `figures`, the two broods taking turns.

    Returns how many were bred. The stages are those that Python calls when it needs a say.
    """
    for row in range(len(figures)):
        generation += 1
        select(rng, rules, generation, selector, elders, picks)
        breed(rng, rules, nursery, elders, picks, brood)
        score(scorer, brood, elders, signed(0), len(brood.remaining))
        cost = generation * len(brood.remaining)
        review(brood, generation, cost, selector, champion, figures[row])
        if rules.stop_on_solution and champion.facts[REMAINING] == 0:
            return row + 1
        elders, brood = brood, elders
    return len(figures)
