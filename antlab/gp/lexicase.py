"""Lexicase selection on errors of 0 and 1, over groups of equal error vectors."""

from typing import NamedTuple

import numpy as np

from antlab.arrays import Bits, Indices
from antlab.compiler.jit import inline, routine
from antlab.compiler.machine import count_ones, lowest_one, signed, unsigned
from antlab.compiler.rng import below
from antlab.gp.groups import Groups, group
from antlab.gp.rules import Rules
from antlab.problems.ant.world import words_for


class Sieve(NamedTuple):
    order: Indices  # the cases, shuffled as far as needed
    cases: Bits  # a set of cases
    front: Indices  # the groups that can win
    pool: Indices  # those that the batches so far have left
    ends: Indices  # by group, the end of its run in `members`
    members: Indices
    eaters: Bits  # for each deciding case, a set of places in the front
    running: Bits  # the set of places still in the running


def new_sieve(population: int, cases: int) -> Sieve:
    front, pool, ends, members = np.zeros((4, population), np.int64)
    order, some_cases = np.zeros(cases, np.int64), np.zeros(words_for(cases), np.uint64)
    running = np.zeros(words_for(population), np.uint64)
    eaters = np.empty(cases * len(running), np.uint64)
    return Sieve(order, some_cases, front, pool, ends, members, eaters, running)


@inline
def _draw_cases(rng: Bits, sieve: Sieve, start: int, end: int) -> None:
    """Shuffle places `start` to `end` of the order, and make them the set of cases."""
    order = sieve.order
    for word in range(len(sieve.cases)):
        sieve.cases[word] = 0
    for place in range(start, end):
        other = place + below(rng, len(order) - place)
        case, order[other] = order[other], order[place]
        order[place] = case
        sieve.cases[case >> 6] |= unsigned(1) << unsigned(case & 63)


@inline
def _find_front(errors: Bits, groups: int, front: Indices) -> int:
    """Keep the groups whose pellets no other group's include: the rest can never be picked."""
    size = 0
    for candidate in range(groups):
        kept, beaten = 0, False
        for place in range(size):
            rival = front[place]
            only_candidate_eats = only_rival_eats = unsigned(0)
            for word in range(errors.shape[1]):
                only_candidate_eats |= errors[rival, word] & ~errors[candidate, word]
                only_rival_eats |= errors[candidate, word] & ~errors[rival, word]
            if not only_candidate_eats:
                beaten = True
                break
            front[kept] = rival
            kept += only_rival_eats != 0
        if not beaten:
            front[kept] = candidate
            size = kept + 1
    return size


@inline
def _list_eaters(errors: Bits, front: int, sieve: Sieve) -> int:
    """Write, for each case on which the front disagrees, the set that eats it. Count them."""
    width, deciding = (front + 63) // 64, 0
    for word in range(errors.shape[1]):
        some, every = unsigned(0), ~unsigned(0)
        for place in range(front):
            some |= errors[sieve.front[place], word]
            every &= errors[sieve.front[place], word]
        disputed = some ^ every
        while disputed:
            bit = unsigned(lowest_one(disputed))
            disputed &= disputed - unsigned(1)
            for part in range(width):
                eaters = unsigned(0)
                for place in range(64 * part, min(front, 64 * part + 64)):
                    eats = ~errors[sieve.front[place], word] >> bit & unsigned(1)
                    eaters |= eats << unsigned(place & 63)
                sieve.eaters[deciding * width + part] = eaters
            deciding += 1
    return deciding


@inline
def _sift_by_case(rng: Bits, front: int, deciding: int, sieve: Sieve) -> int:
    """The group that wins. A case met twice changes nothing, so drawing serves for shuffling."""
    width, size, running = (front + 63) // 64, front, sieve.running
    if width == 1:  # the usual front fits a register
        left = ~unsigned(0) >> unsigned(64 - front)
        while left & left - unsigned(1):
            eaters = left & sieve.eaters[below(rng, deciding)]
            left = eaters if eaters else left
        return signed(sieve.front[lowest_one(left)])
    for part in range(width):
        running[part] = ~unsigned(0)
    while size > 1:
        row, eating = below(rng, deciding) * width, 0
        for part in range(width):
            eating += count_ones(running[part] & sieve.eaters[row + part])
        if eating:
            size = eating
            for part in range(width):
                running[part] &= sieve.eaters[row + part]
    part = 0
    while not running[part]:
        part += 1
    return signed(sieve.front[64 * part + lowest_one(running[part])])


@inline
def _sift_by_batch(rng: Bits, rules: Rules, groups: Groups, front: int, sieve: Sieve) -> int:
    """The group that wins. Groups that tie on every batch share the chance by their sizes."""
    pool, size, used = sieve.front, front, 0
    while size > 1 and used < rules.cases:
        _draw_cases(rng, sieve, used, min(used + rules.batch_size, rules.cases))
        used += rules.batch_size
        kept, fewest = 0, 1 << 60
        for place in range(size):
            candidate, total = pool[place], 0
            for word in range(len(sieve.cases)):
                total += count_ones(groups.errors[candidate, word] & sieve.cases[word])
            kept *= total >= fewest
            fewest = min(fewest, total)
            sieve.pool[kept] = candidate
            kept += total == fewest
        pool, size = sieve.pool, kept
    individuals = 0
    for place in range(size):
        individuals += groups.sizes[pool[place]]
    rank, place = below(rng, individuals), 0
    while rank >= groups.sizes[pool[place]]:
        rank -= groups.sizes[pool[place]]
        place += 1
    return signed(pool[place])


@routine
def lexicase(
    rng: Bits, rules: Rules, errors: Bits, groups: Groups, sieve: Sieve, picks: Indices, start: int
) -> None:
    """Fill `picks[start:]`."""
    for case in range(rules.cases):
        sieve.order[case] = case
    _draw_cases(rng, sieve, 0, rules.sample_size)
    count = group(errors, sieve.cases, groups)
    front = _find_front(groups.errors, count, sieve.front)
    end = 0
    for number in range(count):
        sieve.ends[number] = end
        end += groups.sizes[number]
    for individual in range(len(errors)):
        sieve.members[sieve.ends[groups.group_of[individual]]] = individual
        sieve.ends[groups.group_of[individual]] += 1

    deciding = _list_eaters(groups.errors, front, sieve) if rules.batch_size == 1 else 0
    for pick in range(start, len(picks)):
        if rules.batch_size == 1:
            winner = _sift_by_case(rng, front, deciding, sieve)
        else:
            winner = _sift_by_batch(rng, rules, groups, front, sieve)
        picks[pick] = sieve.members[sieve.ends[winner] - 1 - below(rng, groups.sizes[winner])]
