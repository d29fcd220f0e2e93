"""Whole commands, from the shell's point of view."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import antlab
from benchmarks.process import run_antlab
from benchmarks.table import Row


def timed(command: str, folder: str, repeats: int = 1, **environment: str) -> str:
    return str(
        min(run_antlab(Path(folder), *command.split(), **environment) for _ in range(repeats))
    )


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        population = (
            antlab.Evolution(antlab.Settings(population=100_000, seed=1)).snapshot().population
        )
        for count in (10_000, 100_000):
            lines = (f"{population.program(each)}\n" for each in range(count))
            Path(folder, f"{count}.txt").write_text("".join(lines))
        for command in ("run --seed 1", "eval move"):
            cache = tempfile.mkdtemp(dir=folder)
            yield Row(f"`antlab {command}`, first ever", timed(command, folder, ANTLAB_CACHE=cache))
        for command, repeats in [
            ("--help", 5),
            ("run --seed 1", 5),
            ("run --seed 1 --runs 1000", 1),
            ("run --seed 1 --runs 10000 --population 20 --generations 3 --json", 1),
            ("run --seed 1 --json --history", 2),
            ("run koza --seed 1 --population 100000 --no-stop-on-solution", 1),
            ("run multiplexer --seed 1 --runs 20", 2),
            ("eval move", 3),
            ("eval 10000.txt --json", 1),
            ("eval 100000.txt --json", 1),
            ("census --size 12", 2),
            ("census --size 14", 1),
        ]:
            yield Row(f"`antlab {command}`", timed(command, folder, repeats))
