import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import antlab
from antlab import Evolution, Settings, Trail, errors
from antlab.problems.ant.food_ahead import pellet_order
from tests.conftest import KOZA
from tests.naive import DIRECTIONS, Ant, program_texts
from tests.strategies import trails

NEVER_ACTS = "(neut-progn 0 move move)"


def naive_errors(program, trails):
    ants = [Ant(program, trail) for trail in trails]
    return [int(cell in ant.food) for ant in ants for cell in ant.trail.food]


def test_kozas_solution_finishes_on_step_545():
    assert antlab.score(KOZA) == (89, 0, 545)


def test_kozas_solution_eats_79_in_400_steps():
    assert antlab.score(KOZA, steps=400) == (79, 10, 400)


def test_food_eaten_on_the_last_step_counts():
    assert antlab.score(KOZA, steps=545).remaining == 0
    assert antlab.score(KOZA, steps=544).remaining == 1


def test_left_from_east_faces_up_the_screen_and_wraps():
    assert antlab.trace("(progn2 left move)", steps=2).pose(2) == ((0, 31), "north")


def test_food_on_the_start_is_eaten_on_the_first_return():
    assert antlab.score("move", Trail(3, 1, ((0, 0),))) == (1, 0, 3)


def test_an_ant_that_never_acts_stops_at_once():
    trace = antlab.trace(NEVER_ACTS)
    assert (trace.score, trace.stopped) == ((0, 89, 0), True)


def test_an_ant_stops_where_a_pass_first_takes_no_action():
    assert antlab.score(f"(if-food-ahead move {NEVER_ACTS})") == (3, 86, 3)


@given(program_texts, trails())
def test_a_trace_is_the_naive_ants_walk(text, trail):
    ant, trace = Ant(text, trail), antlab.trace(text, trail)
    poses = [trace.pose(step) for step in range(trace.steps + 1)]
    assert trace.score == antlab.score(text, trail) == ant.score
    assert [(*cell, *DIRECTIONS[heading]) for cell, heading in poses] == ant.poses
    assert trace.actors.tolist() == ant.actors
    assert trace.meals.tolist() == [ant.meals.get(cell, 0) for cell in trail.food]
    assert trace.visits.tolist() == [ant.visits[node] for node in range(trace.program.size)]
    if not trace.stopped:
        half = trace.steps // 2
        halves = trace.visits_between(0, half) + trace.visits_between(half, trace.steps)
        assert halves.tolist() == trace.visits.tolist()


@given(st.lists(program_texts, min_size=1, max_size=8), st.lists(trails(), min_size=1, max_size=3))
def test_scoring_gives_the_naive_ants_errors(texts, trails):
    assert errors(texts, trail=trails).tolist() == [naive_errors(text, trails) for text in texts]
    left = [[len(Ant(text, trail).food) for trail in trails] for text in texts]
    assert errors(texts, trail=trails, cases="trails").tolist() == left


def test_santa_fes_pellets_are_numbered_in_the_order_in_which_kozas_ant_eats_them():
    trail = antlab.load_trail("santa-fe")
    assert [trail.food[case] for case in pellet_order(trail)] == list(Ant(KOZA, trail).meals)
    assert antlab.score(KOZA, trail.with_food_ahead(1)) == (89, 0, 545)


@given(
    st.lists(program_texts, min_size=1, max_size=5),
    st.lists(trails(), min_size=1, max_size=2),
    st.integers(1, 6),
)
def test_with_limited_food_ahead_scores_are_the_naive_ants(texts, trails, ahead):
    limited = [trail.with_food_ahead(ahead) for trail in trails]
    expected = [naive_errors(text, limited) for text in texts]
    assert errors(texts, trail=trails, food_ahead=ahead).tolist() == expected
    assert antlab.score_all(texts, limited[0]) == [Ant(text, limited[0]).score for text in texts]


def test_a_population_knows_each_ants_steps_and_last_pose():
    settings = Settings(seed=1, population=40, trail=["generated:3,length=30", "john-muir"])
    population = Evolution(settings).advance(6).population
    walks = [[Ant(program, trail) for trail in settings.trails] for program in population.programs]
    headings = list(DIRECTIONS.values())
    assert population.steps.tolist() == [sum(len(ant.actions) for ant in ants) for ants in walks]
    assert population.poses.tolist() == [
        [n for ant in ants for n in (ant.x, ant.y, headings.index((ant.dx, ant.dy)))]
        for ants in walks
    ]


@pytest.mark.parametrize("series", ["normal", "simple", "advanced"])
@pytest.mark.parametrize(
    "trail", ["santa-fe", "los-altos", "john-muir", ["john-muir", "generated:1", "santa-fe"]]
)
def test_evolved_populations_have_the_naive_ants_errors(series, trail):
    settings = Settings(series=series, trail=trail, population=80, seed=5, stop_on_solution=False)
    evolution = Evolution(settings)
    for generations in (1, 25):
        population = evolution.advance(generations).population
        for individual, row in enumerate(population.errors.tolist()):
            assert row == naive_errors(population.program(individual), settings.trails)


def test_bloated_populations_have_the_naive_ants_errors():
    settings = antlab.load_scenario("benchmark-large").settings(seed=2, mutation="0.2%")
    population = Evolution(settings).advance(40).population
    for individual, row in enumerate(population.errors.tolist()):
        assert row == naive_errors(population.program(individual), settings.trails)


@pytest.mark.parametrize("peer", ["ecj", "deap"])
def test_programs_score_as_the_peer_scored_them(shared, peer):
    lines = [json.loads(line) for line in (shared / "peers" / f"{peer}-programs.jsonl").open()]
    wild = {name: antlab.load_trail(shared / "trails/wild" / name) for name in {
        line["trail"] for line in lines
    }}  # fmt: skip
    eaten = [antlab.score(p["program"], wild[p["trail"]], p["steps"]).eaten for p in lines]
    assert len(lines) > 100
    assert eaten == [line["eaten"] for line in lines]
