"""The editor as one of the lab's screens."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Footer

from antlab.program import parse
from antlab.tui.lab.session import Session
from antlab.tui.lab.view import RunView
from antlab.tui.replay import ReplayScreen
from antlab.tui.terminal import key
from antlab.tui.widgets.bar import ScreenBar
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
        assert session.current
        self.desk = Desk(parse(FIRST_ANT), session.current.trails[0])

    def compose(self) -> ComposeResult:
        yield ScreenBar()
        yield self.desk
        yield Footer(compact=True, show_command_palette=False)

    @property
    def unsaved(self) -> str:
        return "the program that you wrote" * self.desk.unsaved

    def paint(self) -> None:
        if (settings := self.session.current) and settings.trails[0] != self.desk.trail:
            self.desk.move_to(settings.trails[0])

    def action_take(self) -> None:
        self.desk.show(self.session.program)

    def action_replay(self) -> None:
        """What is edited there comes back here."""
        if self.desk.is_sound() and (settings := self.session.current):
            trails = [*settings.trails, *settings.test_trails]
            replay = ReplayScreen(self.desk.program, trails, hands_back=True)
            self.app.push_screen(replay, self.desk.take)

    def action_inject(self) -> None:
        if self.desk.is_sound():
            self.session.inject([self.desk.program])
