"""The ant: one step, and many ants taking their steps side by side."""

from typing import NamedTuple

import numpy as np

from antlab.engine.controller import Table
from antlab.engine.jit import inline, routine
from antlab.engine.machine import Bits, Bytes, Indices, Words, signed, unsigned
from antlab.engine.world import FIRST_PELLET, PELLET_AHEAD, World, words_for

# One ant's step waits on four loads in a row. With many ants the processor overlaps them.
LANES = 128
_STRIDE = 32  # steps between looks for ants that are done
_ONES = 0x0101010101010101
_NO_MARK = -1


@inline
def step(
    moves: Words, tables: Table, food: Bytes, row: int, pose: int, state: int
) -> tuple[int, int, int]:
    """Sense, act and eat. Returns the new pose, the new state, and whether food was ahead."""
    pellet = row + signed(moves[pose + PELLET_AHEAD])
    ahead = signed(food[pellet])
    entry = signed(tables[state + ahead])
    food[pellet] = ahead & entry  # only a turn is odd, so only a turn leaves the pellet
    return signed(moves[pose + (entry & 3)]), state + (entry >> 2), ahead


class Lanes(NamedTuple):
    ants: Indices  # state << 32 | pose
    marks: Indices  # the ant as it was at the last checkpoint, until it is seen again
    uneaten: Indices  # at the last checkpoint
    owners: Indices
    food: Bytes  # a row an ant, a byte a pellet
    food_words: Bits  # the same memory, by rows of words


def new_lanes(world: World) -> Lanes:
    first, last = world.first_cases[:-1], world.first_cases[1:]
    words = np.zeros((LANES, 1 + 8 * words_for(int(max(last - first // 64 * 64)))), np.uint64)
    ants, marks, uneaten, owners = np.zeros((4, LANES), np.int64)
    return Lanes(ants, marks, uneaten, owners, words.view(np.uint8).reshape(-1), words)


@routine
def _march(
    moves: Words,
    tables: Table,
    food: Bytes,
    width: int,
    ants: Indices,
    marks: Indices,
    count: int,
    steps: int,
) -> None:
    """The engine's hottest loop."""
    for _ in range(steps):
        for lane in range(count):
            ant = ants[lane]
            pose, state, _ = step(moves, tables, food, lane * width, ant & 0xFFFFFFFF, ant >> 32)
            ants[lane] = ant = state << 32 | pose
            if ant == marks[lane]:
                marks[lane] = _NO_MARK


@inline
def _uneaten(food: Bits, lane: int, words: int) -> int:
    total = 0
    for word in range(1, words + 1):
        total += signed(food[lane, word] * unsigned(_ONES) >> unsigned(56))
    return total


@inline
def _record(food: Bits, lane: int, words: int, errors: Bits, owner: int, first_word: int) -> None:
    """Clear the owner's error bit for each pellet that the ant ate."""
    for word in range(words):
        # The product gathers the low bits of eight bytes into its top byte.
        eaten = (food[lane, word + 1] ^ unsigned(_ONES)) * unsigned(0x0102040810204080)
        errors[owner, first_word + word // 8] &= ~(eaten >> unsigned(56) << unsigned(word % 8 * 8))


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
    ants, marks, food, rows = lanes.ants, lanes.marks, lanes.food, lanes.food_words
    first_case, budget = world.first_cases[trail], world.budgets[trail]
    pellets = world.first_cases[trail + 1] - first_case
    words, width = (first_case % 64 + pellets + 7) // 8, rows.shape[1] * FIRST_PELLET
    for lane in range(count):
        ants[lane] = marks[lane] = states[lane] << 32 | world.starts[trail]
        lanes.owners[lane], lanes.uneaten[lane] = owners[lane], 8 * words
        for word in range(1, words + 1):
            rows[lane, word] = _ONES

    taken, checkpoint = 0, _STRIDE
    while count:
        stride = min(_STRIDE, budget - taken)
        _march(world.moves, tables, food, width, ants, marks, count, stride)
        taken += stride

        # An ant that is back at its mark, and has not eaten since, is going round for ever.
        # Checkpoints lie ever further apart, so that a round of any length is seen (Brent).
        for lane in range(count - 1, -1, -1):
            done = taken == budget
            if shortcuts and not done and (marks[lane] == _NO_MARK or taken == checkpoint):
                uneaten = _uneaten(rows, lane, words)
                circling = marks[lane] == _NO_MARK and uneaten == lanes.uneaten[lane]
                done = circling or uneaten == 8 * words - pellets
                marks[lane], lanes.uneaten[lane] = ants[lane], uneaten
            if done:
                _record(rows, lane, words, errors, lanes.owners[lane], first_case // 64)
                count -= 1
                ants[lane], marks[lane] = ants[count], marks[count]
                lanes.owners[lane], lanes.uneaten[lane] = lanes.owners[count], lanes.uneaten[count]
                for word in range(1, words + 1):
                    rows[lane, word] = rows[count, word]
        if taken == checkpoint:
            checkpoint *= 2
