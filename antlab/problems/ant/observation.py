"""Walks ants one at a time and notes what scoring leaves out: when, where and by which node."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from antlab.arrays import Bytes, Indices, Words
from antlab.compiler.jit import kernel
from antlab.compiler.machine import signed
from antlab.gp.search import STEPS_A_CALL
from antlab.gp.trees import BYPASSED, opcode, span
from antlab.problems.ant.controller import Draft, Table, compile_tree, new_draft
from antlab.problems.ant.primitives import IF_FOOD_AHEAD
from antlab.problems.ant.trail import Trail
from antlab.problems.ant.walk import step
from antlab.problems.ant.world import (
    FIRST_PELLET,
    MEALS,
    ONE_MEAL,
    PELLET_AHEAD,
    POSE_BITS,
    STATE_SHIFT,
    World,
    build_world,
)


class Observations(NamedTuple):
    """What ants did on one trail. An array that is not asked for is empty."""

    steps: Indices  # by ant
    eaten: Indices  # by ant
    meals: NDArray[np.int32]  # by ant and pellet: the step on which it was eaten, or 0
    visits: Indices  # by node: how often it ran
    log: Words  # for a lone ant, by step: the pose after it, the node that acted, food ahead


@kernel
def follow(nodes: Words, root: int, trips: Indices, visits: Indices) -> None:
    """Add to `visits` the nodes run on each trip from one action to the next.

    `trips[2 * n + f]` counts the trips that began just before node n, with f food ahead.
    """
    size = span(nodes, root)
    for trip in range(2 * size + 2):
        node, is_called = trip // 2, False
        passes = 1 if node == 0 else 2
        while trips[trip] and passes:
            if node == size:
                node, passes = 0, passes - 1
            elif nodes[root + node] & BYPASSED and not is_called:
                node += span(nodes, root + node)
            else:
                visits[root + node] += trips[trip]
                code = opcode(nodes, root + node)
                if code < IF_FOOD_AHEAD:
                    break
                is_called = code == IF_FOOD_AHEAD and trip % 2 == 0
                node = node + 1 + is_called * span(nodes, root + node + 1)


@kernel
def _observe(
    world: World,
    nodes: Words,
    starts: Indices,
    first: int,
    last: int,
    draft: Draft,
    tables: Table,
    food: Bytes,
    trips: Indices,
    seen: Observations,
) -> None:
    pellets = world.first_cases[1]
    for tree in range(first, last):
        root, size = starts[tree], starts[tree + 1] - starts[tree]
        compile_tree(nodes, root, draft, tables, signed(0))
        for pellet in range(FIRST_PELLET, FIRST_PELLET + pellets):
            food[pellet] = 1
        for trip in range(2 * size + 2):
            trips[trip] = 0

        ant, actor, steps = world.starts[0], -1, 0
        while steps < world.budgets[0] and ant & MEALS < pellets * ONE_MEAL:
            pellet, entry = world.moves[(ant & POSE_BITS) + PELLET_AHEAD], ant >> STATE_SHIFT
            ant, ahead = step(world.moves, tables, food, signed(0), ant)
            trips[2 * actor + 2 + ahead] += 1
            actor = draft.actors[entry + ahead]
            if actor == size:
                break
            if len(seen.log):
                seen.log[steps, 0], seen.log[steps, 1], seen.log[steps, 2] = (
                    ant & POSE_BITS,
                    actor,
                    ahead,
                )
            steps += 1
            if len(seen.meals) and ahead != food[pellet]:
                seen.meals[tree, pellet - FIRST_PELLET] = steps
        seen.steps[tree], seen.eaten[tree] = steps, (ant & MEALS) // ONE_MEAL
        if len(seen.visits):
            follow(nodes, root, trips, seen.visits)


def observe(
    trail: Trail,
    nodes: Words,
    starts: Indices,
    *,
    meals: bool = False,
    visits: bool = False,
    log: bool = False,
) -> Observations:
    """Walk each tree on the trail. `starts` holds their roots, then the end of the last."""
    ants, size = len(starts) - 1, int(np.diff(starts).max(initial=0))
    draft, world = new_draft(size), build_world((trail,))
    seen = Observations(
        steps=np.zeros(ants, np.int64),
        eaten=np.zeros(ants, np.int64),
        meals=np.zeros((ants * meals, len(trail.food)), np.int32),
        visits=np.zeros(starts[-1] * visits, np.int64),
        log=np.zeros((trail.steps * log, 3), np.uint32),
    )
    tables, trips = np.zeros((2, len(draft.actors)), np.int64)
    food = np.zeros(FIRST_PELLET + len(trail.food), np.uint8)
    portion = max(1, STEPS_A_CALL // (trail.steps + size))
    for first in range(0, ants, portion):
        last = min(first + portion, ants)
        _observe(world, nodes, starts, first, last, draft, tables, food, trips, seen)
    return seen
