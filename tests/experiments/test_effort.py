import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from antlab.experiments.effort import describe_effort, effort, runs_needed, success_rate


def test_42_of_50_solved_in_generation_333_is_the_papers_effort():
    assert effort([150 * 333] * 42, runs=50, budget=150 * 333) == (149_850, 99_900, 199_800)
    assert success_rate(42, 50) == pytest.approx((0.84, 0.715, 0.917), abs=5e-4)


@given(st.integers(1, 5_000).flatmap(lambda runs: st.tuples(st.integers(0, runs), st.just(runs))))
def test_wilsons_interval_is_scipys(counts):
    expected = binomtest(*counts).proportion_ci(method="wilson")
    assert success_rate(*counts)[1:] == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize(
    ("chance", "runs"), [(0.5, 7), (0.68, 5), (0.78, 4), (0.9, 2), (0.99, 1), (1, 1), (0, math.inf)]
)
def test_runs_needed_for_a_99_percent_chance(chance, runs):
    assert runs_needed(chance) == runs


@given(st.lists(st.integers(1, 30), min_size=1, max_size=30), st.integers(0, 30))
def test_effort_is_the_least_over_every_generation(solved_in, failures):
    runs, efforts = len(solved_in) + failures, []
    for generation in range(min(solved_in), 31):
        unsolved = runs - sum(found <= generation for found in solved_in)
        repeats = next(r for r in range(1, 999) if 100 * unsolved**r <= runs**r)
        efforts.append(150 * generation * repeats)
    assert effort([150 * found for found in solved_in], runs, 150 * 30).value == min(efforts)


def test_with_no_success_only_a_lower_limit_is_known():
    # Wilson's upper limit for 0 of 50 is 7.13%, at which 63 runs are needed.
    estimate = effort([], runs=50, budget=1_000)
    assert estimate == (math.inf, 63_000, math.inf)
    assert describe_effort(estimate) == "unknown, at least 63,000"
