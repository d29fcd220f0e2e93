"""Makes a run again, forwards or backwards, and watches chosen individuals being born."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from threading import Event as Stop
from typing import Any

import numpy as np

from antlab.arrays import Indices
from antlab.error import DifferentRunError, InputError
from antlab.evolution.gp_search import GeneticProgramming
from antlab.evolution.lineage.alignment import changed_subtree
from antlab.evolution.lineage.steps import CROSSOVER, FOUNDER, INJECTED, USER, Event, Outcomes, Step
from antlab.evolution.schedule import Change, Schedule
from antlab.gp.announcing import OPERATORS
from antlab.gp.generation import MUTATIONS, Generation
from antlab.gp.trees import unpack
from antlab.program import Program
from antlab.settings import Settings

_BOOKMARK_BYTES = 32_000_000  # for each level of `rewinding`
_LEAST_BOOKMARKS, _MOST_BOOKMARKS = 4, 1_024
_GENERATIONS_A_CALL = 4_096


class Rerun:
    """It goes wherever it is told, whatever would have ended the run."""

    def __init__(
        self, settings: Settings, changes: Iterable[Change], stop: Stop | None = None
    ) -> None:
        if settings.algorithm != "gp":
            raise InputError(
                f"only gp records parents, and this run's algorithm is {settings.algorithm}."
            )
        self.settings, self.stop = settings, stop or Stop()
        self.search = GeneticProgramming(settings, shortcuts=True)
        self._primitives = settings.task.primitives
        self._known: dict[bytes, Program] = {}  # so that a tree met again keeps what it worked out
        self._figures = np.empty((_GENERATIONS_A_CALL, 3))
        self.follow(changes)

    def follow(self, changes: Iterable[Change]) -> None:
        """Take up the run's changes, of which there may be more by now."""
        schedule = Schedule(self.settings, changes)
        self._turns = sorted({1, *(change.generation for change in schedule.coming)})
        self._plans = []
        for turn in self._turns:
            schedule.reach(turn)
            self._plans.append((schedule.current, schedule.newcomers(turn)))

    def advance_to(self, generation: int) -> None:
        search = self.search
        while (made := search.generation) < generation:
            if self.stop.is_set():
                raise InterruptedError("the work was stopped")
            stretch = bisect_right(self._turns, made + 1) - 1
            settings, newcomers = self._plans[stretch]
            search.newcomers = newcomers if self._turns[stretch] == made + 1 else ()
            end = min([generation, *(turn - 1 for turn in self._turns[stretch + 1 : stretch + 2])])
            search.advance(settings, self._figures[: end - made], self.stop)

    def rewinding(self, last: int) -> Iterator[int]:
        """Count down from `last`, standing each time just before that generation is bred.

        It goes forwards once, leaving as many bookmarks as memory allows, and then does the same
        within each stretch between two of them, the latest first.
        """
        search, first, spacing = self.search, self.search.generation, 1
        bookmarks: list[tuple[int, Any, int]] = [(first, *search.bookmark())]
        held = 0
        while (due := bookmarks[-1][0] + spacing) < last:
            if len(bookmarks) >= (_LEAST_BOOKMARKS if held > _BOOKMARK_BYTES else _MOST_BOOKMARKS):
                bookmarks, spacing = bookmarks[::2], 2 * spacing
                held = sum(size for *_, size in bookmarks)
                due = max(search.generation + 1, bookmarks[-1][0] + spacing)
                if due >= last:
                    break
            self.advance_to(due)
            bookmarks.append((due, *search.bookmark()))
            held += bookmarks[-1][2]
        while bookmarks:
            start, bookmark, _ = bookmarks.pop()
            search.return_to(bookmark)
            if start + 1 == last:
                yield last
            else:
                yield from self.rewinding(last)
            last = start

    def peek(self) -> Indices:
        """For each member of the next generation, its place among the children."""
        bookmark, _ = self.search.bookmark()
        self.advance_to(self.search.generation + 1)
        places = self.search.survivors
        self.search.return_to(bookmark)
        return places

    def births(self, places: Collection[int], outcomes: Outcomes) -> dict[int, Step]:
        """Breed the next generation, and tell how the children at `places` came about."""
        search, parents_places = self.search, self.search.survivors
        # By child, each mutation: the tree before it, the operator and the node.
        seen: dict[int, list[tuple[Program, str, int | None]]] = {place: [] for place in places}

        def witness(child: int, operator: int, node: int) -> None:
            seen[child].append((self._program(search.unfinished, child), OPERATORS[operator], node))

        def before_mutating(children: Generation, chosen: Indices) -> None:
            for child in seen.keys() & chosen.tolist():
                seen[child].append((self._program(children, child), USER, None))

        search.witnessed = np.zeros(len(search.unfinished.totals), np.uint8)
        search.witnessed[list(places)] = True
        search.witness, search.users.before_mutating = witness, before_mutating
        if len(self._known) > 4_096:
            self._known.clear()
        try:
            self.advance_to(search.generation + 1)
        finally:
            search.witness = search.users.before_mutating = None
        return {
            place: self._step(place, mutations, parents_places, outcomes)
            for place, mutations in seen.items()
        }

    def _step(
        self,
        place: int,
        mutations: list[tuple[Program, str, int | None]],
        parents_places: Indices,
        outcomes: Outcomes,
    ) -> Step:
        generation, births = self.search.generation, self.search.births
        children = births.children if births else self.search.population
        program = self._program(children, place)
        first, second, point, cut = children.origins[place, :MUTATIONS].tolist()
        if not births or first < 0:
            given = len(self.settings.first_programs + self._plans[0][1])
            is_drawn = not births and place < len(children.totals) - given
            return Step(generation, place, program, outcomes, FOUNDER if is_drawn else INJECTED)
        parent, events = self._program(births.parents, first), []
        trees = [*(before for before, _, _ in mutations), program]
        if second >= 0:
            donor = self._program(births.parents, second)
            node = point if point >= 0 else changed_subtree(parent, trees[0])
            known_cut = cut if cut >= 0 else None
            events.append(Event(CROSSOVER, node, parent, trees[0], outcomes, donor, known_cut))
        for (before, operator, at), after in zip(mutations, trees[1:], strict=True):
            node = changed_subtree(before, after) if at is None else at
            events.append(Event(operator, node, before, after, outcomes))
        places = int(parents_places[first]), int(parents_places[second]) if second >= 0 else None
        return Step(generation, place, program, outcomes, None, parent, *places, tuple(events))

    def _program(self, among: Generation, place: int) -> Program:
        genes = unpack(among.nodes, int(among.starts[place]))
        if genes not in self._known:
            self._known[genes] = Program.sound(genes, self._primitives)
        return self._known[genes]

    def refusal(self) -> DifferentRunError:
        cause = "its settings and seed do not lead to this program."
        if names := ", ".join({str(c): 0 for plan, _ in self._plans for c in plan.code.values()}):
            cause = (
                f"{names} gave other results this time. "
                "Draw only from rng, and keep what lasts in memory."
            )
        return DifferentRunError(f"the run does not repeat: {cause}")
