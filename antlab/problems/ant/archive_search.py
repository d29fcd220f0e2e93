"""`--algorithm archive`. A generation is `population` evaluations, and shows the archive."""

import copy
from threading import Event
from typing import Any

import numpy as np

from antlab import limits
from antlab.arrays import Floats
from antlab.compiler.rng import start_generation
from antlab.gp.generation import REMAINING, new_champion, review
from antlab.gp.population import Brood, new_brood
from antlab.gp.rules import rules_for
from antlab.gp.search import STEPS_A_CALL, Search
from antlab.gp.selection import new_selector
from antlab.gp.trees import ONE_SPAN, PADDING
from antlab.gp.variation import new_nursery
from antlab.problems.ant.archive import CANDIDATES, HELD, SPENT, Archive, Tactics, explore
from antlab.problems.ant.memo import RECORDS, new_memo
from antlab.problems.ant.scoring import new_scorer
from antlab.problems.ant.world import build_world, words_for
from antlab.settings import Settings


class ArchiveSearch(Search):
    tactics = Tactics()

    def __init__(self, settings: Settings, shortcuts: bool) -> None:
        size, cases = settings.size_limit, settings.case_count
        super().__init__(settings, size)
        places = min(cases + 1, limits.ARCHIVE)
        self._archive = Archive(
            trees=np.zeros((places, size + PADDING), np.uint32),
            remaining=np.zeros(places, np.int64),
            errors=np.zeros((places, words_for(cases)), np.uint64),
            counts=np.zeros(3, np.int64),
        )
        self._tried = new_memo(limits.CONTROLLERS_REMEMBERED, words=0)
        # A mutation may pass the size limit by three nodes before it is refused.
        self._candidate = new_brood(1, size + 3, cases)
        self._nursery = new_nursery(size + 3, 2)
        self._scorer = new_scorer(build_world(settings.trails), 1, size, shortcuts)
        self._selector = new_selector(places, cases)
        self._leader = new_champion(size)  # the champion, also part-way through a generation
        self.brood = self.elders = self._candidate

    @property
    def evaluations(self) -> int:
        return self.individuals

    @property
    def candidates(self) -> int:
        return int(self._archive.counts[CANDIDATES])

    def advance(self, settings: Settings, figures: Floats, stop: Event) -> int:
        rules, counts, generation = rules_for(settings), self._archive.counts, self.generation + 1
        if counts[SPENT] == self.individuals:  # or else a stop came part-way, and this goes on
            start_generation(self.rng, rules.seed, generation)
        end = min(self.individuals + settings.population, settings.budget)
        # A lone ant is slow, and its candidates cost as much as some thousands of steps.
        portion = max(1, STEPS_A_CALL // (5 * self.steps + 500 * settings.size_limit))
        while counts[SPENT] < end:
            if rules.stop_on_solution and self._leader.facts[REMAINING] == 0:
                break
            if stop.is_set():
                return 0
            until = min(end, int(counts[SPENT]) + portion)
            room = self._tried, self._nursery, self._scorer, self._candidate, self._leader
            explore(self.rng, rules, self.tactics, generation, until, self._archive, *room)
        self._show(generation)
        review(self.brood, generation, self.individuals, self._selector, self.champion, figures[0])
        return 1

    def _show(self, generation: int) -> None:
        trees, remaining, errors, counts = self._archive
        order = np.argsort(remaining[: counts[HELD]])
        sizes = trees[order, 0] // ONE_SPAN
        nodes = trees[order][np.arange(trees.shape[1]) < sizes[:, None]]
        starts, nobody = np.zeros(len(order) + 1, np.int64), np.full(len(order), -1, np.int64)
        np.cumsum(sizes, out=starts[1:])
        nodes = np.concatenate([nodes, np.zeros(PADDING, np.uint32)])
        self.brood = Brood(nodes, starts, remaining[order], errors[order], nobody, nobody)
        self.generation, self.individuals = generation, int(counts[SPENT])
        self.champion = copy.deepcopy(self._leader)

    def checkpoint(self) -> tuple[Any, int]:
        tried = self._tried
        records = tried.counts[RECORDS]
        used = tried.tables[: tried.table_starts[records]], tried.table_starts[: records + 1]
        slots = np.flatnonzero(tried.slots)
        arrays = [array.copy() for array in (*self._archive, *self._leader, tried.counts, *used)]
        state = self.generation, arrays, slots, tried.slots[slots]
        return state, sum(array.nbytes for array in (*arrays, slots, slots))

    def restore(self, checkpoint: Any) -> None:
        tried = self._tried
        generation, arrays, slots, tried.slots[slots] = checkpoint
        targets: tuple[Any, ...] = (
            *self._archive,
            *self._leader,
            tried.counts,
            tried.tables,
            tried.table_starts,
        )
        for target, array in zip(targets, arrays, strict=True):
            target[: len(array)] = array
        self._show(generation)
