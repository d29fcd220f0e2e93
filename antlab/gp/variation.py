"""Crossover, the two kinds of mutation, and the breeding of a generation."""

import math
from typing import NamedTuple

import numpy as np

from antlab.arrays import Bits, Indices, Words
from antlab.compiler.jit import inline, kernel, routine
from antlab.compiler.machine import signed
from antlab.compiler.rng import below, failures, uniform
from antlab.gp.growth import grow, new_slots
from antlab.gp.population import Brood
from antlab.gp.rules import Rules
from antlab.gp.trees import (
    ONE_LEVEL,
    ONE_SPAN,
    PADDING,
    copy_nodes,
    graft,
    height,
    level,
    mark_bypassed,
    may_run,
    opcode,
    set_opcode,
    span,
)
from antlab.problems.ant.primitives import CHOOSER, IF_FOOD_AHEAD, NEUT_PROGN, PROGN2, PROGN3

_CROSSOVER_DRAWS = 50


class Nursery(NamedTuple):
    """Room to work on one child."""

    original: Words
    sprout: Words
    slots: Indices


def new_nursery(size_limit: int, max_depth: int) -> Nursery:
    original, sprout = np.zeros((2, size_limit + PADDING), np.uint32)
    return Nursery(original, sprout, new_slots(max_depth))


@inline
def pick_point(rng: Bits, nodes: Words, root: int, function_share: float) -> int:
    """A node other than a chooser: a function with the given chance, or any if that is negative."""
    size = span(nodes, root)
    terminals, functions = 0b111, 0b11111000  # as sets of opcodes
    wanted = terminals | functions
    if function_share >= 0 and size > 1:
        wanted = functions if uniform(rng) < function_share else terminals
    while True:
        point = root + below(rng, size)
        if wanted >> opcode(nodes, point) & 1:
            return point


@inline
def _cross(rng: Bits, rules: Rules, nodes: Words, host: int, donor: int) -> tuple[int, int]:
    """A point in the host and a subtree of the donor that fits there, or -1 if none is found."""
    for _ in range(_CROSSOVER_DRAWS):
        point = pick_point(rng, nodes, host, rules.function_points)
        cut = pick_point(rng, nodes, donor, rules.function_points)
        size = span(nodes, host) - span(nodes, point) + span(nodes, cut)
        if (
            size <= rules.max_size
            and level(nodes, point) + height(nodes, cut) <= rules.max_depth + 1
        ):
            return point, cut
    return -1, -1


@routine
def graft_sprout(nursery: Nursery, nodes: Words, root: int, point: int) -> None:
    copy_nodes(nodes, root, span(nodes, root), nursery.original, 0)
    graft(nursery.original, 0, point - root, nursery.sprout, 0, nodes, root)


@routine
def regrow(rng: Bits, rules: Rules, nursery: Nursery, nodes: Words, root: int, point: int) -> None:
    """Replace the subtree at `point` with a grown one that fits."""
    depth = rules.max_depth - level(nodes, point) + 1
    room = rules.max_size - span(nodes, root) + span(nodes, point)
    grow(rng, rules, signed(0), depth, room, nursery.slots, nursery.sprout, signed(0))
    graft_sprout(nursery, nodes, root, point)


@inline
def _mutate_node(
    rng: Bits, rules: Rules, nursery: Nursery, nodes: Words, root: int, node: int
) -> int:
    """Mutate one node, and return the next that gets a draw."""
    code = opcode(nodes, node)
    if code < IF_FOOD_AHEAD:
        set_opcode(nodes, node, (code + 1 + below(rng, 2)) % 3)
    elif code <= PROGN2:
        set_opcode(nodes, node, IF_FOOD_AHEAD + PROGN2 - code)
        mark_bypassed(nodes, node)
    elif code >= CHOOSER:
        set_opcode(nodes, node, CHOOSER + (code + 1 + below(rng, 3)) % 4)
        mark_bypassed(nodes, node - 1)
    elif rules.swaps_progn3 and code in (PROGN3, NEUT_PROGN):
        set_opcode(nodes, node, PROGN3 + NEUT_PROGN - code)
        if code == PROGN3:
            nursery.sprout[0] = CHOOSER + below(rng, 4) + ONE_LEVEL + ONE_SPAN
            graft_sprout(nursery, nodes, root, node + 1)
        else:
            regrow(rng, rules, nursery, nodes, root, node + 1)
        mark_bypassed(nodes, node)
        return node + 1 + span(nodes, node + 1)  # what is new is not mutated again
    return node + 1


@kernel
def breed(
    rng: Bits, rules: Rules, nursery: Nursery, elders: Brood, picks: Indices, brood: Brood
) -> None:
    """Fill the brood. `picks` holds the elite, then two parents for each of the other children."""
    nodes = brood.nodes
    log_unmutated = math.log1p(-rules.point_mutation)
    # One draw says how many nodes lie before the next mutation, in this child or a later one.
    unmutated = failures(rng, log_unmutated)
    for child in range(len(brood.remaining)):
        is_elite = child < rules.elite
        pick = child if is_elite else 2 * child - rules.elite
        parent, root = picks[pick], brood.starts[child]
        host, point, cut = elders.starts[parent], -1, -1
        if not is_elite and uniform(rng) < rules.crossover:
            point, cut = _cross(rng, rules, elders.nodes, host, elders.starts[picks[pick + 1]])
        changed = False  # in a way that could matter
        if point >= 0:
            changed = may_run(elders.nodes, point)
            graft(elders.nodes, host, point, elders.nodes, cut, nodes, root)
        else:
            copy_nodes(elders.nodes, host, span(elders.nodes, host), nodes, root)

        if not is_elite:
            node = root + unmutated
            while node < root + span(nodes, root):
                changed = changed or may_run(nodes, node)
                node = _mutate_node(rng, rules, nursery, nodes, root, node)
                node += failures(rng, log_unmutated)
            unmutated = node - root - span(nodes, root)
            if rules.subtree_mutation and uniform(rng) < rules.subtree_mutation:
                regrow(rng, rules, nursery, nodes, root, pick_point(rng, nodes, root, -1.0))
                changed = True
        brood.starts[child + 1] = root + span(nodes, root)
        brood.parents[child], brood.twins[child] = parent, -1 if changed else parent
