import json
import math

import numpy as np
import pytest
from scipy import stats

from antlab.experiments.effort import cost_per_solution
from antlab.experiments.results import read_results
from antlab.problems.ant.figures.paper_maps import (
    BY_EFFORT,
    BY_FITNESS,
    LEVEL,
    NEUTRAL_BETTER,
    NORMAL_BETTER,
)
from antlab.report.comparisons import compare, cost_test, holm
from antlab.report.factors import find_factors, in_panels
from antlab.report.outcomes import quality_outcomes, solving_outcomes
from antlab.report.summary import ranked, summaries
from tests.experiments.conftest import query, swept


def findings(cells):
    """By the outcome's name."""
    outcomes = [*solving_outcomes(cells), *quality_outcomes(cells)]
    found = compare(cells, find_factors(cells), outcomes)
    return {outcome.name: list(by_pair.values()) for outcome, by_pair in found.items()}


@pytest.fixture
def cells_of(tmp_path):
    """The summaries of a sweep whose runs are made to have left the given food."""

    def make(text, *remaining):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.db"
        swept(
            f"population = 2\ngenerations = 1\n{text}", path, len(remaining and remaining[0]) or 1
        )
        for cell, by_run in enumerate(remaining, 1):
            left = f"json_extract('{json.dumps(by_run)}', '$[' || (number - 1) || ']')"
            query(path, f"UPDATE runs SET remaining = {left} WHERE cell = {cell}")
        query(path, "UPDATE runs SET cost = CASE remaining WHEN 0 THEN 2 END")
        with read_results(path) as results:
            return summaries(results)

    return make


def test_holms_correction_steps_down_and_never_reorders():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.9, 0.6]).tolist() == [1, 1]


def test_a_comparison_worked_by_hand(cells_of):
    first, second = [0, 5, 5, 9], [0, 0, 0, 5]
    cells = cells_of("series = ['normal', 'simple', 'advanced']", first, second, second)
    success, _, same_success = findings(cells)["success"]
    # Fisher's tea-tasting table: 34 of the 70 arrangements are as extreme.
    assert (success.effect.value, success.p, success.p_holm) == pytest.approx((0.5, 34 / 70, 1))
    food, _, same_food = findings(cells)["remaining"]
    # Of 16 pairs of runs the second leaves less in 10, and ties in 5.
    assert (food.effect.value, food.a) == (1.25 - 4.75, 12.5 / 16)
    p = stats.mannwhitneyu(second, first).pvalue
    assert (food.p, food.p_holm) == pytest.approx((p, 3 * p))
    assert (same_success.p, same_food.p, same_food.a) == (1, 1, 0.5)
    # All four runs spend 2, for three solutions against one.
    assert findings(cells)["individuals"][0].effect.value == pytest.approx(1 / 3)


def test_cells_that_always_solve_do_not_differ(cells_of):
    found = findings(cells_of("elite = [0, 1]", [0, 0], [0, 0]))
    assert [found[name][0].p for name in ("individuals", "success", "remaining")] == [1, 1, 1]


