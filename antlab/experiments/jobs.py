"""A job is a few runs, made in turn by one thread, here or on a cluster."""

import time
from threading import Event
from typing import NamedTuple

from numpy.typing import ArrayLike

from antlab.errors import located
from antlab.evolution import Evolution, Result
from antlab.experiments.database import pack_curve
from antlab.experiments.plan import Cell
from antlab.experiments.results import Run, describe_values, measured_generations
from antlab.experiments.store import Outcome


class Job(NamedTuple):
    runs: list[tuple[int, Cell, int]]  # each: its cell's id, its cell and its number
    measures: tuple[str, ...]
    measure_every: int
    seconds: float  # after which no further run is begun


def do_job(job: Job, stop: Event) -> list[Outcome]:
    """The outcomes of as many runs as there was time for: at least one, unless stopped."""
    outcomes: list[Outcome] = []
    deadline = time.monotonic() + job.seconds
    for id, cell, number in job.runs:
        seed = cell.seed(number)
        try:
            with located(f"run {number} of {describe_values(cell.varied)} (seed {seed})"):
                result, curves = _evolve(Evolution(cell.settings.replace(seed=seed)), job, stop)
                cell.check_code()
        except InterruptedError:
            break
        if not result.finished:
            break
        packed = {measure: pack_curve(points) for measure, points in curves.items()}
        outcomes.append(Outcome(_row(id, number, result), packed))
        if time.monotonic() >= deadline:
            break
    return outcomes


def _evolve(evolution: Evolution, job: Job, stop: Event) -> tuple[Result, dict[str, ArrayLike]]:
    if job.measure_every == 1 or not job.measures:
        evolution.measures = job.measures
        result = evolution.run(stop=stop)
        return result, {measure: result.history[measure] for measure in job.measures}
    curves: dict[str, list[float]] = {measure: [] for measure in job.measures}
    for generation in measured_generations(job.measure_every, evolution.settings.last_generation):
        snapshot = evolution.advance(generation - evolution.generation, stop=stop)
        if snapshot.generation < generation:
            break
        for measure, points in curves.items():
            points.append(snapshot.measure(measure))
    return evolution.run(stop=stop), dict(curves)


def _row(cell: int, number: int, result: Result) -> Run:
    tests = [score.remaining for score in result.test_scores()]
    return Run(
        cell=cell,
        number=number,
        seed=result.seed,
        remaining=result.remaining,
        generations=result.generation,
        individuals=result.individuals,
        cost=result.cost if result.solved else None,
        mean_size=result.mean_size,
        test_remaining=sum(tests) if tests else None,
        program=str(result.program),
    )
