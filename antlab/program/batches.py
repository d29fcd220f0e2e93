"""Takes many programs at once, in whichever form each comes."""

from collections.abc import Iterable
from contextlib import nullcontext
from typing import TypeGuard

from antlab.errors import InputError, located, quoted
from antlab.gp.primitives import Primitives
from antlab.problems.ant.primitives import ANT
from antlab.program.notation import parse
from antlab.program.tree import Program

_WORTH_SCANNING = 8  # programs; fewer should not wait for a kernel to compile


def as_program(program: object, primitives: Primitives = ANT) -> Program:
    """From a Program, text, or an object that prints as a program, such as DEAP's tree."""
    return program if _is_of(program, primitives) else parse(program, primitives)


def _is_of(program: object, primitives: Primitives) -> TypeGuard[Program]:
    return isinstance(program, Program) and (
        program.primitives is primitives or program.primitives == primitives
    )


def as_programs(programs: Iterable[object], primitives: Primitives = ANT) -> list[Program]:
    """`as_program` of each. An error names the program's index."""
    # Text and DEAP's trees can be iterated over, but not as programs.
    if isinstance(programs, str | Program) or hasattr(programs, "searchSubtree"):
        raise InputError(f"{quoted(str(programs))} is one program. Give a list of them.")
    given = list(programs)
    if all(_is_of(each, primitives) for each in given):
        return given  # type: ignore[return-value]
    texts = list(map(str, given))
    scanned: list[Program | None] = [None] * len(texts)
    if len(texts) >= _WORTH_SCANNING:
        from antlab.program.scanner import scan

        scanned = scan(texts, primitives)
    return [found or _parsed(texts, index, primitives) for index, found in enumerate(scanned)]


def _parsed(texts: list[str], index: int, primitives: Primitives) -> Program:
    with located(f"program {index}") if len(texts) > 1 else nullcontext():
        return parse(texts[index], primitives)