@pytest.mark.parametrize(("runs", "mean"), [(20, 300), (20, 3_000), (200, 300), (200, 10_000)])
def test_costs_are_compared_rightly(runs, mean):
    rng = np.random.default_rng(runs)

    def cost(mean):
        costs = rng.geometric(1 / mean, runs)
        return cost_per_solution(costs[costs <= 1_000], runs, 1_000)

    tests = [cost_test(cost(mean), cost(2 * mean)) for _ in range(200)]
    assert np.mean([test.effect.low <= 2 <= test.effect.high for test in tests if test]) >= 0.93
    for test in filter(None, tests):
        assert (test.p < 0.05) == (not test.effect.low <= 1 <= test.effect.high)


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("", 0),
        ("series = ['normal', 'simple', 'advanced']\nmax-size = [51, 52, 53, 54, 55]", 3 * 5),
        ("series = ['normal', 'simple']\nelite = [1, 2]", 2 + 2),
        ("tournament-size = [1, 2, 3, 4, 5, 6, 7, 8]", 28),
        ("tournament-size = [1, 2, 3, 4, 5, 6, 7, 8, 9]", 8),
        ("selection = ['tournament', 'lexicase']\ntournament-size = [2, 3]", 2 + 1),
        ("[variants.a]\nelite = 0\nmutation = 0\n[variants.b]\n[variants.c]\nelite = 2", 3),
        # Cells that were set different tasks are not compared.
        ("trail = ['santa-fe', 'john-muir']", 0),
        ("steps = [400, 600]\nelite = [0, 1]", 2),
        ("trail = ['santa-fe', 'john-muir']\ntournament-size = [1, 2, 3, 4, 5]", 2 * 10),
        ("[variants.a]\ntrail = 'john-muir'\n[variants.b]\n[variants.c]\nelite = 2", 1),
    ],
)
def test_cells_of_one_task_that_differ_in_one_factor_are_compared(cells_of, text, pairs):
    found = findings(cells_of(text))
    assert [len(found.get(name, [])) for name in ("success", "remaining", "size")] == [pairs] * 3


def test_unlike_pairs_do_not_swell_holms_correction(cells_of):
    good, bad = [1, 2, 3, 4], [5, 6, 7, 8]
    cells = cells_of("trail = ['santa-fe', 'john-muir']\nelite = [0, 1]", good, bad, bad, bad)
    assert findings(cells)["remaining"][0].p_holm == pytest.approx(2 * 2 / math.comb(8, 4))


def test_trainings_are_compared_only_on_the_test_trails_that_they_share(cells_of):
    found = findings(cells_of("trail = ['santa-fe', 'john-muir']\ntest-trail = 'generated:1'"))
    assert set(found) == {"test_success", "test_error"}


def test_costs_are_compared_only_in_one_unit(cells_of):
    found = findings(cells_of("algorithm = ['gp', 'archive', 'random']", [0], [0], [0]))
    assert "individuals" not in found
    assert len(found["evaluations"]) == 3


def test_each_task_has_its_own_ranking(cells_of):
    cells = cells_of("steps = [400, 600]\nelite = [0, 1]", [2], [1], [9], [8])
    assert [cell.cell.id for cell in ranked(cells)] == [2, 4, 1, 3]


def test_a_cell_that_a_factor_does_not_touch_stands_in_each_of_its_panels(cells_of):
    cells = cells_of("selection = ['tournament', 'lexicase']\ntournament-size = [3, 2]")
    three, two, lexicase = cells
    assert in_panels(cells, find_factors(cells)[1:]) == [[two, lexicase], [three, lexicase]]


def test_the_maps_shade_as_the_paper_does(cells_of):
    food = [[0, 0, 0, 0, 7], [0, 1, 1, 1, 2], [1, 1, 1, 2, 2], [2, 2, 2, 2, 2]]
    often, once, never, worst = cells_of("steps = [1, 2, 3, 4]", *food)
    assert BY_EFFORT.judge(often, once) == (NEUTRAL_BETTER, "0.14")  # 3 runs against 21
    assert BY_EFFORT.judge(never, once) == (NORMAL_BETTER, "?")
    assert BY_EFFORT.judge(never, worst) == (LEVEL, "?")
    assert BY_FITNESS.judge(often, once) == (LEVEL, "+0.4")
    assert BY_FITNESS.judge(often, worst) == (NEUTRAL_BETTER, "−0.6")
    assert BY_FITNESS.judge(worst, often) == (NORMAL_BETTER, "+0.6")


def test_a_curve_averages_every_run_solved_or_not(tmp_path):
    path = swept("runs = 8\ngenerations = 120\nmeasures = ['best']", tmp_path / "s.db")
    with read_results(path) as results:
        [cell] = summaries(results)
    [(mean,)] = query(path, "SELECT avg(remaining) FROM runs")
    assert 0 < cell.solved < 8
    assert (cell.curves["best"].generations[-1], cell.curves["best"].mean[-1]) == (120, mean)
