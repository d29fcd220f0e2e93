"""Lexicase selection on errors of 0 and 1, over groups of equal error vectors."""

from typing import NamedTuple

import numpy as np

from antlab.engine.groups import Groups, group
from antlab.engine.jit import inline, routine
from antlab.engine.machine import Bits, Indices, count_ones, unsigned
from antlab.engine.rng import below
from antlab.engine.rules import Rules
from antlab.engine.world import words_for


class Sieve(NamedTuple):
    order: Indices  # the cases, shuffled as far as needed
    cases: Bits  # a set of cases
    front: Indices  # the groups that can win
    pool: Indices  # those still in the running
    ends: Indices  # by group, the end of its run in `members`
    members: Indices


def new_sieve(population: int, cases: int) -> Sieve:
    by_group = np.zeros((4, population), np.int64)
    return Sieve(np.zeros(cases, np.int64), np.zeros(words_for(cases), np.uint64), *by_group)


@inline
def _draw_cases(rng: Bits, sieve: Sieve, start: int, end: int) -> None:
    """Shuffle places `start` to `end` of the order, and make them the set of cases."""
    order = sieve.order
    for word in range(len(sieve.cases)):
        sieve.cases[word] = 0
    for place in range(start, end):
        other = unsigned(place + below(rng, len(order) - place))
        case, order[other] = order[other], order[unsigned(place)]
        order[unsigned(place)] = case
        sieve.cases[unsigned(case >> 6)] |= unsigned(1) << unsigned(case & 63)


@inline
def _find_front(errors: Bits, groups: int, front: Indices) -> int:
    """Keep the groups whose pellets no other group's include: the rest can never be picked."""
    size = 0
    for candidate in range(groups):
        kept, beaten = 0, False
        for place in range(size):
            rival = unsigned(front[place])
            only_candidate_eats = only_rival_eats = unsigned(0)
            for word in range(errors.shape[1]):
                only_candidate_eats |= errors[rival, word] & ~errors[candidate, word]
                only_rival_eats |= errors[candidate, word] & ~errors[rival, word]
            if not only_candidate_eats:
                beaten = True
                break
            front[unsigned(kept)] = rival
            kept += only_rival_eats != 0
        if not beaten:
            front[unsigned(kept)] = candidate
            size = kept + 1
    return size


@inline
def _draw_deciding_case(rng: Bits, errors: Bits, pool: Indices, size: int, cases: Bits) -> None:
    """Make the set of cases one on which the pool disagrees.

    The others change nothing, and in a shuffled order each of these is as likely to come first.
    """
    total = 0
    for word in range(len(cases)):
        some, every = unsigned(0), ~unsigned(0)
        for place in range(size):
            some |= errors[unsigned(pool[place]), word]
            every &= errors[unsigned(pool[place]), word]
        cases[word] = some ^ every
        total += count_ones(some ^ every)
    rank = below(rng, total)
    for word in range(len(cases)):
        bits, cases[word] = cases[word], 0
        count = count_ones(bits)
        if 0 <= rank < count:
            shift, left = 0, rank
            for half in (32, 16, 8, 4, 2, 1):
                ones = count_ones(bits >> unsigned(shift) & unsigned((1 << half) - 1))
                passed = left >= ones
                shift, left = shift + half * passed, left - ones * passed
            cases[word] = unsigned(1) << unsigned(shift)
        rank -= count


@inline
def _keep_best(errors: Bits, cases: Bits, source: Indices, size: int, pool: Indices) -> int:
    """Put into `pool` those of `source` with the fewest errors on the cases."""
    kept, fewest = 0, 1 << 60
    for place in range(size):
        candidate, total = source[place], 0
        for word in range(len(cases)):
            total += count_ones(errors[unsigned(candidate), word] & cases[word])
        kept *= total >= fewest
        fewest = min(fewest, total)
        pool[unsigned(kept)] = candidate
        kept += total == fewest
    return kept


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

    for pick in range(start, len(picks)):
        pool, size, used = sieve.front, front, 0
        while size > 1 and used < rules.cases:
            if rules.batch_size == 1:
                _draw_deciding_case(rng, groups.errors, pool, size, sieve.cases)
            else:
                _draw_cases(rng, sieve, used, min(used + rules.batch_size, rules.cases))
                used += rules.batch_size
            pool, size = sieve.pool, _keep_best(groups.errors, sieve.cases, pool, size, sieve.pool)

        # Every individual left has the same chance, whatever the size of its group.
        individuals = 0
        for place in range(size):
            individuals += groups.sizes[pool[place]]
        rank, place = below(rng, individuals), 0
        while rank >= groups.sizes[pool[place]]:
            rank -= groups.sizes[pool[place]]
            place += 1
        picks[pick] = sieve.members[sieve.ends[pool[place]] - 1 - rank]
