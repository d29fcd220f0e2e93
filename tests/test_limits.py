"""The large and small ends of what antlab takes, and quick refusals beyond them."""

import resource

import pytest

import antlab
from antlab import Evolution, Settings, Trail
from antlab.evolution import MEASURES
from antlab.settings import ALGORITHMS, SELECTIONS
from tests.conftest import KOZA, refusal
from tests.naive import Ant

# An ant that keeps moving and sidesteps after each meal, so that it goes on finding food.
ROVER = "(if-food-ahead (progn4 move right move left) move)"


@pytest.fixture(scope="module")
def vast():
    food = tuple((cell % 1000, cell // 1000) for cell in range(7, 1_000_000, 20))
    return Trail(1000, 1000, food, steps=1_000_000)


def test_a_million_steps_among_50_000_pellets_score_as_the_naive_ant(vast):
    assert len(vast.food) == 50_000
    assert antlab.score(ROVER, vast) == Ant(ROVER, vast).score


@pytest.mark.parametrize("selection", ["lexicase", "ifs"])
def test_a_population_evolves_on_the_vast_trail(vast, selection):
    settings = Settings(trail=vast, population=12, selection=selection, seed=1)
    population = Evolution(settings).advance(4).population
    programs = [population.program(individual) for individual in range(12)]
    assert population.remaining.tolist() == [s.remaining for s in antlab.score_all(programs, vast)]


@pytest.mark.parametrize("selection", ["tournament", "lexicase"])
def test_a_population_of_100_000(selection):
    settings = Settings(population=100_000, selection=selection, seed=1, stop_on_solution=False)
    population = Evolution(settings).advance(3).population
    for individual in range(0, 100_000, 2_439):
        ant = Ant(population.program(individual), settings.trails[0])
        assert population.remaining[individual] == len(ant.food)


def test_trees_evolve_to_the_size_limit_and_no_further():
    values = {"max_depth": 2000, "max_size": 70, "initial_depth": "2-4", "population": 200}
    settings = Settings(mutation_kind="subtree", mutation=1.0, selection="random", seed=1, **values)
    population = Evolution(settings).advance(60).population
    assert 60 < population.sizes.max() <= 70
    programs = [population.program(individual) for individual in range(200)]
    assert population.remaining.tolist() == [s.remaining for s in antlab.score_all(programs)]


SMALL_ENDS = [
    {"trail": Trail(1, 1, ())},
    {"trail": Trail(1, 1, ((0, 0),))},
    {"trail": Trail(5, 5, ())},
    {"population": 1},
    {"steps": 1},
    {"max_size": 1, "max_depth": 1},
]


@pytest.mark.parametrize("selection", SELECTIONS)
def test_the_small_ends(selection):
    rates = [{"mutation": rate, "crossover": rate, "sample_share": rate} for rate in (0, 1.0)]
    for values in [*SMALL_ENDS, *rates, {"population": 1, "elite": 0}]:
        base = {"population": 8, "generations": 4, "stop_on_solution": False, "seed": 1}
        result = antlab.run(measures=MEASURES, selection=selection, **base | values)
        assert result.generation == 4
        assert result.remaining == len(Ant(result.program, result.settings.trails[0]).food)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("values", SMALL_ENDS)
def test_the_small_ends_of_each_algorithm(algorithm, values):
    base = {"population": 8, "generations": 4, "stop_on_solution": False, "seed": 1}
    result = antlab.run(measures=MEASURES, algorithm=algorithm, **base | values)
    assert result.finished
    assert result.remaining == len(Ant(result.program, result.settings.trails[0]).food)


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", "--population", 10**9],
        ["run", "--generations", 10**12],
        ["run", "--max-depth", 30],
        ["run", "--max-size", 10**6],
        ["run", "--trail", "generated:1,length=999999999"],
        ["run", "--trail", "generated:1,size=999999"],
        ["run", "--trail", "generated:1,length=9000", "--population", 400_000],
        ["run", "--trail", "full.txt"],
        ["eval", KOZA, "--steps", 10**12],
        ["eval", "/dev/zero"],
    ],
    ids=lambda arguments: " ".join(map(str, arguments))[-40:],
)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(cli, tmp_path, arguments):
    (tmp_path / "full.txt").write_text(("#" * 1000 + "\n") * 1000)
    message = refusal(cli(*arguments, preexec_fn=capped))
    assert "limit" in message or "out of range" in message
