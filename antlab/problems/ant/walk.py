"""The ant: one step, and many ants taking their steps side by side."""

from typing import NamedTuple

import numpy as np

from antlab.arrays import Bits, Bytes, Indices
from antlab.compiler.jit import inline, routine
from antlab.compiler.machine import either, signed, unsigned
from antlab.compiler.watch import Watch, spend
from antlab.gp.generation import words_for
from antlab.problems.ant.controller import Table
from antlab.problems.ant.food_ahead import Horizon, laid_by, set_pellets
from antlab.problems.ant.world import (
    MEALS,
    ONE_MEAL,
    PELLET_AHEAD,
    POSE_BITS,
    STATE_SHIFT,
    Moves,
    World,
)

# One ant's step waits on four loads in a row. With many ants the processor overlaps them.
LANES = 128
_STRIDE = 16  # steps between looks for ants that are done
_RENEWALS = 0o4444444440  # 32, 256, 2,048, ...
_CIRCLING = -1
_ONES = 0x0101010101010101


@inline
def place_ahead(moves: Moves, ant: int) -> int:
    """Where in the ant's row of food the cell ahead is. Every empty cell is at place 0."""
    return signed(moves[(ant & POSE_BITS) + PELLET_AHEAD])


@inline
def step(moves: Moves, tables: Table, food: Bytes, row: int, ant: int) -> tuple[int, int]:
    """Sense, act and eat. Returns the ant as it then is, and whether food was ahead."""
    pellet = row + place_ahead(moves, ant)
    ahead = signed(food[pellet])
    entry = tables[(ant >> STATE_SHIFT) + ahead]
    food[pellet] = ahead & entry  # only a turn is odd, so only a turn leaves the pellet
    ant += entry
    return ant + moves[ant & POSE_BITS], ahead


class Lanes(NamedTuple):
    ants: Indices
    marks: Indices  # the ant as it was a while ago, or _CIRCLING once it has been so again
    hungers: Indices  # steps since the stride in which it last ate
    owners: Indices
    laid: Indices  # with a horizon, the number up to which its pellets have been laid out
    food: Bytes  # a row an ant, a byte a pellet
    food_words: Bits  # the same memory, by rows of words
    eaten: Bits  # by owner, a bit a pellet


