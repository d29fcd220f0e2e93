"""The time that a generation takes through the API, for each feature, small and large."""

import time
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

import numpy as np

import antlab
from antlab.settings import SELECTIONS
from benchmarks.table import Row

SMALL = antlab.load_scenario("benchmark-small").settings()
_SECONDS = 0.5


def own_tournament(errors: Any, count: int, rng: Any) -> Any:
    entrants = rng.integers(len(errors), size=(count, 3))
    return entrants[np.arange(count), errors.sum(axis=1)[entrants].argmin(axis=1)]


def own_mutation(program: antlab.Program, rng: Any) -> antlab.Program:
    return program.subtree(rng.choice([0, *program.children(0)]))


def duration(seconds: float) -> str:
    scale, unit = next(
        pair for pair in [(1, "s"), (1e3, "ms"), (1e6, "µs"), (1e9, "ns")] if seconds * pair[0] >= 1
    )
    return f"{seconds * scale:.3g} {unit}"


def repeated(work: Callable[[int], int], seconds: float = _SECONDS) -> float:
    """CPU seconds for each unit of work, over as many turns as fit."""
    began, units, turn = time.process_time(), 0, 0
    while time.process_time() - began < seconds:
        turn += 1
        units += work(turn)
    return (time.process_time() - began) / units


def generation_time(
    base: antlab.Settings = SMALL, seconds: float = _SECONDS, **values: Any
) -> float:
    settings = base.replace(**values)
    antlab.run(settings, population=100, generations=3)
    return repeated(lambda seed: antlab.run(settings, seed=seed).generation, seconds)


def measure_time(name: str, population: int) -> float:
    evolution = antlab.Evolution(SMALL.replace(series="advanced", population=population, seed=1))
    evolution.advance(20).measure(name)

    def measure(_: int) -> int:
        evolution.snapshot().measure(name)
        return 1

    return repeated(measure)


def wall_time(settings: antlab.Settings, threads: int) -> float:
    began = time.perf_counter()
    antlab.Evolution(settings, threads=threads).run()
    return time.perf_counter() - began


FEATURES: dict[str, dict[str, Any]] = {
    **{scheme: {"selection": scheme} for scheme in SELECTIONS if scheme != "epsilon-lexicase"},
    "advanced series": {"series": "advanced"},
    **{
        f"{kind} mutation, on 50%": {"mutation_kind": kind, "mutation": 0.5}
        for kind in ("subtree", "size-fair", "mixed")
    },
    "size-fair crossover": {"crossover_kind": "size-fair"},
    "plus survival": {"survival": "plus"},
    "tie-break by steps": {"tie_break": "steps"},
    "5 pellets ahead": {"food_ahead": 5},
    "10 trails as cases, epsilon lexicase": {
        "trail": "generated:1-10",
        "cases": "trails",
        "selection": "epsilon",
    },
    "parity-5": {"problem": "parity-5"},
    "a user's tournament in NumPy": {"selection": own_tournament},
    "a user's mutation, on 5%": {"mutation_kind": own_mutation},
    "a user's fitness": {
        "fitness": lambda population: population.total_errors + population.sizes / 50
    },
    "random search": {"algorithm": "random"},
    "archive search": {"algorithm": "archive"},
}


def rows() -> Iterator[Row]:
    def row(what: str, times: list[float]) -> Row:
        return Row(what, " / ".join(map(duration, times)))

    yield Row("**a generation**", "population 150 / 10,000")
    for name, values in FEATURES.items():
        lengths = {150: 20, 10_000: 1} if name == "archive search" else {150: 333, 10_000: 30}
        yield row(
            name,
            [generation_time(population=n, generations=g, **values) for n, g in lengths.items()],
        )

    yield Row("**a generation on larger problems**", "tournament / lexicase")
    schemes = "tournament", "lexicase"
    for name in ("los-altos", "generated:1,length=86000,size=1000"):
        trail = antlab.load_trail(name)
        what = f"{trail.width}×{trail.height}, {len(trail.food):,} pellets, {trail.steps:,} steps"
        yield row(
            what, [generation_time(trail=trail, generations=40, selection=s) for s in schemes]
        )
    multiplexer = antlab.load_scenario("benchmark-multiplexer").settings()
    for what, stops in (("whole runs", False), ("up to the solution", True)):
        settings = multiplexer.replace(stop_on_solution=stops)
        yield row(
            f"`benchmark-multiplexer`, {what}",
            [generation_time(settings, 2, selection=s) for s in schemes],
        )

    yield Row("**a measure, with its snapshot**", "population 150 / 10,000")
    for name in (
        "error_diversity",
        "behavioural_diversity",
        "cluster_count",
        "inactive",
        "never_run",
    ):
        yield row(name, [measure_time(name, population) for population in (150, 10_000)])

    many = SMALL.replace(trail="generated:1-100", series="advanced", seed=1, generations=100)
    ratios = [wall_time(many, 1) / wall_time(many, 2) for _ in range(7)]
    yield Row("one run on 100 trails, two threads against one", f"{median(ratios):.2f}×")
