"""The archive search's kernels: keep the smallest tree for each score, mutate one of them, and
spend an evaluation only on a controller that is new, sensible and among the simplest left.

Only `score` meets the trail, and only its count of pellets comes back.
"""

from typing import NamedTuple

from antlab.arrays import Bits, Indices, Words
from antlab.compiler.jit import inline, kernel, routine
from antlab.compiler.machine import signed
from antlab.compiler.rng import below
from antlab.compiler.watch import spend
from antlab.gp.champion import Champion, crown
from antlab.gp.generation import Generation
from antlab.gp.growth import grow, implant
from antlab.gp.rules import Rules, Workshop
from antlab.gp.trees import copy_nodes, graft, span
from antlab.problems.ant.controller import Table, compile_tree
from antlab.problems.ant.memo import RECORDS, Memo, find_or_add, forget, has_room
from antlab.problems.ant.scoring import Scorer, score
from antlab.problems.ant.world import FORWARD, STATE_SHIFT, TURN_LEFT, TURN_RIGHT

HELD, CANDIDATES, SPENT = range(3)
# After this many candidates in vain, one is evaluated as it is, so that every budget ends.
_MOST_REFUSALS = 1_000


class Tactics(NamedTuple):
    """The parts of the search. benchmarks/archive.py turns each off to see what it is worth."""

    patience: int = 50  # candidates made for each evaluation; 0 tries them as they come
    must_travel: bool = True
    must_heed_food: bool = True
    must_not_undo: bool = True
    keeps_smallest: bool = True
    keeps_every_score: bool = True
    wraps: bool = True


class Archive(NamedTuple):
    trees: Words  # a row each
    remaining: Indices
    errors: Bits
    counts: Indices  # trees HELD, CANDIDATES made, and evaluations SPENT


@routine
def _mutate(shop: Workshop, wraps: bool, tree: Words) -> None:
    """Replace a subtree with a terminal or a function of terminals, or wrap it in the latter."""
    rng = shop.rng
    point = below(rng, span(tree, 0))
    wrapping = signed(wraps and below(rng, 2) == 0)
    shoot, start = shop.shoot if wrapping else shop.sprout, signed(0)
    size = grow(shop, wrapping, signed(2), signed(4), shoot, start)
    if wrapping:
        graft(shoot, start, 1 + below(rng, size - 1), tree, point, shop.sprout, start)
    implant(shop, shop.sprout, tree, start, point)


@inline
def _action(table: Table, at: int, food: int) -> int:
    return signed(table[at + food]) & 3


@inline
def _next(table: Table, at: int, food: int) -> int:
    return at + (signed(table[at + food]) >> STATE_SHIFT)


@inline
def travels(table: Table, start: int, length: int) -> bool:
    """While it senses no food the ant gets somewhere: it neither stands nor circles."""
    for _ in range(length // 2):  # by then it is in its round
        start = _next(table, start, 0)
    state, x, y, dx, dy = start, 0, 0, 1, 0
    while True:
        action = _action(table, state, 0)
        if action == FORWARD:
            x, y = x + dx, y + dy
        else:
            dx, dy = (dy, -dx) if action == TURN_LEFT else (-dy, dx)
        state = _next(table, state, 0)
        if state == start:
            return dx == 1 and (x != 0 or y != 0)


@inline
def heeds_food(table: Table, start: int, length: int) -> bool:
    """Wherever food ahead makes a difference, the ant moves onto it."""
    for state in range(start, start + length, 2):
        if table[state] != table[state + 1] and _action(table, state, 1) != FORWARD:
            return False
    return True


@inline
def undoes(table: Table, start: int, length: int) -> bool:
    """Some turn is followed by the opposite one, whatever the ant senses in between."""
    for state in range(start, start + length, 2):
        for food in range(2):
            back, then = (
                TURN_LEFT + TURN_RIGHT - _action(table, state, food),
                _next(table, state, food),
            )
            if _action(table, then, 0) == back and _action(table, then, 1) == back:
                return True
    return False


@inline
def _is_worth_trying(tactics: Tactics, counts: Indices, tried: Memo, length: int) -> bool:
    """Judge the table just written after the last one in `tried`, and if it passes keep it."""
    new = tried.counts[RECORDS]
    table, at = tried.tables, tried.table_starts[new]
    # Simplest first: the limit rises while candidates are refused, and falls as they are tried.
    if (
        tactics.patience
        and length // 2 > 1 + counts[CANDIDATES] // tactics.patience - counts[SPENT]
    ):
        return False
    return (
        (not tactics.must_heed_food or heeds_food(table, at, length))
        and (not tactics.must_travel or travels(table, at, length))
        and not (tactics.must_not_undo and undoes(table, at, length))
        and bool(find_or_add(tried, length) == new)
    )


@inline
def _keep(tactics: Tactics, archive: Archive, candidate: Generation) -> None:
    held, remaining, size = archive.counts[HELD], int(candidate.totals[0]), span(candidate.nodes, 0)
    place = worst = 0
    while place < held and archive.remaining[place] != remaining:
        if archive.remaining[place] > archive.remaining[worst]:
            worst = place
        place += 1
    if place < held:
        if tactics.keeps_smallest and size > span(archive.trees[place], 0):
            return
    elif held < (len(archive.trees) if tactics.keeps_every_score else 1):
        archive.counts[HELD] += 1
    elif remaining < archive.remaining[worst]:
        place = worst
    else:
        return
    copy_nodes(candidate.nodes, 0, size, archive.trees[place], 0)
    archive.remaining[place] = remaining
    for word in range(archive.errors.shape[1]):
        archive.errors[place, word] = candidate.errors[0, word]


@kernel
def explore(
    rules: Rules,
    shop: Workshop,
    tactics: Tactics,
    generation: int,
    until: int,
    archive: Archive,
    tried: Memo,
    scorer: Scorer,
    candidate: Generation,
    champion: Champion,
) -> None:
    """Search until so many evaluations are spent, or to a solution if the rules stop there."""
    tree, counts, zero, refusals = candidate.nodes, archive.counts, signed(0), 0
    while counts[SPENT] < until:
        counts[CANDIDATES] += 1
        spend(shop.watch, 256)
        if counts[HELD]:
            parent = archive.trees[below(shop.rng, counts[HELD])]
            copy_nodes(parent, 0, span(parent, 0), tree, 0)
        else:
            grow(shop, zero, signed(1), signed(1), tree, zero)
        if refusals < _MOST_REFUSALS:
            refusals += 1
            _mutate(shop, tactics.wraps, tree)
            while span(tree, 0) <= rules.max_size and below(shop.rng, 2):
                _mutate(shop, tactics.wraps, tree)
            if span(tree, 0) > rules.max_size:
                continue
            if not has_room(tried, span(tree, 0)):
                forget(tried)
            at = tried.table_starts[tried.counts[RECORDS]]
            length = compile_tree(tree, zero, scorer.observer.draft, tried.tables, at)
            if not _is_worth_trying(tactics, counts, tried, length):
                continue

        refusals = 0
        counts[SPENT] += 1
        score(shop.watch, scorer, candidate, candidate)
        crown(candidate, zero, generation, counts[SPENT], champion)
        _keep(tactics, archive, candidate)
        if rules.stop_on_solution and candidate.totals[0] == 0:
            return
