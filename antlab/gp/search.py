"""What every algorithm offers to `Evolution`."""

from abc import ABC, abstractmethod
from threading import Event
from typing import Any

import numpy as np

from antlab.arrays import Floats
from antlab.gp.generation import Champion, new_champion
from antlab.gp.population import Brood
from antlab.settings import Settings

# Ant steps in one call of a kernel. Python looks for a stop between calls, and a call of some
# milliseconds makes its cost small.
STEPS_A_CALL = 20_000_000


class Search(ABC):
    brood: Brood  # the population
    elders: Brood  # the generation that `brood.parents` points into

    def __init__(self, settings: Settings, size_limit: int) -> None:
        self.generation = 0
        self.individuals = 0
        self.champion: Champion = new_champion(size_limit)
        self.rng = np.zeros(1, np.uint64)
        self.steps = sum(trail.steps for trail in settings.trails)

    @property
    @abstractmethod
    def evaluations(self) -> int:
        """Ants put on a trail so far."""

    @abstractmethod
    def advance(self, settings: Settings, figures: Floats, stop: Event) -> int:
        """Make up to a generation for each row of `figures`, for some tens of milliseconds.

        Returns how many were made: none only if `stop` was set, which leaves the run as it was.
        """

    @abstractmethod
    def checkpoint(self) -> tuple[Any, int]:
        """A copy of what the run needs to go on from here, and its size in bytes."""

    @abstractmethod
    def restore(self, checkpoint: Any) -> None: ...
