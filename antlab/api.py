"""Everything that `import antlab` offers. docs/extending.md shows it in use."""

from collections.abc import Iterable
from typing import Any

from antlab.errors import InputError
from antlab.evolution import (
    Change,
    Evolution,
    Population,
    Result,
    Snapshot,
)
from antlab.problems.ant.traces import Score, Trace, score, score_all, trace
from antlab.problems.ant.trail import Trail, generate_trail, load_trail
from antlab.program import Program, parse
from antlab.saved import SavedAnt, load, save
from antlab.scenario import load_scenario
from antlab.settings import Settings
from antlab.user_code import UserCode

__all__ = [
    "Change",
    "Evolution",
    "InputError",
    "Population",
    "Program",
    "Result",
    "SavedAnt",
    "Score",
    "Settings",
    "Snapshot",
    "Trace",
    "Trail",
    "UserCode",
    "generate_trail",
    "load",
    "load_scenario",
    "load_trail",
    "parse",
    "run",
    "save",
    "score",
    "score_all",
    "trace",
]


def run(settings: Settings | None = None, *, measures: Iterable[str] = (), **values: Any) -> Result:
    """One whole run: `antlab.run(series="normal", seed=1)`."""
    return Evolution((settings or Settings()).replace(**values), measures=measures).run()
