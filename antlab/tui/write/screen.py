"""The editor as one of the lab's screens."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from antlab.gp.primitives import Primitives
from antlab.problems.ant.primitives import ANT
from antlab.problems.ant.trail import Trail
from antlab.problems.task import Task
from antlab.program import Program, parse
from antlab.settings import Settings
from antlab.tui.dialogs import Confirm
from antlab.tui.lab.session import Session
from antlab.tui.lab.view import RunView
from antlab.tui.replay import ReplayScreen
from antlab.tui.terminal import key
from antlab.tui.widgets.bar import ScreenBar
from antlab.tui.widgets.footer import Footer
from antlab.tui.write.desk import ABOUT, FIRST_ANT, Desk


class WriteScreen(RunView):
    HELP = f"""{ABOUT}
Digits are typed here, so leave by esc, or press tab first. The text stays while the lab is open.
"""
    AUTO_FOCUS = "Source"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("ctrl+t", "replay", "Step through its walk", "Step through"),
        key("ctrl+r", "inject", "Put it into the running population", "Into the run"),
        key("ctrl+o", "take", "Start from the run's best, or the chosen one", "Take best"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._desks: dict[Primitives, Desk] = {}  # so that another problem loses no text
        self.desk = self._desk_for(*self._problem())

    def compose(self) -> ComposeResult:
        yield ScreenBar()
        yield self.desk
        yield Footer()

    @property
    def unsaved(self) -> str:
        return "the program that you wrote" * any(desk.unsaved for desk in self._desks.values())

    @property
    def _settings(self) -> Settings:
        assert self.session.run
        return self.session.run.snapshot.settings

    def _problem(self) -> tuple[Primitives, Trail | Task]:
        task = self._settings.task
        return task.primitives, self._settings.trails[0] if task.is_ant else task

    def _desk_for(self, primitives: Primitives, problem: Trail | Task) -> Desk:
        if primitives not in self._desks:
            text = FIRST_ANT if primitives == ANT else primitives.names[0]
            self._desks[primitives] = Desk(parse(text, primitives), problem)
        return self._desks[primitives]

    def paint(self) -> None:
        primitives, problem = self._problem()
        if (desk := self._desk_for(primitives, problem)) is not self.desk:
            if not desk.parent:
                self.mount(desk)
            self.desk.display, desk.display, self.desk = False, True, desk
            self.call_after_refresh(desk.source.focus)
            self.refresh_bindings()
        if problem != desk.problem:
            desk.move_to(problem)

    def check_action(self, action: str, parameters: tuple[Any, ...]) -> bool | None:
        return action != "replay" or self._settings.is_ant

    def action_take(self) -> None:
        self.desk.show(self.session.program)

    def action_replay(self) -> None:
        """What is edited there comes back here."""
        if self.desk.is_sound():
            trails = [*self._settings.trails, *self._settings.test_trails]
            replay = ReplayScreen(self.desk.program, trails, hands_back=True)
            self.app.push_screen(replay, self.desk.take)

    def action_inject(self) -> None:
        program, settings = self.desk.program, self.session.afresh
        if not (self.desk.is_sound() and settings):
            return
        if settings.applies("max_depth") and program.depth > settings.depth_limit:
            question = (
                f"It is {program.depth:,} levels deep, and this run allows {settings.depth_limit}. "
                "Start a new run that allows as many, with it in the first generation?"
            )
            dialog = Confirm(question, "Start it", "Do not")
            self.app.push_screen(dialog, lambda yes: self._start_from(program) if yes else None)
        elif self.session.inject([program]):
            self.action_back()

    def _start_from(self, program: Program) -> None:
        depths = {"initial_depth": self._settings.initial_depths, "max_depth": program.depth}
        self.session.change(start_from=[program], **depths)
        self.session.app.go("run")
