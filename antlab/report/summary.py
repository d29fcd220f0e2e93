"""What one cell's runs add up to. Every interval is 95%."""

import math
from array import array
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from antlab.experiments.effort import Estimate, effort, success_rate
from antlab.experiments.results import Results, StoredCell, Value, measured_generations
from antlab.scenario import plays_part
from antlab.settings import SETTINGS

Numbers = NDArray[np.float64]


class Curve(NamedTuple):
    """A measure's mean over the runs that reached each generation."""

    generations: Numbers
    mean: Numbers
    low: Numbers
    high: Numbers
    overall: Estimate  # of each run's own mean over its generations
    thins_out: bool  # whether some runs ended before others


@dataclass(frozen=True, eq=False)
class Summary:
    cell: StoredCell
    remaining_by_run: Numbers
    costs: Numbers  # of the solved runs, least first
    success: Estimate
    remaining: Estimate
    effort: Estimate
    mean_size: float
    test_remaining: Estimate | None
    curves: dict[str, Curve]

    @property
    def varied(self) -> dict[str, Value]:
        return self.cell.varied

    @property
    def runs(self) -> int:
        return len(self.remaining_by_run)

    @property
    def solved(self) -> int:
        return len(self.costs)

    def uses(self, setting: str) -> bool:
        algorithm, selection = map(self.cell.settings.get, ("algorithm", "selection"))
        return setting in SETTINGS and plays_part(setting, algorithm, selection)


def summarise(results: Results, cell: StoredCell) -> Summary | None:
    """None for a cell that has no runs yet."""
    remaining, costs, sizes, tests = array("d"), array("q"), array("d"), array("d")
    for run in results.runs(cell):
        remaining.append(run.remaining)
        sizes.append(run.mean_size)
        if run.cost is not None:
            costs.append(run.cost)
        if run.test_remaining is not None:
            tests.append(run.test_remaining)
    if not remaining:
        return None
    return Summary(
        cell,
        remaining_by_run=np.array(remaining),
        costs=np.sort(np.array(costs, float)),
        success=success_rate(len(costs), len(remaining)),
        remaining=mean_with_interval(remaining),
        effort=effort(costs, len(remaining), cell.budget),
        mean_size=float(np.mean(sizes)),
        test_remaining=mean_with_interval(tests) if tests else None,
        curves={m.name: _curve(results, cell, m.name) for m in results.about.measures},
    )


def ranked(summaries: list[Summary]) -> list[Summary]:
    """Most often solved first. Effort only breaks ties: one lucky early run can set it."""
    return sorted(summaries, key=lambda s: (-s.success.value, s.remaining.value, s.effort.value))


def mean_with_interval(values: ArrayLike) -> Estimate:
    """Student's interval, cut off at 0. One value gives none: its limits are NaN."""
    numbers = np.asarray(values, float)
    return Estimate(*map(float, _student(len(numbers), numbers.sum(), np.square(numbers).sum())))


def _student(count: ArrayLike, total: ArrayLike, squares: ArrayLike) -> tuple[Numbers, ...]:
    count = np.asarray(count, float)
    with np.errstate(all="ignore"):
        mean = np.divide(total, count)
        variance = np.maximum(np.subtract(squares, count * mean**2), 0) / (count - 1)
        half = stdtrit(count - 1, 0.975) * np.sqrt(variance / count)
    return mean, np.maximum(mean - half, 0), mean + half


def _curve(results: Results, cell: StoredCell, measure: str) -> Curve:
    sums = np.zeros((3, 0))  # by generation: how many values, their sum, and that of their squares
    run_means, lengths = array("d"), set()
    for points in results.curves(cell, measure):
        if len(points) > sums.shape[1]:
            sums = np.pad(sums, [(0, 0), (0, len(points) - sums.shape[1])])
        known = ~np.isnan(points)
        values = np.where(known, points, 0)
        sums[:, : len(points)] += known, values, values**2
        lengths.add(len(points))
        if known.any():
            run_means.append(values.sum() / known.sum())
    every, length = results.about.measure_every, sums.shape[1]
    generations = np.array(measured_generations(every, every * length)[:length], float)
    mean, low, high = _student(*sums)
    return Curve(generations, mean, low, high, mean_with_interval(run_means), len(lengths) > 1)


def describe_mean(mean: Estimate, is_share: bool = False) -> str:
    value, low, high = (f"{number:.1%}" if is_share else f"{number:,.2f}" for number in mean)
    if math.isnan(mean.value):
        return "–"
    return value if math.isnan(mean.low) else f"{value} ({low} to {high})"
