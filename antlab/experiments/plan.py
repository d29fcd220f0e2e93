"""A sweep's plan: its cells, one for each combination of settings, and its runs' seeds."""

import hashlib
import itertools
import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from antlab import limits
from antlab.errors import InputError, located, quoted
from antlab.evolution import measure_named
from antlab.experiments.fingerprints import fingerprint
from antlab.experiments.results import VARIANT, Value, describe_values
from antlab.scenario import Axes, Scenario, plays_part
from antlab.settings import SETTINGS, Settings
from antlab.settings.kinds import Trails
from antlab.user_code import UserCode, require_trust

DEFAULT_RUNS = 50


@dataclass(frozen=True)
class Cell:
    key: str  # its varied values, in a spelling that no order or notation changes
    varied: dict[str, Value]  # for people: its value of everything that the sweep varies
    settings: Settings  # with the scenario's seed
    code: dict[str, str]  # by setting, the fingerprint of a user's code as the sweep began

    def seed(self, number: int) -> int:
        """The seed of this cell's run `number`, which counts from 1."""
        digest = hashlib.sha256(f"{self.settings.seed} {self.key} {number}".encode()).digest()
        return int.from_bytes(digest[:8]) % (limits.SEED + 1)

    def check_code(self) -> None:
        """A file that is edited meanwhile, or differs on a worker, would give other runs."""
        for name, expected in self.code.items():
            if fingerprint(name, code := getattr(self.settings, name)) != expected:
                raise InputError(f"the file of {code} is not as it was when the sweep began.")


@dataclass(frozen=True)
class Plan:
    name: str
    description: str
    cells: list[Cell]
    runs: int  # of each cell
    measures: tuple[str, ...]
    measure_every: int

    @property
    def total(self) -> int:
        return len(self.cells) * self.runs


def plan_sweep(
    scenario: Scenario, runs: int | None = None, trusted: Iterable[UserCode] = ()
) -> Plan:
    """Check the whole sweep before any of it runs. Code that it names must be `trusted`."""
    runs = runs or scenario.runs or DEFAULT_RUNS
    tables = [scenario.values | variant for variant in scenario.variants.values() or [{}]]
    with located(scenario.name):
        combinations = sum(math.prod(map(len, table.values())) for table in tables)
        limits.check("the number of combinations", combinations, limits.SWEEP_CELLS)
        limits.check("the number of runs in all", combinations * runs, limits.RUNS)
        values = [(name, v) for table in tables for name, axis in table.items() for v in axis]
        require_trust(values, trusted)
        for _, value in values:
            if isinstance(value, UserCode):
                value.load()
        cells = _cells(scenario, _labels(values))
        measures = tuple(dict.fromkeys(map(measure_named, scenario.measures)))
        points = sum(1 + cell.settings.last_generation // scenario.measure_every for cell in cells)
        what = "cells × measures × measured generations (see measure-every)"
        limits.check(what, points * len(measures), limits.SWEEP_CURVE_POINTS)
    return Plan(scenario.name, scenario.description, cells, runs, measures, scenario.measure_every)


def _cells(scenario: Scenario, labels: dict[Any, str]) -> list[Cell]:
    columns = list(dict.fromkeys(itertools.chain(scenario.listed, *scenario.variants.values())))
    cells: dict[str, Cell] = {}
    for variant, values, varied_names in _combinations(scenario):
        named: dict[str, Value] = {} if variant is None else {VARIANT: variant}
        place = named | {name: _shown(name, values[name], labels) for name in varied_names}
        with located(f"the cell {describe_values(place)}" if place else "its settings"):
            settings = _settings(values, several_algorithms="algorithm" in columns)
        # Combinations that differ only in settings that play no part are one cell.
        used = {name: getattr(settings, name) for name in columns if _plays_part(settings, name)}
        identity = {
            name: labels[value] if isinstance(value, UserCode) else fingerprint(name, value)
            for name, value in used.items()
            if name in varied_names
        }
        key = json.dumps(named | identity, sort_keys=True)
        shown = {name: _shown(name, used.get(name), labels) for name in columns}
        code = {name: fingerprint(name, v) for name, v in values.items() if isinstance(v, UserCode)}
        cells.setdefault(key, Cell(key, named | shown, settings, code))
    for name in scenario.listed:
        if not any(_plays_part(cell.settings, name) for cell in cells.values()):
            key = SETTINGS[name].key
            raise InputError(f"{key} is listed, but no cell's algorithm and scheme use it.")
    return list(cells.values())


def _combinations(scenario: Scenario) -> Iterator[tuple[str | None, dict[str, Any], list[str]]]:
    """Each one's variant, its values, and the names of those that are varied."""
    variants: list[tuple[str | None, Axes]] = [*scenario.variants.items()] or [(None, {})]
    for label, variant in variants:
        table = scenario.values | variant
        for name, axis in table.items():
            if len(set(axis)) < len(axis):
                twice = next(value for value in axis if axis.count(value) > 1)
                setting = SETTINGS[name]
                raise InputError(f"{setting.key} lists {quoted(setting.show(twice))} twice.")
        varied_names = list(dict.fromkeys([*scenario.listed, *variant]))
        for values in itertools.product(*table.values()):
            yield label, dict(zip(table, values, strict=True)), varied_names


def _settings(values: dict[str, Any], several_algorithms: bool) -> Settings:
    values = {"seed": 0} | values
    algorithm = values.get("algorithm", SETTINGS["algorithm"].default)
    if several_algorithms and algorithm not in SETTINGS["evaluations"].algorithms:
        values.pop("evaluations", None)  # it is meant for the others
    return Settings(**values)


def _plays_part(settings: Settings, name: str) -> bool:
    return plays_part(name, settings.algorithm, settings.selection)


def _labels(values: Iterable[tuple[str, Any]]) -> dict[Any, str]:
    """What to call trails and code. Files of one name from two folders are told apart."""
    labels: dict[Any, str] = {}
    for name, value in values:
        if isinstance(value, UserCode) or isinstance(SETTINGS[name].kind, Trails):
            label = str(value) if isinstance(value, UserCode) else SETTINGS[name].show(value)
            taken = set(labels.values())
            numbered = (f"{label} ({number})" for number in itertools.count(2))
            free = next(text for text in itertools.chain([label], numbered) if text not in taken)
            labels.setdefault(value, free)
    return labels


def _shown(name: str, value: Any, labels: dict[Any, str]) -> Value:
    if value is None or type(value) in (int, float):
        return value  # type: ignore[no-any-return]
    return labels.get(value) or SETTINGS[name].show(value) or None
