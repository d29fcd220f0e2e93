"""Whole runs against an independent C implementation of the same rules (500 runs a row)."""

import numpy as np
import pytest
from scipy.stats import fisher_exact

import antlab
from antlab import Settings

RUNS = 300


@pytest.mark.parametrize(
    ("series", "crossover", "mutation", "left", "solved"),
    [
        ("normal", 1.0, 0.09, 2.50, 0.51),
        ("simple", 0.45, 0.07, 2.90, 0.76),
        ("advanced", 0.6, 0.07, 1.57, 0.72),
    ],
)
def test_the_papers_best_settings_agree_with_the_independent_check(
    series, crossover, mutation, left, solved
):
    settings = Settings(series=series, crossover=crossover, mutation=mutation)
    remaining = np.array([antlab.run(settings, seed=seed).remaining for seed in range(RUNS)])
    ours, theirs = (remaining == 0).sum(), round(solved * 500)
    assert fisher_exact([[ours, RUNS - ours], [theirs, 500 - theirs]]).pvalue > 0.003
    standard_error = remaining.std(ddof=1) * np.sqrt(1 / RUNS + 1 / 500)
    assert abs(remaining.mean() - left) < 3 * standard_error


@pytest.mark.parametrize(
    ("selection", "diversity"), [("tournament", 0.43), ("ifs", 0.56), ("lexicase", 0.59)]
)
def test_error_diversity_ten_generations_in_agrees_with_the_independent_check(selection, diversity):
    settings = Settings(selection=selection, generations=11, stop_on_solution=False)
    runs = [antlab.run(settings, seed=seed, measures="error_diversity") for seed in range(200)]
    ours = np.mean([run.history["error_diversity"][-1] for run in runs])
    assert ours == pytest.approx(diversity, abs=0.03)


@pytest.mark.parametrize(("workload", "least", "usual"), [("small", 14, 16), ("large", 90, 125)])
def test_the_benchmarks_do_the_work_that_the_peers_do(workload, least, usual):
    settings = antlab.load_scenario(f"benchmark-{workload}").settings()
    runs = [antlab.run(settings, seed=seed) for seed in range(40)]
    assert {run.generation for run in runs} == {settings.generations}
    assert least < np.mean([run.mean_size for run in runs]) < 1.3 * usual
