"""The room that selection schemes work in."""

from typing import NamedTuple

import numpy as np

from antlab.arrays import Bits, Floats, Indices
from antlab.gp.generation import words_for
from antlab.gp.groups import Groups, new_groups


class Selector(NamedTuple):
    groups: Groups
    all_cases: Bits  # sets of cases, laid out like a row of errors
    sample: Bits
    order: Indices  # the cases, shuffled as far as needed
    by_case: Floats  # each one's epsilon, or how many solve it
    by_individual: Floats
    by_group: Floats
    front: Indices  # the groups that can win
    pool: Indices  # those that the cases so far have left
    ends: Indices  # by group, the end of its run in `members`
    members: Indices
    solvers: Bits  # for each deciding case, a set of places in the front
    running: Bits  # the words of a set of places in the front
    square: Bits  # 64 by 64 bits


def new_selector(population: int, cases: int, graded: bool) -> Selector:
    words = words_for(cases, graded)
    bits = np.arange(64 * words) < (64 if graded else 1) * cases
    front, pool, ends, members = np.zeros((4, population), np.int64)
    return Selector(
        groups=new_groups(population, words),
        all_cases=np.packbits(bits, bitorder="little").view(np.uint64),
        sample=np.zeros(words, np.uint64),
        order=np.zeros(cases, np.int64),
        by_case=np.zeros(cases),
        by_individual=np.zeros(population),
        by_group=np.zeros(population),
        front=front,
        pool=pool,
        ends=ends,
        members=members,
        solvers=np.empty(0 if graded else cases * words_for(population), np.uint64),
        running=np.zeros(words_for(population), np.uint64),
        square=np.zeros(64, np.uint64),
    )
