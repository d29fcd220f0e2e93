"""The run on show: played at a pace, stepped, rewound and forked. It draws nothing."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from threading import Event
from typing import TYPE_CHECKING, Any

from antlab import limits
from antlab.errors import InputError
from antlab.settings import Settings
from antlab.tui.lab.backfill import Backfill

if TYPE_CHECKING:
    from antlab.arrays import Floats
    from antlab.evolution import Evolution, Snapshot

PACES = (1, 2, 5, 15, 40, 100, 400, 2_000, math.inf)  # generations a second
_FRAMES_A_SECOND = 15
_LONGEST_CHUNK = 0.1  # seconds between snapshots, and so the longest that a pause can lag
_ENDINGS = ("generations", "evaluations", "stop_on_solution")
_NEAR = 32  # generations that are quicker to breed than to fork to


@dataclass
class Playback:
    """How the user wants runs played. It outlasts any one of them."""

    pace: float = 15
    playing: bool = True
    held: bool = False  # while the run is out of sight


class LiveRun:
    """Only `drive` advances or replaces the evolution. Other methods leave it a wish and wake it.

    The trunk is the furthest that the run has got. A rewound run is a fork that repeats the trunk
    until something is tuned; then it becomes the trunk, and the old one stays for comparison.
    """

    def __init__(
        self,
        evolution: "Evolution",
        snapshot: "Snapshot",
        playback: Playback,
        changed: Callable[[], None],
        failed: Callable[[InputError], None],
    ) -> None:
        self.snapshot = self.furthest = snapshot
        self.playback, self._changed, self._failed = playback, changed, failed
        self._evolution = self._trunk = evolution
        self._former: dict[str, Floats] = {}
        self._goal: int | None = None
        self._tunings: dict[str, Any] = {}  # made while the goal is still being reached
        self._measures = evolution.measures
        self._endings = {name: getattr(evolution.settings, name) for name in _ENDINGS}
        self._backfill = Backfill()
        self._stale, self._due = False, time.monotonic() + 1 / playback.pace
        self._wake, self._stop = asyncio.Event(), Event()

    @property
    def current(self) -> Settings:
        """The settings for the next generation."""
        current = self._evolution.current
        return current.replace(**self._tunings) if self._tunings else current

    @property
    def afresh(self) -> Settings:
        """The settings for a new run like this one: as tuned, but not as prolonged by `go_on`."""
        return self.current.replace(**self._endings)

    @property
    def generation(self) -> int:
        """The one on show, or the one that is on its way."""
        return self._goal or self.snapshot.generation

    @property
    def rewound(self) -> bool:
        return self.generation < self.furthest.generation

    @property
    def ended(self) -> bool:
        return self.snapshot.finished and self._goal is None and self._evolution.finished

    @property
    def busy(self) -> bool:
        """Whether the snapshot has yet to catch up with what was asked for."""
        return self._goal is not None or self._stale

    def history(self, measure: str) -> "Floats":
        return self._backfill.completed(self.snapshot, measure)

    def old_histories(self, measure: str) -> "list[Floats]":
        """The run before its latest fork, and what followed the generation rewound to."""
        former = [self._former[measure]] if measure in self._former else []
        return former + ([self._backfill.completed(self.furthest, measure)] if self.rewound else [])

    def wake(self) -> None:
        """Take up a change to the playback."""
        self._due = min(self._due, time.monotonic() + 1 / self.playback.pace)
        self._wake.set()
        self._changed()

    def seek(self, generation: int) -> None:
        """Pause at a generation, which may lie ahead."""
        self.playback.playing = False
        self._goal = max(1, generation)
        self.wake()

    def record(self, measures: Iterable[str]) -> None:
        self._measures = tuple(measures)
        self._wake.set()

    def tune(self, **values: Any) -> None:
        self._tune(values)
        self._endings |= {name: values[name] for name in _ENDINGS if name in values}

    def go_on(self) -> None:
        """Prolong a run that has ended: past its solution, or by as much again."""
        current, first, values = self.current, self.snapshot.settings, dict[str, Any]()
        if self.snapshot.solved:
            values["stop_on_solution"] = False
        if self.snapshot.individuals >= current.budget:
            if current.evaluations:
                values["evaluations"] = min(current.budget + first.budget, limits.EVALUATIONS)
            else:
                values["generations"] = current.generations + first.generations
        self._tune(values)
        self.playback.playing = True

    def _tune(self, values: dict[str, Any]) -> None:
        current = self.current
        wanted = current.replace(**values)
        values = {n: v for n, v in values.items() if getattr(wanted, n) != getattr(current, n)}
        if values and self._goal is not None:
            self._tunings |= values
        elif values:
            self._evolution.tune(**values)
            self._stale = True
            if self._evolution is not self._trunk:
                measures = {*self.furthest.history, *self._measures}
                self._former = {m: self._backfill.completed(self.furthest, m) for m in measures}
                self._backfill.cut(self.snapshot.generation)
                self._trunk, self.furthest = self._evolution, self.snapshot
        self.wake()

    async def drive(self) -> None:
        """Do as asked until cancelled."""
        try:
            async with asyncio.TaskGroup() as backfills:
                while True:
                    self._wake.clear()
                    self._start_measures(backfills)
                    try:
                        await self._take_a_turn()
                    except InputError as error:
                        self._halt(error)
                    except MemoryError:
                        self._halt(InputError("out of memory. Try a smaller population."))
        finally:
            self._stop.set()

    def _halt(self, error: InputError) -> None:
        self.playback.playing, self._goal, self._tunings, self._stale = False, None, {}, True
        self._failed(error)

    def _start_measures(self, backfills: asyncio.TaskGroup) -> None:
        if new := [name for name in self._measures if name not in self._trunk.measures]:
            backfills.create_task(self._backfill.fill(self.furthest, new, self._changed))
        self._evolution.measures = self._trunk.measures = self._measures

    async def _take_a_turn(self) -> None:
        if self._goal is not None:
            await self._reach(self._goal)
        elif self._stale:
            snapshot = await asyncio.to_thread(self._evolution.snapshot)
            self._stale = self._wake.is_set()
            self._show(snapshot)
        elif self.playback.playing and not self.playback.held and not self.snapshot.finished:
            await self._play()
        else:
            await self._wake.wait()

    async def _play(self) -> None:
        pace = self.playback.pace
        every = None if math.isinf(pace) else math.ceil(pace / _FRAMES_A_SECOND)
        async with aclosing(self._evolution.stream(every, seconds=_LONGEST_CHUNK)) as snapshots:
            while not await self._woken_before(self._due):
                snapshot = await anext(snapshots, None)
                if snapshot is None:
                    return
                made = snapshot.generation - self.snapshot.generation
                self._due = max(self._due + made / pace, time.monotonic())
                self._show(snapshot)

    async def _woken_before(self, moment: float) -> bool:
        # With no time to pass this does not yield, so the next chunk is bred during the painting.
        if (delay := moment - time.monotonic()) > 0:
            with suppress(TimeoutError):
                async with asyncio.timeout(delay):
                    await self._wake.wait()
        return self._wake.is_set()

    async def _reach(self, goal: int) -> None:
        evolution = self._trunk if goal >= self._trunk.generation else self._evolution
        if evolution is not self._trunk and not 0 <= goal - evolution.generation <= _NEAR:
            evolution = self._trunk
        if goal < evolution.generation:
            evolution = await asyncio.to_thread(self._trunk.fork, goal, stop=self._stop)
        ahead = goal - evolution.generation
        snapshot = await asyncio.to_thread(evolution.advance, ahead, stop=self._stop)
        self._evolution = evolution
        if self._goal == goal:
            self._goal = None
        self._show(snapshot)
        if self._goal is None and self._tunings:
            tunings, self._tunings = self._tunings, {}
            self._tune(tunings)

    def _show(self, snapshot: "Snapshot") -> None:
        self.snapshot = snapshot
        if snapshot.generation >= self.furthest.generation:
            self._trunk, self.furthest = self._evolution, snapshot
        self._changed()
