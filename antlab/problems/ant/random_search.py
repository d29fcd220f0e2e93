"""`--algorithm random`: programs of one size, every one of the normal series equally likely."""

import copy
import math
from threading import Event
from typing import Any

import numpy as np

from antlab.arrays import Bits, Bytes, Floats
from antlab.compiler.jit import kernel
from antlab.compiler.rng import below, start_generation, uniform
from antlab.errors import InputError
from antlab.gp.generation import review
from antlab.gp.population import new_brood
from antlab.gp.rules import rules_for
from antlab.gp.search import STEPS_A_CALL, Search
from antlab.gp.selection import new_selector
from antlab.gp.trees import ARITY, load_trees
from antlab.problems.ant.primitives import IF_FOOD_AHEAD, PROGN3, TERMINALS
from antlab.problems.ant.scoring import new_scorer, score
from antlab.problems.ant.world import build_world
from antlab.settings import Settings


def _progn3_chances(size: int) -> Floats:
    """The share of the programs of this size that have at most 0, 1, 2, ... progn3 nodes."""
    logs = np.full((size - 1) // 3 + 1, -np.inf)
    for triples in range((size - 1) % 2, len(logs), 2):
        pairs = (size - 1 - 3 * triples) // 2
        leaves = size - pairs - triples
        orders = -sum(math.lgamma(count + 1) for count in (triples, pairs, leaves))
        logs[triples] = orders + pairs * math.log(2) + leaves * math.log(3)
    totals: Floats = np.cumsum(np.exp(logs - logs.max()))
    totals /= totals.max()
    return totals


@kernel
def _draw_programs(rng: Bits, chances: Floats, row: Bytes, programs: Bytes) -> None:
    """Shuffle a program's nodes. Exactly one rotation of any order is a tree (the cycle lemma)."""
    size = len(row)
    for program in range(len(programs)):
        triples, chance = 0, uniform(rng)
        while chances[triples] <= chance:
            triples += 1
        functions = triples + (size - 1 - 3 * triples) // 2
        for node in range(size):
            other = below(rng, node + 1)
            row[node] = row[other]
            if node < triples:
                row[other] = PROGN3
            elif node < functions:
                row[other] = IF_FOOD_AHEAD + below(rng, 2)
            else:
                row[other] = below(rng, len(TERMINALS))
        balance = lowest = root = 0
        for node in range(size):
            balance += ARITY[row[node]] - 1
            if balance < lowest:
                lowest, root = balance, node + 1
        for node in range(size):
            programs[program, node] = row[root + node - size * (root + node >= size)]


class RandomSearch(Search):
    def __init__(self, settings: Settings, shortcuts: bool) -> None:
        population, size, cases = settings.population, settings.size_limit, settings.case_count
        if size == 2:
            raise InputError("random draws programs of exactly max-size nodes, and none has 2.")
        super().__init__(settings, size)
        self._seed = rules_for(settings).seed
        self._chances = _progn3_chances(size)
        self._genes = np.zeros((population, size), np.uint8)
        self._row = np.zeros(size, np.uint8)
        # Two take turns, so that a stop part-way leaves the last generation whole.
        self._broods = [new_brood(population, size, cases) for _ in range(2)]
        for brood in self._broods:
            brood.starts[:] = size * np.arange(population + 1)
        self._scorer = new_scorer(build_world(settings.trails), population, size, shortcuts)
        self._selector = new_selector(population, cases)
        self.brood = self.elders = self._broods[0]

    @property
    def evaluations(self) -> int:
        """A program drawn twice counts twice."""
        return self.individuals

    def advance(self, settings: Settings, figures: Floats, stop: Event) -> int:
        generation = self.generation + 1
        count = min(settings.population, max(1, settings.budget - self.individuals))
        brood = self._broods[generation % 2].first(count)
        start_generation(self.rng, self._seed, generation)
        _draw_programs(self.rng, self._chances, self._row, self._genes)
        load_trees(self._genes.reshape(-1), brood.starts, brood.nodes)
        portion = max(1, STEPS_A_CALL // (self.steps + 4 * len(self._row)))
        for start in range(0, count, portion):
            if stop.is_set():
                return 0
            score(self._scorer, brood, brood, start, min(start + portion, count))
        best = int(brood.remaining.argmin())
        if settings.stop_on_solution and brood.remaining[best] == 0:
            brood = brood.first(best + 1)
        cost = self.individuals + best + 1
        review(brood, generation, cost, self._selector, self.champion, figures[0])
        self.brood, self.generation = brood, generation
        self.individuals += len(brood.remaining)
        return 1

    def checkpoint(self) -> tuple[Any, int]:
        state = self.generation, self.individuals, copy.deepcopy(self.champion)
        return state, self.champion.nodes.nbytes

    def restore(self, checkpoint: Any) -> None:
        self.generation, self.individuals, self.champion = copy.deepcopy(checkpoint)
