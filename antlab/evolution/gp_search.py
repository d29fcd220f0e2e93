"""The paper's genetic programming."""

import copy
from threading import Event
from typing import Any

import numpy as np

from antlab.arrays import Floats
from antlab.evolution import user_stages
from antlab.gp.generation import evolve, review
from antlab.gp.growth import populate
from antlab.gp.population import new_brood
from antlab.gp.rules import rules_for
from antlab.gp.search import STEPS_A_CALL, Search
from antlab.gp.selection import new_selector, select
from antlab.gp.variation import breed, new_nursery
from antlab.problems.ant.memo import EVALUATIONS
from antlab.problems.ant.scoring import new_scorer, score
from antlab.problems.ant.world import build_world
from antlab.settings import Settings


class GeneticProgramming(Search):
    def __init__(self, settings: Settings, shortcuts: bool) -> None:
        population, size, cases = settings.population, settings.size_limit, settings.case_count
        super().__init__(settings, size)
        self.brood, self.elders = (new_brood(population, size, cases) for _ in range(2))
        self.scorer = new_scorer(build_world(settings.trails), population, size, shortcuts)
        self.selector = new_selector(population, cases)
        self.nursery = new_nursery(size, settings.depth_limit)
        self._picks = np.zeros(2 * population, np.int64)

    @property
    def evaluations(self) -> int:
        return int(self.scorer.memo.counts[EVALUATIONS])

    def advance(self, settings: Settings, figures: Floats, stop: Event) -> int:
        population = settings.population
        # Compiling a node costs about as much as four steps.
        cost = self.steps + 4 * int(self.brood.starts[-1]) // population
        individuals_a_call = max(1, STEPS_A_CALL // cost)
        needs_python = callable(settings.selection) or callable(settings.mutation_kind)
        if self.generation == 0 or needs_python or individuals_a_call < population:
            made = int(self._by_stages(settings, figures, individuals_a_call, stop))
        else:
            made = evolve(
                self.rng,
                rules_for(settings),
                self.generation,
                self.selector,
                self.nursery,
                self.scorer,
                self.brood,
                self.elders,
                self._picks[: 2 * population - settings.elite],
                self.champion,
                figures[: individuals_a_call // population],
            )
        if made % 2:
            self.brood, self.elders = self.elders, self.brood
        self.generation += made
        self.individuals = self.generation * population
        return made

    def _by_stages(self, settings: Settings, figures: Floats, portion: int, stop: Event) -> bool:
        population, generation = settings.population, self.generation + 1
        parents, children = self.brood, self.elders
        try:
            self._make_children(settings, generation)
            for start in range(0, population, portion):
                if stop.is_set():
                    return False
                score(self.scorer, children, parents, start, min(start + portion, population))
            cost = generation * population
            review(children, generation, cost, self.selector, self.champion, figures[0])
            return True
        finally:
            parents.parents.fill(-1)  # their own parents have been written over

    def _make_children(self, settings: Settings, generation: int) -> None:
        parents, children, rules = self.brood, self.elders, rules_for(settings)
        if generation == 1:
            populate(self.rng, rules, generation, self.nursery.slots, children)
            return
        picks = self._picks[: 2 * settings.population - settings.elite]
        select(self.rng, rules, generation, self.selector, parents, picks)
        if callable(settings.selection):
            user_stages.select(settings, generation, parents, picks[settings.elite :])
        breed(self.rng, rules, self.nursery, parents, picks, children)
        if callable(settings.mutation_kind):
            user_stages.mutate(settings, generation, children)

    def checkpoint(self) -> tuple[Any, int]:
        brood = self.brood.copy()
        state = brood, copy.deepcopy(self.champion), self.generation, self.evaluations
        return state, sum(array.nbytes for array in (*brood, *self.champion))

    def restore(self, checkpoint: Any) -> None:
        brood, champion, self.generation, self.scorer.memo.counts[EVALUATIONS] = checkpoint
        self.brood.load(brood)
        self.champion = copy.deepcopy(champion)
        self.individuals = self.generation * len(brood.remaining)
