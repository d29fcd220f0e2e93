"""Each scheme's chances, against an exact enumeration written from its definition."""

import functools
import itertools
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import chisquare

from antlab.gp.tournament import WORTH_STEPS
from tests.gp.stage import selections

FOUR = ["0111", "1000", "1000", "1111"]
TABLES = [
    FOUR,
    ["00111", "11001", "10110", "01101", "01101", "11111", "00111", "10011"],
    ["01010", "10101", "00111", "11000", "11100"],
    ["0110", "0110", "0110"],
]


def table(rows):
    return np.array([[int(error) for error in row] for row in rows])


def observed(rows, *counts, **values):
    return selections(table(rows), *counts, **values)


def assert_chances(counts, chances):
    chances = np.array(chances, float)
    assert not counts[chances == 0].any()
    assert chisquare(counts[chances > 0], chances[chances > 0] * counts.sum()).pvalue > 1e-4


def mean_chances(pools, population):
    return [sum(Fraction(i in pool, len(pool)) for pool in pools) / len(pools) for i in population]


def lexicase_chances(rows, batch=1, sample=None, epsilon=False):
    errors, pools = table(rows), []
    deviations = np.median(abs(errors - np.median(errors, axis=0)), axis=0)
    for order in itertools.permutations(range(errors.shape[1]), sample):
        pool = list(range(len(rows)))
        for start in range(0, len(order), batch):
            sums = errors[:, order[start : start + batch]].sum(axis=1)
            pool = [
                i for i in pool if sums[i] <= sums[pool].min() + epsilon * deviations[order[start]]
            ]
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
    assert (-selector.by_individual / WORTH_STEPS).tolist() == [1, 1.5, 1.5, 0]


@pytest.mark.parametrize("rows", TABLES)
class TestAgainstEnumeration:
    @pytest.mark.parametrize("size", [1, 2, 3, 5])
    def test_tournament(self, rows, size):
        costs = [row.count("1") for row in rows]
        assert_chances(observed(rows, tournament_size=size)[0], tournament_chances(costs, size))

    def test_fitness_sharing(self, rows):
        costs = [-worth for worth in worths(rows)]
        assert_chances(observed(rows, selection="ifs")[0], tournament_chances(costs, 3))

    @pytest.mark.parametrize("overlap", [True, False])
    @pytest.mark.parametrize("selection", ["lexicase", "epsilon-lexicase"])
    def test_lexicase(self, rows, selection, overlap):
        counts, _ = observed(rows, selection=selection, overlap=overlap)
        assert_chances(counts, lexicase_chances(rows, epsilon=selection != "lexicase"))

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


@pytest.mark.parametrize("overlap", [True, False])
@pytest.mark.parametrize("count", [65, 130])
def test_lexicase_on_a_front_of_more_than_64(count, overlap):
    # Each solves five of ten cases, so none beats another. The chances follow by recursion.
    rng, halves = np.random.default_rng(count), list(itertools.combinations(range(10), 5))
    solved = [set(halves[each]) for each in rng.choice(len(halves), count, replace=False)]

    @functools.cache
    def chances(pool):
        sifted = [tuple(i for i in pool if case in solved[i]) for case in range(10)]
        sifted = [left for left in sifted if 0 < len(left) < len(pool)]
        return (
            np.mean([chances(left) for left in sifted], axis=0)
            if sifted
            else np.eye(count)[pool[0]]
        )

    errors = np.array([[case not in each for case in range(10)] for each in solved], int)
    counts, _ = selections(errors, selection="lexicase", overlap=overlap)
    assert_chances(counts, chances(tuple(range(count))))


def test_lexicase_finds_the_few_cases_that_decide_among_thousands():
    rows = ["0111", "1000", "1010", "1001", "1100"]
    spread = ["".join(error + "0" * 700 for error in row) for row in rows]
    assert_chances(observed(spread, selection="lexicase", overlap=False)[0], lexicase_chances(rows))


@pytest.mark.parametrize(
    "rows",
    [["0395", "2204", "7010", "1188", "2204", "9900"], ["0140", "3020", "1111", "5003", "0900"]],
)
class TestOnGradedErrors:
    @pytest.mark.parametrize(
        ("values", "rule"),
        [
            ({"selection": "lexicase"}, {}),
            ({"selection": "epsilon-lexicase"}, {"epsilon": True}),
            ({"selection": "batch-lexicase", "batch_size": 3}, {"batch": 3}),
        ],
    )
    def test_lexicase(self, rows, values, rule):
        assert_chances(selections(table(rows) / 4, **values)[0], lexicase_chances(rows, **rule))

    def test_down_sampled_lexicase(self, rows):
        counts, _ = selections(table(rows) / 4, 6000, 1, selection="down-sampled", sample_share=0.5)
        assert_chances(counts, lexicase_chances(rows, sample=2))

    def test_fitness_sharing_rewards_the_cases_solved(self, rows):
        solved = ["".join("0" if error == "0" else "1" for error in row) for row in rows]
        chances = tournament_chances([-worth for worth in worths(solved)], 3)
        assert_chances(selections(table(rows) / 4, selection="ifs")[0], chances)


def test_epsilon_lexicase_ranks_an_infinite_error_last():
    errors = np.array([[np.inf, 1], [np.inf, 1], [np.inf, 1], [3.0, 1]])
    assert selections(errors, selection="epsilon-lexicase")[0].tolist() == [0, 0, 0, 40_000]


@pytest.mark.parametrize("selection", ["tournament", "ifs"])
def test_a_tie_goes_to_the_smaller_tree(selection):
    rows, sizes = ["01", "01", "01", "11", "00"], [5, 3, 3, 1, 9]
    counts, _ = observed(rows, selection=selection, sizes=sizes, tie_break="size")
    ranks = [(row.count("1"), size) for row, size in zip(rows, sizes, strict=True)]
    assert_chances(counts, tournament_chances(ranks, 3))


def test_a_double_tournament_takes_the_smaller_of_two_winners_seven_times_in_ten():
    rows, sizes = ["011", "001", "000", "111"], [3, 7, 7, 1]
    wins, chances = tournament_chances([row.count("1") for row in rows], 3), [0] * 4
    for one, other in itertools.product(range(4), repeat=2):
        share = 0.5 if sizes[one] == sizes[other] else 0.7 if sizes[one] < sizes[other] else 0.3
        chances[one] += 2 * wins[one] * wins[other] * share
    assert_chances(observed(rows, selection="double-tournament", sizes=sizes)[0], chances)
