"""What a run hands out: frozen, and safe to keep or to pass to another thread."""

from collections.abc import Mapping
from dataclasses import dataclass
from threading import Event
from typing import TYPE_CHECKING, Any

from antlab.arrays import Floats
from antlab.evolution.measures import MEASURES, measure_named
from antlab.evolution.population import Population
from antlab.evolution.schedule import Change
from antlab.problems.ant.traces import Score, score
from antlab.program import Program
from antlab.settings import Settings

if TYPE_CHECKING:
    from antlab.evolution.lineage.tracing import Lineage

# By measure, one value a generation: NaN where it was not asked for or has no value.
History = Mapping[str, Floats]


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A run so far. Its `settings` are those that it began with, the seed included."""

    settings: Settings
    changes: tuple[Change, ...]
    generation: int  # the initial one is 1
    finished: bool
    program: Program  # the first to reach the run's least error or, with a tie-break, the best
    error: float  # its total
    found_in: int  # the generation that first reached that error
    cost: int  # the individuals used by then
    individuals: int
    evaluations: int
    seconds: float
    history: History
    birth: tuple[int, int]  # the program's generation, and its place among those children

    @property
    def seed(self) -> int:
        assert self.settings.seed is not None
        return self.settings.seed

    @property
    def remaining(self) -> Any:
        """The ant's word for `error`."""
        return self.error

    @property
    def solved(self) -> bool:
        return self.error == 0

    @property
    def mean_size(self) -> float:
        return float(self.history["size"].mean())

    def test_scores(self) -> list[Score]:
        """The program's score on each of `settings.test_trails`."""
        return [score(self.program, trail) for trail in self.settings.test_trails]

    def lineage(self, *, stop: Event | None = None) -> "Lineage":
        """Where `program` came from. This makes the run again."""
        from antlab.evolution.lineage.tracing import trace_lineage

        return trace_lineage(self.settings, self.changes, *self.birth, self.program, stop=stop)

    def __repr__(self) -> str:
        short = self.settings.task.words.short
        outcome = (
            f"solved in generation {self.found_in:,}"
            if self.solved
            else f"{self.error:,.6g} {short} after generation {self.generation:,}"
        )
        return f"<{type(self).__name__} of seed {self.seed}: {outcome}>"

    def _repr_html_(self) -> str:
        from antlab.notebook import result_html

        return result_html(self)


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot(Result):
    """A run so far, with its latest generation."""

    population: Population

    def lineage(self, individual: int | None = None, *, stop: Event | None = None) -> "Lineage":
        """Where that member of the population came from, or else `program`."""
        from antlab.evolution.lineage.tracing import trace_lineage

        if individual is None:
            return super().lineage(stop=stop)
        who = range(len(self.population))[individual], self.population.program(individual)
        run = self.settings, self.changes
        return trace_lineage(*run, self.generation, *who, is_member=True, stop=stop)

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
