"""What Koza, the paper and other systems call the ant's primitives."""

# In lower case, and without the - or _ between words.
ALIASES = {
    "forward": "move",
    "moveforward": "move",
    "turnleft": "left",
    "turnright": "right",
    **{f"{word}{count}": f"progn{count}" for word in ("prog", "seq") for count in (2, 3, 4)},
}

# Lisp's progn takes any number of arguments.
PROGN = "progn"
PROGN_BY_ARITY = {2: "progn2", 3: "progn3", 4: "progn4"}

# DEAP's turn_left turns clockwise on the printed map, so its programs are read mirrored.
DEAP_TURNS = {"turn_left": "right", "turn_right": "left"}
DEAP_NAMES = {
    **DEAP_TURNS,
    "move_forward": "move",
    "if_food_ahead": "if-food-ahead",
    **{f"prog{count}": name for count, name in PROGN_BY_ARITY.items()},
}
