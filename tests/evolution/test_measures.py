import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import antlab
from antlab import Evolution, Settings, Trail
from antlab.evolution import MEASURES, clusters
from antlab.gp.generation import PARENT
from tests.naive import Ant, tree
from tests.strategies import trails


def switched_off(node):
    branches = node.children
    if node.name == "neut-progn":
        chooser, a, b = branches
        branches = {"0": [], "1": [a], "2": [b], "3": [a, b]}[chooser.name]
        off = sum(len(child.nodes()) for child in (a, b) if child not in branches)
        return off + sum(map(switched_off, branches))
    return sum(map(switched_off, branches))


def test_measures_equal_their_definitions():
    evolution = Evolution(Settings(seed=3, trail=["santa-fe", "john-muir"]), measures=MEASURES)
    parents = evolution.advance(6).population
    snapshot = evolution.advance()
    population = snapshot.population
    programs = [population.program(individual) for individual in range(150)]
    walks = [[Ant(program, trail) for trail in snapshot.settings.trails] for program in programs]
    behaviours = [tuple(a.meals.get(c, 0) for a in ants for c in a.trail.food) for ants in walks]
    remaining = [behaviour.count(0) for behaviour in behaviours]
    nodes = sum(len(tree(program).nodes()) for program in programs)
    gains = [
        parents.remaining[parent] - remaining[child]
        for child, parent in enumerate(population._members.origins[:, PARENT])
        if programs[child] != parents.program(parent)
    ]
    expected = {
        "best": min(remaining),
        "mean": sum(remaining) / 150,
        "size": nodes / 150,
        "error_diversity": len({tuple(map(bool, row)) for row in behaviours}) / 150,
        "behavioural_diversity": len(set(behaviours)) / 150,
        "inactive": sum(switched_off(tree(program)) for program in programs) / nodes,
        "never_run": 1 - sum(len(a.visits | b.visits) for a, b in walks) / nodes,
        "better_children": sum(gain > 0 for gain in gains) / len(gains),
        "equal_children": sum(gain == 0 for gain in gains) / len(gains),
        "worse_children": sum(gain < 0 for gain in gains) / len(gains),
    }
    assert {name: snapshot.history[name][-1] for name in expected} == pytest.approx(expected)
    assert {name: snapshot.measure(name) for name in expected} == pytest.approx(expected)
    assert population.behaviours.tolist() == [list(row) for row in behaviours]
    assert population.copies.tolist() == [programs.count(program) for program in programs]


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.sampled_from(["tournament", "lexicase", "ifs"]), trails())
def test_error_diversity_never_exceeds_behavioural_diversity(seed, selection, trail):
    values = {"population": 30, "generations": 6, "selection": selection, "trail": trail}
    measures = ["error_diversity", "behavioural_diversity"]
    history = antlab.run(seed=seed, measures=measures, **values).history
    assert (history["error_diversity"] <= history["behavioural_diversity"]).all()


def cluster(errors):
    rows = clusters.not_best(errors.astype(float).view(np.uint64), graded=True)
    return clusters.cluster(rows, errors.shape[1])


def rows_with_errors_on(*cases):
    return np.array([[int(case in wrong) for case in range(25)] for wrong in cases])


def test_cluster_count_of_an_example_worked_by_hand():
    # 25 cases, so clusters stay apart beyond 2.5. A to B is 1, B to C is 2, A to C is 3, and D
    # is at least 5 from each. A and B join first, and their mean distance to C decides.
    a, b, c, d = set(), {0}, {0, 1, 2}, {10, 11, 12, 13, 14}
    assert cluster(rows_with_errors_on(a, b, c, d)).max() == 2  # (3 + 2) / 2, not beyond
    assert cluster(rows_with_errors_on(a, a, b, c, d)).max() == 3  # (3 + 3 + 2) / 3
    assert cluster(rows_with_errors_on(a, b, b, c, d)).max() == 2  # (3 + 2 + 2) / 3
    assert cluster(rows_with_errors_on(c, c, c)).max() == 1
    assert cluster(rows_with_errors_on(c)).max() == 1


def test_cluster_count_does_not_depend_on_the_order_of_individuals():
    population = Evolution(Settings(seed=1)).advance(10).population
    errors = population.errors
    assert (cluster(errors) == population.clusters).all()
    rng = np.random.default_rng(0)
    assert len({cluster(rng.permutation(errors)).max() for _ in range(10)}) == 1


def test_a_large_population_clusters_a_seeded_sample():
    one, other = (Evolution(Settings(population=2500, seed=1)).snapshot() for _ in range(2))
    assert np.count_nonzero(one.population.clusters) == 2000
    assert (one.population.clusters == other.population.clusters).all()


def test_only_what_is_asked_for_is_recorded():
    evolution = Evolution(Settings(seed=1))
    assert list(evolution.advance(3).history) == ["best", "mean", "size"]
    evolution.measures = ["Cluster-Count"]
    counts = evolution.advance(2).history["cluster_count"]
    assert [math.isnan(count) for count in counts] == [True, True, True, False, False]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("inactive", {"algorithm": "random", "population": 6000, "max_size": 2000}),
        ("never_run", {"algorithm": "random", "population": 6000, "max_size": 2000}),
        (
            "cluster_count",
            {"population": 600, "trail": Trail(400, 500, tuple(np.ndindex(400, 500)))},
        ),
        (
            "behavioural_diversity",
            {"population": 200, "trail": Trail(400, 500, tuple(np.ndindex(400, 500)))},
        ),
    ],
)
def test_a_measure_takes_little_memory_beside_the_run(name, values):
    Evolution(Settings(seed=1)).snapshot().measure(name)
    snapshot = Evolution(Settings(seed=1, **values)).snapshot()
    tracemalloc.start()
    snapshot.measure(name)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 80_000_000
