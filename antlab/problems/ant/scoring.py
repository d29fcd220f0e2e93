"""Scores a brood, putting an ant on the trail only for controllers that it has not met."""

from typing import NamedTuple

import numpy as np

from antlab.arrays import Indices
from antlab.compiler.jit import inline, kernel
from antlab.compiler.machine import count_ones, unsigned
from antlab.gp.population import Brood
from antlab.gp.trees import span
from antlab.problems.ant.controller import Draft, compile_tree, new_draft
from antlab.problems.ant.memo import (
    EVALUATIONS,
    RECORDS,
    Memo,
    add,
    find_or_add,
    forget,
    has_room,
    new_memo,
)
from antlab.problems.ant.walk import LANES, Lanes, new_lanes, walk
from antlab.problems.ant.world import World, words_for

_RECORDS = 1 << 14  # more would save few ants, and fall out of the processor's cache


class Scorer(NamedTuple):
    world: World
    draft: Draft
    memo: Memo
    lanes: Lanes
    records: Indices  # by individual
    waiting: Indices  # records whose ants have yet to walk
    waiting_states: Indices
    shortcuts: bool


def new_scorer(world: World, population: int, size_limit: int, shortcuts: bool = True) -> Scorer:
    memo = new_memo(_RECORDS, words_for(int(world.first_cases[-1])))
    by_individual = np.zeros(population, np.int64)
    waiting = np.zeros(LANES, np.int64), np.zeros(LANES, np.int64)
    lanes = new_lanes(world)
    return Scorer(world, new_draft(size_limit), memo, lanes, by_individual, *waiting, shortcuts)


@inline
def _walk_waiting(scorer: Scorer, count: int) -> None:
    """Each record starts with an error on every case, and its ant clears those that it eats."""
    world, memo = scorer.world, scorer.memo
    for lane in range(count):
        for word in range(memo.errors.shape[1]):
            unused = max(0, 64 * (word + 1) - world.first_cases[len(world.starts)])
            everything = ~unsigned(0) >> unsigned(unused) if unused < 64 else unsigned(0)
            memo.errors[scorer.waiting[lane], word] = everything
    for trail in range(len(world.starts)):
        walk(
            world,
            trail,
            memo.tables,
            scorer.waiting_states,
            scorer.waiting,
            count,
            scorer.lanes,
            memo.errors,
            scorer.shortcuts,
        )
    memo.counts[EVALUATIONS] += count * len(world.starts)


@kernel
def score(scorer: Scorer, brood: Brood, elders: Brood, start: int, end: int) -> None:
    """Score individuals `start` to `end`. Twins take their parents' scores from `elders`."""
    memo = scorer.memo
    while start < end:
        if not has_room(memo, span(brood.nodes, brood.starts[start])):
            forget(memo)
        waiting, stop = 0, start
        while stop < end and waiting < LANES:
            if brood.twins[stop] >= 0 and scorer.shortcuts:
                scorer.records[stop] = -1
            else:
                root, new = brood.starts[stop], memo.counts[RECORDS]
                if not has_room(memo, span(brood.nodes, root)):
                    break
                at = memo.table_starts[new]
                length = compile_tree(brood.nodes, root, scorer.draft, memo.tables, at)
                record = find_or_add(memo, length) if scorer.shortcuts else add(memo, length)
                scorer.records[stop] = record
                scorer.waiting[waiting], scorer.waiting_states[waiting] = new, at
                waiting += record == new
            stop += 1
        _walk_waiting(scorer, waiting)

        for individual in range(start, stop):
            record, remaining = scorer.records[individual], 0
            for word in range(brood.errors.shape[1]):
                if record < 0:
                    errors = elders.errors[brood.twins[individual], word]
                else:
                    errors = memo.errors[record, word]
                brood.errors[individual, word] = errors
                remaining += count_ones(errors)
            brood.remaining[individual] = remaining
        start = stop
