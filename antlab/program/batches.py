"""Takes many programs at once, in whichever form each comes."""

from collections.abc import Iterable

from antlab.errors import InputError, located, quoted
from antlab.gp.primitives import Primitives
from antlab.problems.ant.primitives import ANT
from antlab.program.notation import parse
from antlab.program.tree import Program


def as_program(program: object, primitives: Primitives = ANT) -> Program:
    """From a Program, text, or an object that prints as a program, such as DEAP's tree."""
    is_ready = isinstance(program, Program) and program.primitives == primitives
    return program if is_ready else parse(program, primitives)  # type: ignore[return-value]


def as_programs(programs: Iterable[object], primitives: Primitives = ANT) -> list[Program]:
    """`as_program` of each. An error names the program's index."""
    # Text and DEAP's trees can be iterated over, but not as programs.
    if isinstance(programs, str | Program) or hasattr(programs, "searchSubtree"):
        raise InputError(f"{quoted(str(programs))} is one program. Give a list of them.")
    found = []
    for index, program in enumerate(programs):
        with located(f"program {index}"):
            found.append(as_program(program, primitives))
    return found
