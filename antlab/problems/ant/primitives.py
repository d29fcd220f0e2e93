"""The ant's kinds of node, and their opcodes."""

from antlab.gp.primitives import Primitives

ANT = Primitives.of(
    {"move": 0, "left": 0, "right": 0, "if-food-ahead": 2, "progn2": 2, "progn3": 3, "progn4": 4},
    join="progn2",
    else_branches=(("if-food-ahead", 1),),
)
MOVE, LEFT, RIGHT = TERMINALS = ANT.terminals
IF_FOOD_AHEAD, PROGN2, PROGN3, PROGN4, NEUT_PROGN = FUNCTIONS = (*ANT.functions, ANT.neutral)
CHOOSER = ANT.chooser
NAMES, ARITY = ANT.names, ANT.arities
