"""The kinds of node. A program is a row of these in prefix order."""

MOVE, LEFT, RIGHT = TERMINALS = (0, 1, 2)
IF_FOOD_AHEAD, PROGN2, PROGN3, PROGN4, NEUT_PROGN = FUNCTIONS = (3, 4, 5, 6, 7)
# Chooser C is CHOOSER + C. Its bit 0 runs neut-progn's first branch, and bit 1 the second.
CHOOSER = 8

NAMES = (
    *("move", "left", "right"),
    *("if-food-ahead", "progn2", "progn3", "progn4", "neut-progn"),
    *("0", "1", "2", "3"),
)
ARITY = (0, 0, 0, 2, 2, 3, 4, 3, 0, 0, 0, 0)
