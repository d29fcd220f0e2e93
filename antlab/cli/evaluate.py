"""antlab eval"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from antlab.cli.options import Command, json_option
from antlab.cli.output import note_compilation, note_resemblances, print_json
from antlab.errors import printable
from antlab.files import read_standard_input
from antlab.problems.ant.trail import Trail
from antlab.settings import SETTINGS

if TYPE_CHECKING:
    from antlab.sources import Programs

steps_option = click.option("--steps", metavar="N", help=SETTINGS["steps"].help)


def program_arguments(command: Command) -> Command:
    decorators: list[Callable[[Command], Command]] = [
        steps_option,
        click.option(
            "--trail",
            multiple=True,
            metavar="TRAIL",
            help="Repeat for several. Unset: a saved ant's own, or santa-fe.",
        ),
        click.argument("source", metavar="PROGRAM"),
    ]
    for decorator in decorators:
        command = decorator(command)
    return command


def programs_and_trails(
    source: str, trail: tuple[str, ...], steps: str | None
) -> tuple["Programs", list[Trail]]:
    from antlab.program import parse_all
    from antlab.sources import Programs, load_programs

    budget = SETTINGS["steps"].read(steps)
    found = Programs(parse_all(read_standard_input())) if source == "-" else load_programs(source)
    if not trail and found.saved:
        trails = found.saved.trails
    else:
        trails = SETTINGS["trail"].read(trail or SETTINGS["trail"].default)
    note_resemblances(trails)
    return found, [each.with_steps(budget) for each in trails]


@click.command("eval")
@program_arguments
@json_option
def eval_command(source: str, trail: tuple[str, ...], steps: str | None, as_json: bool) -> None:
    """Score programs on a trail.

    PROGRAM is program text, a saved individual, a file of programs, an ECJ .stat file, or - for
    standard input.
    """
    from antlab.problems.ant.traces import score_all

    (programs, _), trails = programs_and_trails(source, trail, steps)
    note_compilation()
    where = printable(" + ".join(each.name for each in trails))
    for program, *scores in zip(programs, *(score_all(programs, t) for t in trails), strict=True):
        eaten, remaining, used = map(sum, zip(*scores, strict=True))
        size, depth = program.size, program.depth
        if as_json:
            figures = {"eaten": eaten, "remaining": remaining, "steps": used}
            print_json({"program": str(program), **figures, "size": size, "depth": depth})
        else:
            print(
                f"{program}\n  eats {eaten:,} of {eaten + remaining:,} on {where} "
                f"in {used:,} steps; size {size:,}, depth {depth:,}"
            )
