"""Scores a brood, putting an ant on the trail only for controllers that it has not met."""

from typing import NamedTuple

import numpy as np

from antlab.engine.ant import LANES, Lanes, new_lanes, walk
from antlab.engine.controller import Draft, Table, compile_tree, most_entries, new_draft
from antlab.engine.jit import inline, kernel
from antlab.engine.machine import Bits, Indices, Words, count_ones, signed, unsigned
from antlab.engine.population import Brood
from antlab.engine.trees import span
from antlab.engine.world import World, words_for

_MOST_RECORDS = 1 << 14
_MOST_ERROR_WORDS = 1 << 20
_TABLE_ROOM = 1 << 19
RECORDS, EVALUATIONS = range(2)


class Memo(NamedTuple):
    """Controllers and their scores. When it is full it starts afresh, so its size is bounded."""

    slots: Words  # a hash table of record numbers, plus 1
    tables: Table
    table_starts: Indices  # by record, then the end of the last
    errors: Bits  # by record
    counts: Indices  # RECORDS held, and EVALUATIONS so far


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
    words = words_for(int(world.first_cases[-1]))
    records = min(_MOST_RECORDS, _MOST_ERROR_WORDS // words)
    memo = Memo(
        slots=np.zeros(4 * _MOST_RECORDS, np.uint32),
        tables=np.empty(_TABLE_ROOM, np.int32),
        table_starts=np.zeros(records + 1, np.int64),
        errors=np.empty((records, words), np.uint64),
        counts=np.zeros(2, np.int64),
    )
    by_individual = np.zeros(population, np.int64)
    waiting = np.zeros(LANES, np.int64), np.zeros(LANES, np.int64)
    lanes = new_lanes(world)
    return Scorer(world, new_draft(size_limit), memo, lanes, by_individual, *waiting, shortcuts)


@inline
def has_room(memo: Memo, size: int) -> bool:
    records = memo.counts[RECORDS]
    table_end = memo.table_starts[records] + most_entries(size)
    return bool(records < len(memo.errors) and table_end <= len(memo.tables))


@inline
def forget(memo: Memo) -> None:
    memo.counts[RECORDS] = 0
    for slot in range(len(memo.slots)):
        memo.slots[slot] = 0


@inline
def find_or_add(memo: Memo, length: int) -> int:
    """The record of the table just written after the last one. A new table gets the next."""
    tables, starts, new = memo.tables, memo.table_starts, memo.counts[RECORDS]
    at = starts[new]
    digest = unsigned(length)
    for entry in range(at, at + length, 2):
        pair = signed(tables[entry]) << 24 ^ tables[entry + 1]
        digest = (digest ^ unsigned(pair)) * unsigned(0x9E3779B97F4A7C15)
    last_slot = len(memo.slots) - 1
    slot = signed(digest >> unsigned(40)) & last_slot
    while memo.slots[slot]:
        record = signed(memo.slots[slot]) - 1
        other = starts[record]
        if starts[record + 1] - other == length:
            differences = 0
            for entry in range(length):
                differences |= tables[at + entry] ^ tables[other + entry]
            if not differences:
                return record
        slot = (slot + 1) & last_slot
    memo.slots[slot] = new + 1
    return _add(memo, length)


@inline
def _add(memo: Memo, length: int) -> int:
    record: int = memo.counts[RECORDS]
    memo.table_starts[record + 1] = memo.table_starts[record] + length
    memo.counts[RECORDS] += 1
    return record


@inline
def _walk_waiting(scorer: Scorer, count: int) -> None:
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
                record = find_or_add(memo, length) if scorer.shortcuts else _add(memo, length)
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
