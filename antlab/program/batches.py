"""Takes many programs at once, in whichever form each comes."""

import itertools
from collections.abc import Iterable
from contextlib import nullcontext
from typing import TypeGuard

from antlab.error import InputError, located, quoted
from antlab.gp.primitives import Primitives
from antlab.problems.ant.primitives import ANT
from antlab.program.notation import parse
from antlab.program.tree import Program

# A few programs should not wait for the scanner to compile. A batch, or a loop of calls, gains.
_BATCH, _LOOP = 8, 100
_calls = itertools.count()


def as_program(program: object, primitives: Primitives = ANT) -> Program:
    """From a Program, text, or an object that prints as a program, such as DEAP's tree."""
    return program if _is_of(program, primitives) else parse(program, primitives)


def _is_of(program: object, primitives: Primitives) -> TypeGuard[Program]:
    return isinstance(program, Program) and (
        program.primitives is primitives or program.primitives == primitives
    )


def is_batch(programs: object) -> TypeGuard[Iterable[object]]:
    # Text and DEAP's trees can be iterated over, but not as programs.
    is_one = isinstance(programs, str | Program) or hasattr(programs, "searchSubtree")
    return isinstance(programs, Iterable) and not is_one


def as_programs(programs: Iterable[object], primitives: Primitives = ANT) -> list[Program]:
    """`as_program` of each. An error names the program's index."""
    if not is_batch(programs):
        raise InputError(f"{quoted(str(programs))} is one program. Give a list of them.")
    given = list(programs)
    if all(_is_of(each, primitives) for each in given):
        return given  # type: ignore[return-value]
    texts = list(map(str, given))
    scanned: list[Program | None] = [None] * len(texts)
    if len(texts) >= _BATCH or next(_calls) >= _LOOP:
        from antlab.program.scanner import scan

        scanned = scan(texts, primitives)
    return [found or _parsed(texts, index, primitives) for index, found in enumerate(scanned)]


def _parsed(texts: list[str], index: int, primitives: Primitives) -> Program:
    with located(f"program {index}") if len(texts) > 1 else nullcontext():
        return parse(texts[index], primitives)
