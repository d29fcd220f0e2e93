"""Trails as a look-up table, so that a step needs no arithmetic on coordinates."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from antlab.arrays import Indices
from antlab.problems.ant.food_ahead import Horizon, horizon_for
from antlab.problems.ant.trail import HEADINGS, Trail

# An ant is one word: from the top, its controller's state, the pellets it has eaten, and its pose.
# A step is then two additions: of its controller's entry, and of the move that this picks.
STATE_SHIFT = 44
ONE_MEAL = 1 << 26
MEALS = (1 << STATE_SHIFT) - ONE_MEAL
POSE_BITS = ONE_MEAL - 1

# A pose, a cell with a heading, is the index of its four entries in `World.moves`. An action's
# entry holds the distance from itself to the next pose. Both turns are odd, which lets the ant eat
# without a branch.
Moves = NDArray[np.int32]
FORWARD, TURN_LEFT, PELLET_AHEAD, TURN_RIGHT = range(4)
POSE, CELL = 4, 16
# In an ant's row of food, 0 stands for "no pellet" and the cases begin at the next whole word.
FIRST_PELLET = 8


class World(NamedTuple):
    moves: Moves
    starts: Indices  # each trail's first pose
    budgets: Indices
    first_cases: Indices  # each trail's first case, then the number of cases
    horizon: Horizon | None  # with --food-ahead


@lru_cache(maxsize=16)
def build_world(trails: tuple[Trail, ...]) -> World:
    first_cases = np.cumsum([0, *(len(trail.food) for trail in trails)], dtype=np.int64)
    bases = np.cumsum([0, *(trail.width * trail.height * CELL for trail in trails)]).tolist()
    moves, starts, first_places = np.empty(bases[-1], np.int32), [], []
    for trail, base, first_case in zip(trails, bases, first_cases, strict=False):
        shape = trail.height, trail.width
        cells = np.arange(base, base + shape[0] * shape[1] * CELL, CELL, dtype=np.int32).reshape(
            shape
        )
        pellets = np.zeros(shape, np.int32)
        x, y = np.array(trail.food, np.int64).reshape(-1, 2).T
        first_places.append(FIRST_PELLET + first_case % 64)
        pellets[y, x] = first_places[-1] + np.arange(len(x))
        table = moves[base : base + cells.size * CELL].reshape(*shape, 4, 4)
        for heading, (dx, dy) in enumerate(HEADINGS.values()):
            table[:, :, heading, FORWARD] = np.roll(cells, (-dy, -dx), (0, 1)) - cells - FORWARD
            for turn, sense in ((TURN_LEFT, -1), (TURN_RIGHT, 1)):
                table[:, :, heading, turn] = ((heading + sense) % 4 - heading) * POSE - turn
            table[:, :, heading, PELLET_AHEAD] = np.roll(pellets, (-dy, -dx), (0, 1))
        starts.append(int(cells[trail.start[::-1]]) + list(HEADINGS).index(trail.heading) * POSE)
    budgets, horizon = [trail.steps for trail in trails], horizon_for(trails, first_places)
    return World(
        moves, np.array(starts, np.int64), np.array(budgets, np.int64), first_cases, horizon
    )


def poses_on(trails: tuple[Trail, ...], poses: Indices) -> Indices:
    """From a column of poses for each trail, three: x, y and heading."""
    widths = np.array([trail.width for trail in trails])
    first_cells = np.cumsum([0, *(trail.width * trail.height for trail in trails[:-1])])
    y, x = np.divmod(poses // CELL - first_cells, widths)
    return np.stack([x, y, poses % CELL // POSE], axis=2).reshape(len(poses), -1)
