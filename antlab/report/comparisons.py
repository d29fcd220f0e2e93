"""Tests between cells that differ in one factor, and were set the same task."""

import math
from collections.abc import Hashable, Iterator
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from antlab.arrays import Floats, Indices
from antlab.experiments.intervals import TAIL, Estimate, difference
from antlab.report.factors import Factor
from antlab.report.outcomes import Kind, Outcome
from antlab.report.summary import TASK_SETTINGS, Sample, Summary

SIGNIFICANCE = 0.05
_FEW_NUMBERS = 4  # a factor of more numbers is a curve, not a set of rivals
_MOST_FOR_ALL_PAIRS = 8  # of more levels, each meets only the first


class Pair(NamedTuple):
    factor: Factor
    first: Summary
    second: Summary


class Finding(NamedTuple):
    effect: Estimate  # the second less the first, or for a cost the second over the first
    p: float
    # For a mean, Vargha and Delaney's A: the chance that a run of the second has the lower value,
    # a tie counting half.
    a: float = math.nan
    p_holm: float = math.nan


Comparisons = dict[Outcome, dict[Pair, Finding]]


def compare(cells: list[Summary], factors: list[Factor], outcomes: list[Outcome]) -> Comparisons:
    """Holm's correction is over each outcome's pairs. An outcome that has none is left out."""
    pairs = {tested: _pairs(cells, factors, tested) for tested in {o.on_tests for o in outcomes}}
    comparisons: Comparisons = {}
    for outcome in outcomes:
        found = {pair: test for pair in pairs[outcome.on_tests] if (test := _test(outcome, pair))}
        corrected = zip(found.items(), holm([test.p for test in found.values()]), strict=True)
        if found:
            comparisons[outcome] = {
                pair: test._replace(p_holm=float(p)) for (pair, test), p in corrected
            }
    return comparisons


def holm(p_values: ArrayLike) -> Floats:
    p = np.asarray(p_values, float)
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return adjusted


def _pairs(cells: list[Summary], factors: list[Factor], tested: bool) -> list[Pair]:
    # By factor and cell, the level's index. A setting that plays no part, -1, matches any level.
    levels = np.array([[factor.place(cell) for cell in cells] for factor in factors])
    for row, factor in zip(levels, factors, strict=True):
        row[row == len(factor.levels)] = -1
    numbers: dict[Hashable, int] = {}
    tasks = np.array([numbers.setdefault(cell.task(tested), len(numbers)) for cell in cells])

    def along(chosen: list[Factor]) -> list[Pair]:
        return [
            Pair(factor, cells[first], cells[second])
            for factor in chosen
            for first, second in sorted(_neighbours(levels, factors.index(factor), tasks))
        ]

    # On the test trails, how an ant was trained is a method like any other.
    fixed = set(TASK_SETTINGS) - ({"trail", "food_ahead"} if tested else set())
    methods = [factor for factor in factors if factor.name not in fixed]
    rivals = [f for f in methods if not f.is_numeric or len(f.levels) <= _FEW_NUMBERS]
    return along(rivals) or along(methods)


def _neighbours(levels: Indices, factor: int, tasks: Indices) -> Iterator[tuple[int, int]]:
    """The pairs of cells of one task that differ in this factor alone."""
    own = levels[factor]
    for first in np.flatnonzero(own >= 0).tolist():
        column = levels[:, [first]]
        differences = ((levels != column) & (levels >= 0) & (column >= 0)).sum(axis=0)
        others = (differences == 1) & (own >= 0) & (own != own[first]) & (tasks == tasks[first])
        their_levels = np.unique(own[others])
        if len(their_levels) < _MOST_FOR_ALL_PAIRS or own[first] < their_levels[0]:
            for second in np.flatnonzero(others & (own > own[first])).tolist():
                yield first, second


def _test(outcome: Outcome, pair: Pair) -> Finding | None:
    first, second = outcome.source(pair.first), outcome.source(pair.second)
    if isinstance(first, Sample) and isinstance(second, Sample):
        return _rate_test(first, second) if outcome.kind is Kind.RATE else _rank_test(first, second)
    if outcome.kind is Kind.COST and isinstance(first, Estimate) and isinstance(second, Estimate):
        return cost_test(first, second)
    return None


def _rate_test(first: Sample, second: Sample) -> Finding:
    from scipy.stats import fisher_exact  # slow to load, and a study may compare nothing

    table = [np.bincount(sample.by_run.astype(int), minlength=2) for sample in (first, second)]
    return Finding(difference(second.estimate, first.estimate), float(fisher_exact(table).pvalue))


def _rank_test(first: Sample, second: Sample) -> Finding | None:
    from scipy.stats import mannwhitneyu

    if not (count := len(first.by_run) * len(second.by_run)):
        return None
    test = mannwhitneyu(first.by_run, second.by_run)
    p = 1.0 if np.isnan(test.pvalue) else float(test.pvalue)  # NaN where all are tied
    return Finding(difference(second.estimate, first.estimate), p, float(test.statistic / count))


def cost_test(first: Estimate, second: Estimate) -> Finding | None:
    """The ratio of two costs, and the normal test that agrees with its interval."""
    if math.isinf(first.value + second.value):
        return None
    with np.errstate(divide="ignore"):
        gap = difference(*(Estimate(*np.log(cost).tolist()) for cost in (second, first)))
    margin = gap.value - gap.low if gap.value > 0 else gap.high - gap.value
    normal = NormalDist()
    p = 2 * normal.cdf(normal.inv_cdf(TAIL) * abs(gap.value) / margin)
    return Finding(Estimate(*np.exp(gap).tolist()), p)
