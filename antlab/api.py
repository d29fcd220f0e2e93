"""Everything that `import antlab` offers. docs/python.md shows it in use."""

import os
from collections.abc import Iterable
from typing import Any

from numpy.typing import NDArray

from antlab.error import InputError, quoted
from antlab.evolution import Change, DifferentRunError, Evolution, Population, Result, Snapshot
from antlab.evolution.lineage.tracing import Lineage
from antlab.experiments.effort import effort
from antlab.problems.ant import simplify as _simplify
from antlab.problems.ant.traces import Score, Trace, score, score_all, trace
from antlab.problems.ant.trail import Trail, generate_trail, load_trail
from antlab.problems.custom import Problem
from antlab.program import Program, as_program, notation
from antlab.saved import SavedAnt, load, save
from antlab.scenario import Scenario, load_scenario
from antlab.settings import Settings, task_for
from antlab.studies import load_results, sweep
from antlab.user_code import UserCode

__all__ = [
    "Change",
    "DifferentRunError",
    "Evolution",
    "InputError",
    "Lineage",
    "Population",
    "Problem",
    "Program",
    "Result",
    "SavedAnt",
    "Score",
    "Settings",
    "Snapshot",
    "Trace",
    "Trail",
    "UserCode",
    "effort",
    "errors",
    "generate_trail",
    "load",
    "load_results",
    "load_scenario",
    "load_trail",
    "parse",
    "run",
    "save",
    "score",
    "score_all",
    "simplify",
    "sweep",
    "trace",
]


def run(
    settings: Settings | Scenario | str | os.PathLike[str] | None = None,
    *,
    measures: Iterable[str] = (),
    trusted: object = (),
    **values: Any,
) -> Result:
    """One whole run: `antlab.run(series="normal", seed=1)`, or `antlab.run("koza", seed=1)`."""
    if isinstance(settings, str | os.PathLike):
        settings = load_scenario(settings)
    if isinstance(settings, Scenario):
        return Evolution(
            settings.settings(trusted, **values), measures=measures or settings.measures
        ).run()
    return Evolution(_changed(settings, values), measures=measures).run()


def _changed(settings: object, values: dict[str, Any]) -> Settings:
    if settings is None:
        return Settings.of(values)
    if not isinstance(settings, Settings):
        raise InputError(
            f'{quoted(settings)} is no Settings. Give each by name, as in trail="john-muir".'
        )
    return settings.replace(**values)


def parse(text: object, problem: object = "ant") -> Program:
    """The one program in `text`, which is of that problem."""
    return notation.parse(text, task_for(problem).primitives)


def errors(
    programs: Iterable[object], settings: Settings | None = None, **values: Any
) -> NDArray[Any]:
    """Programs by cases, as in `antlab.errors(trees, trail="john-muir")`. 0 is a solved case."""
    values = {"population": 1, "elite": 0, "start_from": ()} | values
    return _changed(settings, values).task.errors(programs)


def simplify(program: object) -> Program:
    """A smaller program for an ant that does the same on any trail."""
    return _simplify.simplify(as_program(program))
