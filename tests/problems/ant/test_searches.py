"""The archive search and the random baseline."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import antlab
from antlab import Evolution, InputError, Settings, Trail
from antlab.experiments.effort import effort
from antlab.problems.ant import archive_search
from antlab.problems.ant.memo import EVALUATIONS
from tests.conftest import json_lines
from tests.naive import Ant, tree
from tests.problems.ant.test_census import every_program
from tests.stops import Impatient
from tests.test_same_run import essence

both = pytest.mark.parametrize("algorithm", ["archive", "random"])


def test_the_archive_search_solves_santa_fe_within_the_aim():
    results = [antlab.run(algorithm="archive", evaluations=10_000, seed=s) for s in range(60)]
    solutions = [result for result in results if result.solved]
    assert effort([result.cost for result in solutions], 60, 10_000).value <= 10_000
    for result in solutions:
        assert Ant(result.program, antlab.load_trail("santa-fe")).food == set()
        assert result.cost == result.individuals == result.evaluations


def test_the_archive_search_beats_the_gp_on_trails_it_was_not_tuned_on():
    trails = [antlab.generate_trail(seed) for seed in range(5000, 5030)]
    archive = sum(
        antlab.run(algorithm="archive", evaluations=3000, trail=t, seed=1).solved for t in trails
    )
    gp = sum(antlab.run(generations=20, trail=trail, seed=1).solved for trail in trails)
    assert archive >= 1.5 * max(gp, 2)


def test_every_ant_that_the_archive_search_puts_on_the_trail_is_counted_and_new():
    evolution = Evolution(Settings(algorithm="archive", evaluations=700, seed=1), shortcuts=False)
    remembering = Evolution(evolution.settings)
    assert essence(evolution.run()) == essence(remembering.run())
    for run in (evolution, remembering):
        assert run._search._scorer.memo.counts[EVALUATIONS] == run.snapshot().evaluations == 700


def test_the_archive_holds_one_tree_a_score_and_never_a_larger_one():
    evolution, sizes = Evolution(Settings(algorithm="archive", population=50, seed=2)), {}
    for _ in range(8):
        population = evolution.advance().population
        programs = [population.program(place) for place in range(len(population))]
        scores = [len(Ant(program, antlab.load_trail("santa-fe")).food) for program in programs]
        assert population.remaining.tolist() == scores == sorted(set(scores))
        assert set(sizes) <= set(scores)
        for score, program in zip(scores, programs, strict=True):
            assert program.size <= sizes.get(score, 40)
            sizes[score] = program.size


def test_random_programs_are_uniform_over_those_of_their_size():
    settings = Settings(algorithm="random", max_size=6, population=20_000, generations=1, seed=1)
    population = Evolution(settings).snapshot().population
    counts = Counter(str(population.program(each)) for each in range(20_000))
    assert set(counts) == set(every_program(6))
    assert chisquare(list(counts.values())).pvalue > 1e-4


def test_random_programs_of_a_size_that_has_none_are_refused():
    with pytest.raises(InputError, match="none has 2"):
        Evolution(Settings(algorithm="random", max_size=2))


def test_random_programs_eat_what_the_census_says():
    settings = Settings(algorithm="random", max_size=10, population=100_000, generations=1, seed=1)
    population = Evolution(settings).snapshot().population
    eaten = 89 - population.remaining
    assert abs(eaten.mean() - 1_251_331 / 516_132) < 4 * eaten.std() / np.sqrt(len(eaten))
    assert {len(tree(population.program(each)).nodes()) for each in range(50)} == {10}


@both
def test_the_budget_is_spent_exactly(cli, algorithm):
    options = "--evaluations", 320, "--seed", 1, "--no-stop-on-solution", "--json", "--history"
    [line] = json_lines(cli("run", "--algorithm", algorithm, *options))
    assert (line["individuals"], line["evaluations"], line["generations"]) == (320, 320, 3)
    assert len(line["history"]["error_diversity"]) == 3


@both
def test_a_run_stops_at_the_evaluation_that_solves(algorithm):
    settings = Settings(algorithm=algorithm, trail=Trail(9, 9, ((1, 0), (1, 2), (4, 2))), seed=1)
    result = antlab.run(settings)
    assert result.solved
    assert result.individuals == result.cost > 1
    assert not antlab.run(settings, evaluations=result.cost - 1).solved
    assert antlab.run(settings, stop_on_solution=False, generations=9).cost == result.cost


@both
def test_forks_and_saved_ants_repeat_a_run_that_went_on(algorithm, tmp_path):
    evolution = Evolution(Settings(algorithm=algorithm, population=10, evaluations=395, seed=3))
    evolution.run()
    evolution.tune(evaluations=800, stop_on_solution=False)
    result = evolution.run()
    assert result.individuals == 800
    for generation in (5, 40, 70):
        assert essence(evolution.fork(generation).run()) == essence(result)
    reopened = antlab.load(antlab.save(result, tmp_path / "ant.json")).reopen()
    assert essence(reopened.snapshot()) == essence(result)


def test_an_archive_generation_stopped_part_way_goes_on_to_the_same_run(monkeypatch):
    settings = Settings(algorithm="archive", evaluations=600, seed=4)
    whole = Evolution(settings).run()
    monkeypatch.setattr(archive_search, "STEPS_A_CALL", 1)
    evolution = Evolution(settings)
    before = evolution.advance()
    assert essence(evolution.advance(stop=Impatient(looks=30))) == essence(before)
    assert essence(evolution.run()) == essence(whole)


@both
def test_the_gps_controls_are_refused(algorithm):
    with pytest.raises(InputError, match="plays no part"):
        Evolution(Settings(algorithm=algorithm)).tune(mutation=0.1)
