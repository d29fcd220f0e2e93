"""Walks an ant on a grid, with its program lit in step."""

import asyncio
import time
from typing import TYPE_CHECKING

from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical

from antlab.errors import printable
from antlab.problems.ant.trail import Trail
from antlab.program import Program
from antlab.tui.dialogs import plain
from antlab.tui.widgets.drawing import Caption, Row
from antlab.tui.widgets.grid import TrailGrid
from antlab.tui.widgets.tree import ProgramTree

if TYPE_CHECKING:
    from antlab.arrays import Floats
    from antlab.problems.ant.traces import Trace

_STEPS_A_SECOND = 15
_SHORTEST_WALK = 1.0  # seconds, before a better ant takes over


class Walker(Vertical):
    """The walk keeps its own pace, and stays at its end. `tree` is laid out elsewhere."""

    def __init__(self, tree: ProgramTree) -> None:
        super().__init__()
        self.grid, self.program_tree = TrailGrid(classes="panel"), tree
        self._caption = Caption()
        self._wanted: tuple[Program | None, Trail, str] | None = None
        self._walking, self._began = True, 0.0
        self._wish = asyncio.Event()
        self._hurry = False
        self._shares: Floats | None = None

    def compose(self) -> ComposeResult:
        yield self.grid
        yield self._caption

    def on_mount(self) -> None:
        self._timer = self.set_interval(1 / _STEPS_A_SECOND, self._step, pause=True)
        self._follow_wishes()

    @property
    def settled(self) -> bool:
        """Whether the ant on show is the one last asked for."""
        trace = self.grid.trace
        return bool(trace and self._wanted and (trace.program, trace.trail) == self._wanted[:2])

    def show(self, program: Program | None, trail: Trail, role: str, *, hurry: bool) -> None:
        """Without `hurry`, an ant that has only just set off gets its moment first."""
        if (program, trail, role) != self._wanted or (hurry and not self.settled):
            self._wanted, self._hurry = (program, trail, role), hurry
            self._wish.set()

    def shade(self, shares: "Floats | None") -> None:
        """Shade the pellets of the trail last asked for."""
        self._shares = shares
        if self._wanted and self.grid.trail == self._wanted[1]:
            self.grid.shade(shares)
            self.post_message(TrailGrid.Rescaled())  # for the legend

    def walk(self, walking: bool) -> None:
        self._walking, trace = walking, self.grid.trace
        under_way = walking and trace and self.grid.step < trace.steps
        self._timer.resume() if under_way else self._timer.pause()

    @work
    async def _follow_wishes(self) -> None:
        while await self._wish.wait():
            while not self._hurry and time.monotonic() < self._began + _SHORTEST_WALK:
                await asyncio.sleep(0.05)
            self._wish.clear()
            assert self._wanted
            program, trail, role = self._wanted
            self.grid.border_title = plain(f"{printable(trail.name)}{role}")
            if program is None:
                self.grid.show(trail)
                continue
            trace = self.grid.trace
            if not trace or (trace.program, trace.trail) != (program, trail):
                self._set_off(await asyncio.to_thread(_trace, program, trail))

    def _set_off(self, trace: "Trace") -> None:
        self._began = time.monotonic()
        self.grid.show(trace)
        program, tree = trace.program, self.program_tree
        tree.show(program, trace.visits)
        tree.border_subtitle = plain(f"size {program.size:,} · depth {program.depth:,}")
        self.shade(self._shares)
        self._describe(trace)
        self.walk(self._walking)

    def _step(self) -> None:
        if trace := self.grid.trace:
            self.grid.step += 1
            self._describe(trace)
            self.walk(self._walking)

    def _describe(self, trace: "Trace") -> None:
        step = self.grid.step
        self.program_tree.running = int(trace.actors[step]) if step < trace.steps else None
        eaten = int(((trace.meals > 0) & (trace.meals <= step)).sum())
        left = len(trace.meals) - eaten
        food: Row = [(" · ", "muted"), (f"{eaten:,}", "strong"), (" eaten · ", "muted")]
        food += [(f"{left:,}", "strong"), (" left", "muted")]
        brief: Row = [("step ", "muted"), (f"{step:,}", "strong")]
        full: Row = [*brief, (f" of {trace.steps:,}", "muted")]
        ending: Row = [(f" · {trace.score.remaining:,} at the end", "muted")]
        self._caption.show(full + food + ending, full + food, brief + food, food[1:])


def _trace(program: Program, trail: Trail) -> "Trace":
    from antlab.problems.ant.traces import trace

    return trace(program, trail)
