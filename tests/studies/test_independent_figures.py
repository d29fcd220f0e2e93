"""Success rates against those of separate C programs and of ECJ, within sampling error."""

import numpy as np
import pytest
from scipy.stats import fisher_exact

import antlab

EQUAL_DEPTHS = {"initial_depth": "3-5", "max_depth": 5}
CLIMBER = {"survival": "plus", "population": 1, "children": 4, "generations": 12_488}
CLIMBER |= {"crossover": 0, "initial_depth": "5-5"}


def assert_agrees(settings, runs, their_solved, their_runs):
    solved = sum(antlab.run(settings, seed=seed).solved for seed in range(runs))
    table = [[solved, runs - solved], [their_solved, their_runs - their_solved]]
    assert fisher_exact(table).pvalue > 0.005, f"{solved} of {runs}"


@pytest.mark.parametrize(
    ("series", "changes", "runs", "share"),
    [
        ("simple", {"forget_inactive": True}, 50, 0.77),
        ("advanced", {"forget_inactive": True}, 50, 0.84),
        ("normal", {"food_ahead": 1}, 50, 0.70),
        ("normal", {"food_ahead": 5}, 50, 0.72),
        ("advanced", {"food_ahead": 1}, 50, 0.65),
        ("normal", CLIMBER, 20, 0.06),
        ("advanced", CLIMBER, 30, 0.38),
        ("advanced", CLIMBER | {"ties": "parent"}, 30, 0.27),
    ],
)
def test_the_ant_agrees_with_the_c_programs(series, changes, runs, share):
    settings = antlab.Settings(series=series, **EQUAL_DEPTHS | changes)
    assert_agrees(settings, runs, round(600 * share), 600)


@pytest.mark.parametrize(
    ("problem", "population", "runs", "ecj"),
    [
        ("multiplexer-6", 500, 100, (385, 400)),
        ("parity-3", 500, 100, (195, 200)),
        ("parity-4", 500, 40, (32, 100)),
        ("multiplexer-11", 4_000, 6, (12, 12)),
    ],
)
def test_truth_tables_agree_with_ecj(problem, population, runs, ecj):
    settings = antlab.load_scenario("multiplexer").settings(problem=problem, population=population)
    assert_agrees(settings, runs, *ecj)


def test_the_multiplexer_benchmark_does_the_work_that_ecj_does():
    settings = antlab.load_scenario("benchmark-multiplexer").settings()
    runs = [antlab.run(settings, seed=seed) for seed in range(3)]
    assert {run.individuals for run in runs} == {4_000 * 51}
    assert 110 < np.mean([run.mean_size for run in runs]) < 1.3 * 160
