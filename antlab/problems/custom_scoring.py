"""Scores a generation with a user's function, calling it only for programs that it has not met."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from antlab.arrays import Floats
from antlab.compiler.watch import Watch, look_in
from antlab.gp.generation import Generation
from antlab.gp.search import Scoring
from antlab.problems.custom import ONE_AT_A_TIME, CustomTask
from antlab.program import Program

_BYTES_REMEMBERED = 32_000_000


@contextmanager
def _alone(watch: Watch) -> Iterator[None]:
    while not ONE_AT_A_TIME.acquire(timeout=0.1):
        look_in(watch)
    try:
        yield
    finally:
        ONE_AT_A_TIME.release()


def custom_scoring(task: CustomTask, shortcuts: bool) -> Scoring:
    known: dict[bytes, Floats] = {}
    evaluations, primitives, cases, held = np.zeros(1, np.int64), task.primitives, task.cases, 0

    def score(watch: Watch, _: None, children: Generation, parents: Generation) -> None:
        nonlocal held
        trees, errors = children.trees(), children.errors.view(np.float64)
        if held > _BYTES_REMEMBERED:
            known.clear()
            held = 0
        # Overflow and division by zero are what evolved programs do, and give the worst error.
        with _alone(watch), np.errstate(all="ignore"):
            for child, tree in enumerate(trees):
                if (row := known.get(tree) if shortcuts else None) is None:
                    look_in(watch)
                    row = task.errors_of(program := Program.sound(tree, primitives))
                    if len(row) != cases:
                        what = (
                            f"{len(row):,} errors, and for {primitives.names[0]} it gave {cases:,}."
                        )
                        raise task.refusal(program, what)
                    known[tree] = row = row.astype(np.float64)  # a copy, should the user reuse it
                    held, evaluations[0] = held + len(tree) + 8 * cases + 200, evaluations[0] + 1
                errors[child] = row
            if (errors < 0).any():
                child, case = np.argwhere(errors < 0)[0]
                what = f"the error {errors[child, case]:g}. An error is 0 or more."
                raise task.refusal(Program.sound(trees[child], primitives), what)
            errors[np.isnan(errors)] = np.inf
            errors += 0.0  # equal errors must have equal bits, and -0 has not
            errors.sum(axis=1, out=children.totals)

    return Scoring(score, None, evaluations)
