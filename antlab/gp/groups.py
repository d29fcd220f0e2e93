"""Groups the individuals that have equal error vectors."""

from typing import NamedTuple

import numpy as np

from antlab.arrays import Bits, Indices
from antlab.compiler.jit import inline, kernel
from antlab.compiler.machine import signed, unsigned


class Groups(NamedTuple):
    slots: Indices  # a hash table of group numbers, or -1
    errors: Bits  # by group
    sizes: Indices  # by group
    group_of: Indices  # by individual


def new_groups(population: int, words: int) -> Groups:
    slots = np.zeros(2 << population.bit_length(), np.int64)
    sizes, group_of = np.zeros((2, population), np.int64)
    return Groups(slots, np.zeros((population, words), np.uint64), sizes, group_of)


@inline
def _equal(errors: Bits, one: int, other: int) -> bool:
    differences = unsigned(0)
    for word in range(errors.shape[1]):
        differences |= errors[one, word] ^ errors[other, word]
    return differences == 0


@kernel
def group(errors: Bits, cases: Bits, groups: Groups) -> int:
    """Group by the errors on the `cases` whose bits are set, and return the number of groups."""
    count, last_slot = 0, len(groups.slots) - 1
    for slot in range(len(groups.slots)):
        groups.slots[slot] = -1
    for individual in range(len(errors)):
        digest = unsigned(0)
        for word in range(errors.shape[1]):
            groups.errors[count, word] = bits = errors[individual, word] & cases[word]
            digest = (digest ^ bits) * unsigned(0x9E3779B97F4A7C15)
            digest ^= digest >> unsigned(32)
        slot = signed(digest * unsigned(0x9E3779B97F4A7C15) >> unsigned(40)) & last_slot
        found = groups.slots[slot]
        while found >= 0 and not _equal(groups.errors, found, count):
            slot = (slot + 1) & last_slot
            found = groups.slots[slot]
        groups.sizes[count] = 0
        is_new = found < 0
        found += is_new * (count + 1)
        count += is_new
        groups.slots[slot] = groups.group_of[individual] = found
        groups.sizes[found] += 1
    return count
