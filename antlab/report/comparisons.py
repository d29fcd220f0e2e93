"""Tests between cells that differ in one factor."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import fisher_exact, mannwhitneyu

from antlab.report.factors import Factor
from antlab.report.summary import Numbers, Summary

SIGNIFICANCE = 0.05
_FEW_NUMBERS = 4  # a factor of more numbers is a curve, not a set of rivals
_MOST_FOR_ALL_PAIRS = 8  # of more levels, each meets only the first


class Finding(NamedTuple):
    effect: float
    p: float
    p_holm: float


class Comparison(NamedTuple):
    factor: Factor
    first: Summary
    second: Summary
    success: Finding  # Fisher's test. The effect is the second's success rate less the first's.
    # Mann and Whitney's test. The effect is Vargha and Delaney's A: the chance that a run of the
    # second leaves less food than a run of the first, a tie counting half.
    fitness: Finding

    @property
    def least_p(self) -> float:
        return min(self.success.p_holm, self.fitness.p_holm)


def compare(cells: list[Summary], factors: list[Factor]) -> list[Comparison]:
    """Holm's correction is over all the comparisons, for each of the two tests."""
    pairs = list(_pairs(cells, factors))
    successes = _corrected([_success_test(first, second) for _, first, second in pairs])
    fitnesses = _corrected([_fitness_test(first, second) for _, first, second in pairs])
    rows = zip(pairs, successes, fitnesses, strict=True)
    return [Comparison(*pair, success, fitness) for pair, success, fitness in rows]


def holm(p_values: ArrayLike) -> Numbers:
    p = np.asarray(p_values, float)
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return adjusted


def _pairs(
    cells: list[Summary], factors: list[Factor]
) -> Iterator[tuple[Factor, Summary, Summary]]:
    rivals = [f for f in factors if not f.is_numeric or len(f.levels) <= _FEW_NUMBERS] or factors
    # By factor and cell, the level's index. A setting that plays no part, -1, matches any level.
    levels = np.array([[factor.place(cell) for cell in cells] for factor in factors])
    for row, factor in zip(levels, factors, strict=True):
        row[row == len(factor.levels)] = -1
    for factor in rivals:
        own = levels[factors.index(factor)]
        leads = own >= 0 if len(factor.levels) <= _MOST_FOR_ALL_PAIRS else own == 0
        for first in np.flatnonzero(leads):
            column = levels[:, [first]]
            differences = ((levels != column) & (levels >= 0) & (column >= 0)).sum(axis=0)
            for second in np.flatnonzero((differences == 1) & (own > own[first])):
                yield factor, cells[first], cells[second]


def _success_test(first: Summary, second: Summary) -> tuple[float, float]:
    table = [[cell.solved, cell.runs - cell.solved] for cell in (first, second)]
    return second.success.value - first.success.value, fisher_exact(table).pvalue


def _fitness_test(first: Summary, second: Summary) -> tuple[float, float]:
    test = mannwhitneyu(first.remaining_by_run, second.remaining_by_run)
    all_tied = np.isnan(test.pvalue)
    return test.statistic / (first.runs * second.runs), 1.0 if all_tied else test.pvalue


def _corrected(tests: list[tuple[float, float]]) -> list[Finding]:
    rows = zip(tests, holm([p for _, p in tests]), strict=True)
    return [Finding(float(effect), float(p), float(p_holm)) for (effect, p), p_holm in rows]
