"""The ant: one step, and many ants taking their steps side by side."""

from typing import NamedTuple

import numpy as np

from antlab.arrays import Bits, Bytes, Indices
from antlab.compiler.jit import inline, routine
from antlab.compiler.machine import signed, unsigned
from antlab.problems.ant.controller import Table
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
# An ant's mark is renewed after each meal, and when it has gone so many steps without one.
_HUNGERS = 0o4444444440  # 32, 256, 2,048, ...
_CIRCLING = -1
_ONES = 0x0101010101010101


@inline
def step(moves: Moves, tables: Table, food: Bytes, row: int, ant: int) -> tuple[int, int]:
    """Sense, act and eat. Returns the ant as it then is, and whether food was ahead."""
    pellet = row + moves[(ant & POSE_BITS) + PELLET_AHEAD]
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
    food: Bytes  # a row an ant, a byte a pellet
    food_words: Bits  # the same memory, by rows of words


def new_lanes(world: World) -> Lanes:
    first, last = world.first_cases[:-1], world.first_cases[1:]
    words = np.zeros((LANES, 1 + (max(last - first // 64 * 64) + 7) // 8), np.uint64)
    ants, marks, hungers, owners = np.zeros((4, LANES), np.int64)
    return Lanes(ants, marks, hungers, owners, words.view(np.uint8).reshape(-1), words)


@routine
def _march(moves: Moves, tables: Table, lanes: Lanes, count: int, steps: int) -> None:
    """The hottest loop. It is flat, since an inner one would end unforeseen whenever ants leave."""
    ants, marks, width = lanes.ants, lanes.marks, 8 * lanes.food_words.shape[1]
    lane = 0
    for _ in range(steps * count):
        ant, _ = step(moves, tables, lanes.food, lane * width, ants[lane])
        ants[lane] = ant
        if ant == marks[lane]:
            marks[lane] = _CIRCLING
        lane = (lane + 1) & (lane + 1 - count) >> 63  # back to 0 after the last


@inline
def _retire(lanes: Lanes, lane: int, last: int, words: int, errors: Bits, first_word: int) -> None:
    """Clear the owner's error bit for each pellet eaten, and give the lane to the last ant."""
    food, owner, eaten = lanes.food_words, lanes.owners[lane], unsigned(0)
    for word in range(words):
        # The product gathers the low bits of eight bytes into its top byte.
        gathered = (food[lane, word + 1] ^ unsigned(_ONES)) * unsigned(0x0102040810204080)
        eaten |= gathered >> unsigned(56) << unsigned(word % 8 * 8)
        food[lane, word + 1] = food[last, word + 1]
        if word % 8 == 7 or word == words - 1:
            errors[owner, first_word + word // 8] &= ~eaten
            eaten = unsigned(0)
    lanes.ants[lane], lanes.marks[lane] = lanes.ants[last], lanes.marks[last]
    lanes.hungers[lane], lanes.owners[lane] = lanes.hungers[last], lanes.owners[last]


@inline
def walk(
    world: World,
    trail: int,
    tables: Table,
    states: Indices,
    owners: Indices,
    count: int,
    lanes: Lanes,
    errors: Bits,
    shortcuts: bool,
) -> None:
    """Put the controller at `states[i]` on the trail, and record what it eats for `owners[i]`."""
    ants, marks, hungers = lanes.ants, lanes.marks, lanes.hungers
    first_case, steps_left = world.first_cases[trail], world.budgets[trail]
    pellets = world.first_cases[trail + 1] - first_case
    words = (first_case % 64 + pellets + 7) // 8
    for lane in range(count):
        ants[lane] = marks[lane] = states[lane] << STATE_SHIFT | world.starts[trail]
        lanes.owners[lane], hungers[lane] = owners[lane], 0
        for word in range(1, words + 1):
            lanes.food_words[lane, word] = _ONES

    while count:
        _march(world.moves, tables, lanes, count, min(_STRIDE, steps_left))
        steps_left -= _STRIDE
        # An ant that is back at its mark has eaten nothing since, and so goes round for ever.
        # A hungry ant's marks lie ever further apart, so a round of any length is seen (Brent).
        for lane in range(count - 1, -1, -1):
            ant, mark = ants[lane], marks[lane]
            hungers[lane] = hunger = (hungers[lane] + _STRIDE) * ((ant ^ mark) & MEALS == 0)
            is_due = hunger & (hunger - 1 | ~_HUNGERS) == 0
            marks[lane] = mark ^ (mark ^ ant) & -signed(is_due)
            is_done = (mark == _CIRCLING) | (ant & MEALS == pellets * ONE_MEAL)
            if is_done & shortcuts | (steps_left <= 0):
                count -= 1
                _retire(lanes, lane, count, words, errors, first_case // 64)
