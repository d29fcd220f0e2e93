"""What the archive search can tell of a controller without a trail."""

from antlab.compiler.jit import inline
from antlab.problems.ant.controller import (
    FORWARD,
    TURN_LEFT,
    TURN_RIGHT,
    Table,
    action_of,
    state_after,
)

_NO_FOOD, _FOOD = range(2)
_EXCEPTION = 32  # in states: so many that the fewest exceptions come first, then the fewest states


@inline
def _action(table: Table, state: int, sensed: int) -> int:
    return action_of(table[2 * state + sensed])


@inline
def _next(table: Table, state: int, sensed: int) -> int:
    return state_after(table[2 * state + sensed])


@inline
def complexity(table: Table) -> int:
    """Its states, and its exceptions to the rule "with food ahead, eat it and start again"."""
    exceptions = 0
    for state in range(len(table) // 2):
        eats = _action(table, state, _FOOD) == FORWARD
        exceptions += not (eats and _next(table, state, _FOOD) == 0)
    return len(table) // 2 + _EXCEPTION * exceptions


@inline
def travels(table: Table) -> bool:
    """While it senses no food the ant gets somewhere: it neither stands nor circles."""
    start = 0
    for _ in range(len(table) // 2):  # by then it is in its round
        start = _next(table, start, _NO_FOOD)
    state, x, y, dx, dy = start, 0, 0, 1, 0
    while True:
        action = _action(table, state, _NO_FOOD)
        if action == FORWARD:
            x, y = x + dx, y + dy
        else:
            dx, dy = (dy, -dx) if action == TURN_LEFT else (-dy, dx)
        state = _next(table, state, _NO_FOOD)
        if state == start:
            return dx == 1 and (x != 0 or y != 0)


@inline
def heeds_food(table: Table) -> bool:
    """Wherever food ahead makes a difference, the ant moves onto it."""
    for state in range(len(table) // 2):
        differs = table[2 * state + _NO_FOOD] != table[2 * state + _FOOD]
        if differs and _action(table, state, _FOOD) != FORWARD:
            return False
    return True


@inline
def turns_back(table: Table) -> bool:
    """While it senses no food, some turn is followed by the opposite one."""
    for state in range(len(table) // 2):
        opposite = TURN_LEFT + TURN_RIGHT - _action(table, state, _NO_FOOD)
        if _action(table, _next(table, state, _NO_FOOD), _NO_FOOD) == opposite:
            return True
    return False
