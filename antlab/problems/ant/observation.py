"""Walks ants one at a time and notes what scoring leaves out: when, where and by which node."""

from threading import Event
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from antlab.arrays import Bytes, Indices, Words
from antlab.compiler.jit import inline, kernel
from antlab.compiler.machine import signed
from antlab.compiler.watch import Watch, spend, watching
from antlab.gp.trees import BYPASSED, opcode, span
from antlab.problems.ant.controller import Draft, Table, compile_tree, new_draft
from antlab.problems.ant.food_ahead import Horizon, laid_by, set_pellets
from antlab.problems.ant.primitives import IF_FOOD_AHEAD
from antlab.problems.ant.trail import Trail
from antlab.problems.ant.walk import place_ahead, step
from antlab.problems.ant.world import (
    FIRST_PELLET,
    MEALS,
    ONE_MEAL,
    POSE_BITS,
    STATE_SHIFT,
    World,
    build_world,
)


class Observations(NamedTuple):
    """What ants did on all the trails together. An array that is not asked for is empty."""

    steps: Indices  # by ant
    eaten: Indices  # by ant
    meals: NDArray[np.int32]  # by ant and pellet: the step on which it was eaten, or 0
    poses: Indices  # by ant and trail: the last
    visits: Indices  # by node: whether it ran or, beside a log, how often
    log: Words  # for a lone ant, by step: the pose after it, the node that acted, food ahead


class Observer(NamedTuple):
    world: World
    draft: Draft
    table: Table
    food: Bytes
    trips: Indices
    seen: Observations


def new_observer(world: World, size_limit: int, seen: Observations) -> Observer:
    draft = new_draft(size_limit)
    table, trips = np.zeros((2, len(draft.actors)), np.int64)
    food = np.zeros(FIRST_PELLET + 64 + world.first_cases[-1], np.uint8)
    return Observer(world, draft, table, food, trips, seen)


def new_observations(
    world: World,
    ants: int,
    *,
    meals: bool = False,
    poses: bool = False,
    nodes: int = 0,
    log: int = 0,
) -> Observations:
    return Observations(
        steps=np.zeros(ants, np.int64),
        eaten=np.zeros(ants, np.int64),
        meals=np.zeros((ants * meals, world.first_cases[-1]), np.int32),
        poses=np.zeros((ants * poses, len(world.starts)), np.int64),
        visits=np.zeros(nodes, np.int64),
        log=np.zeros((log, 3), np.uint32),
    )


@kernel
def follow(nodes: Words, root: int, trips: Indices, visits: Indices) -> None:
    """Add to the tree's `visits` the nodes run on each trip from one action to the next.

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
                visits[node] += trips[trip]
                code = opcode(nodes, root + node)
                if code < IF_FOOD_AHEAD:
                    break
                is_called = code == IF_FOOD_AHEAD and trip % 2 == 0
                node = node + 1 + is_called * span(nodes, root + node + 1)


@inline
def _walk_alone(
    observer: Observer, horizon: Horizon | None, trail: int, size: int, who: int
) -> int:
    """Returns the steps that it took to know the outcome."""
    world, draft, table, food, trips, seen = observer
    first_case, end_case = world.first_cases[trail], world.first_cases[trail + 1]
    first_place, budget = FIRST_PELLET + first_case % 64, world.budgets[trail]
    for place in range(first_place, first_place + end_case - first_case):
        food[place] = 1
    laid, row = 0, signed(0)
    if horizon is not None:
        laid = horizon.first_ends[trail]
        set_pellets(horizon, food, row, laid, end_case, 0)

    walks_to_the_end = len(seen.poses) or len(seen.log)
    ant, actor, steps = world.starts[trail], -1, 0
    mark, marks_actor, renewal, is_circling = -1, -1, 8, False
    while steps < budget and ant & MEALS < (end_case - first_case) * ONE_MEAL:
        after, ahead = step(world.moves, table, food, row, ant)
        trips[2 * actor + 2 + ahead] += 1
        actor = draft.actors[(ant >> STATE_SHIFT) + ahead]
        if actor == size:
            break
        if len(seen.log):
            seen.log[steps, 0], seen.log[steps, 1], seen.log[steps, 2] = (
                after & POSE_BITS,
                actor,
                ahead,
            )
        steps += 1
        if (after ^ ant) & MEALS:
            place, renewal = place_ahead(world.moves, ant), min(renewal, steps + 32)
            if len(seen.meals):
                seen.meals[who, first_case + place - first_place] = steps
            if horizon is not None:
                end = laid_by(horizon, world.first_cases, trail, place)
                laid = set_pellets(horizon, food, row, laid, end, 1)
        ant = after
        is_circling = ant == mark and actor == marks_actor and not walks_to_the_end
        if is_circling:
            break
        if steps == renewal:
            mark, marks_actor, renewal = ant, actor, 3 * steps
    seen.steps[who] += budget if is_circling else steps
    seen.eaten[who] += (ant & MEALS) // ONE_MEAL
    if len(seen.poses):
        seen.poses[who, trail] = ant & POSE_BITS
    return steps


@inline
def observe_tree(watch: Watch, observer: Observer, nodes: Words, root: int, who: int) -> None:
    world, size = observer.world, span(nodes, root)
    compile_tree(nodes, root, observer.draft, observer.table, signed(0))
    for trip in range(2 * size + 2):
        observer.trips[trip] = 0
    observer.seen.steps[who] = observer.seen.eaten[who] = 0
    for trail in range(len(world.starts)):
        spend(watch, 8 * _walk_alone(observer, world.horizon, trail, size, who))
    spend(watch, 8 * size + world.first_cases[len(world.starts)])


@kernel
def _observe(watch: Watch, observer: Observer, nodes: Words, starts: Indices) -> None:
    visits = observer.seen.visits
    for tree in range(len(starts) - 1):
        observe_tree(watch, observer, nodes, starts[tree], tree)
        if len(visits):
            follow(nodes, starts[tree], observer.trips, visits[starts[tree] - starts[0] :])


def observe(
    trails: tuple[Trail, ...],
    nodes: Words,
    starts: Indices,
    *,
    meals: bool = False,
    poses: bool = False,
    visits: bool = False,
    log: bool = False,
    stop: Event | None = None,
) -> Observations:
    """Walk each tree on the trails. `starts` holds their roots, then the end of the last."""
    world, count = build_world(trails), (starts[-1] - starts[0]) * visits
    seen = new_observations(
        world, len(starts) - 1, meals=meals, poses=poses, nodes=count, log=trails[0].steps * log
    )
    observer = new_observer(world, int(np.diff(starts).max(initial=0)), seen)
    with watching(stop) as watch:
        _observe(watch, observer, nodes, starts)
    return seen
