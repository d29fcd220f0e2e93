"""A run: advance it, tune it, stream it, fork it."""

import math
import secrets
import time
from collections import deque
from collections.abc import AsyncGenerator, Iterable
from functools import cache
from threading import Event, RLock
from typing import Any

import numpy as np

from antlab import limits
from antlab.errors import InputError
from antlab.evolution.algorithms import SEARCHES
from antlab.evolution.interrupts import interrupt_held
from antlab.evolution.measures import MEASURES, measure_named
from antlab.evolution.population import Population
from antlab.evolution.records import Checkpoints, Log, Schedule, checked_change
from antlab.evolution.snapshot import Change, Result, Snapshot
from antlab.gp.generation import COST, FIGURES, FOUND_IN, REMAINING
from antlab.gp.trees import unpack
from antlab.settings import Settings
from antlab.user_code import UserCode

_GENERATIONS_A_CALL = 4_096


def draw_seed() -> int:
    return secrets.randbelow(10**9)


@cache
def _warm_up(algorithm: str) -> None:
    """Compile or load the kernels, so that no run's `seconds` include that."""
    settings = Settings(algorithm=algorithm, population=2, seed=0)
    search = SEARCHES[algorithm](settings, True)
    for _ in range(2):
        search.advance(settings, np.zeros((1, len(FIGURES))), Event())


def _load_code(values: Iterable[object]) -> None:
    for value in values:
        if isinstance(value, UserCode):
            value.load()


