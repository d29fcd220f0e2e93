"""Compiles a tree to its controller: a table from (state, food ahead) to (action, next state).

Between two actions nothing changes, so every test on the way from one terminal to the next sees
the same thing. That whole way is one table entry. Only states that can be reached are kept, in
the order in which they are first met, so trees that differ in dead code get equal tables.

    (progn2 (if-food-ahead move left) right)     state   no food ahead    food ahead
                                                   0     left, then 1     move, then 1
                                                   1     right, then 0    right, then 0
"""

from typing import NamedTuple

import numpy as np

from antlab.arrays import Indices, Words
from antlab.compiler.jit import inline
from antlab.compiler.machine import signed
from antlab.gp.trees import BYPASSED, LIVE, ONE_SPAN, PADDING, opcode, span
from antlab.problems.ant.primitives import CHOOSER, IF_FOOD_AHEAD, NAMES, TERMINALS
from antlab.problems.ant.world import FORWARD, ONE_MEAL, STATE_SHIFT, TURN_LEFT, TURN_RIGHT

# State s has the entries 2s (no food ahead) and 2s + 1. An entry is laid out like an ant, to be
# added to one: the distance to the next state's entries, a meal if it eats, and the action.
Table = Indices

# A lead says where the program goes from some node, in three 16-bit fields: the terminal reached
# with no food ahead, the one reached with food ahead, and the node at which the two part.
_NO_FOOD, _FOOD, _FORK = 0xFFFF, 0xFFFF << 16, 0xFFFF << 32
_EACH_FIELD = 1 | 1 << 16 | 1 << 32


def _by_opcode(terminal: int, test: int, other: int) -> Indices:
    kinds = dict.fromkeys(TERMINALS, terminal) | {IF_FOOD_AHEAD: test}
    return np.array([kinds.get(code, other) for code in range(len(NAMES))], np.int64)


# Masks in place of branches, which the processor would mispredict at every other node.
_FROM_SELF = _by_opcode(_NO_FOOD | _FOOD | _FORK, _FORK, 0)
_FROM_NEXT = _by_opcode(0, _FOOD, _NO_FOOD | _FOOD | _FORK)
_IS_TEST = _by_opcode(0, -1, 0)
# A terminal is LIVE if it can act. A chooser always is: with one, code can run and yet not act.
_ALWAYS_LIVE = LIVE * (np.arange(len(NAMES)) >= CHOOSER)
_ACTIONS = np.array([[eats, TURN_LEFT, TURN_RIGHT] for eats in (FORWARD, FORWARD + ONE_MEAL)])


class Draft(NamedTuple):
    """Room to compile one tree. Nodes count from its root; its size stands for its end."""

    without_food: Indices  # by node: the terminal reached on entering it with no food ahead
    on_arrival: Indices  # by node: the lead on arriving from the left
    state_at: Indices  # by node: the state that forks there, or -1
    leads: Indices  # by state
    actors: Indices  # by table entry: the terminal that acts, or the size if none ever does


def new_draft(size_limit: int) -> Draft:
    nodes = size_limit + PADDING
    without_food, on_arrival, state_at, leads = np.zeros((4, nodes), np.int64)
    return Draft(without_food, on_arrival, state_at, leads, np.zeros(2 * nodes, np.int64))


@inline
def most_entries(size: int) -> int:
    return 2 * size + 2


@inline
def _find_leads(nodes: Words, root: int, size: int, draft: Draft) -> None:
    """Backwards, since a node's lead follows from those of nodes to its right.

    A terminal leads to itself, and a progn where its first argument does. A test leads, with food,
    where its first argument does, and without, where its second does. A bypassed node passes on
    the lead of whatever follows its subtree.

    So as not to branch, every node makes both look-ups. One that it does not need is masked to
    place 0, which holds 0 until the root's turn.
    """
    arrival, next_span = size * _EACH_FIELD, 0
    draft.on_arrival[size] = arrival
    draft.on_arrival[0] = draft.without_food[0] = 0
    for node in range(size - 1, -1, -1):
        word = signed(nodes[root + node])
        code, bypassed = opcode(nodes, root + node), -(word // BYPASSED & 1)
        own = node * _EACH_FIELD & _FROM_SELF[code]
        own |= draft.without_food[node + 1 + next_span & _IS_TEST[code]]
        next_span = word // ONE_SPAN
        beyond = draft.on_arrival[node + next_span & bypassed]
        entry = arrival & _FROM_NEXT[code] | own
        draft.without_food[node] = entry & _NO_FOOD
        draft.on_arrival[node] = arrival = entry & ~bypassed | beyond
        draft.state_at[node] = -1
        nodes[root + node] = (word & ~LIVE) | _ALWAYS_LIVE[code]


@inline
def compile_tree(nodes: Words, root: int, draft: Draft, tables: Table, at: int) -> int:
    """Write the tree's table to `tables[at:]`, mark what is LIVE, and count the entries."""
    size = span(nodes, root)
    _find_leads(nodes, root, size, draft)

    first = draft.on_arrival[0]
    draft.leads[0] = first
    draft.on_arrival[size + 1] = (size + 1) * _EACH_FIELD
    draft.state_at[size + 1] = -1
    draft.state_at[size] = draft.state_at[first >> 32] = 0
    state, states = 0, 1
    while state < states:
        lead = draft.leads[state]
        for food in range(2):
            actor = lead >> 16 * food & 0xFFFF
            if actor == size:  # the program ended first, and starts again
                actor = first >> 16 * food & 0xFFFF
            if actor < size:
                action = _ACTIONS[food, opcode(nodes, root + actor)]
                nodes[root + actor] |= LIVE
            else:
                # A whole pass without an action stops the ant. In the table it goes to a state
                # past the end, where it turns on the spot for ever and so eats nothing more.
                actor, action = size, TURN_LEFT
            onward = draft.on_arrival[actor + 1]
            following = draft.state_at[onward >> 32]
            if following < 0:
                draft.state_at[onward >> 32] = following = states
                draft.leads[states] = onward
                states += 1
            draft.actors[2 * state + food] = actor
            tables[at + 2 * state + food] = 2 * (following - state) << STATE_SHIFT | action
        state += 1
    return 2 * states
