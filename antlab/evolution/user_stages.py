"""Calls a user's selection or mutation, and checks what comes back."""

from collections.abc import Callable
from typing import cast

import numpy as np

from antlab.arrays import Indices
from antlab.errors import InputError, located, quoted
from antlab.gp.population import Brood
from antlab.gp.trees import pack
from antlab.program import Program, parse
from antlab.settings import Settings

_SELECTION_STREAM, _MUTATION_STREAM = range(2)


def select(settings: Settings, generation: int, parents: Brood, picks: Indices) -> None:
    function, count = cast(Callable[..., object], settings.selection), len(picks)
    if not count:
        return
    rng = np.random.default_rng([settings.seed or 0, generation, _SELECTION_STREAM])
    chosen = function(parents.error_table(settings.case_count), count, rng)
    try:
        indices = np.asarray(chosen)
    except ValueError:
        indices = np.asarray(None)
    if indices.ndim != 1 or (indices.size and indices.dtype.kind not in "iu"):
        what = f"{indices.dtype} of shape {indices.shape}" if indices.ndim else quoted(chosen)
        raise InputError(f"{function} returned {what}. It must return {count} whole numbers.")
    if len(indices) != count:
        raise InputError(f"{function} returned {len(indices)} indices, and count was {count}.")
    if len(outside := indices[(indices < 0) | (indices >= settings.population)]):
        raise InputError(
            f"{function} returned the index {outside[0]}. "
            f"The individuals are 0 to {settings.population - 1}."
        )
    # Neighbours mate, so indices that come sorted would pair like with like.
    picks[:] = rng.permutation(indices)


def mutate(settings: Settings, generation: int, children: Brood) -> None:
    function = cast(Callable[..., object], settings.mutation_kind)
    rng = np.random.default_rng([settings.seed or 0, generation, _MUTATION_STREAM])
    chosen = settings.elite + np.flatnonzero(
        rng.random(settings.population - settings.elite) < settings.mutation
    )
    if not len(chosen):
        return
    mutants = []
    for child in chosen:
        mutant = function(children.program(int(child)), rng)
        with located(f"{function} returned a program that cannot be used"):
            mutants.append(_checked(mutant, settings))

    nodes, starts = pack(mutants)
    pieces, sizes, kept_from = [], np.diff(children.starts), 0
    for number, child in enumerate(chosen):
        pieces += [children.nodes[kept_from : children.starts[child]]]
        pieces += [nodes[starts[number] : starts[number + 1]]]
        kept_from = children.starts[child + 1]
    joined = np.concatenate([*pieces, children.nodes[kept_from : children.starts[-1]]])
    sizes[chosen] = np.diff(starts)
    children.nodes[: len(joined)] = joined
    children.starts[1:] = np.cumsum(sizes)
    children.twins[chosen] = -1


def _checked(mutant: object, settings: Settings) -> Program:
    program = parse(mutant) if isinstance(mutant, str) else mutant
    if not isinstance(program, Program):
        raise InputError(f"{quoted(mutant)} is neither a Program nor its text.")
    if program.depth > settings.depth_limit:
        raise InputError(f"its depth is {program.depth}, and max-depth is {settings.depth_limit}.")
    if program.size > settings.size_limit:
        raise InputError(f"its size is {program.size}, and the limit is {settings.size_limit}.")
    return program
