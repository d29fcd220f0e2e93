"""What every algorithm offers to `Evolution`, and what every problem offers to an algorithm."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from threading import Event
from typing import TYPE_CHECKING, Any, NamedTuple

from antlab.arrays import Floats, Indices
from antlab.compiler.watch import Watch
from antlab.gp.champion import Champion
from antlab.gp.generation import Generation
from antlab.gp.loop import GENERATION, INDIVIDUALS

if TYPE_CHECKING:
    from antlab.settings import Settings

# Writes the children's errors and totals. Twins may take their parents'.
Score = Callable[[Watch, Any, Generation, Generation], None]


class Scoring(NamedTuple):
    score: Score
    scorer: Any  # the state that `score` is handed
    evaluations: Indices  # holds one count: of the programs really run
    count_steps: Score | None = None  # writes the children's tie-breaks
    kept_alive: object = None  # a function of which the scorer holds only the handle


class Births(NamedTuple):
    """The children's origins point into `parents`. Before `first` they are the elite."""

    children: Generation
    parents: Generation
    picks: Indices  # two parents for each of the others
    first: int

    def copy(self) -> "Births":
        return Births(self.children.copy(), self.parents.copy(), self.picks.copy(), self.first)


class Search(ABC):
    population: Generation
    champion: Champion
    newcomers: tuple[Any, ...] = ()  # programs for the next generation
    progress: Indices  # the last GENERATION that is whole, and the INDIVIDUALS made by then

    @property
    def generation(self) -> int:
        return int(self.progress[GENERATION])

    @property
    def individuals(self) -> int:
        return int(self.progress[INDIVIDUALS])

    @property
    def evaluations(self) -> int:
        """Unless a search knows better, a program that is made twice counts twice."""
        return self.individuals

    @property
    def births(self) -> Births | None:
        """How the latest generation came about, where that is known."""
        return None

    @property
    def is_spoilt(self) -> bool:
        """Whether a generation that was cut short has left a mark, which must be undone."""
        return False

    @abstractmethod
    def advance(self, settings: "Settings", figures: Floats, stop: Event) -> None:
        """Make up to a generation for each row of `figures`, for some milliseconds.

        If `stop` is set it may raise InterruptedError, which leaves the run at a whole generation.
        """

    @abstractmethod
    def checkpoint(self) -> tuple[Any, int]:
        """A copy of what the run needs to go on from here, and its size in bytes."""

    @abstractmethod
    def restore(self, checkpoint: Any) -> None: ...
