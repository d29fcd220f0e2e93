"""The chance that settings solve their trail, estimated from more and more runs."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from threading import Event, Lock
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from antlab import limits
from antlab.experiments.effort import Estimate, effort, success_rate
from antlab.settings import Settings
from antlab.threads import cores, in_order

if TYPE_CHECKING:
    from antlab.evolution import Result

MOST_RUNS, MOST_RUNS_OF_OTHERS = 2_000, 200
_HEAD_START = 100  # runs of the chief settings before any of the others
_OTHERS_A_TURN = 5
_NODES_AT_ONCE = 100_000_000  # over all threads, which bounds the memory


@dataclass(frozen=True, eq=False)
class Odds:
    """`costs` holds the individuals that each solved run used."""

    settings: Settings
    runs: int = 0
    costs: tuple[int, ...] = ()

    @property
    def rate(self) -> Estimate:
        return success_rate(len(self.costs), self.runs)

    @cached_property
    def effort(self) -> Estimate:
        return effort(self.costs, self.runs, self.settings.budget)

    def curve(self, budgets: NDArray[np.float64]) -> NDArray[np.float64]:
        """Rows of the share solved within each budget, and its limits. NaN past the runs' own."""
        solved = np.searchsorted(np.sort(self.costs), budgets, side="right")
        rates = np.array([success_rate(count, self.runs) for count in solved.tolist()])
        return np.where(budgets <= self.settings.budget, rates.T, np.nan)


def question(settings: Settings) -> Settings:
    """The settings without what has no bearing on their odds."""
    return settings.replace(seed=None, stop_on_solution=True, test_trail=())


class Estimator:
    """Run n of any settings has the seed `first_seed + n`, so `antlab run` gives the same odds.

    Runs count in that order. As they finish would favour the solved ones, which end sooner.
    """

    def __init__(self, first_seed: int) -> None:
        self.first_seed = first_seed
        self._known: dict[Settings, Odds] = {}
        self._lock = Lock()

    def odds(self, settings: Settings) -> Odds:
        return self._known.get(settings) or Odds(settings)

    def refine(self, chief: Settings, others: Sequence[Settings], stop: Event) -> None:
        """Make runs until there are enough or `stop` is set. Other threads may read meanwhile."""
        from antlab.evolution import Evolution

        def run(job: tuple[Settings, int]) -> "tuple[Settings, Result]":
            settings, number = job
            seed = (self.first_seed + number) % (limits.SEED + 1)
            return settings, Evolution(settings.replace(seed=seed)).run(stop=stop)

        workers = max(1, min(cores(), _NODES_AT_ONCE // (chief.population * chief.size_limit)))
        with (
            self._lock,
            suppress(InterruptedError),
            closing(in_order(run, self._jobs(chief, others), workers)) as results,
        ):
            for settings, result in results:
                if stop.is_set():
                    return
                odds = self.odds(settings)
                costs = (*odds.costs, result.cost) if result.solved else odds.costs
                self._known[settings] = Odds(settings, odds.runs + 1, costs)

    def _jobs(self, chief: Settings, others: Sequence[Settings]) -> Iterator[tuple[Settings, int]]:
        """The others take turns, the one with the fewest runs first."""
        others = [settings for settings in others if settings != chief]
        begun, counts = self.odds(chief).runs, [self.odds(settings).runs for settings in others]
        while begun < MOST_RUNS or min(counts, default=MOST_RUNS) < MOST_RUNS_OF_OTHERS:
            if begun < MOST_RUNS:
                yield chief, begun
                begun += 1
            for _ in range(_OTHERS_A_TURN if counts and begun >= _HEAD_START else 0):
                if (fewest := min(counts)) < MOST_RUNS_OF_OTHERS:
                    index = counts.index(fewest)
                    yield others[index], fewest
                    counts[index] += 1
