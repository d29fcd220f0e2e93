"""What a run keeps of its past: its history, checkpoints to rewind to, and checksums."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from antlab.arrays import Floats
from antlab.error import DifferentRunError
from antlab.evolution.snapshot import History
from antlab.gp.search import Search
from antlab.gp.trees import genes_of
from antlab.settings import Settings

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


class Checkpoints:
    """A bounded number of them: when there are too many, every second one goes."""

    def __init__(self) -> None:
        self.kept: list[tuple[int, Any, int]] = []  # generation, state, bytes
        self.spacing = 32

    def offer(self, search: Search) -> None:
        if search.generation < (self.kept[-1][0] if self.kept else 0) + self.spacing:
            return
        population = search.population
        size = population.starts[-1] * population.nodes.itemsize + population.errors.nbytes
        if size > _CHECKPOINT_BYTES:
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


class Checksums:
    """With users' code, one for each generation, and those that a fork is `expected` to repeat."""

    def __init__(self) -> None:
        self.noted: dict[int, int] = {}
        self.expected: dict[int, int] = {}

    def note(self, search: Search, settings: Settings) -> None:
        members, generation = search.population, search.generation
        genes = genes_of(members.nodes[: members.starts[-1]])
        self.noted[generation] = checksum = zlib.crc32(genes.tobytes() + members.fitness.tobytes())
        if self.expected.get(generation, checksum) != checksum:
            names = ", ".join(map(str, settings.code.values()))
            raise DifferentRunError(
                f"generation {generation:,} does not repeat: {names} gave other results this time. "
                "Draw only from rng, and keep what lasts in memory."
            )

    def for_fork(self, generation: int) -> "Checksums":
        forked = Checksums()
        forked.noted = {made: each for made, each in self.noted.items() if made <= generation}
        forked.expected = self.expected | self.noted
        return forked
