"""Counts the members of the first generation that still have descendants, by either parent."""

from threading import Event, Lock
from typing import TYPE_CHECKING, Any

import numpy as np

from antlab.arrays import Indices
from antlab.evolution.schedule import Change
from antlab.gp.generation import DONOR, PARENT, Generation
from antlab.settings import Settings

if TYPE_CHECKING:
    from antlab.evolution.lineage.rerun import Rerun


class Pedigree:
    """Who descends from whom, kept only for those who have descendants in the last generation."""

    def __init__(self, founders: int) -> None:
        self.founders = founders
        # By generation from the second: each one's two parents, as rows of the layer before, or -1.
        self._layers: list[Indices] = []

    def add(self, parents: Indices) -> None:
        """Drop those who are left childless, going back until a generation loses nobody."""
        layers = self._layers
        layers.append(parents.astype(np.int32))
        for depth in reversed(range(len(layers))):
            count = len(layers[depth - 1]) if depth else self.founders
            has_child = np.zeros(count + 1, bool)  # the last stands for -1
            has_child[layers[depth]] = True
            rows = has_child.cumsum(dtype=np.int32) - 1
            kept, rows[-1] = int(np.count_nonzero(has_child[:-1])), -1
            if kept == count:
                return
            layers[depth] = rows[layers[depth]]
            if depth:
                layers[depth - 1] = layers[depth - 1][has_child[:-1]]
            else:
                self.founders = kept


class Founders:
    """A run's count. Generations that it was not asked about are made again, when needed."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._lock = settings, Lock()
        self._pedigree, self._counts = Pedigree(settings.population), [settings.population]
        self._rerun: Rerun | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Founders, (self._settings,)

    def count(
        self, changes: tuple[Change, ...], generation: int, members: Generation, stop: Event | None
    ) -> int:
        with self._lock:
            if len(self._counts) < generation - 1:
                self._catch_up(changes, generation, members, stop)
            elif len(self._counts) < generation:
                self._add(members)
            return self._counts[generation - 1]

    def _add(self, members: Generation) -> None:
        self._pedigree.add(members.origins[:, [PARENT, DONOR]])
        self._counts.append(self._pedigree.founders)

    def _catch_up(
        self, changes: tuple[Change, ...], generation: int, members: Generation, stop: Event | None
    ) -> None:
        from antlab.evolution.lineage.rerun import Rerun

        rerun = self._rerun = self._rerun or Rerun(self._settings, changes)
        rerun.follow(changes)
        rerun.stop = stop or Event()
        try:
            while len(self._counts) < generation:
                rerun.advance_to(len(self._counts) + 1)
                self._add(rerun.search.population)
        except BaseException:
            self._rerun = None  # a user's function may remember a generation that was cut short
            raise
        if not np.array_equal(rerun.search.population.origins[:, :2], members.origins[:, :2]):
            raise rerun.refusal()
