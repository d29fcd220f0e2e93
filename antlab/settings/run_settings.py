"""The settings of one run, and what follows from them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from antlab.error import InputError, located, quoted, suggest
from antlab.gp.primitives import NEUTRAL
from antlab.problems.ant.task import AntTask
from antlab.problems.ant.trail import Trail
from antlab.problems.task import Task
from antlab.program import Program, parse_all
from antlab.settings.checks import check, check_against_problem, usual_full_size
from antlab.settings.choices import (
    ALGORITHMS,
    INITIAL_DEPTHS_ELSEWHERE,
    MAX_DEPTH_ELSEWHERE,
    SELECTIONS,
    SERIES,
    STAGE_ARGUMENTS,
    Scheme,
)
from antlab.settings.declaration import SETTINGS, Declared, setting_named
from antlab.settings.kinds import plain_name
from antlab.settings.params import PARAM_PREFIX, Params
from antlab.settings.problem_kinds import task_for
from antlab.user_code import UserCode

_DECIDE_THE_TASK = {"problem", "trail", "steps", "cases", "food_ahead", "algorithm"}
_BIND_NOTHING = {"seed", "stop_on_solution"}
_NEEDS_SURVIVAL = {"elite": "generational", "children": "plus", "ties": "plus"}


@dataclass(frozen=True, kw_only=True, repr=False)
class Settings(Declared):
    """Everything that decides a run. Values may be given as users type them: `mutation="5%"`.

    Making one runs no user's code. Asking for the `task` of a user's problem does.
    """

    def __post_init__(self) -> None:
        self._take({name: getattr(self, name) for name in SETTINGS})

    def _take(self, values: Mapping[str, Any]) -> None:
        state = vars(self)
        for key, value in values.items():
            setting = SETTINGS.get(key) or setting_named(key)
            if setting.name.startswith(PARAM_PREFIX):
                name = setting.name.removeprefix(PARAM_PREFIX)
                state["params"] = Params({**self.params, name: setting.read(value)})
            else:
                state[setting.name] = setting.read(value)
            if setting.name in _DECIDE_THE_TASK:
                state.pop("task", None)
            if setting.name == "series":
                state["_series_is_given"] = value is not None
        if not state["_series_is_given"]:
            state["series"] = "advanced" if self.is_ant else "normal"
        check(self)
        if not isinstance(self.problem, UserCode):
            check_against_problem(self)

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Settings":
        """From settings by any spelling of their names, parameters among them."""
        return _DEFAULTS.replace(**values)

    def replace(self, **changes: Any) -> "Settings":
        """A copy with other values. Only they are read again, since sweeps do this for each run."""
        copy = object.__new__(Settings)
        if changes.keys() <= _BIND_NOTHING:
            vars(copy).update(
                vars(self), **{name: SETTINGS[name].read(v) for name, v in changes.items()}
            )
            return copy
        vars(copy).update(self.__getstate__())
        if "task" in vars(self):
            vars(copy)["task"] = self.task
        copy._take(changes)
        return copy

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self)
        return {name: state[name] for name in (*SETTINGS, "_series_is_given")}

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name.startswith(PARAM_PREFIX):
                return self.params.get(name.removeprefix(PARAM_PREFIX))
            raise AttributeError(f"Settings has no {name}")

    def __repr__(self) -> str:
        changed = (
            s for name, s in SETTINGS.items() if getattr(self, name) != getattr(_DEFAULTS, name)
        )
        text = ", ".join(f"{s.name}={s.show(getattr(self, s.name))}" for s in changed)
        return f"<Settings: {text[:97] + '...' * (len(text) > 97) or 'the defaults'}>"

    def applies(self, name: str) -> bool:
        """Whether this algorithm and problem have the setting."""
        setting = SETTINGS[name]
        return self.algorithm in setting.algorithms and (self.is_ant or not setting.ant_only)

    def unused(self, name: str) -> str | None:
        """Why the setting plays no part, if it plays none. For a parameter this loads the code."""
        if self.algorithm not in SETTINGS[name].algorithms:
            return f"with {self.algorithm}"
        if not self.applies(name):
            return f"with {self.problem_name}"
        if name not in self.scheme.uses and any(name in row.uses for row in SELECTIONS.values()):
            return f"with {self.selection}"
        if _NEEDS_SURVIVAL.get(name, self.survival) != self.survival:
            return f"with {self.survival} survival"
        if name == "function_points" and callable(self.crossover_kind):
            return f"with {self.crossover_kind}"
        if (
            name.startswith(PARAM_PREFIX)
            and name.removeprefix(PARAM_PREFIX) not in self.parameters()
        ):
            return "with no function that declares it"
        return None

    def written(self, folder: Path = Path()) -> dict[str, Any]:
        """Every setting that has a value, as a TOML or JSON file in `folder` holds it."""
        kept = [setting for setting in SETTINGS.values() if self.is_ant or not setting.ant_only]
        values = {s.key: s.write(getattr(self, s.name), folder) for s in kept}
        return {key: value for key, value in values.items() if value not in (None, [], {})}

    @cached_property
    def code(self) -> dict[str, UserCode]:
        """By setting, the user's code that the run names."""
        values = ((name, getattr(self, name)) for name in ("problem", *STAGE_ARGUMENTS))
        return {name: value for name, value in values if isinstance(value, UserCode)}

    def parameters(self) -> dict[str, Any]:
        """The parameters that the run's functions declare, with their defaults."""
        stages = [(code, STAGE_ARGUMENTS.get(name)) for name, code in self.code.items()]
        return {k: v for code, count in stages if count for k, v in code.parameters(count).items()}

    @property
    def is_ant(self) -> bool:
        return isinstance(self.problem, str)

    @property
    def problem_name(self) -> str:
        return (
            str(self.problem) if callable(self.problem) else SETTINGS["problem"].show(self.problem)
        )

    @cached_property
    def task(self) -> Task:
        if self.is_ant:
            return AntTask(self.trails, self.cases == "trails" and self.applies("cases"))
        return task_for(self.problem)

    @cached_property
    def trails(self) -> tuple[Trail, ...]:
        """The training trails, each with its step budget and its limit on the food ahead."""
        trails = self._with_steps(self.trail)
        return tuple(t.with_food_ahead(self.food_ahead) for t in trails)

    @cached_property
    def test_trails(self) -> tuple[Trail, ...]:
        return self._with_steps(self.test_trail)

    def _with_steps(self, trails: Any) -> tuple[Trail, ...]:
        return tuple(trail.with_steps(self.steps) for trail in trails) if self.is_ant else ()

    @property
    def case_count(self) -> int:
        return self.task.cases

    @property
    def scheme(self) -> Scheme:
        return SELECTIONS["random" if callable(self.selection) else self.selection]

    @cached_property
    def function_set(self) -> tuple[int, ...]:
        """The opcodes of the functions that trees grow from."""
        task, primitives = self.task, self.task.primitives
        known = {primitives.names[code]: code for code in primitives.functions}
        if not self.applies("functions"):
            return tuple(known[name] for name in task.usual_functions)
        spellings, has_neutral = (
            {plain_name(n): c for n, c in known.items()},
            SERIES[self.series].has_neutral,
        )
        codes = set()
        for name in self.functions or task.usual_functions:
            if plain_name(name) == plain_name(NEUTRAL):
                if not has_neutral:
                    raise InputError(f"{NEUTRAL} comes with --series simple or advanced.")
            elif (code := known.get(name, spellings.get(plain_name(name)))) is not None:
                codes.add(code)
            else:
                raise InputError(
                    f"{task.name} has no function {quoted(name)}. {suggest(name, known)}"
                )
        extra = [known["progn4"]] if self.progn4 and known["progn4"] not in codes else []
        return (*sorted(codes), *[primitives.neutral] * has_neutral, *extra)

    @property
    def swaps_neutral(self) -> bool:
        return self.applies("series") and SERIES[self.series].swaps_neutral

    @cached_property
    def first_programs(self) -> tuple[Program, ...]:
        """Those of `start_from`."""
        programs: list[Program] = []
        for source in self.start_from if self.applies("start_from") else ():
            with located(source.name or "start-from"):
                programs += parse_all(source.text, self.task.primitives)
        return tuple(programs)

    @property
    def depth_limit(self) -> int:
        return self.max_depth or (
            SERIES[self.series].max_depth if self.is_ant else MAX_DEPTH_ELSEWHERE
        )

    @cached_property
    def initial_depths(self) -> tuple[int, int]:
        if isinstance(self.initial_depth, tuple):
            return self.initial_depth
        low, high = SERIES[self.series].initial_depth, self.depth_limit
        if not self.is_ant:
            low, high = INITIAL_DEPTHS_ELSEWHERE[0], min(high, INITIAL_DEPTHS_ELSEWHERE[1])
            while high > 1 and usual_full_size(self, high) > self.size_limit:
                high -= 1
            high = max(high, min(self.initial_depth or 1, self.depth_limit))
        return self.initial_depth or min(low, high), high

    @cached_property
    def size_limit(self) -> int:
        """The greatest size that a tree can reach, by max-size or by its depth."""
        size = self.max_size or ALGORITHMS[self.algorithm].max_size
        if not self.applies("max_depth"):
            return size
        arity = max(self.task.primitives.arities[code] for code in self.function_set)
        levels = self.depth_limit if arity == 1 else min(self.depth_limit, 20)
        return min(size, levels if arity == 1 else (arity**levels - 1) // (arity - 1))

    @property
    def engine(self) -> int:
        return ALGORITHMS[self.algorithm].engine

    @property
    def births(self) -> int:
        """The new individuals in each generation after the first."""
        is_plus = self.survival == "plus" and self.applies("survival")
        return (is_plus and self.children) or self.population

    def individuals_by(self, generation: int) -> int:
        return self.population + (generation - 1) * self.births

    @property
    def budget(self) -> int:
        """The individuals that a run may use."""
        return self.evaluations or self.individuals_by(self.generations)

    @property
    def last_generation(self) -> int:
        return -(-self.evaluations // self.population) if self.evaluations else self.generations


_DEFAULTS = Settings()
