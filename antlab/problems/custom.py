"""A user's own problem, in plain Python."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from numbers import Integral
from threading import RLock
from typing import TYPE_CHECKING, Any

from antlab import limits
from antlab.error import InputError, quoted
from antlab.gp.primitives import NEUTRAL, Primitives
from antlab.problems.task import Task, Words
from antlab.program import Program
from antlab.program.notation import check_name
from antlab.user_code import UserCode

if TYPE_CHECKING:
    from antlab.arrays import Floats
    from antlab.gp.search import Scoring

# Runs on several threads take turns, since a user's function may well keep one simulator.
ONE_AT_A_TIME = RLock()


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """`primitives` gives each name's number of arguments, and `errors` scores a program.

    `errors(program)` returns a number for each case, 0 where it is solved, and the same numbers
    whenever it is given the same program. For the neutral series, `neutral` names the terminal
    that stands for nothing and the function that joins two branches.
    """

    primitives: Mapping[str, int]
    errors: Callable[[Program], Any]
    _: KW_ONLY
    neutral: tuple[str, str] | None = None
    _table: Primitives = field(init=False)

    def __post_init__(self) -> None:
        arities = self.primitives
        if not isinstance(arities, Mapping):
            raise InputError('primitives gives each name its arity, as in {"add": 2, "x": 0}.')
        if not callable(self.errors):
            raise InputError("errors must be a function from a program to its errors.")
        limits.check("the number of primitives", len(arities), limits.PRIMITIVES)
        for name, arity in arities.items():
            if not isinstance(name, str) or name == NEUTRAL:
                raise InputError(f"{quoted(name)} cannot be the name of a primitive.")
            check_name(name)
            if not isinstance(arity, Integral) or not 0 <= int(arity) <= limits.ARITY:
                raise InputError(
                    f"{name} takes {quoted(arity)} arguments. Give 0 to {limits.ARITY}."
                )
        if not any(arities.values()) or all(arities.values()):
            raise InputError("a problem needs a terminal, of arity 0, and a function.")
        pair = tuple(self.neutral or ())
        if pair and [arities.get(name) for name in pair] != [0, 2]:
            raise InputError(
                'neutral names a terminal and a function of two, as in ("zero", "add").'
            )
        nothing, join = pair or (None, None)
        table = Primitives.of({name: int(arity) for name, arity in arities.items()}, nothing, join)
        object.__setattr__(self, "_table", table)

    def parse(self, text: str) -> Program:
        from antlab.program import parse

        return parse(text, self._table)

    def __repr__(self) -> str:
        return f"<Problem of {len(self.primitives)} primitives>"


@dataclass(frozen=True, repr=False)
class CustomTask(Task):
    """Making one runs the user's file."""

    code: UserCode
    problem: Problem

    graded, has_whole_errors, most_error = True, False, float("inf")
    words = Words(
        "program", "case", "error", "error", "Evolve a program with no error on any case."
    )

    @classmethod
    def loaded(cls, code: UserCode) -> "CustomTask":
        problem = code.load()
        if not isinstance(problem, Problem):
            raise InputError(f"{code} is not an antlab.Problem.")
        return cls(code, problem)

    @property
    def name(self) -> str:
        return str(self.code)

    @property
    def primitives(self) -> Primitives:
        return self.problem._table

    @property
    def usual_functions(self) -> tuple[str, ...]:
        return tuple(self.primitives.names[code] for code in self.primitives.functions)

    @cached_property
    def cases(self) -> int:
        """As many as the simplest program has errors."""
        with ONE_AT_A_TIME:
            count = len(self.errors_of(Program.sound(bytes(1), self.primitives)))
        if not count:
            raise InputError(f"{self.code} gave no errors. It needs at least one case.")
        limits.check("the number of cases", count, limits.CASES)
        return count

    def errors_of(self, program: Program) -> "Floats":
        """As the user's function gives them. It never meets neut-progn."""
        import numpy as np

        if self.primitives.neutral in program.genes:
            program = program.without_neutral()
        given = self.code.guarded(self.problem.errors, program)
        try:
            errors = np.asarray(given)
        except ValueError:
            errors = np.asarray(None)
        if errors.dtype.kind == "O" and errors.ndim == 1:  # such as whole numbers past 64 bits
            errors = np.array([_as_float(error) for error in errors])
        if errors.dtype.kind not in "biuf" or errors.ndim > 1:
            raise self.refusal(program, f"{quoted(given)}. It must give a number for each case.")
        return errors.reshape(-1)

    def refusal(self, program: Program, what: str) -> InputError:
        return InputError(f"for {quoted(str(program))}, {self.code} gave {what}")

    def scoring(
        self, population: int, size_limit: int, shortcuts: bool = True, threads: int = 1
    ) -> "Scoring":
        from antlab.problems.custom_scoring import custom_scoring

        return custom_scoring(self, shortcuts)


def _as_float(error: Any) -> Any:
    try:
        return float(error) if hasattr(error, "__float__") else error
    except OverflowError:
        return float("inf") if error > 0 else float("-inf")
