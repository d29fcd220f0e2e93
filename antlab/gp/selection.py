"""Picks the elite and the parents."""

from typing import NamedTuple

import numpy as np

from antlab.arrays import Bits, Floats, Indices
from antlab.compiler.jit import inline, kernel, routine
from antlab.compiler.machine import lowest_one, unsigned
from antlab.compiler.rng import below, start_generation
from antlab.gp.groups import Groups, group, new_groups
from antlab.gp.lexicase import Sieve, lexicase, new_sieve
from antlab.gp.population import Brood
from antlab.gp.rules import Rules
from antlab.problems.ant.world import words_for

# Shared fitness is rounded to these steps, so that equal sums tie whatever their order.
WORTH_STEPS = 2**30


class Selector(NamedTuple):
    groups: Groups
    sieve: Sieve
    all_cases: Bits
    tally: Indices  # by food remaining
    worths: Floats  # by case
    group_costs: Indices
    costs: Indices  # by individual


def new_selector(population: int, cases: int) -> Selector:
    words = words_for(cases)
    every = np.packbits(np.arange(64 * words) < cases, bitorder="little").view(np.uint64)
    return Selector(
        new_groups(population, words),
        new_sieve(population, cases),
        every,
        np.zeros(cases + 1, np.int64),
        np.zeros(cases, np.float64),
        *np.zeros((2, population), np.int64),
    )


@inline
def _pick_elite(remaining: Indices, count: int, tally: Indices, picks: Indices) -> None:
    """The first places of a stable counting sort, so a tie keeps the old elite, which is first."""
    for food in range(len(tally)):
        tally[food] = 0
    for individual in range(len(remaining)):
        tally[remaining[individual]] += 1
    place = 0
    for food in range(len(tally)):
        tally[food], place = place, place + tally[food]
    for individual in range(len(remaining)):
        food = remaining[individual]
        if tally[food] < count:
            picks[tally[food]] = individual
            tally[food] += 1


@routine
def _share_fitness(errors: Bits, selector: Selector) -> None:
    """Set each individual's cost to minus the worth of the pellets that it ate."""
    groups, worths = selector.groups, selector.worths
    count = group(errors, selector.all_cases, groups)
    for case in range(len(worths)):
        worths[case] = 0
    for summing in (False, True):
        for number in range(count):
            worth = 0.0
            for word in range(errors.shape[1]):
                eaten = selector.all_cases[word] & ~groups.errors[number, word]
                while eaten:
                    case = 64 * word + lowest_one(eaten)
                    eaten &= eaten - unsigned(1)
                    if summing:
                        worth += WORTH_STEPS / worths[case]
                    else:
                        worths[case] += groups.sizes[number]
            selector.group_costs[number] = -int(worth + 0.5)
    for individual in range(len(errors)):
        selector.costs[individual] = selector.group_costs[groups.group_of[individual]]


@inline
def _tournaments(rng: Bits, costs: Indices, size: int, picks: Indices, start: int) -> None:
    for pick in range(start, len(picks)):
        winner, least = 0, 1 << 60
        for _ in range(size):
            entrant = below(rng, len(costs))
            cost = costs[entrant]
            winner += (entrant - winner) & (cost - least) >> 63  # if cheaper, without a branch
            least = min(least, cost)
        picks[pick] = winner


@kernel
def select(
    rng: Bits, rules: Rules, generation: int, selector: Selector, elders: Brood, picks: Indices
) -> None:
    """Begin `generation`: fill `picks` with the elite, and the rest of it with parents."""
    start_generation(rng, rules.seed, generation)
    _pick_elite(elders.remaining, rules.elite, selector.tally, picks)
    if rules.lexicase:
        lexicase(rng, rules, elders.errors, selector.groups, selector.sieve, picks, rules.elite)
        return
    costs = elders.remaining
    if rules.shares_fitness:
        _share_fitness(elders.errors, selector)
        costs = selector.costs
    _tournaments(rng, costs, rules.tournament_size, picks, rules.elite)
