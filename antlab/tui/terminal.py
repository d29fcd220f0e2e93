"""What the lab and the replay share: starting, quitting, help, the palette and messages."""

import asyncio
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, zip_longest
from typing import Any, ClassVar, NamedTuple

from rich.table import Table
from rich.text import Text
from textual import events
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widget import AwaitMount
from textual.widgets import Static

from antlab.errors import InputError, printable
from antlab.problems.ant.trail import Trail, resemblance
from antlab.tui.dialogs import Confirm, Dialog, plain
from antlab.tui.palette import Palette

_HELP_WIDTH = 90
_PAGING = ("page_up", "page_down", "command_list('page_up')", "command_list('page_down')")


def key(keys: str, action: str, title: str, footer: str = "") -> Binding:
    """A binding with a `title` for help and the palette, and perhaps a word for the footer."""
    return Binding(keys, action, footer or title, show=bool(footer), tooltip=title)


class Command(NamedTuple):
    keys: str
    title: str
    action: str
    owner: DOMNode


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,enter", "cancel", "Close")]
    DEFAULT_CSS = """
    Help {
        VerticalScroll { height: auto; max-height: 90vh; scrollbar-size-vertical: 1; }
        #about { margin-top: 1; }
    }
    """

    def __init__(self, about: str, commands: Iterable[Command]) -> None:
        super().__init__()
        self.about, self.commands = about, list(commands)

    def compose(self) -> ComposeResult:
        rows = [(Text(keys, "bold"), Text(title)) for keys, title, *_ in self.commands]
        half = -(-len(rows) // 2)
        columns = [rows[:half], rows[half:]]
        lengths = [
            max(map(len, cells)) + 2 for part in columns for cells in zip(*part, strict=True)
        ]
        if sum(lengths) > min(self.app.size.width, _HELP_WIDTH) - 3:
            columns = [rows]
        table = Table.grid(padding=(0, 2))
        for _ in columns:
            table.add_column(justify="right", no_wrap=True)
            table.add_column()
        for row in zip_longest(*columns, fillvalue=()):
            table.add_row(*chain(*row))
        box = self.box("Help", "↑ ↓ scroll · esc close")
        box.styles.width = _HELP_WIDTH
        with box, VerticalScroll():
            yield Static(table)
            if self.about:
                yield Static(plain(self.about.strip()), id="about")


class _ConfirmQuit(Confirm):
    pass


class BaseApp(App[None]):
    """A screen may have `HELP`, and `unsaved`: a phrase for the work that quitting would lose."""

    TITLE = "antlab"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "help", "Help"),
        Binding("q", "quit", "Quit", priority=True),
        Binding("ctrl+c", "quit", "Quit", show=False, priority=True),
    ]

    # Textual crashes on wrapping a list's text to no width at all.
    DEFAULT_CSS = "BaseApp OptionList { min-width: 16; }"

    async def on_event(self, event: events.Event) -> None:
        # A key that follows quickly on one that opened a screen must wait for its widgets.
        if (
            isinstance(event, events.InputEvent)
            and self.screen_stack
            and not self.screen.is_mounted
        ):
            await AwaitMount(self.screen, [self.screen])
        await super().on_event(event)

    async def run_action(self, action: Any, *arguments: Any, **options: Any) -> bool:
        try:
            return await super().run_action(action, *arguments, **options)
        except KeyError:  # Textual's, on paging through a list that is not drawn yet
            if action not in _PAGING:
                raise
            return True

    def action_command_palette(self) -> None:
        """Textual's own gives each palette the same id, and crashes if the last is still there."""
        if not isinstance(self.screen, Palette | Confirm):
            self.push_screen(Palette())

    def notify(self, message: str, *, title: str = "", **options: Any) -> None:
        options["markup"] = False
        super().notify(plain(message).plain, title=printable(title), **options)

    def refuse(self, error: InputError) -> None:
        self.notify(str(error), severity="error", timeout=10)

    def note_resemblances(self, trails: Iterable[Trail]) -> None:
        for message in filter(None, map(resemblance, trails)):
            self.notify(message, severity="warning", timeout=10)

    @property
    def open_screens(self) -> list[Screen[Any]]:
        return self.screen_stack

    async def action_quit(self) -> None:
        unsaved = [work for screen in self.open_screens if (work := getattr(screen, "unsaved", ""))]
        if not unsaved:
            self.exit()
        elif not isinstance(self.screen, _ConfirmQuit):
            question = _ConfirmQuit(f"Quit, and lose {' and '.join(unsaved)}?", "Quit", "Stay")
            self.push_screen(question, lambda yes: self.exit() if yes else None)

    def action_help(self) -> None:
        palette = Command("ctrl+p", "Command palette", "command_palette", self)
        self.push_screen(Help(self.screen.HELP or "", [*self.commands(self.screen), palette]))

    def commands(self, screen: Screen[Any]) -> Iterator[Command]:
        """What keys can do on `screen` now, leaving out Textual's own scrolling and editing."""
        keys: dict[tuple[str, str, DOMNode], list[str]] = {}
        for owner in (screen.focused or screen).ancestors_with_self:
            classes = [c for c in type(owner).__mro__ if not c.__module__.startswith("textual")]
            declared = [
                binding for c in reversed(classes) for binding in vars(c).get("BINDINGS", ())
            ]
            for binding in Binding.make_bindings(declared):
                title = binding.tooltip or binding.description
                if title and self._check_action_state(binding.action, owner):
                    shown = keys.setdefault((title, binding.action, owner), [])
                    shown.append(self.get_key_display(binding).replace("^", "ctrl+"))
        for (title, action, owner), shown in keys.items():
            yield Command(" ".join(dict.fromkeys(shown)), title, action, owner)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        async def run(command: Command) -> None:
            if self.screen is screen:  # a quick key may have closed it since
                await self.run_action(command.action, command.owner)

        for command in self.commands(screen):
            yield SystemCommand(command.title, f"Key: {command.keys}", partial(run, command))
        yield SystemCommand("Theme", "Choose a light or a dark theme", self.action_change_theme)


def require_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout and sys.stdout.isatty()):
        raise InputError(
            "this needs a terminal. Without one, use `antlab run`, `antlab eval` or "
            "`antlab replay --gif FILE`."
        )


def run_app(app: App[Any]) -> None:
    require_terminal()
    # asyncio.run would end by waiting for any thread that is still compiling.
    app.run(loop=asyncio.new_event_loop())
    if app.return_code:
        raise SystemExit(app.return_code)
