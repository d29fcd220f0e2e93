"""Writes a results file: only ever adding to it, and only for the sweep that it belongs to."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import filelock
import msgspec

from antlab import __version__
from antlab.errors import InputError
from antlab.evolution import MEASURES
from antlab.experiments.database import empty_file, fault_code, opened
from antlab.experiments.plan import Cell, Plan, fingerprint, trail_digest
from antlab.experiments.results import About, Measured, Results, Run, describe_values, show_name
from antlab.files import check_writable, write_file
from antlab.problems.ant.trail import format_trail
from antlab.settings import ALGORITHMS, SETTINGS, Settings

ENGINE_VERSION = ALGORITHMS["gp"].engine
_SECONDS_BETWEEN_WRITES = 0.5


class Outcome(NamedTuple):
    run: Run
    curves: dict[str, bytes]  # by measure, packed


class Store:
    def __init__(self, database: sqlite3.Connection, plan: Plan, ids: list[int]) -> None:
        self._database, self._plan, self._ids = database, plan, ids
        self._waiting: list[Outcome] = []
        self._written_at = time.monotonic()
        self._found = bytearray(plan.total)  # by number and then by cell, what the file began with
        query = "SELECT number FROM runs WHERE cell = ? AND number BETWEEN 1 AND ?"
        for position, id in enumerate(ids):
            for [number] in database.execute(query, [id, plan.runs]):
                self._found[(number - 1) * len(ids) + position] = True
        self.kept = self._found.count(True)  # the plan's runs that are in the file
        database.execute("PRAGMA busy_timeout = 100")

    def missing(self) -> Iterator[tuple[int, Cell, int]]:
        """Each run to make: its cell's id, its cell and its number.

        The cells take turns, so the pace is even and a sweep cut short covers them all.
        """
        for index, found in enumerate(self._found):
            if not found:
                earlier, position = divmod(index, len(self._ids))
                yield self._ids[position], self._plan.cells[position], earlier + 1

    def add(self, outcomes: list[Outcome]) -> None:
        self._waiting += outcomes
        if time.monotonic() >= self._written_at + _SECONDS_BETWEEN_WRITES:
            try:
                self.write()
            except sqlite3.OperationalError as error:
                # While a report reads the file, the runs wait for the next write.
                if fault_code(error) != sqlite3.SQLITE_BUSY:
                    raise

    def write(self, patience: float = 0) -> None:
        """Write what is waiting, giving any reader `patience` seconds to let go of the file."""
        deadline = time.monotonic() + patience
        while self._waiting:
            self._written_at = time.monotonic()
            try:
                self._insert()
            except sqlite3.OperationalError as error:
                if fault_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() >= deadline:
                    raise

    def _insert(self) -> None:
        curves = (
            (run.cell, measure, run.number, points)
            for run, curves in self._waiting
            for measure, points in curves.items()
        )
        # IGNORE, since Ctrl-C may fall between the commit and the clearing of the list.
        with self._database as database:
            database.execute("BEGIN EXCLUSIVE")
            runs = f"INSERT OR IGNORE INTO runs VALUES ({', '.join('?' * len(Run._fields))})"
            database.executemany(runs, (outcome.run for outcome in self._waiting))
            database.executemany("INSERT OR IGNORE INTO curves VALUES (?, ?, ?, ?)", curves)
        self.kept, self._waiting = self.kept + len(self._waiting), []


@contextmanager
def open_store(path: Path, plan: Plan) -> Iterator[Store]:
    """The file for this plan: a new one, or one that the same or a smaller sweep began."""
    check_writable(path)
    with _sole_use(path):
        if not path.exists() or (path.is_file() and not path.stat().st_size):
            write_file(path, empty_file())
        with opened(path) as database:
            with database:
                database.execute("BEGIN IMMEDIATE")
                is_begun = database.execute("SELECT * FROM about").fetchone()
                if is_begun and (conflict := _conflict(Results(database), plan)):
                    raise InputError(f"{path}: {conflict}. It is left as it is; use another --out.")
                ids = _enter(database, plan)
            yield Store(database, plan, ids)


@contextmanager
def _sole_use(path: Path) -> Iterator[None]:
    """The system holds the lock, so it goes when the process does, however that ends."""
    real = Path(os.path.realpath(path))
    lock_path = real.with_name(f".{real.name}.lock")
    try:
        lock = filelock.FileLock(lock_path).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"{path}: another sweep is writing to it. Wait, or stop that.") from None
    with lock:
        try:
            yield
        finally:
            with suppress(OSError):
                lock_path.unlink()


def _full_settings(settings: Settings) -> dict[str, Any]:
    return {name: fingerprint(name, getattr(settings, name)) for name in SETTINGS}


def _conflict(results: Results, plan: Plan) -> str | None:
    about, cells = results.about, {cell.key: cell for cell in plan.cells}
    if about.engine != ENGINE_VERSION:
        return f"engine {about.engine} made it, and engine {ENGINE_VERSION} gives other runs"
    defaults = _full_settings(Settings())  # for settings that are newer than the file
    for stored in results.cells:
        if stored.key not in cells:
            label = describe_values(stored.varied)
            return f"it is of another sweep, with a cell that this one lacks ({label})"
        for name, value in _full_settings(cells[stored.key].settings).items():
            if (old := stored.settings.get(name, defaults[name])) != value:
                detail = "" if isinstance(old, list) else f" ({'unset' if old is None else old})"
                return f"its runs have another {show_name(name)}{detail}"
    names = [measure.name for measure in about.measures]
    if set(names) != set(plan.measures):
        return f"its runs have other measures ({', '.join(names) or 'none'})"
    if names and about.measure_every != plan.measure_every:
        return f"its runs have another measure-every ({about.measure_every})"
    return None


def _enter(database: sqlite3.Connection, plan: Plan) -> list[int]:
    """Write the plan, and return the ids of its cells."""
    measures = [Measured(m, MEASURES[m].label, MEASURES[m].is_share) for m in plan.measures]
    facts = Path(plan.name).name, plan.description, plan.runs, measures, plan.measure_every
    about = msgspec.to_builtins(About(__version__, ENGINE_VERSION, *facts))
    rows = [(name, _json(value)) for name, value in about.items()]
    database.executemany("INSERT OR REPLACE INTO about VALUES (?, ?)", rows)

    trails = {
        trail
        for cell in plan.cells
        for name in ("trail", "test_trail")
        for trail in getattr(cell.settings, name)
    }
    texts = sorted((trail_digest(t), _text(t.name), format_trail(t)) for t in trails)
    database.executemany("INSERT OR IGNORE INTO trails VALUES (?, ?, ?)", texts)

    for position, cell in enumerate(plan.cells):
        settings = _json(_full_settings(cell.settings))
        database.execute(
            "INSERT INTO cells (key, position, varied, settings, budget) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT (key) DO UPDATE SET position=excluded.position, varied=excluded.varied",
            [cell.key, position, _json(cell.varied), settings, cell.settings.budget],
        )
    return [id for [id] in database.execute("SELECT id FROM cells ORDER BY position")]


def _json(value: object) -> str:
    return _text(json.dumps(value, ensure_ascii=False))


def _text(text: str) -> str:
    """Without the stray bytes that a file's name may hold, which SQLite refuses."""
    return text.encode(errors="replace").decode()
