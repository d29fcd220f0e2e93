"""The mutations that strike a child as a whole, with the rate's chance."""

from antlab import limits
from antlab.arrays import Words
from antlab.compiler.jit import inline, routine
from antlab.compiler.machine import signed
from antlab.compiler.rng import below, poisson, uniform
from antlab.gp.announcing import CUT, GROW, RELABEL, RELABEL_ALL, SIZE_FAIR, SUBTREE, SWAP, announce
from antlab.gp.crossover import ANY_NODE, pick_point
from antlab.gp.generation import Generation
from antlab.gp.growth import grow, implant, regrow, room_at
from antlab.gp.point_mutation import mutate_node
from antlab.gp.rules import Rules, Workshop
from antlab.gp.trees import copy_nodes, level, mark_bypassed, opcode, span

_MIXED_CHANGES = 4.0
_TRIES = 50
_A_TERMINAL, _A_FUNCTION = 0.0, 1.0


@inline
def _strikes(rules: Rules, shop: Workshop) -> bool:
    return rules.child_mutation > 0 and uniform(shop.rng) < rules.child_mutation


@inline
def subtree_mutation(
    rules: Rules, shop: Workshop, children: Generation, child: int, gap: int
) -> int:
    """Koza's: a node becomes a grown subtree."""
    if _strikes(rules, shop):
        nodes, root = children.nodes, children.starts[child]
        point = pick_point(shop, nodes, root, ANY_NODE)
        announce(rules, shop, children, child, signed(SUBTREE), point)
        regrow(rules, shop, nodes, root, point)
    return gap


@inline
def _plant_leaf(shop: Workshop, out: Words) -> None:
    grow(shop, signed(0), signed(1), signed(1), out, signed(0))


@inline
def _sprout_fits(shop: Workshop, depth: int, size: int) -> bool:
    """Draw a function of terminals, and say whether it has at most that depth and size."""
    room = signed(1 + limits.ARITY)  # which the padding holds, however low the size limit
    return depth > 1 and grow(shop, signed(1), signed(2), room, shop.sprout, signed(0)) <= size


@routine
def _grow_to_size(shop: Workshop, depth: int, size: int) -> int:
    """Grow the shoot at random leaves, as near to `size` as it will go. Returns its size."""
    shoot, root, misses = shop.shoot, signed(0), 0
    _plant_leaf(shop, shoot)
    while span(shoot, root) < size and misses < _TRIES:
        leaf = pick_point(shop, shoot, root, _A_TERMINAL)
        misses += 1
        if _sprout_fits(shop, depth - level(shoot, leaf) + 1, size - span(shoot, root) + 1):
            implant(shop, shop.sprout, shoot, root, leaf)
            misses = 0
    return span(shoot, root)


@inline
def size_fair_mutation(
    rules: Rules, shop: Workshop, children: Generation, child: int, gap: int
) -> int:
    """Langdon's: a subtree becomes a random one of 50% to 150% of its size."""
    if _strikes(rules, shop):
        nodes, root = children.nodes, children.starts[child]
        point = pick_point(shop, nodes, root, ANY_NODE)
        depth, room = room_at(rules, nodes, root, point)
        least, most = (span(nodes, point) + 1) // 2, min(room, span(nodes, point) * 3 // 2)
        for _ in range(_TRIES):
            if _grow_to_size(shop, depth, least + below(shop.rng, most - least + 1)) >= least:
                announce(rules, shop, children, child, signed(SIZE_FAIR), point)
                implant(shop, shop.shoot, nodes, root, point)
                break
    return gap


@inline
def _argument(nodes: Words, node: int, place: int) -> int:
    argument = node + 1
    for _ in range(place):
        argument += span(nodes, argument)
    return argument


@inline
def _swap_arguments(shop: Workshop, nodes: Words, root: int, node: int) -> None:
    code = opcode(nodes, node)
    first = signed(code == shop.grammar.neutral)  # a chooser stays in its place
    count = shop.grammar.arity[code] - first
    if count < 2:
        return
    one = below(shop.rng, count)
    other = (one + 1 + below(shop.rng, count - 1)) % count
    old, at = shop.original, node + 1
    copy_nodes(nodes, root, span(nodes, root), old, signed(0))
    for place in range(-first, count):
        source = other if place == one else one if place == other else place
        argument = _argument(old, node - root, first + source)
        for offset in range(span(old, argument)):
            nodes[at + offset] = old[argument + offset]
        at += span(old, argument)
    mark_bypassed(shop.grammar, nodes, node)


@inline
def mixed_mutation(rules: Rules, shop: Workshop, children: Generation, child: int, gap: int) -> int:
    """In Chellapilla's manner: a few changes of five kinds. One that has no room does nothing."""
    nodes, root = children.nodes, children.starts[child]
    for _ in range(poisson(shop.rng, _MIXED_CHANGES) if _strikes(rules, shop) else 0):
        operator = RELABEL + below(shop.rng, CUT - RELABEL + 1)
        if operator <= RELABEL_ALL:
            node = root + (below(shop.rng, span(nodes, root)) if operator == RELABEL else 0)
        else:
            node = pick_point(shop, nodes, root, _A_TERMINAL if operator == GROW else _A_FUNCTION)
        announce(rules, shop, children, child, operator, node)
        if operator <= RELABEL_ALL:
            while node < root + span(nodes, root):
                node = mutate_node(rules, shop, nodes, root, node)
                if operator == RELABEL:
                    break
        elif operator == SWAP:
            _swap_arguments(shop, nodes, root, node)
        elif operator == GROW:
            depth, size = room_at(rules, nodes, root, node)
            if _sprout_fits(shop, depth, size):
                implant(shop, shop.sprout, nodes, root, node)
        elif span(nodes, node) > 1:
            _plant_leaf(shop, shop.sprout)
            implant(shop, shop.sprout, nodes, root, node)
    return gap
