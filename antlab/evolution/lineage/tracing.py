"""An individual's lineage: the line of its first parents, and the origin of each of its nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from threading import Event as Stop
from typing import Any

import numpy as np

from antlab.arrays import Indices
from antlab.evolution.bench import Bench
from antlab.evolution.lineage.origins import Origin, OriginSearch
from antlab.evolution.lineage.rerun import Rerun
from antlab.evolution.lineage.steps import Outcome, Step
from antlab.evolution.schedule import Change
from antlab.gp.generation import DONOR, PARENT
from antlab.program import Program
from antlab.settings import Settings


@dataclass(frozen=True, repr=False)
class Lineage(Sequence[Step]):
    """A sequence of steps: one for each generation of the first-parent line, oldest first."""

    settings: Settings
    changes: tuple[Change, ...]
    steps: tuple[Step, ...]
    origins: tuple[Origin, ...] = field(hash=False)  # by node of the program

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, index: Any) -> Any:
        return self.steps[index]

    def __repr__(self) -> str:
        first, last = self.steps[0].generation, self.steps[-1].generation
        return f"<Lineage of seed {self.settings.seed}: generations {first:,} to {last:,}>"

    def __str__(self) -> str:
        from antlab.evolution.lineage.story import story

        return "\n".join(story(self))

    @property
    def program(self) -> Program:
        return self.steps[-1].program

    @cached_property
    def bests(self) -> tuple[Step, ...]:
        """The first step, and each with less error than all before it."""
        found = [self.steps[0]]
        for step in self.steps:
            if step.error < found[-1].error:
                found.append(step)
        return tuple(found)

    @property
    def milestones(self) -> tuple[Step, ...]:
        """The steps that mattered: the bests, and the last."""
        return self.bests + self.steps[-1:] * (self.bests[-1] is not self.steps[-1])

    def ancestors(self, stop: Stop | None = None) -> Iterator[Step]:
        """The whole ancestry through both parents, oldest first. It is made as it is read."""
        last, rerun = self.steps[-1], Rerun(self.settings, self.changes, stop)
        beginning, _ = rerun.search.bookmark()
        by_generation: list[Indices] = []
        places = np.array([last.place])
        for generation in rerun.rewinding(last.generation):
            by_generation.append(places)
            survivors = rerun.search.survivors
            rerun.advance_to(generation)
            if births := rerun.search.births:
                parents = births.children.origins[places][:, [PARENT, DONOR]]
                places = np.unique(survivors[parents[parents >= 0]]).astype(np.int32)
        rerun.search.return_to(beginning)
        bench = Bench(self.settings, stop=stop)
        while by_generation:
            outcomes: dict[Program, Outcome] = {}
            steps = rerun.births(by_generation.pop().tolist(), outcomes).values()
            outcomes |= bench.outcomes(program for step in steps for program in step.programs)
            yield from steps

    def figure(self) -> Any:
        """A Matplotlib figure of the line's errors, and of when each node arose."""
        from antlab.pictures.lineage import lineage_figure

        return lineage_figure(self)


def trace_lineage(
    settings: Settings,
    changes: tuple[Change, ...],
    generation: int,
    place: int,
    program: Program | None = None,
    *,
    is_member: bool = False,
    stop: Stop | None = None,
) -> Lineage:
    """Of the child at `place` or, if it `is_member`, of that member of the population.

    The two differ under `plus`. The rerun must come to `program`, if that is given.
    """
    rerun, bench = Rerun(settings, changes, stop), Bench(settings, stop=stop)
    outcomes: dict[Program, Outcome] = {}
    line: list[Step] = []
    wanted: int | None = place
    search = None
    for _ in rerun.rewinding(generation):
        if is_member and not line:
            wanted = int(rerun.peek()[place])
        places = (search.places if search else set()) | ({wanted} if wanted is not None else set())
        if not places:
            break
        births = rerun.births(places, outcomes)
        if wanted is not None:
            step = births[wanted]
            if program and not _is_same(step.program, program, settings.forget_inactive):
                raise rerun.refusal()
            line.append(step)
            wanted, program = step.parent_place, step.parent
        if not search:
            search = OriginSearch(line[0].program, line[0].place, bench.running(line[0].program))
        search.step_back(births)
    assert search
    outcomes |= bench.outcomes(program for step in line for program in step.programs)
    return Lineage(settings, changes, tuple(reversed(line)), tuple(search.origins))


def _is_same(born: Program, bred: Program, forgets: bool) -> bool:
    if born == bred or not forgets or born.size != bred.size:
        return born == bred
    return all(
        a == b or off for a, b, off in zip(born.genes, bred.genes, born.inactive, strict=True)
    )
