"""Settings in the form that kernels take."""

from typing import NamedTuple

from antlab.problems.ant.primitives import TERMINALS
from antlab.settings import SELECTIONS, SERIES, Settings


class Rules(NamedTuple):
    seed: int
    cases: int
    stop_on_solution: bool
    # Growing
    primitives: int  # four bits each: the terminals, then the functions
    functions: int
    least_initial_depth: int
    greatest_initial_depth: int
    max_depth: int
    max_size: int
    # Selection
    lexicase: bool
    shares_fitness: bool
    tournament_size: int
    batch_size: int
    sample_size: int
    elite: int
    # Variation
    crossover: float
    function_points: float  # negative for uniform points
    point_mutation: float
    subtree_mutation: float
    swaps_progn3: bool


def rules_for(settings: Settings) -> Rules:
    assert settings.seed is not None
    scheme = SELECTIONS.get(str(settings.selection), SELECTIONS["random"])
    share = settings.sample_share if "sample_share" in scheme.uses else 1
    primitives = (*TERMINALS, *settings.functions)
    return Rules(
        seed=settings.seed,
        cases=settings.case_count,
        stop_on_solution=settings.stop_on_solution,
        primitives=sum(code << 4 * place for place, code in enumerate(primitives)),
        functions=len(settings.functions),
        least_initial_depth=settings.initial_depths[0],
        greatest_initial_depth=settings.initial_depths[1],
        max_depth=settings.depth_limit,
        max_size=settings.size_limit,
        lexicase=scheme.lexicase,
        shares_fitness=scheme.shares_fitness,
        tournament_size=settings.tournament_size if "tournament_size" in scheme.uses else 1,
        batch_size=settings.batch_size if "batch_size" in scheme.uses else 1,
        sample_size=min(settings.case_count, max(1, round(share * settings.case_count))),
        elite=settings.elite,
        crossover=settings.crossover,
        function_points=-1.0 if settings.function_points is None else settings.function_points,
        point_mutation=settings.mutation * (settings.mutation_kind == "point"),
        subtree_mutation=settings.mutation * (settings.mutation_kind == "subtree"),
        swaps_progn3=SERIES[settings.series].swaps_progn3,
    )
