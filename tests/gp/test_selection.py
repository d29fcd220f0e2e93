"""Each scheme's chances, against an exact enumeration written from its definition."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from antlab.gp.population import new_brood
from antlab.gp.selection import WORTH_STEPS, new_selector, select
from scipy.stats import chisquare

from antlab import Settings, Trail
from antlab.gp.rules import rules_for

FOUR = ["0111", "1000", "1000", "1111"]
TABLES = [
    FOUR,
    ["00111", "11001", "10110", "01101", "01101", "11111", "00111", "10011"],
    ["01010", "10101", "00111", "11000", "11100"],
    ["0110", "0110", "0110"],
]


def table(rows):
    return np.array([[int(error) for error in row] for row in rows])


def observed(rows, generations=20, picks_each=2000, **values):
    errors = table(rows)
    population, cases = errors.shape
    trail = Trail(cases, 1, tuple((x, 0) for x in range(cases)))
    rules = rules_for(Settings(population=population, trail=trail, elite=0, seed=1, **values))
    brood, selector = new_brood(population, 1, cases), new_selector(population, cases)
    packed = np.packbits(errors, axis=1, bitorder="little")
    brood.errors.view(np.uint8)[:, : packed.shape[1]] = packed
    brood.remaining[:] = errors.sum(axis=1)
    picks = np.zeros((generations, picks_each), np.int64)
    for generation, row in enumerate(picks):
        select(np.zeros(1, np.uint64), rules, generation, selector, brood, row)
    return np.bincount(picks.ravel(), minlength=population), selector


def assert_chances(counts, chances):
    chances = np.array(chances, float)
    assert not counts[chances == 0].any()
    assert chisquare(counts[chances > 0], chances[chances > 0] * counts.sum()).pvalue > 1e-4


def mean_chances(pools, population):
    return [sum(Fraction(i in pool, len(pool)) for pool in pools) / len(pools) for i in population]


def lexicase_chances(rows, batch=1, sample=None):
    errors, pools = table(rows), []
    for order in itertools.permutations(range(errors.shape[1]), sample):
        pool = list(range(len(rows)))
        for start in range(0, len(order), batch):
            sums = errors[:, order[start : start + batch]].sum(axis=1)
            pool = [i for i in pool if sums[i] == sums[pool].min()]
        pools.append(pool)
    return mean_chances(pools, range(len(rows)))


def tournament_chances(costs, size):
    chances, draws = [0] * len(costs), list(itertools.product(range(len(costs)), repeat=size))
    for entrants in draws:
        best = [i for i in entrants if costs[i] == min(costs[j] for j in entrants)]
        for i in best:
            chances[i] += Fraction(1, len(best) * len(draws))
    return chances


def worths(rows):
    eaters = (1 - table(rows)).sum(axis=0).tolist()
    return [sum(Fraction(1, eaters[c]) for c, e in enumerate(row) if e == "0") for row in rows]


def test_lexicase_has_the_published_chances():
    assert lexicase_chances(FOUR) == [Fraction(1, 4), Fraction(3, 8), Fraction(3, 8), 0]
    assert_chances(observed(FOUR, selection="lexicase")[0], [1 / 4, 3 / 8, 3 / 8, 0])


def test_shared_fitness_has_the_published_worths():
    _, selector = observed(FOUR, selection="ifs")
    assert (-selector.costs / WORTH_STEPS).tolist() == [1, 1.5, 1.5, 0]


@pytest.mark.parametrize("rows", TABLES)
class TestAgainstEnumeration:
    @pytest.mark.parametrize("size", [1, 2, 3, 5])
    def test_tournament(self, rows, size):
        costs = [row.count("1") for row in rows]
        assert_chances(observed(rows, tournament_size=size)[0], tournament_chances(costs, size))

    def test_fitness_sharing(self, rows):
        costs = [-worth for worth in worths(rows)]
        assert_chances(observed(rows, selection="ifs")[0], tournament_chances(costs, 3))

    def test_lexicase(self, rows):
        assert_chances(observed(rows, selection="lexicase")[0], lexicase_chances(rows))

    def test_lexicase_with_cases_spread_over_several_words(self, rows):
        spread = ["".join(error + "1" * 20 + "0" * 17 for error in row) for row in rows]
        assert_chances(observed(spread, selection="lexicase")[0], lexicase_chances(rows))

    @pytest.mark.parametrize("batch", [1, 2, 3, 9])
    def test_batch_lexicase(self, rows, batch):
        counts, _ = observed(rows, selection="batch-lexicase", batch_size=batch)
        assert_chances(counts, lexicase_chances(rows, batch=batch))

    def test_down_sampled_lexicase(self, rows):
        share = 2 / len(rows[0])
        counts, _ = observed(rows, 8000, 1, selection="down-sampled", sample_share=share)
        assert_chances(counts, lexicase_chances(rows, sample=2))

    def test_random(self, rows):
        assert_chances(observed(rows, selection="random")[0], [1 / len(rows)] * len(rows))


def test_one_sample_of_cases_serves_a_whole_generation():
    counts, _ = observed(["01", "10"], 1, selection="down-sampled", sample_share=0.5)
    assert sorted(counts) == [0, 2000]


def test_equal_shared_fitness_ties_though_the_sums_round_differently():
    rows = ["0111", "1000", "1000", "1000"]  # 1 against 1/3 + 1/3 + 1/3
    assert_chances(observed(rows, selection="ifs")[0], [1 / 4] * 4)
