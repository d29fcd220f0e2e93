"""A truth table as a problem."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from antlab.gp.primitives import Primitives
from antlab.problems.task import Task, Words
from antlab.problems.truth_table.table import TruthTable

if TYPE_CHECKING:
    from antlab.gp.search import Scoring

FUNCTIONS = {"and": 2, "or": 2, "not": 1, "if": 3, "nand": 2, "nor": 2, "xor": 2}
_GOAL = "Evolve a program that gives the right output in every row of the table."


@dataclass(frozen=True, repr=False)
class TableTask(Task):
    table: TruthTable

    graded = False
    words = Words("program", "row", "rows wrong", "wrong", _GOAL)

    @property
    def name(self) -> str:
        return self.table.name

    @cached_property
    def primitives(self) -> Primitives:
        return Primitives.of(dict.fromkeys(self.table.inputs, 0) | FUNCTIONS, join="or")

    @property
    def usual_functions(self) -> tuple[str, ...]:
        return self.table.functions

    @property
    def cases(self) -> int:
        return self.table.rows

    most_error = cases

    def scoring(
        self, population: int, size_limit: int, shortcuts: bool = True, threads: int = 1
    ) -> "Scoring":
        from antlab.problems.truth_table.scoring import table_scoring

        return table_scoring(self.table, self.primitives, size_limit, shortcuts)
