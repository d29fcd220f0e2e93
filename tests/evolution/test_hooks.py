"""Users' functions that see the population, remember, and take parameters."""

import itertools
import pickle
import textwrap

import numpy as np
import pytest

import antlab
from antlab import Change, DifferentRunError, Evolution, InputError, Settings, UserCode
from antlab.compiler import watch
from antlab.gp.generation import DONOR, PARENT
from tests.conftest import KOZA, json_lines
from tests.evolution.test_same_run import essence
from tests.stops import Impatient

SHORT = Settings(seed=1, population=20, generations=45, stop_on_solution=False)
CODE = """
    def select(errors, count, rng, *, population, memory, pressure=2):
        memory["calls"] = memory.get("calls", 0) + 1
        order = (errors.sum(axis=1) + pressure * population.sizes).argsort(kind="stable")
        return rng.choice(order[: 2 + memory["calls"] % 7], count)

    def cross(first, second, rng, *, memory, pressure=2):
        memory.setdefault("sizes", []).append(first.size)
        return second if sum(memory["sizes"]) % (pressure + 1) else first

    def mutate(program, rng, *, generation, memory, pressure=2):
        memory["seen"] = memory.get("seen", 0) + generation + pressure
        return program if memory["seen"] % 3 else "(if-food-ahead move left)"

    def fitness(population, *, memory, pressure=2):
        memory["sum"] = memory.get("sum", 0) + int(population.steps.sum())
        return population.remaining + pressure * (population.sizes + memory["sum"]) % 11
"""
HOOKS = {
    "selection": "select",
    "crossover_kind": "cross",
    "mutation_kind": "mutate",
    "fitness": "fitness",
}


@pytest.fixture(params=HOOKS)
def hook(request, tmp_path):
    (tmp_path / "mine.py").write_text(textwrap.dedent(CODE))
    return {request.param: UserCode.named(f"mine.py:{HOOKS[request.param]}", tmp_path)}


def test_a_hook_gives_one_run_after_forking_pickling_and_reopening(hook, tmp_path):
    evolution = Evolution(SHORT.replace(**hook, params={"pressure": 3}))
    evolution.advance(36)
    evolution.tune(pressure=1)
    evolution.inject([KOZA.replace("(progn2 left right)", "left")])
    copy, whole = pickle.loads(pickle.dumps(evolution)), evolution.run()
    assert [change[:2] for change in whole.changes] == [(37, "params.pressure"), (37, "inject")]
    reopened = antlab.load(antlab.save(whole, tmp_path / "ant.json")).reopen(hook.values())
    for other in (copy, reopened, evolution.fork(3), evolution.fork(35), evolution.fork(40)):
        assert essence(other.run()) == essence(whole)


def test_a_hook_gives_the_same_runs_on_any_number_of_workers(hook, cli):
    [(name, code)] = hook.items()
    options = f"--{name}={code}", "--param", "pressure=4", "--population=20", "--generations=9"
    lines = json_lines(cli("run", *options, "--seed=1", "--runs=4", "--workers=4", "--json"))
    settings = Settings(**hook, population=20, generations=9, params="pressure=4")
    sizes = [antlab.run(settings, seed=seed).mean_size for seed in range(1, 5)]
    assert [line["mean_size"] for line in lines] == sizes
    assert antlab.run(settings, seed=1, params={}).mean_size != sizes[0]


def test_a_generation_cut_short_leaves_no_trace_in_the_memory(hook, monkeypatch):
    settings = SHORT.replace(**hook, generations=8)
    whole, evolution = Evolution(settings).run(), Evolution(settings)
    monkeypatch.setattr(watch, "WORK_BETWEEN_LOOKS", 500)
    evolution.advance(2)
    for looks in range(2, 40, 3):
        evolution.advance(stop=Impatient(looks))
    assert essence(evolution.run()) == essence(whole)


def test_a_fork_that_does_not_repeat_its_run_says_so():
    calls = itertools.count()

    def drifting(errors, count, rng):
        return rng.integers(2 + next(calls) % 17, size=count)

    evolution = Evolution(SHORT.replace(selection=drifting))
    evolution.run()
    with pytest.raises(DifferentRunError, match=r"does not repeat: test_hooks\.py:drifting"):
        evolution.fork(20)
    with pytest.raises(DifferentRunError, match="generation 2 does not repeat"):
        evolution.fork(1).advance()


def test_a_change_made_by_a_users_function_acts_from_the_next_generation():
    def tuning(errors, count, rng, *, generation):
        if generation == 5 and running:
            running[0].tune(mutation=0.4)
        return rng.integers(len(errors), size=count)

    running = [Evolution(SHORT.replace(selection=tuning))]
    result, evolution = running[0].run(), running.pop()
    assert result.changes == (Change(6, "mutation", 0.4),)
    assert essence(evolution.fork(2).run()) == essence(result)


