"""The series, selection schemes, mutation kinds and algorithms: one row each."""

from typing import NamedTuple

from antlab.problems.ant.primitives import IF_FOOD_AHEAD, NEUT_PROGN, PROGN2, PROGN3


class Series(NamedTuple):
    functions: tuple[int, ...]
    initial_depth: int
    max_depth: int
    swaps_progn3: bool = False


CLASSIC = (IF_FOOD_AHEAD, PROGN2, PROGN3)
NEUTRAL = (*CLASSIC, NEUT_PROGN)

SERIES = {
    "normal": Series(CLASSIC, initial_depth=2, max_depth=4),
    "simple": Series(NEUTRAL, initial_depth=3, max_depth=5),
    "advanced": Series(NEUTRAL, initial_depth=3, max_depth=5, swaps_progn3=True),
}


class Scheme(NamedTuple):
    """A tournament or a lexicase. Settings that it does not use are 1: one entrant, one case a
    batch, all of the cases."""

    description: str
    uses: tuple[str, ...] = ()
    lexicase: bool = False
    shares_fitness: bool = False


SELECTIONS = {
    "tournament": Scheme("the least food remaining among a few drawn", ("tournament_size",)),
    "lexicase": Scheme("the best on each pellet in turn, in a new order each time", lexicase=True),
    "ifs": Scheme(
        "implicit fitness sharing: a pellet is worth more the fewer eat it",
        ("tournament_size",),
        shares_fitness=True,
    ),
    "batch-lexicase": Scheme(
        "lexicase on sums over shuffled batches of pellets", ("batch_size",), lexicase=True
    ),
    "down-sampled-lexicase": Scheme(
        "lexicase on a new sample of the pellets each generation", ("sample_share",), lexicase=True
    ),
    "random": Scheme("any individual with equal chance: the control"),
}

MUTATION_KINDS = {
    "point": "each node mutates with the rate's chance",
    "subtree": "with the rate's chance, one node of the child becomes a grown subtree",
}


class Algorithm(NamedTuple):
    description: str
    max_size: int
    engine: int = 1  # rises whenever a seed no longer gives the run that it gave


ALGORITHMS = {
    "gp": Algorithm("the paper's genetic programming", max_size=10_000),
    "archive": Algorithm("a search that spends as few evaluations as it can", max_size=40),
    "random": Algorithm("uniformly random programs of one size: the baseline", max_size=18),
}
