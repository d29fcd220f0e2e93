import json
import math

import numpy as np
import pytest
from scipy import stats

from antlab.experiments.results import read_results
from antlab.problems.ant.figures.paper_maps import (
    BY_EFFORT,
    BY_FITNESS,
    LEVEL,
    NEUTRAL_BETTER,
    NORMAL_BETTER,
)
from antlab.report.comparisons import compare, holm
from antlab.report.factors import find_factors, in_panels
from antlab.report.summary import mean_with_interval, summarise
from tests.experiments.conftest import query, swept


@pytest.fixture
def cells_of(tmp_path):
    """The summaries of a sweep whose runs are made to have left the given food."""

    def summaries(text, *remaining):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.db"
        swept(
            f"population = 2\ngenerations = 1\n{text}", path, len(remaining and remaining[0]) or 1
        )
        for cell, by_run in enumerate(remaining, 1):
            left = f"json_extract('{json.dumps(by_run)}', '$[' || (number - 1) || ']')"
            query(path, f"UPDATE runs SET remaining = {left} WHERE cell = {cell}")
        query(path, "UPDATE runs SET cost = CASE remaining WHEN 0 THEN 2 END")
        with read_results(path) as results:
            return [summarise(results, cell) for cell in results.cells]

    return summaries


def test_the_interval_of_a_mean_is_students():
    values = [31, 40, 38, 52, 47, 29]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean_with_interval(values) == pytest.approx((39.5, *expected))
    assert mean_with_interval([0, 0, 0, 9]).low == 0
    assert math.isnan(mean_with_interval([4]).high)


def test_holms_correction_steps_down_and_never_reorders():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.9, 0.6]).tolist() == [1, 1]


def test_a_comparison_worked_by_hand(cells_of):
    first, second = [0, 5, 5, 9], [0, 0, 0, 5]
    cells = cells_of("series = ['normal', 'simple', 'advanced']", first, second, second)
    against_simple, _, alike = compare(cells, find_factors(cells))
    # Fisher's tea-tasting table: 34 of the 70 arrangements are as extreme.
    assert against_simple.success == pytest.approx((0.5, 34 / 70, 1))
    # Of 16 pairs of runs the second leaves less in 10, and ties in 5.
    assert against_simple.fitness.effect == 12.5 / 16
    p = stats.mannwhitneyu(second, first).pvalue
    assert against_simple.fitness[1:] == pytest.approx((p, 3 * p))
    assert (alike.success, alike.fitness) == ((0, 1, 1), (0.5, 1, 1))


def test_cells_that_always_solve_do_not_differ(cells_of):
    cells = cells_of("elite = [0, 1]", [0, 0], [0, 0])
    assert compare(cells, find_factors(cells))[0].fitness == (0.5, 1, 1)


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("", 0),
        ("series = ['normal', 'simple', 'advanced']\nsteps = [1, 2, 3, 4, 5]", 3 * 5),
        ("series = ['normal', 'simple']\nsteps = [1, 2]", 2 + 2),
        ("steps = [1, 2, 3, 4, 5, 6, 7, 8, 9]", 8),
        ("selection = ['tournament', 'lexicase']\ntournament-size = [2, 3]", 2 + 1),
        ("[variants.a]\nelite = 0\nsteps = 9\n[variants.b]\n[variants.c]\nsteps = 5", 3),
    ],
)
def test_cells_that_differ_in_one_factor_are_compared(cells_of, text, pairs):
    cells = cells_of(text)
    assert len(compare(cells, find_factors(cells))) == pairs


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


def test_a_curve_averages_the_runs_that_reach_each_generation(tmp_path):
    path = swept("runs = 8\ngenerations = 120\nmeasures = ['mean']", tmp_path / "s.db")
    with read_results(path) as results:
        curve = summarise(results, results.cells[0]).curves["mean"]
        runs = list(results.curves(results.cells[0], "mean"))
    assert curve.thins_out
    for index in (0, 60, 119):
        expected = np.mean([run[index] for run in runs if len(run) > index])
        assert (curve.generations[index], curve.mean[index]) == pytest.approx((index + 1, expected))
