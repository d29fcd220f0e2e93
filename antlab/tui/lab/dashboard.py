"""The first screen's panels: the best ant, the population's figures, the program, the controls."""

import asyncio
import math
from typing import TYPE_CHECKING

from textual import work
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.geometry import Size
from textual.widgets import Footer, Static

from antlab.problems.ant.trail import Trail
from antlab.program import Program
from antlab.settings import Settings
from antlab.tui.lab import wording
from antlab.tui.lab.controls import Controls
from antlab.tui.lab.live import PACES
from antlab.tui.lab.offers import Offers
from antlab.tui.lab.session import Session
from antlab.tui.lab.statistics import Statistics
from antlab.tui.lab.view import RunView
from antlab.tui.lab.walker import Walker
from antlab.tui.widgets.bar import ScreenBar
from antlab.tui.widgets.drawing import Lines
from antlab.tui.widgets.grid import TrailGrid
from antlab.tui.widgets.slider import Control, Slider
from antlab.tui.widgets.tree import ProgramTree

if TYPE_CHECKING:
    from antlab.problems.ant.traces import Score

_LEAST_LEFT, _LEAST_RIGHT, _THREE_COLUMNS = 34, 46, 96  # widths


class Dashboard(RunView):
    """Lays out and paints the panels. `LabScreen` adds what the keys do."""

    AUTO_FOCUS = "#mutation"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.program_tree = ProgramTree(classes="panel")
        self.program_tree.can_focus = False
        self.program_tree.border_title = "Best program"
        self.walker, self.controls = Walker(self.program_tree), Controls(session)
        self.statistics = Statistics()
        self.pace = Slider("Pace", PACES, _describe_pace, id="pace", label_width=4, value_width=6)
        self.charted = list(session.measures)  # more than fit, perhaps
        self.trail_number = 0
        self.scores: list[Score] = []  # of the best ant, on each of `wording.all_trails`
        self._state, self._details = Lines(id="state"), Lines(id="details", classes="panel")
        self._score_summary = Lines(id="scores")
        self._badge, self._offers = Static("antlab", id="name"), Offers()
        self._scored: tuple[Program, Settings] | None = None
        self._fitted: tuple[Size, int, int] | None = None
        self._run_shown: object = None

    def compose(self) -> ComposeResult:
        self.controls.border_title, self._details.border_title = "Controls", "Run"
        yield ScreenBar()
        with Horizontal(id="header"):
            yield self._state
            yield self._offers
            yield self.pace
        with Horizontal():
            with Vertical(id="left"):
                yield self.walker
                yield Static(id="legend")
                yield self.controls
                yield self._details
            with Container(id="right"):
                yield self.statistics
                with Vertical(id="program"):
                    yield self._score_summary
                    yield self.program_tree
                    yield Static(id="tree-legend")
        yield Footer(compact=True)

    @property
    def settled(self) -> bool:
        return super().settled and not any(w.group == "scores" for w in self.workers)

    def on_screen_resume(self) -> None:
        self.session.play(held=False)

    def on_screen_suspend(self) -> None:
        self.session.play(held=True)
        self.walker.walk(False)

    def on_resize(self) -> None:
        self.paint_soon()

    def on_trail_grid_rescaled(self) -> None:
        self.query_one("#legend", Static).update(self.walker.grid.legend(), layout=False)
        self.query_one("#tree-legend", Static).update(self.program_tree.legend(), layout=False)

    def on_control_moved(self, event: Control.Moved) -> None:
        if event.name == "pace":
            self.session.play(pace=event.value)
        elif self.session.run:
            self.session.run.seek(event.value)

    def paint(self) -> None:
        session, run = self.session, self.session.run
        self._state.show(wording.state(session))
        self._offers.display = ended = bool(run and run.ended and not session.waiting_for)
        self._badge.display = self.pace.display = not ended or self.size.width >= 120
        self.pace.show(session.playback.pace)
        self.controls.show()
        if (measures := self.charted[-self.statistics.room :]) != session.measures:
            session.chart(measures)
        self.statistics.show(run, measures)
        if not (settings := run.snapshot.settings if run else session.current):
            return
        trails = wording.all_trails(settings)
        trail, role = trails[self.trail_number % len(trails)]
        self._fit(trail)
        self._score_summary.display = len(trails) > 1
        is_new, self._run_shown = run is not self._run_shown, run
        playing = session.playback.playing
        program = run.snapshot.program if run else None
        self.walker.show(program, trail, role, hurry=is_new or ended or not playing)
        self.walker.walk(self.is_active and (playing or ended))
        if is_new:
            self.scores, self._scored = [], None
            self.refresh_bindings()
        if run:
            if self._scored != (scored := (run.snapshot.program, settings)):
                self._scored = scored
                self._score(*scored)
            room = self._details.size.height
            self._details.show(*wording.details(run.snapshot, self.scores, room))

    @work(exclusive=True, group="scores")
    async def _score(self, program: Program, settings: Settings) -> None:
        from antlab.problems.ant.traces import score

        trails = [trail for trail, _ in wording.all_trails(settings)]
        self.scores = await asyncio.to_thread(lambda: [score(program, t) for t in trails])
        self._score_summary.show(wording.score_summary(settings, self.scores))
        self.paint_soon()

    def _fit(self, trail: Trail) -> None:
        """Give the grid the size at which the trail shows best, and the other panels the rest."""
        if self._fitted == (fitted := (self.size, trail.width, trail.height)):
            return
        self._fitted, (width, height) = fitted, self.size
        most = min(width - _LEAST_RIGHT, max(66, trail.width + 2, width * 2 // 5), width // 2 + 14)
        rows = height - 4 - len(Controls.NAMES)
        board = TrailGrid.best_size(trail, Size(max(_LEAST_LEFT, most) - 2, max(1, rows)))
        left, spare = max(_LEAST_LEFT, board.width + 2), rows - max(16, board.height)
        self.query_one("#left").styles.width = left
        self.set_class(spare >= 3, "roomy")
        self.set_class(spare >= 9, "detailed")
        self.set_class(width - left >= _THREE_COLUMNS, "wide")
        self.walker.styles.height = max(16, board.height) + 2 if spare >= 9 else "1fr"
        self.call_after_refresh(self.paint_soon)


def _describe_pace(pace: float) -> str:
    return "max" if math.isinf(pace) else f"{pace:g}/s"
