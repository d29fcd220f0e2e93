"""A user's own problem."""

import math
import pickle
import textwrap

import numpy as np
import pytest

import antlab
from antlab import Evolution, InputError, Problem, Settings, UserCode, errors
from antlab.evolution import MEASURES
from antlab.settings import SELECTIONS
from antlab.user_code import UntrustedCodeError
from tests.naive import tree

XS = np.arange(-3, 4)
PRIMITIVES = {"+": 2, "-": 2, "*": 2, "x": 0, "1": 0, "0": 0}
MEANINGS = {"+": np.add, "-": np.subtract, "*": np.multiply, "x": XS * 1.0, "1": 1.0, "0": 0.0}
CUBIC = Problem(PRIMITIVES, lambda p: abs(p.evaluate(MEANINGS) - XS**3 - 0.5), neutral=("0", "+"))


def value(node, x):
    if node.name == "neut-progn":
        chooser, a, b = node.children
        return sum(value(n, x) for n in {"0": [], "1": [a], "2": [b], "3": [a, b]}[chooser.name])
    if not node.children:
        return x if node.name == "x" else int(node.name)
    a, b = (value(child, x) for child in node.children)
    return {"+": a + b, "-": a - b, "*": a * b}[node.name]


@pytest.mark.parametrize("selection", SELECTIONS)
def test_every_scheme_and_measure_works_on_graded_errors(selection):
    values = {"series": "advanced", "population": 30, "max_depth": 5, "seed": 1}
    snapshot = Evolution(
        Settings(problem=CUBIC, selection=selection, **values), measures=MEASURES
    ).advance(5)
    trees = [tree(program) for program in snapshot.population.programs]
    expected = [[abs(value(root, x) - x**3 - 0.5) for x in XS.tolist()] for root in trees]
    assert snapshot.population.errors.tolist() == expected
    assert snapshot.history["best"][-1] == snapshot.error == min(map(sum, expected))
    assert snapshot.history["error_diversity"][-1] == len(set(map(tuple, expected))) / 30


def test_250_primitives_all_come_into_use():
    arities = {f"t{n}": 0 for n in range(200)} | {f"f{n}": 1 + n % 5 for n in range(50)}
    problem = Problem(arities, lambda program: [1 + str(program).count("t199")])
    population = (
        Evolution(Settings(problem=problem, seed=1, selection="random")).advance(4).population
    )
    nodes = [node for program in population.programs for node in tree(program).nodes()]
    assert {(node.name, len(node.children)) for node in nodes} == set(arities.items())
    assert population.total_errors.tolist() == [
        1 + str(p).count("t199") for p in population.programs
    ]


def test_an_error_that_is_no_number_is_the_worst():
    problem = Problem(PRIMITIVES, lambda p: [math.nan, 10**400, -0.0] if p.size == 1 else [1, 2, 0])
    assert errors(["x", "(+ x x)"], problem=problem).tolist() == [
        [math.inf, math.inf, 0],
        [1, 2, 0],
    ]
    hopeless = Problem(PRIMITIVES, lambda _: [math.nan])
    result = antlab.run(problem=hopeless, generations=3, seed=1, measures=MEASURES)
    assert (result.error, result.solved, result.found_in) == (math.inf, False, 1)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda p: None, "gave None. It must give a number for each case"),
        (lambda p: ["a"], "must give a number for each case"),
        (lambda p: [[1], [2]], "must give a number for each case"),
        (lambda p: [], "needs at least one case"),
        (lambda p: [1] * p.size, "errors, and for x it gave 1"),
        (lambda p: [2 - p.size], "An error is 0 or more"),
        (lambda p: 1 / 0, r"failed on line \d+: ZeroDivisionError"),
        (lambda p: p.evaluate({"x": 1}), "was given no meaning for"),
    ],
)
def test_a_wrong_result_gets_one_clear_line(function, message):
    with pytest.raises(InputError, match=message) as caught:
        antlab.run(problem=Problem(PRIMITIVES, function), seed=1)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("primitives", "message"),
    [
        ({"x": 0}, "needs a terminal, of arity 0, and a function"),
        ({"x": 0, "f": 33}, "Give 0 to 32"),
        ({"x y": 0, "f": 1}, "x y"),
        (["x"], "gives each name its arity"),
        ({f"t{n}": n % 2 for n in range(251)}, "the limit is 250"),
    ],
)
def test_wrong_primitives_are_refused(primitives, message):
    with pytest.raises(InputError, match=message):
        Problem(primitives, len)


def test_a_neutral_series_needs_the_pair():
    with pytest.raises(InputError, match="needs a neutral pair"):
        antlab.run(problem=Problem(PRIMITIVES, lambda p: [1]), series="simple")


def test_a_saved_program_opens_without_its_code_and_reopens_only_when_trusted(tmp_path):
    code = """
        import pathlib, antlab
        pathlib.Path(__file__).with_name("ran").touch()
        problem = antlab.Problem({"s": 1, "z": 0}, lambda p: [abs(p.size - 9.5)])
    """
    (tmp_path / "mine.py").write_text(textwrap.dedent(code))
    evolution = Evolution(Settings(problem=f"{tmp_path}/mine.py:problem", seed=1, population=9))
    evolution.advance(2)
    evolution.inject(["(s z)"])
    result = pickle.loads(pickle.dumps(evolution)).advance(3)
    path = antlab.save(result, tmp_path / "best.json")
    (tmp_path / "ran").unlink()
    (tmp_path / "mine.py").write_text(textwrap.dedent(code) + "\n")  # so that it would run again
    saved = antlab.load(path)
    assert (saved.program, saved.error) == (result.program, abs(result.program.size - 9.5))
    with pytest.raises(UntrustedCodeError):
        saved.reopen()
    assert not (tmp_path / "ran").exists()
    reopened = saved.reopen([UserCode.named("mine.py:problem", tmp_path)])
    assert reopened.snapshot().population.programs == result.population.programs
