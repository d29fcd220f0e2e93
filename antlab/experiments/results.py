"""Reads a results file. It needs no engine, and runs none of the code that the file names."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from antlab.errors import printable
from antlab.experiments.database import opened, unpack_curve
from antlab.settings import percent

VARIANT = "variant"  # stands among the varied settings
# A varied value. Floats are rates; None is a setting that is unset or plays no part in the cell.
Value = int | float | str | None
_Positive = Annotated[int, msgspec.Meta(ge=1)]


class Measured(msgspec.Struct, frozen=True):
    name: str
    label: str
    is_share: bool


class About(msgspec.Struct):
    antlab: str
    engine: int
    scenario: str
    description: str
    runs: _Positive  # of each cell, as last asked for
    measures: list[Measured]
    measure_every: _Positive


class StoredCell(NamedTuple):
    id: int
    key: str
    varied: dict[str, Value]
    settings: dict[str, Any]
    budget: _Positive


class Run(NamedTuple):
    """A row of the table `runs`. It holds nothing that depends on the machine or on caching."""

    cell: int
    number: int
    seed: int
    remaining: int
    generations: int
    individuals: int
    cost: _Positive | None  # the individuals used when a solution was found
    mean_size: float
    test_remaining: int | None  # summed over the test trails
    program: str


class StoredTrail(NamedTuple):
    name: str
    text: str


class Results:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        about = database.execute("SELECT name, CAST(value AS BLOB) FROM about")
        self.about = msgspec.convert({name: msgspec.json.decode(v) for name, v in about}, About)
        rows = database.execute(
            "SELECT id, key, CAST(varied AS BLOB), CAST(settings AS BLOB), budget"
            " FROM cells ORDER BY position"
        )
        cells = [(*row[:2], *map(msgspec.json.decode, row[2:4]), row[4]) for row in rows]
        self.cells = msgspec.convert(cells, list[StoredCell])
        if len({tuple(cell.varied) for cell in self.cells}) > 1:
            raise msgspec.ValidationError("the cells do not vary the same settings")

    def trails(self) -> dict[str, StoredTrail]:
        """By the digests that stand for them in the cells' settings."""
        rows = self._database.execute("SELECT digest, name, text FROM trails")
        return msgspec.convert({row[0]: row[1:] for row in rows}, dict[str, StoredTrail])

    def runs(self, cell: StoredCell) -> Iterator[Run]:
        query = f"SELECT {', '.join(Run._fields)} FROM runs WHERE cell = ? ORDER BY number"
        for row in self._database.execute(query, [cell.id]):
            yield msgspec.convert(row, Run)

    def curves(self, cell: StoredCell, measure: str) -> Iterator[NDArray[np.float64]]:
        """A curve for each of the cell's runs, in their order."""
        query = (
            "SELECT CAST(points AS BLOB) FROM curves WHERE cell = ? AND measure = ? ORDER BY number"
        )
        for [points] in self._database.execute(query, [cell.id, measure]):
            yield unpack_curve(points)


@contextmanager
def read_results(path: Path) -> Iterator[Results]:
    """The file as it is now, even while a sweep goes on."""
    with opened(path) as database:
        database.execute("PRAGMA query_only = ON")
        database.execute("BEGIN")
        yield Results(database)


def measured_generations(every: int, last: int) -> list[int]:
    """The first generation and the multiples of `every`."""
    return [1, *range(max(2, every), last + 1, every)]


def show_value(value: Value) -> str:
    if value is None:
        return "–"
    return percent(value) if isinstance(value, float) else printable(str(value))


def show_name(name: str) -> str:
    return printable(name.replace("_", "-"))


def describe_values(values: Mapping[str, Value]) -> str:
    """As in "advanced, crossover 60%": names speak for themselves, numbers do not."""
    words = []
    for name, value in values.items():
        is_name = isinstance(value, str) and (name == VARIANT or not value[:1].isdigit())
        if is_name and value not in ("true", "false"):
            words.append(show_value(value))
        elif value is not None:
            words.append(f"{show_name(name)} {show_value(value)}")
    return ", ".join(words) or "the scenario's settings"