def new_lanes(world: World) -> Lanes:
    first, last = world.first_cases[:-1], world.first_cases[1:]
    words = np.zeros((LANES, 1 + (max(last - first // 64 * 64) + 7) // 8), np.uint64)
    ants, marks, hungers, owners, laid = np.zeros((5, LANES), np.int64)
    eaten = np.zeros((LANES, words_for(int(last[-1]))), np.uint64)
    return Lanes(ants, marks, hungers, owners, laid, words.view(np.uint8).reshape(-1), words, eaten)


@routine
def _march(
    world: World,
    horizon: Horizon | None,
    trail: int,
    tables: Table,
    lanes: Lanes,
    count: int,
    steps: int,
) -> None:
    """The hottest loop. It is flat, since an inner one would end unforeseen whenever ants leave."""
    ants, marks, width = lanes.ants, lanes.marks, 8 * lanes.food_words.shape[1]
    lane = 0
    for _ in range(steps * count):
        before = ants[lane]
        ants[lane] = ant = step(world.moves, tables, lanes.food, lane * width, before)[0]
        if horizon is not None and (ant ^ before) & MEALS:
            end = laid_by(horizon, world.first_cases, trail, place_ahead(world.moves, before))
            lanes.laid[lane] = set_pellets(
                horizon, lanes.food, lane * width, lanes.laid[lane], end, 1
            )
        if ant == marks[lane]:
            marks[lane] = _CIRCLING
        lane = either(lane + 1 == count, 0, lane + 1)


@inline
def _is_time_for_a_new_mark(hunger: int) -> bool:
    """After each meal, and then ever more seldom, so that a round of any length is seen (Brent)."""
    return ((hunger & (hunger - 1)) | (hunger & ~_RENEWALS)) == 0


@inline
def _low_bits(eight_bytes: int) -> int:
    """A byte made of each byte's lowest bit. The product gathers them at its top."""
    return (eight_bytes * unsigned(0x0102040810204080)) >> unsigned(56)


@inline
def _retire(lanes: Lanes, lane: int, last: int, words: int, first_word: int) -> None:
    """Note the pellets eaten, and give the lane to the last ant."""
    food, owner, eaten = lanes.food_words, lanes.owners[lane], unsigned(0)
    for word in range(words):
        eaten |= _low_bits(food[lane, word + 1] ^ unsigned(_ONES)) << unsigned(word % 8 * 8)
        food[lane, word + 1] = food[last, word + 1]
        if word % 8 == 7 or word == words - 1:
            lanes.eaten[owner, first_word + word // 8] |= eaten
            eaten = unsigned(0)
    lanes.ants[lane], lanes.marks[lane] = lanes.ants[last], lanes.marks[last]
    lanes.hungers[lane], lanes.owners[lane] = lanes.hungers[last], lanes.owners[last]


@inline
def _walk(
    watch: Watch,
    world: World,
    horizon: Horizon | None,
    trail: int,
    tables: Table,
    states: Indices,
    lanes: Lanes,
    shortcuts: bool,
) -> None:
    ants, marks, hungers, count = lanes.ants, lanes.marks, lanes.hungers, len(states)
    first_case, end_case = world.first_cases[trail], world.first_cases[trail + 1]
    steps_left, pellets = world.budgets[trail], end_case - first_case
    words, width = (first_case % 64 + pellets + 7) // 8, 8 * lanes.food_words.shape[1]
    for lane in range(count):
        ants[lane] = marks[lane] = states[lane] << STATE_SHIFT | world.starts[trail]
        lanes.owners[lane], hungers[lane] = lane, 0
        for word in range(1, words + 1):
            lanes.food_words[lane, word] = _ONES
        if horizon is not None:
            lanes.laid[lane] = horizon.first_ends[trail]
            set_pellets(horizon, lanes.food, lane * width, lanes.laid[lane], end_case, 0)
    spend(watch, count * words)

    while count:
        _march(world, horizon, trail, tables, lanes, count, min(_STRIDE, steps_left))
        spend(watch, 2 * count * _STRIDE)
        steps_left -= _STRIDE
        # An ant that is back at its mark has eaten nothing since, and so goes round for ever.
        for lane in range(count - 1, -1, -1):
            ant, mark = ants[lane], marks[lane]
            hungers[lane] = hunger = either((ant ^ mark) & MEALS != 0, 0, hungers[lane] + _STRIDE)
            marks[lane] = either(_is_time_for_a_new_mark(hunger), ant, mark)
            is_done = (mark == _CIRCLING) | (ant & MEALS == pellets * ONE_MEAL)
            if (is_done & shortcuts) | (steps_left <= 0):
                count -= 1
                if horizon is not None:  # what was never laid out is uneaten
                    set_pellets(horizon, lanes.food, lane * width, lanes.laid[lane], end_case, 1)
                    lanes.laid[lane] = lanes.laid[count]
                _retire(lanes, lane, count, words, first_case // 64)


@inline
def walk_trails(
    watch: Watch,
    world: World,
    first: int,
    end: int,
    tables: Table,
    states: Indices,
    lanes: Lanes,
    shortcuts: bool,
) -> None:
    """Put the controller at `states[i]` on those trails, and note its meals in `lanes.eaten[i]`."""
    for owner in range(len(states)):
        for word in range(lanes.eaten.shape[1]):
            lanes.eaten[owner, word] = 0
    for trail in range(first, end):
        _walk(watch, world, world.horizon, trail, tables, states, lanes, shortcuts)