class Evolution:
    """One run. Its settings, seed and changes decide it, however it is driven.

    `measures` are kept in the history beside best, mean and size. `changes` are made as their
    generations come. With `shortcuts` off every ant walks every step, to the same result.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        measures: Iterable[str] = (),
        changes: Iterable[Change] = (),
        shortcuts: bool = True,
    ) -> None:
        settings = settings or Settings()
        self.settings = (
            settings if settings.seed is not None else settings.replace(seed=draw_seed())
        )
        self.measures = measures
        self._schedule = Schedule(self.settings, changes)
        self._schedule.reach(1)
        _load_code([settings.selection, settings.mutation_kind])
        self._shortcuts = shortcuts
        self._search = SEARCHES[settings.algorithm](self.settings, shortcuts)
        self._log, self._checkpoints = Log(), Checkpoints()
        self._seconds = 0.0
        self._tunings: deque[dict[str, Any]] = deque()
        self._lock = RLock()

    @property
    def measures(self) -> tuple[str, ...]:
        """The measures being recorded. Set it at any time; earlier generations then read NaN."""
        return self._measures

    @measures.setter
    def measures(self, names: Iterable[str]) -> None:
        self._measures = tuple(map(measure_named, [names] if isinstance(names, str) else names))

    @property
    def generation(self) -> int:
        """Generations made so far, the initial one counted."""
        return self._search.generation

    @property
    def current(self) -> Settings:
        """The settings for the next generation."""
        waiting = {name: value for values in list(self._tunings) for name, value in values.items()}
        return self._schedule.current.replace(**waiting) if waiting else self._schedule.current

    @property
    def finished(self) -> bool:
        """To go on, tune `generations` (or `evaluations`) and `stop_on_solution`."""
        return self._is_over(self.current)

    def tune(self, **values: Any) -> None:
        """Change settings from the next generation on. Any thread may call it, and it never waits.

        Changes that were still to come, as in a fork, are dropped.
        """
        checked = dict(checked_change(self.settings, *pair) for pair in values.items())
        self.current.replace(**checked)
        _load_code(checked.values())
        self._tunings.append(checked)
        if self._lock.acquire(blocking=False):
            try:
                self._settle()
            finally:
                self._lock.release()

    def advance(
        self,
        generations: int | None = 1,
        *,
        seconds: float | None = None,
        stop: Event | None = None,
    ) -> Snapshot:
        """Go on for `generations`, for about `seconds` or to the end, whichever comes first.

        Setting `stop` from another thread ends the call early, even within a generation. If no
        generation has been made by then, it raises InterruptedError.
        """
        with self._lock:
            self._advance(generations, seconds, stop or Event())
            return self.snapshot()

    def run(self, *, stop: Event | None = None) -> Result:
        """Go on to the end."""
        with self._lock:
            self._advance(None, None, stop or Event())
            return Result(**self._facts())

    async def stream(
        self, every: int | None = 1, *, seconds: float | None = None
    ) -> AsyncGenerator[Snapshot]:
        """Snapshots as from `advance`, until the run ends. The run waits for its reader."""
        import asyncio

        stop = Event()
        try:
            while not self.finished:
                yield await asyncio.to_thread(self.advance, every, seconds=seconds, stop=stop)
        finally:
            stop.set()

    def snapshot(self) -> Snapshot:
        """The run as it stands. A run that has not begun makes its initial generation."""
        with self._lock:
            if not self.generation:
                self._advance(1, None, Event())
            search = self._search
            brood = search.brood.copy()
            elders = search.elders.copy() if (brood.parents >= 0).any() else brood
            population = Population(self.settings, self.generation, brood, elders)
            return Snapshot(**self._facts(), population=population)

    def fork(self, generation: int, *, stop: Event | None = None) -> "Evolution":
        """A copy of this run as it was at `generation`. Left alone, it repeats what followed."""
        with self._lock:
            self._settle()
            if not 1 <= generation <= self.generation:
                raise InputError(f"the run has generations 1 to {self.generation}.")
            changes = [*self._schedule.made, *self._schedule.coming]
            checkpoints, history = self._checkpoints.before(generation), self._log.view(generation)
            seconds = self._seconds * generation / self.generation
        fork = Evolution(self.settings, changes=changes, shortcuts=self._shortcuts)
        fork._checkpoints = checkpoints
        if checkpoints.kept:
            fork._search.restore(checkpoints.kept[-1][1])
        fork._advance(generation - fork.generation, None, stop or Event())
        if fork.generation < generation:
            raise InterruptedError("the fork was stopped")
        for name, column in history.items():
            fork._log.write(name, 0, column)
        fork.measures, fork._seconds = self.measures, seconds
        return fork

    def _is_over(self, settings: Settings) -> bool:
        solved = self._search.champion.facts[REMAINING] == 0
        spent = self._search.individuals >= settings.budget
        return bool(spent or (solved and settings.stop_on_solution))

    def _settle(self) -> None:
        self._schedule.reach(self.generation + 1)
        while self._tunings:
            self._schedule.coming.clear()
            self._schedule.make(self.generation + 1, self._tunings[0])
            self._tunings.popleft()

    def _advance(self, generations: int | None, seconds: float | None, stop: Event) -> None:
        _warm_up(self.settings.algorithm)
        target = limits.GENERATIONS if generations is None else self.generation + generations
        deadline = math.inf if seconds is None else time.perf_counter() + seconds
        with interrupt_held(stop):
            self._settle()
            while self.generation < target and not self._is_over(self._schedule.current):
                if stop.is_set():
                    break
                self._advance_once(target, stop)
                self._settle()
                if time.perf_counter() >= deadline:
                    break
        if stop.is_set() and not self.generation:
            raise InterruptedError("the run was stopped before its first generation")

    def _advance_once(self, target: int, stop: Event) -> None:
        search, settings, start = self._search, self._schedule.current, self.generation
        measures = self._measures
        in_python = [name for name in measures if name not in FIGURES]
        in_kernel = FIGURES if FIGURES[-1] in measures else FIGURES[:-1]
        ends = [target, settings.last_generation, start + _GENERATIONS_A_CALL]
        ends += [change.generation - 1 for change in self._schedule.coming[:1]]
        figures = np.empty((1 if in_python else max(1, min(ends) - start), len(in_kernel)))

        began = time.perf_counter()
        made = search.advance(settings, figures, stop)
        self._seconds += time.perf_counter() - began
        if not made:
            return
        for column, name in enumerate(in_kernel):
            self._log.write(name, search.generation - made, figures[:made, column])
        population = Population(self.settings, search.generation, search.brood, search.elders)
        for name in in_python:
            self._log.write(name, search.generation - 1, float(MEASURES[name].of(population)))
        self._checkpoints.offer(search)

    def _facts(self) -> dict[str, Any]:
        self._settle()
        search = self._search
        return {
            "settings": self.settings,
            "changes": tuple(self._schedule.made),
            "generation": search.generation,
            "finished": self._is_over(self._schedule.current),
            "program": unpack(search.champion.nodes),
            "remaining": int(search.champion.facts[REMAINING]),
            "found_in": int(search.champion.facts[FOUND_IN]),
            "cost": int(search.champion.facts[COST]),
            "individuals": search.individuals,
            "evaluations": search.evaluations,
            "seconds": self._seconds,
            "history": self._log.view(search.generation),
        }
