"""A run's settings, and its room to work, in the form that kernels take."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from antlab.arrays import Bits, Bytes, Indices, Words
from antlab.compiler.watch import Watch
from antlab.gp.grammar import Grammar, grammar_of
from antlab.gp.trees import new_nodes

if TYPE_CHECKING:
    from antlab.settings import Settings


class Rules(NamedTuple):
    seed: int
    stop_on_solution: bool
    # The problem
    cases: int
    graded: bool
    cases_overlap: bool  # most error vectors are beaten on every case by some other
    marks_live: bool  # its scorer marks the LIVE nodes
    # Trees
    least_initial_depth: int
    greatest_initial_depth: int
    max_depth: int
    max_size: int
    # Selection
    tournament_size: int
    batch_size: int
    sample_size: int
    uses_epsilon: bool
    # Variation
    crossover: float
    function_points: float  # negative for uniform points
    node_mutation: float
    child_mutation: float
    # Survival
    elite: int
    parents_compete: bool  # under `plus`, where the elite is all of the parents
    ties_to_child: bool
    breaks_ties: bool
    smaller_wins_ties: bool


def rules_for(settings: "Settings") -> Rules:
    assert settings.seed is not None
    task, uses, is_plus = settings.task, settings.scheme.uses, settings.survival == "plus"
    share = settings.sample_share if "sample_share" in uses else 1
    per_node = settings.mutation_kind == "point"
    return Rules(
        seed=settings.seed,
        stop_on_solution=settings.stop_on_solution,
        cases=task.cases,
        graded=task.graded,
        cases_overlap=task.cases_overlap,
        marks_live=task.marks_live,
        least_initial_depth=settings.initial_depths[0],
        greatest_initial_depth=settings.initial_depths[1],
        max_depth=settings.depth_limit,
        max_size=settings.size_limit,
        tournament_size=settings.tournament_size if "tournament_size" in uses else 1,
        batch_size=settings.batch_size if "batch_size" in uses else 1,
        sample_size=min(task.cases, max(1, round(share * task.cases))),
        uses_epsilon=task.graded and settings.selection == "epsilon-lexicase",
        crossover=0.0 if callable(settings.crossover_kind) else settings.crossover,
        function_points=-1.0 if settings.function_points is None else settings.function_points,
        node_mutation=settings.mutation * per_node,
        child_mutation=settings.mutation * (not per_node),
        elite=settings.population if is_plus else settings.elite,
        parents_compete=is_plus,
        ties_to_child=settings.ties == "child",
        breaks_ties=settings.tie_break is not None,
        smaller_wins_ties=settings.tie_break == "size",
    )


def grammar_for(settings: "Settings") -> Grammar:
    return grammar_of(settings.task.primitives, settings.function_set, settings.swaps_neutral)


class Workshop(NamedTuple):
    """What the operators work with."""

    rng: Bits
    watch: Watch
    grammar: Grammar
    slots: Indices  # the levels of the arguments that a growing tree still lacks
    sprout: Words  # room for a tree each
    shoot: Words
    original: Words
    witness: int  # the handle of a function that is told of mutations, or 0
    witnessed: Bytes  # by child, whether it is told


def new_workshop(grammar: Grammar, size_limit: int) -> Workshop:
    """Its watch is to be replaced with that of each call."""
    slots = np.empty(size_limit + len(grammar.arity) + grammar.arity.max(), np.int64)
    sprout, shoot, original = (new_nodes(grammar, size_limit) for _ in range(3))
    rng, watch, nobody = np.zeros(1, np.uint64), np.zeros(0, np.int64), np.zeros(0, np.uint8)
    return Workshop(rng, watch, grammar, slots, sprout, shoot, original, 0, nobody)
