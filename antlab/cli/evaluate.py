"""antlab eval"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from antlab.cli.marks import Mark, format_options, mark_printer
from antlab.cli.options import Command, given_settings, setting_options
from antlab.cli.output import note, note_compilation, note_resemblances
from antlab.error import InputError, located, printable
from antlab.files import read_standard_input
from antlab.problems.ant.trail import Trail
from antlab.problems.task import Task, plain_error
from antlab.program import Program
from antlab.settings import SETTINGS, task_for
from antlab.sources import Programs, is_file, load_programs, programs_in
from antlab.user_code import require_trust

_SOME_UNREAD = 2  # as for any bad input
_ERRORS_AT_ONCE = 10_000_000  # programs × cases


def scoring_options(command: Command) -> Command:
    decorators: list[Callable[[Command], Command]] = [
        setting_options(["steps", "food_ahead"]),
        click.option(
            "--trail",
            multiple=True,
            metavar="TRAIL",
            help="Repeat for several. Unset: a saved ant's own, or santa-fe.",
        ),
        click.option(
            "--problem",
            metavar="PROBLEM",
            help="As for run. Unset: a saved individual's own, or ant.",
        ),
    ]
    for decorator in decorators:
        command = decorator(command)
    return command


class Marker:
    """Finds programs and their problem, by the options given and else by what a file holds."""

    def __init__(self, options: dict[str, Any]) -> None:
        self.given = given_settings(options)
        self.task: Task | None = None
        if "problem" in self.given:
            self._refuse_the_ants_options(self.given["problem"])
            self.task = task_for(self.given["problem"])
        self._noted: set[Trail] = set()

    def programs(self, source: str) -> Programs:
        primitives = self.task.primitives if self.task else None
        if source == "-":
            return programs_in(read_standard_input(), Path(), primitives)
        return load_programs(source, primitives)

    def problem(self, found: Programs) -> Any:
        problem = self.given.get("problem", found.saved.problem if found.saved else "ant")
        self._refuse_the_ants_options(problem)
        return problem

    def _refuse_the_ants_options(self, problem: object) -> None:
        for setting in (SETTINGS[name] for name in self.given if problem != "ant"):
            if setting.ant_only:
                name = SETTINGS["problem"].show(problem)
                raise InputError(f"--{setting.key} belongs to the ant, not to {name}.")

    def trails(self, found: Programs | None = None) -> list[Trail]:
        own = found.saved.trails if found and found.saved else ()
        setting = SETTINGS["trail"]
        trails = self.given.get("trail") or own or setting.read(setting.default)
        note_resemblances(trail for trail in trails if trail not in self._noted)
        self._noted.update(trails)
        steps, ahead = self.given.get("steps"), self.given.get("food_ahead")
        return [t.with_steps(steps).with_food_ahead(ahead or t.food_ahead) for t in trails]

    def marks(self, source: str) -> list[Mark]:
        found = self.programs(source)
        with located(source if is_file(source) else "the program"):
            problem = self.problem(found)
            if problem == "ant":
                scores = _ant_scores(found.programs, self.trails(found))
            else:
                if not self.task:  # only the file names the problem
                    require_trust([("problem", problem)], ())
                scores = _other_scores(found.programs, self.task or task_for(problem))
            return [
                {"program": str(program), **score, "size": program.size, "depth": program.depth}
                for program, score in zip(found.programs, scores, strict=True)
            ]


def _ant_scores(programs: list[Program], trails: list[Trail]) -> Iterator[Mark]:
    from antlab.problems.ant.traces import score_all

    on = SETTINGS["trail"].show(tuple(trails))
    for scores in zip(*(score_all(programs, trail) for trail in trails), strict=True):
        eaten, remaining, steps = map(sum, zip(*scores, strict=True))
        outcome = f"eats {eaten:,} of {eaten + remaining:,} on {on} in {steps:,} steps"
        figures = {"eaten": eaten, "remaining": remaining, "steps": steps}
        yield {"error": remaining, **figures, "on": on, "outcome": outcome}


def _other_scores(programs: list[Program], task: Task) -> Iterator[Mark]:
    count, words = max(1, _ERRORS_AT_ONCE // task.cases), task.words
    for start in range(0, len(programs), count):
        errors = task.errors(programs[start : start + count])
        for total, solved in zip(errors.sum(axis=1), (errors == 0).sum(axis=1), strict=True):
            error, cases = plain_error(total), f"{task.cases:,} {words.case}s"
            outcome = (
                f"{words.error} {error:,.10g}, with {solved:,} of {cases} solved, on {task.name}"
                if task.graded
                else f"{solved:,} of {cases} right on {task.name}, {error:,} {words.short}"
            )
            figures = {"cases": task.cases, "cases_solved": int(solved)}
            yield {"error": error, **figures, "on": task.name, "outcome": outcome}


def _wording(mark: Mark) -> str:
    heading = f"{mark['file']}: " if mark.get("file") else ""
    shape = f"size {mark['size']:,}, depth {mark['depth']:,}"
    return f"{printable(heading + mark['program'])}\n  {printable(mark['outcome'])}; {shape}"


@click.command("eval")
@click.argument("sources", nargs=-1, required=True, metavar="PROGRAM...")
@scoring_options
@format_options
def eval_command(sources: tuple[str, ...], as_json: bool, as_csv: bool, **options: Any) -> None:
    """Score programs.

    PROGRAM is program text, a saved individual, a file of programs, a log of ECJ or lil-gp, or -
    for standard input. Of several, one that cannot be read is named, and the rest are scored.
    """
    marker = Marker(options)
    note_compilation()
    is_alone = len(sources) == 1
    first = marker.marks(sources[0]) if is_alone else None  # so that a refusal prints no header
    columns = ["file"] * (as_csv or not is_alone) + ["program", "error"]
    columns += ["eaten", "remaining", "steps"] * (not marker.task or marker.task.is_ant)
    columns += ["cases", "cases_solved"] * (as_json or bool(marker.task and not marker.task.is_ant))
    columns += ["size", "depth", *["on"] * as_csv, "reason"]
    show = mark_printer(as_json, as_csv, columns, _wording)
    all_read = True
    for source in sources:
        file = source if is_file(source) and (as_csv or not is_alone) else None
        try:
            marks = first or marker.marks(source)
        except InputError as error:
            note(str(error))
            all_read, file = False, source
            reason = str(error).removeprefix(f"{source}: ")
            marks = [{"error": None, "reason": reason}] * (as_json or as_csv)
        for mark in marks:
            show({"file": file, **mark})
    if not all_read:
        raise click.exceptions.Exit(_SOME_UNREAD)
