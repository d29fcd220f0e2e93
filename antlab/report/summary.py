"""What one cell's runs add up to."""

import itertools
import math
from array import array
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from antlab.arrays import Floats
from antlab.experiments.effort import cost_per_solution, effort
from antlab.experiments.intervals import Estimate, Means, mean_with_interval, success_rate
from antlab.experiments.results import (
    Measured,
    Results,
    StoredCell,
    Value,
    measured_generations,
)

# The settings that say what is to be solved. All the others say how.
TASK_SETTINGS = ("problem", "trail", "test_trail", "steps", "food_ahead")
MOST_POINTS = 400  # of a curve, which is only drawn
_CURVES_AT_ONCE = 1_000


class Sample(NamedTuple):
    estimate: Estimate
    by_run: Floats


class Curve(NamedTuple):
    """A measure's mean over all of a cell's runs."""

    generations: Floats
    mean: Floats
    low: Floats
    high: Floats
    overall: Sample | None  # each run's own mean over its generations, unless some are cut short


@dataclass(frozen=True, eq=False)
class Summary:
    """What is not recorded, such as the tests of a cell with no test trails, is None."""

    cell: StoredCell
    costs: Floats  # of the solved runs, least first, in the cell's unit like the next two
    cost: Estimate
    effort: Estimate
    evaluations: Estimate | None  # per solution
    success: Sample
    error: Sample
    size: Sample
    test_success: Sample | None  # on all of the test trails
    test_share: Sample | None  # of them that is solved
    test_error: Sample | None
    curves: dict[str, Curve]

    @property
    def varied(self) -> dict[str, Value]:
        return self.cell.varied

    @property
    def runs(self) -> int:
        return len(self.error.by_run)

    @property
    def solved(self) -> int:
        return len(self.costs)

    def task(self, tested: bool = False) -> Hashable:
        """Equal for cells that are trained, or else tested, on the very same thing."""
        settings = self.cell.settings
        trails = sorted(map(str, settings["test_trail" if tested else "trail"]))
        food_ahead = None if tested else settings["food_ahead"]
        return tuple(map(str, (settings["problem"], settings["steps"], food_ahead, *trails)))


def summaries(results: Results) -> list[Summary]:
    """Of the cells that have runs."""
    return [summary for cell in results.cells if (summary := summarise(results, cell))]


def summarise(results: Results, cell: StoredCell) -> Summary | None:
    numbers = array("d")
    for run in results.runs(cell):
        row = run.error, run.cost, run.evaluations, run.mean_size
        for number in (*row, run.test_remaining, run.tests_solved):
            numbers.append(math.nan if number is None else number)
    if not numbers:
        return None
    errors, spent, scored, sizes, test_errors, tests_solved = np.reshape(numbers, (-1, 6)).T
    solved, runs, tests = ~np.isnan(spent), len(errors), len(cell.settings["test_trail"])
    costs = np.sort(spent[solved])
    cost = cost_per_solution(costs, runs, cell.budget)
    evaluations: Estimate | None = cost
    if cell.unit != "evaluations":
        evaluations = _evaluations_per_solution(scored, solved, cell.budget)
    return Summary(
        cell,
        costs,
        cost,
        effort(costs, runs, cell.budget),
        evaluations,
        success=_rate(solved.astype(float)),
        error=_mean(errors, cell.most),
        size=_mean(sizes),
        test_success=_rate((test_errors == 0).astype(float)) if tests else None,
        test_share=_mean(tests_solved / tests, 1)
        if tests > 1 and _all_known(tests_solved)
        else None,
        test_error=_mean(test_errors, cell.test_most) if tests else None,
        curves={m.name: _curve(results, cell, m) for m in results.about.measures},
    )


def _evaluations_per_solution(
    scored: Floats, solved: NDArray[np.bool_], budget: int
) -> Estimate | None:
    if not _all_known(scored):
        return None
    most = max(budget, scored.max())
    return cost_per_solution(scored[solved], len(scored), most, failed=scored[~solved])


def _all_known(values: Floats) -> bool:
    return not np.isnan(values).any()


def _rate(hits: Floats) -> Sample:
    return Sample(success_rate(int(hits.sum()), len(hits)), hits)


def _mean(values: Floats, most: float | None = None) -> Sample:
    return Sample(mean_with_interval(values, most or math.inf), values)


def _curve(results: Results, cell: StoredCell, measure: Measured) -> Curve:
    most = 1 if measure.is_share else cell.most if measure.name in ("best", "mean") else None
    generations = np.array(generations_measured(results, cell), float)
    places = np.linspace(0, len(generations) - 1, min(len(generations), MOST_POINTS))
    kept, reached, run_means = places.round().astype(int), len(generations), array("d")

    def kept_points() -> Iterator[Floats]:
        nonlocal reached
        for points in results.curves(cell, measure.name):
            reached = min(reached, len(points))
            if len(known := points[~np.isnan(points)]):
                run_means.append(known.mean())
            yield np.append(points, np.nan).take(kept, mode="clip")

    means, rows = Means(len(kept), most or math.inf), kept_points()
    while batch := list(itertools.islice(rows, _CURVES_AT_ONCE)):
        means.add(batch)
    # Format 1 ends a curve at its run's solution. From there on a mean would be of the failures.
    overall = _mean(np.array(run_means), most) if reached == len(generations) else None
    x, mean, low, high = (part[kept < reached] for part in (generations[kept], *means.estimates()))
    return Curve(x, mean, low, high, overall)


def generations_measured(results: Results, cell: StoredCell) -> list[int]:
    last = cell.settings["generations"]
    if cell.unit == "evaluations":
        last = -(-cell.budget // cell.settings["population"])
    return measured_generations(results.about.measure_every, last)


def ranked(cells: list[Summary]) -> list[Summary]:
    """Most often solved first. Each task's cells are ranked alone, and the tasks take turns."""
    places: dict[Summary, int] = {}
    ahead: Counter[Hashable] = Counter()
    for cell in sorted(cells, key=lambda c: (-c.success.estimate.value, c.error.estimate, c.cost)):
        places[cell] = ahead[cell.task()]
        ahead[cell.task()] += 1
    return sorted(places, key=places.__getitem__)
