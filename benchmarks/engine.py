"""The time that a generation takes through the API, for each feature, small and large."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import antlab
from antlab.evolution import MEASURES
from antlab.settings import SELECTIONS, SERIES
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


def repeated(work: Callable[[int], int]) -> float:
    """CPU seconds for each unit of work, over as many turns as fit."""
    began, units, turn = time.process_time(), 0, 0
    while time.process_time() - began < _SECONDS:
        turn += 1
        units += work(turn)
    return (time.process_time() - began) / units


def generation_time(**values: Any) -> float:
    settings = SMALL.replace(**values)
    antlab.run(settings, population=2, generations=2)
    return repeated(lambda seed: antlab.run(settings, seed=seed).generation)


def by_population(**values: Any) -> list[float]:
    lengths = {150: 333, 10_000: 30, 100_000: 10}
    return [generation_time(population=n, generations=g, **values) for n, g in lengths.items()]


def measure_time(name: str, population: int) -> float:
    evolution = antlab.Evolution(SMALL.replace(series="advanced", population=population, seed=1))
    evolution.advance(20).measure(name)

    def measure(_: int) -> int:
        evolution.snapshot().measure(name)
        return 1

    return repeated(measure)


def rows() -> Iterator[Row]:
    def row(what: str, times: list[float], aim: str = "") -> Row:
        return Row(what, " / ".join(map(duration, times)), aim)

    yield Row("**a generation**", "population 150 / 10,000 / 100,000")
    for scheme in SELECTIONS:
        yield row(scheme, by_population(selection=scheme), "2× tournament" * (scheme == "lexicase"))
    yield row("a user's tournament in NumPy", by_population(selection=own_tournament))
    yield row("a user's mutation, on 5%", by_population(mutation_kind=own_mutation))
    for series in SERIES:
        yield row(
            f"{series} series", by_population(series=series, max_depth=None, initial_depth=None)
        )
    yield row("subtree mutation, on 50%", by_population(mutation_kind="subtree", mutation=0.5))
    yield row("random search", by_population(algorithm="random"))
    archive = [
        generation_time(algorithm="archive", population=n, generations=g)
        for n, g in [(150, 20), (10_000, 3), (100_000, 1)]
    ]
    yield row("archive search", archive)

    yield Row("**a generation of 1,000 clones**", "")
    clones = {
        "population": 1_000,
        "max_depth": 1,
        "initial_depth": 1,
        "mutation": 0,
        "generations": 200,
    }
    for scheme in ("tournament", "lexicase"):
        yield row(scheme, [generation_time(selection=scheme, **clones)])

    yield Row("**a generation of 150 on other trails**", "tournament / lexicase")
    for name in ("los-altos", "generated:1,length=1440", "generated:1,length=86000,size=1000"):
        trail = antlab.load_trail(name)
        what = f"{trail.width}×{trail.height}, {len(trail.food):,} pellets, {trail.steps:,} steps"
        schemes = "tournament", "lexicase"
        yield row(
            what, [generation_time(trail=trail, generations=40, selection=s) for s in schemes]
        )

    yield Row("**a measure, with its snapshot**", "population 150 / 10,000")
    for name in [*MEASURES][3:-2]:
        yield row(name, [measure_time(name, population) for population in (150, 10_000)])