def test_a_crossover_gets_both_parents_and_its_child_is_then_mutated():
    values = {"selection": "random", "crossover": 0.5, "population": 200, "elite": 3}
    evolution = Evolution(SHORT.replace(crossover_kind=lambda a, b, rng: b, mutation=0, **values))
    parents, children = evolution.advance().population, evolution.advance().population
    origins = children._members.origins
    sources = np.where(origins[:, DONOR] >= 0, origins[:, DONOR], origins[:, PARENT])
    assert 70 < (origins[:, DONOR] >= 0).sum() < 130
    assert list(children.programs) == [parents.programs[source] for source in sources]
    assert (children.errors == parents.errors[sources]).all()
    evolution.tune(crossover_kind=lambda a, b, rng: "move", crossover=1.0, mutation=1.0)
    assert {str(each) for each in evolution.advance().population.programs[3:]} == {"left", "right"}


def test_a_fitness_decides_selection_and_the_elite_but_not_the_result():
    evolution = Evolution(
        SHORT.replace(fitness=lambda population: -population.sizes, population=60)
    )
    snapshots = [evolution.advance() for _ in range(15)]
    first, last = snapshots[0].population, snapshots[-1].population
    assert (last.fitness == -last.sizes).all()
    assert snapshots[1].population.program(0) == first.program(first.sizes.argmax())
    assert last.sizes.mean() > 1.5 * first.sizes.mean()
    assert snapshots[-1].remaining == min(each.best for each in snapshots)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"fitness": lambda p: 3}, "returned 3. It must return a number for each of the 20"),
        ({"fitness": lambda p: [1, 2]}, "returned 2 numbers for 20 individuals"),
        ({"crossover_kind": lambda a, b, rng: (a, b)}, "is neither a Program nor its text"),
        ({"crossover_kind": lambda a, b, rng: f"(progn2 {a} {b})"}, "and max-depth is 5"),
        ({"fitness": lambda p, *, weight=1: p.sizes, "params": "wieght=2"}, "Did you mean weight"),
        ({"fitness": lambda p, *, weight=1: p.sizes, "params": "weight=two"}, "is text"),
        ({"params": "weight=2"}, "no function of this run has the parameter weight"),
        ({"params": "weight"}, "Write it as in pressure=3"),
        ({"start_from": ["move"] * 21}, "21 programs, and room for 20"),
        ({"start_from": KOZA}, "its depth is 6, and max-depth is 5"),
    ],
)
def test_what_is_wrong_is_said(values, message):
    with pytest.raises(InputError, match=message):
        antlab.run(SHORT, **values)


def test_programs_to_start_from_take_the_last_places_and_leave_the_rest(tmp_path):
    (tmp_path / "two.txt").write_text("move\nprog2(move_forward, move_forward)\n")
    plain = SHORT.replace(max_depth=6)
    snapshot = Evolution(plain.replace(start_from=[tmp_path / "two.txt", KOZA])).snapshot()
    programs = snapshot.population.programs
    assert programs[:17] == Evolution(plain).snapshot().population.programs[:17]
    assert [str(program) for program in programs[17:]] == ["move", "(progn2 move move)", KOZA]
    assert snapshot.solved


@pytest.mark.parametrize("values", [{}, {"survival": "plus", "children": 2}])
def test_injected_programs_join_the_next_generation(values):
    evolution = Evolution(SHORT.replace(max_depth=6, **values))
    evolution.advance(4)
    evolution.inject("move")
    evolution.inject([antlab.parse(KOZA)])
    with pytest.raises(InputError, match="and room for"):
        evolution.inject(["left"] * 18)
    snapshot = evolution.advance()
    assert antlab.parse(KOZA) in snapshot.population.programs
    assert (snapshot.found_in, [change.text for change in snapshot.changes]) == (
        5,
        ["2 programs put in"],
    )


def test_an_edit_to_a_module_that_the_file_imports_is_picked_up(tmp_path):
    (tmp_path / "mine.py").write_text("from part import SIGN\ndef fit(p): return SIGN * p.sizes")
    code = UserCode.named("mine.py:fit", tmp_path)
    for text, sign in [("SIGN = 1", 1), ("SIGN = -1", -1)]:
        (tmp_path / "part.py").write_text(text)
        population = Evolution(SHORT.replace(fitness=code)).snapshot().population
        assert (population.fitness == sign * population.sizes).all()
    assert [path.name for path in code.sources()] == ["mine.py", "part.py"]
