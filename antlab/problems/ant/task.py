"""The ant as a problem."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from antlab.problems.ant.primitives import ANT
from antlab.problems.ant.trail import Trail
from antlab.problems.task import Task, Words

if TYPE_CHECKING:
    from antlab.gp.search import Scoring

_GOAL = "Evolve an ant that eats all the food before its steps run out."


@dataclass(frozen=True, repr=False)
class AntTask(Task):
    trails: tuple[Trail, ...]
    graded: bool = False  # each trail is a case, and not each pellet

    name = "ant"
    primitives = ANT
    usual_functions = ("if-food-ahead", "progn2", "progn3")
    is_ant = marks_live = True

    @property
    def cases(self) -> int:
        return len(self.trails) if self.graded else self.most_error

    @property
    def cases_overlap(self) -> bool:
        return not self.graded  # most ants eat the first pellets of a trail, and then get lost

    @property
    def most_error(self) -> int:
        return sum(len(trail.food) for trail in self.trails)

    @property
    def words(self) -> Words:
        return Words("ant", "trail" if self.graded else "pellet", "food remaining", "left", _GOAL)

    def scoring(
        self, population: int, size_limit: int, shortcuts: bool = True, threads: int = 1
    ) -> "Scoring":
        from antlab.problems.ant.scoring import ant_scoring

        return ant_scoring(self.trails, population, size_limit, shortcuts, self.graded, threads)
