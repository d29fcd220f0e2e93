"""The settings of a run, and the rules that bind them to each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from antlab import limits
from antlab.errors import InputError, quoted, suggest
from antlab.problems.ant.primitives import ARITY, NEUT_PROGN, PROGN4
from antlab.problems.ant.trail import Trail
from antlab.settings.choices import ALGORITHMS, CLASSIC, MUTATION_KINDS, SELECTIONS, SERIES
from antlab.settings.kinds import (
    Choice,
    Count,
    Depths,
    Kind,
    Rate,
    Switch,
    Trails,
    WrongValueError,
    plain_name,
)

TrailSources = str | Path | Trail | Sequence[str | Path | Trail]
_GP = ("gp",)


@dataclass(frozen=True)
class Setting:
    """A `live` setting can be tuned during a run. `algorithms` are those that use it."""

    name: str
    default: Any
    kind: Kind
    help: str
    live: bool = False
    algorithms: tuple[str, ...] = tuple(ALGORITHMS)

    @property
    def key(self) -> str:
        """The name as options and files spell it."""
        return self.name.replace("_", "-")

    def read(self, value: object, folder: Path = Path()) -> Any:
        if value is None and self.default is None:
            return None
        try:
            return self.kind.read(value, folder)
        except WrongValueError as error:
            shown = value if isinstance(value, str) and value.isalnum() else quoted(value)
            raise InputError(f"{self.key} = {shown:.60} {error}") from None

    def write(self, value: object, folder: Path = Path()) -> Any:
        return None if value is None else self.kind.write(value, folder)

    def show(self, value: object) -> str:
        return "" if value is None else self.kind.show(value)


def _setting(default: Any, kind: Kind, help: str, **traits: Any) -> Any:
    return field(default=default, metadata={"kind": kind, "help": help, **traits})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Everything that decides a run. Values may be given as users type them: `mutation="5%"`."""

    algorithm: str = _setting("gp", Choice(ALGORITHMS), "The search: gp, archive or random.")
    series: str = _setting(
        "advanced",
        Choice(SERIES, {"simple-neutral": "simple", "advanced-neutral": "advanced"}),
        "The paper's series: normal, simple or advanced.",
        algorithms=_GP,
    )
    population: int = _setting(150, Count(1, limits.POPULATION), "Individuals in a generation.")
    generations: int = _setting(
        333,
        Count(1, limits.GENERATIONS),
        "Generations in a run, the initial one counted.",
        live=True,
    )
    evaluations: int | None = _setting(
        None,
        Count(1, limits.EVALUATIONS),
        "The budget of archive and random. Unset: population × generations.",
        live=True,
        algorithms=("archive", "random"),
    )
    selection: str | Callable[..., object] = _setting(
        "tournament",
        Choice(
            SELECTIONS,
            {
                "fitness-sharing": "ifs",
                "implicit-fitness-sharing": "ifs",
                "batch": "batch-lexicase",
                "down-sampled": "down-sampled-lexicase",
                "uniform": "random",
            },
            takes_code=True,
        ),
        "A scheme from `antlab list`, or your own as file.py:name.",
        live=True,
        algorithms=_GP,
    )
    tournament_size: int = _setting(
        3, Count(1, limits.TOURNAMENT), "Entrants in a tournament.", live=True, algorithms=_GP
    )
    batch_size: int = _setting(
        8, Count(1, limits.PELLETS), "Cases in a batch of lexicase.", live=True, algorithms=_GP
    )
    sample_share: float = _setting(
        0.25, Rate(), "The share of cases in down-sampled lexicase.", live=True, algorithms=_GP
    )
    elite: int = _setting(
        1,
        Count(0, limits.POPULATION),
        "How many of the best pass on unchanged.",
        live=True,
        algorithms=_GP,
    )
    crossover: float = _setting(
        0.6, Rate(), "The share of children made by crossover.", live=True, algorithms=_GP
    )
    function_points: float | None = _setting(
        None,
        Rate(),
        "The share of crossover points at functions. Unset: uniform over nodes.",
        live=True,
        algorithms=_GP,
    )
    mutation: float = _setting(
        0.05,
        Rate(),
        "The mutation rate: per node for point mutation, otherwise per child.",
        live=True,
        algorithms=_GP,
    )
    mutation_kind: str | Callable[..., object] = _setting(
        "point",
        Choice(MUTATION_KINDS, takes_code=True),
        "point, subtree, or your own as file.py:name.",
        live=True,
        algorithms=_GP,
    )
    initial_depth: int | tuple[int, int] | None = _setting(
        None,
        Depths(),
        "Depths of the first trees. HIGH defaults to the greatest depth. Unset: the series'.",
        algorithms=_GP,
    )
    max_depth: int | None = _setting(
        None,
        Count(1, limits.EVOLVED_DEPTH),
        "The greatest depth, in levels. Unset: the series'.",
        algorithms=_GP,
    )
    max_size: int | None = _setting(
        None,
        Count(1, limits.PROGRAM_SIZE),
        "The greatest size, in nodes. Unset: "
        + ", ".join(f"{row.max_size:,} for {name}" for name, row in ALGORITHMS.items())
        + ".",
    )
    progn4: bool = _setting(
        False,
        Switch(),
        "Add progn4 to the functions, as Koza does for Los Altos.",
        algorithms=_GP,
    )
    trail: TrailSources = _setting(
        "santa-fe", Trails(), "A built-in trail, generated:SEED or a file. Several are joined."
    )
    test_trail: TrailSources = _setting(
        (), Trails(), "Trails on which the best ant is scored but not trained."
    )
    steps: int | None = _setting(
        None, Count(1, limits.STEPS), "The ant's step budget. Unset: the trail's."
    )
    seed: int | None = _setting(None, Count(0, limits.SEED), "Unset: one is drawn and shown.")
    stop_on_solution: bool = _setting(
        True, Switch(), "End the run when an ant eats all the food.", live=True
    )

    def __post_init__(self) -> None:
        for name, setting in SETTINGS.items():
            object.__setattr__(self, name, setting.read(getattr(self, name)))
        self._check()

    def _check(self) -> None:
        if not self.trails:
            raise InputError("a run needs at least one trail.")
        cells = sum(trail.width * trail.height for trail in self.trails)
        limits.check("the number of cells in all trails", cells, limits.GRID_CELLS)
        limits.check("the number of pellets in all trails", self.case_count, limits.PELLETS)
        steps = sum(trail.steps for trail in self.trails)
        limits.check("the number of steps on all trails", steps, limits.STEPS)
        limits.check(
            "population × pellets", self.population * self.case_count, limits.POPULATION_CASES
        )
        nodes = self.population * self.size_limit
        limits.check("population × max-size", nodes, limits.POPULATION_NODES)
        if self.applies("evaluations"):
            limits.check("the number of evaluations", self.budget, limits.EVALUATIONS)
            # With no limit on depth, this keeps every level within the engine's.
            limits.check("max-size", self.size_limit, limits.EVOLVED_DEPTH)
        elif self.evaluations is not None:
            raise InputError(
                "evaluations is the budget of archive and random. "
                "For gp, set population and generations."
            )
        if self.applies("elite") and self.elite > self.population:
            raise InputError(f"elite = {self.elite} is more than the population.")
        if self.applies("initial_depth"):
            self._check_initial_depths()

    def _check_initial_depths(self) -> None:
        deepest = max(self.initial_depths)
        if deepest > self.depth_limit:
            raise InputError(
                f"initial-depth reaches {deepest}, past the greatest depth, {self.depth_limit}. "
                "Raise max-depth."
            )
        # Trees over the limit are drawn again, which is fair only while the usual one fits.
        choosers = (NEUT_PROGN in self.functions) / len(self.functions)
        branches = sum(ARITY[gene] for gene in self.functions) / len(self.functions) - choosers
        size = 1.0
        for depth in range(2, deepest + 1):
            size = 1 + choosers + branches * size
            if size > self.size_limit:
                raise InputError(
                    f"full initial trees of depth {depth} would pass the size limit of "
                    f"{self.size_limit:,} nodes. Set initial-depth, as in "
                    f"{min(self.initial_depths[0], depth - 1)}-{depth - 1}, or raise max-size."
                )

    def replace(self, **changes: Any) -> "Settings":
        """A copy with other values. Only they are read again, since sweeps do this for each run."""
        copy = object.__new__(Settings)
        vars(copy).update({name: getattr(self, name) for name in SETTINGS})
        for key, value in changes.items():
            setting = SETTINGS.get(key) or setting_named(key)
            vars(copy)[setting.name] = setting.read(value)
        copy._check()
        return copy

    def applies(self, name: str) -> bool:
        """Whether this algorithm uses the setting."""
        return self.algorithm in SETTINGS[name].algorithms

    def written(self, folder: Path = Path()) -> dict[str, Any]:
        """Every setting that has a value, as a TOML or JSON file in `folder` holds it."""
        values = {s.key: s.write(getattr(self, name), folder) for name, s in SETTINGS.items()}
        return {key: value for key, value in values.items() if value not in (None, [])}

    @cached_property
    def trails(self) -> tuple[Trail, ...]:
        """The training trails, each with its step budget."""
        return tuple(t.with_steps(self.steps) for t in SETTINGS["trail"].read(self.trail))

    @cached_property
    def test_trails(self) -> tuple[Trail, ...]:
        return tuple(t.with_steps(self.steps) for t in SETTINGS["test_trail"].read(self.test_trail))

    @property
    def case_count(self) -> int:
        return sum(len(trail.food) for trail in self.trails)

    @property
    def functions(self) -> tuple[int, ...]:
        if not self.applies("series"):
            return CLASSIC
        return SERIES[self.series].functions + (PROGN4,) * self.progn4

    @property
    def depth_limit(self) -> int:
        return self.max_depth or SERIES[self.series].max_depth

    @property
    def initial_depths(self) -> tuple[int, int]:
        if isinstance(self.initial_depth, tuple):
            return self.initial_depth
        usual = min(SERIES[self.series].initial_depth, self.depth_limit)
        return self.initial_depth or usual, self.depth_limit

    @property
    def size_limit(self) -> int:
        """The greatest size that a tree can reach, by max-size or by its depth."""
        size = self.max_size or ALGORITHMS[self.algorithm].max_size
        if not self.applies("max_depth"):
            return size
        arity = max(ARITY[gene] for gene in self.functions)
        fullest: int = (arity ** min(self.depth_limit, 20) - 1) // (arity - 1)
        return min(size, fullest)

    @property
    def engine(self) -> int:
        return ALGORITHMS[self.algorithm].engine

    @property
    def budget(self) -> int:
        """The individuals that a run may use."""
        return self.evaluations or self.population * self.generations

    @property
    def last_generation(self) -> int:
        return -(-self.budget // self.population)


SETTINGS = {f.name: Setting(f.name, f.default, **f.metadata) for f in fields(Settings)}


def setting_named(key: str, other_keys: Sequence[str] = ()) -> Setting:
    """The setting that a user means by `key`. `other_keys` only widen the suggestion."""
    for setting in SETTINGS.values():
        if plain_name(setting.name) == plain_name(key):
            return setting
    known = [*(setting.key for setting in SETTINGS.values()), *other_keys]
    raise InputError(f"unknown setting {quoted(key)}. {suggest(key.replace('_', '-'), known)}")
