"""What a run hands out: frozen, and safe to keep or to pass to another thread."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from antlab.arrays import Floats
from antlab.evolution.measures import MEASURES, measure_named
from antlab.evolution.population import Population
from antlab.problems.ant.traces import Score, score
from antlab.program import Program
from antlab.settings import Settings

# By measure, one value a generation: NaN where it was not asked for or has no value.
History = Mapping[str, Floats]


class Change(NamedTuple):
    """A setting tuned during a run. `generation` is the first one bred with the new value."""

    generation: int
    setting: str
    value: Any


@dataclass(frozen=True, eq=False)
class Result:
    """A run so far. Its `settings` are those that it began with, the seed included."""

    settings: Settings = field(repr=False)
    changes: tuple[Change, ...]
    generation: int  # the initial one is 1
    finished: bool
    program: Program  # the first to reach the run's best score
    remaining: int
    found_in: int  # that program's generation
    cost: int  # the individuals used by then
    individuals: int
    evaluations: int
    seconds: float
    history: History = field(repr=False)

    @property
    def seed(self) -> int:
        assert self.settings.seed is not None
        return self.settings.seed

    @property
    def solved(self) -> bool:
        return self.remaining == 0

    @property
    def mean_size(self) -> float:
        return float(self.history["size"].mean())

    def test_scores(self) -> list[Score]:
        """The program's score on each of `settings.test_trails`."""
        return [score(self.program, trail) for trail in self.settings.test_trails]


@dataclass(frozen=True, eq=False)
class Snapshot(Result):
    """A run so far, with its latest generation."""

    population: Population = field(repr=False)

    def measure(self, name: str) -> float:
        """Any measure of this generation, whether or not the history has it."""
        return float(MEASURES[measure_named(name)].of(self.population))

    @property
    def best(self) -> float:
        return self.measure("best")

    @property
    def mean(self) -> float:
        return self.measure("mean")

    @property
    def size(self) -> float:
        return self.measure("size")

    @property
    def error_diversity(self) -> float:
        return self.measure("error_diversity")

    @property
    def behavioural_diversity(self) -> float:
        return self.measure("behavioural_diversity")

    @property
    def cluster_count(self) -> int:
        return int(self.measure("cluster_count"))
