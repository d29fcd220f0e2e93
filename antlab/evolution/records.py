"""What a run keeps of its past: its history, its changes, and checkpoints to rewind to."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from antlab.arrays import Floats
from antlab.errors import InputError
from antlab.evolution.snapshot import Change, History
from antlab.gp.search import Search
from antlab.settings import SETTINGS, Settings, setting_named

_CHECKPOINT_BYTES = 32_000_000
_MOST_CHECKPOINTS = 128


class Log:
    """Columns that only grow, so that a view of the past needs no copy."""

    def __init__(self) -> None:
        self._columns: dict[str, Floats] = {}

    def write(self, name: str, start: int, values: ArrayLike) -> None:
        end = start + np.size(values)
        self._column(name, end)[start:end] = values

    def view(self, generations: int) -> History:
        views = {name: self._column(name, generations)[:generations] for name in self._columns}
        for view in views.values():
            view.flags.writeable = False
        return views

    def _column(self, name: str, length: int) -> Floats:
        column = self._columns.get(name, np.zeros(0))
        if len(column) < length:
            room = np.full(max(length * 3 // 2, 512) - len(column), np.nan)
            column = self._columns[name] = np.concatenate([column, room])
        return column


class Schedule:
    """A run's changes, those made and those still to come, and the settings they lead to."""

    def __init__(self, settings: Settings, changes: Iterable[Change]) -> None:
        self.made: list[Change] = []
        self.coming = [
            Change(int(generation), *checked_change(settings, name, value))
            for generation, name, value in sorted(changes, key=lambda change: change[0])
        ]
        self.current = self._before_latest = settings

    def reach(self, generation: int) -> None:
        """Make the changes that are due when `generation` is bred."""
        while self.coming and (due := self.coming[0].generation) <= generation:
            values = {}
            while self.coming and self.coming[0].generation == due:
                _, name, values[name] = self.coming.pop(0)
            self.make(due, values)

    def make(self, generation: int, values: Mapping[str, Any]) -> None:
        """Several moves of a slider between two generations are one change."""
        if not self.made or self.made[-1].generation < generation:
            self._before_latest = self.current
        self.current = self.current.replace(**values)
        while self.made and self.made[-1].generation == generation:
            self.made.pop()
        for name in SETTINGS:
            if getattr(self.current, name) != getattr(self._before_latest, name):
                self.made.append(Change(generation, name, getattr(self.current, name)))


def checked_change(settings: Settings, name: str, value: object) -> tuple[str, Any]:
    setting = setting_named(name)
    if not setting.live:
        raise InputError(f"{setting.key} cannot change during a run. Start a new one.")
    if not settings.applies(setting.name):
        raise InputError(f"{setting.key} plays no part in the algorithm {settings.algorithm}.")
    return setting.name, setting.read(value)


class Checkpoints:
    """A bounded number of them: when there are too many, every second one goes."""

    def __init__(self) -> None:
        self.kept: list[tuple[int, Any, int]] = []  # generation, state, bytes
        self.spacing = 32

    def offer(self, search: Search) -> None:
        if search.generation < (self.kept[-1][0] if self.kept else 0) + self.spacing:
            return
        self.kept.append((search.generation, *search.checkpoint()))
        too_large = sum(size for *_, size in self.kept) > _CHECKPOINT_BYTES
        if too_large or len(self.kept) > _MOST_CHECKPOINTS:
            self.kept = self.kept[1::2]
            self.spacing = max(2 * self.spacing, search.generation // _MOST_CHECKPOINTS)

    def before(self, generation: int) -> "Checkpoints":
        earlier = Checkpoints()
        earlier.kept = [checkpoint for checkpoint in self.kept if checkpoint[0] < generation]
        return earlier
