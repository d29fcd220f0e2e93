"""The population view: every individual of the generation on show."""

import asyncio
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid, Horizontal, Vertical
from textual.geometry import Size
from textual.widgets import Footer, Static

from antlab.problems.ant.trail import Trail
from antlab.tui.lab.error_picture import ErrorPicture
from antlab.tui.lab.roster import Roster, RosterList, RosterView
from antlab.tui.lab.session import Session
from antlab.tui.lab.view import RunView
from antlab.tui.lab.walker import Walker
from antlab.tui.terminal import key
from antlab.tui.widgets.bar import ScreenBar
from antlab.tui.widgets.drawing import Lines
from antlab.tui.widgets.grid import TrailGrid
from antlab.tui.widgets.tree import ProgramTree

if TYPE_CHECKING:
    from antlab.evolution import Population

_LIST_WIDTH, _PICTURE_WIDTH = 39, 60  # the least


class PopulationScreen(RunView):
    HELP = """
Left is the food remaining, Off the share of nodes that choosers switch off, and Copies the number \
of ants with this very tree. Click a heading to sort by it.

In the picture each line is an ant and each column a pellet, the most eaten first; it is lit where \
the ant eats it. Clusters are numbered down the side, the best first. A specialist is a lit patch \
to the right of a dark one.
"""
    AUTO_FOCUS = "RosterList"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("k", "sort", "Sort by the next column", "Sort"),
        key("K", "reverse", "Reverse the order"),
        key("x", "picture", "Picture of errors, or list", "Picture"),
        key("h", "shade", "Shade pellets by eaters", "Shade"),
        key("t", "next_trail", "Next training trail"),
        key("v,enter", "replay", "Replay this ant", "Replay"),
        key("full_stop", "step(1)", "Next generation"),
        key("comma", "step(-1)", "Previous generation"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.program_tree = ProgramTree(classes="panel")
        self.program_tree.can_focus = False
        self.walker, self.list, self.picture = (
            Walker(self.program_tree),
            RosterList(),
            ErrorPicture(),
        )
        self._state = Lines()
        self._population: Population | None = None
        self._trail_number = 0

    def compose(self) -> ComposeResult:
        self.list.border_title, self.program_tree.border_title = "Ants", "Program"
        self.picture.border_title = "Who eats what"
        self.picture.border_subtitle = "↓ ants, by cluster · → pellets, the most eaten first"
        yield ScreenBar()
        with Horizontal(id="header"):
            yield self._state
        with Horizontal():
            with Grid(id="ant"):
                with Vertical(id="left"):
                    yield self.walker
                    yield Static(id="legend")
                yield self.list
                yield self.program_tree
            yield self.picture
        yield Footer(compact=True, show_command_palette=False)

    def on_screen_suspend(self) -> None:
        self.walker.walk(False)

    def on_resize(self) -> None:
        self.paint_soon()

    def on_trail_grid_rescaled(self) -> None:
        legend = self.walker.grid.legend()
        if len(legend) > self.walker.grid.size.width:
            legend = Text(" ").join(legend.split("  "))
        self.query_one("#legend", Static).update(legend)

    def on_roster_view_chosen(self, event: RosterView.Chosen) -> None:
        for view in (self.list, self.picture):
            if not view.has_focus:  # the one with the keys may be further on already
                view.point_at(event.individual)
        self.paint_soon()

    def check_action(self, action: str, parameters: tuple[Any, ...]) -> bool | None:
        if action == "next_trail":
            return bool(self._population and len(self._population.settings.trails) > 1)
        return super().check_action(action, parameters)

    def action_sort(self) -> None:
        self.list.sort_by_next()

    def action_reverse(self) -> None:
        self.list.sort_by(self.list.column, not self.list.descending)

    def action_picture(self) -> None:
        self.toggle_class("picture")
        self.set_focus(self.picture if self.has_class("picture") else self.list)

    def action_shade(self) -> None:
        self.toggle_class("shaded")
        self.paint_soon()

    def action_next_trail(self) -> None:
        self._trail_number += 1
        self.paint_soon()

    def action_replay(self) -> None:
        if roster := self.list.roster:
            settings = roster.population.settings
            program = roster.population.program(self.list.individual)
            self.session.app.replay([program], [*settings.trails, *settings.test_trails])

    @work(exclusive=True, group="roster")
    async def _read(self, population: "Population") -> None:
        roster = await asyncio.to_thread(Roster.of, population)
        self.picture.show(roster)
        self.list.show(roster)
        self.picture.point_at(self.list.individual)
        self.paint_soon()

    def paint(self) -> None:
        if not self.session.run:
            return
        if (population := self.session.run.snapshot.population) is not self._population:
            self._population = population
            self._read(population)
        trails = population.settings.trails
        number = self._trail_number % len(trails)
        self._fit(trails[number])
        if not (roster := self.list.roster):
            return
        self._describe(roster)
        shares = None
        if self.has_class("shaded") and roster.eats is not None:
            first = sum(len(trail.food) for trail in trails[:number])
            shares = roster.eats[:, first : first + len(trails[number].food)].mean(axis=0)
        program = roster.population.program(self.list.individual)
        if roster.population is population:
            self.session.choose(self.list.individual)
        self.walker.show(program, trails[number], "", hurry=True)
        self.walker.shade(shares)
        self.walker.walk(self.is_active)

    def _describe(self, roster: Roster) -> None:
        population, sampled = roster.population, int((roster.clusters > 0).sum())
        counts = f" · {len(population):,} ants · {roster.clusters.max():,} clusters"
        if sampled < len(population):
            counts += f" in a sample of {sampled:,}"
        else:
            counts += f" · {population.distinct_errors:,} error vectors"
        self._state.show([(f"Generation {population.generation:,}", "strong"), (counts, "muted")])

    def _fit(self, trail: Trail) -> None:
        width, height = self.size
        room = Size(max(32, min(width - _LIST_WIDTH - 9, max(64, trail.width))), max(1, height - 5))
        board = TrailGrid.best_size(trail, room)
        left, top = max(32, board.width) + 2, max(16, board.height) + 3
        tall, wide = height - top >= 12, width - left - _LIST_WIDTH >= _PICTURE_WIDTH
        self.set_class(tall, "tall")
        self.set_class(wide, "wide")
        panels = self.query_one("#ant").styles
        panels.grid_columns, panels.grid_rows = f"{left} 1fr", f"{top} 1fr" if tall else "6fr 5fr"
        panels.width = left + _LIST_WIDTH if wide else "1fr"
