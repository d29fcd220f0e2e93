"""What the archive search can tell of a controller without a trail.

Each function takes the controller whose entries are `table[start : start + length]`.
"""

from antlab.compiler.jit import inline
from antlab.compiler.machine import signed
from antlab.problems.ant.controller import Table
from antlab.problems.ant.world import FORWARD, STATE_SHIFT, TURN_LEFT, TURN_RIGHT

_NO_FOOD, _FOOD = range(2)
_EXCEPTION = 32  # in states: so many that the fewest exceptions come first, then the fewest states


@inline
def _action(table: Table, state: int, sensed: int) -> int:
    return signed(table[state + sensed]) & 3


@inline
def _next(table: Table, state: int, sensed: int) -> int:
    return state + (signed(table[state + sensed]) >> STATE_SHIFT)


@inline
def complexity(table: Table, start: int, length: int) -> int:
    """Its states, and its exceptions to the rule "with food ahead, eat it and start again"."""
    exceptions = 0
    for state in range(start, start + length, 2):
        eats = _action(table, state, _FOOD) == FORWARD
        exceptions += not (eats and _next(table, state, _FOOD) == start)
    return length // 2 + _EXCEPTION * exceptions


@inline
def travels(table: Table, start: int, length: int) -> bool:
    """While it senses no food the ant gets somewhere: it neither stands nor circles."""
    for _ in range(length // 2):  # by then it is in its round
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
def heeds_food(table: Table, start: int, length: int) -> bool:
    """Wherever food ahead makes a difference, the ant moves onto it."""
    for state in range(start, start + length, 2):
        differs = table[state + _NO_FOOD] != table[state + _FOOD]
        if differs and _action(table, state, _FOOD) != FORWARD:
            return False
    return True


@inline
def turns_back(table: Table, start: int, length: int) -> bool:
    """While it senses no food, some turn is followed by the opposite one."""
    for state in range(start, start + length, 2):
        opposite = TURN_LEFT + TURN_RIGHT - _action(table, state, _NO_FOOD)
        if _action(table, _next(table, state, _NO_FOOD), _NO_FOOD) == opposite:
            return True
    return False
