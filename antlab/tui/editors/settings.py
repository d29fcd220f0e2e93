"""Every setting in one dialog."""

from pathlib import Path
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, HorizontalGroup, VerticalGroup, VerticalScroll
from textual.widgets import Button, Input, Label, Static

from antlab.errors import InputError
from antlab.files import write_file
from antlab.scenario import SCENARIO_FILE, format_scenario
from antlab.settings import SETTINGS, Settings
from antlab.tui.dialogs import Dialog, leave, plain, save_as
from antlab.tui.editors.fields import Listed, Typed, field_for
from antlab.tui.terminal import key


class SettingsScreen(Dialog[Settings | None]):
    """Dismisses with the settings to apply, or None."""

    HELP = "An empty field takes its default. Settings that the algorithm ignores are skipped."
    AUTO_FOCUS = "Listed, Typed"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up", "app.focus_previous", "Previous setting"),
        key("down", "app.focus_next", "Next setting"),
        key("ctrl+r", "apply", "Apply the settings"),
        key("ctrl+s", "save", "Save as a scenario"),
        key("escape", "cancel", "Go back without them"),
        key("question_mark,f1", "app.help", "Help"),
    ]
    DEFAULT_CSS = """
    SettingsScreen {
        .dialog { width: 84; }
        #form { height: auto; max-height: 70vh; padding-top: 1; scrollbar-size-vertical: 1; }
        .column { width: 1fr; }
        Label { width: 18; padding-right: 1; text-align: right; }
        .row.current Label { text-style: bold reverse; }
        .row:disabled Label { text-style: strike; }
        .row.wrong Label { color: $text-error; text-style: underline; }
        Typed, Listed {
            width: 1fr;
            height: 1;
            background: $foreground 7%;
            text-wrap: nowrap;
            text-overflow: ellipsis;
            &:focus { background: $primary 30%; }
        }
        #about, #problem { height: 2; }
        #about { margin-top: 1; }
        .buttons { margin-top: 0; }
    }
    """

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.given, self._kept = settings, [settings]
        self.fields: dict[str, Typed | Listed] = {}

    def compose(self) -> ComposeResult:
        self.fields = {
            name: field_for(setting, getattr(self.given, name))
            for name, setting in SETTINGS.items()
        }
        self.rows = {
            name: HorizontalGroup(Label(field.setting.key), field, classes="row")
            for name, field in self.fields.items()
        }
        rows = list(self.rows.values())
        half = -(-len(rows) // 2)
        with self.box("Settings", "↑ ↓ move · ctrl+r apply · ctrl+s save · esc cancel"):
            with _Form(id="form"), HorizontalGroup():
                yield VerticalGroup(*rows[:half], classes="column")
                yield VerticalGroup(*rows[half:], classes="column")
            yield Static(id="about", classes="hint")
            yield Static(id="problem", classes="problem")
            with Horizontal(classes="buttons"):
                yield Button("Apply", "primary", action="screen.apply", compact=True)
                yield Button("Save as scenario", action="screen.save", compact=True)
                yield Button("Cancel", action="screen.cancel", compact=True)

    def _read(self) -> Settings:
        algorithm = self.fields["algorithm"].read()
        used = [name for name, setting in SETTINGS.items() if algorithm in setting.algorithms]
        values = {name: self.fields[name].read() for name in used}
        # Another algorithm starts from the defaults, since it may refuse what it does not use.
        base = self.given if algorithm == self.given.algorithm else Settings()
        return base.replace(**values)

    @property
    def unsaved(self) -> str:
        try:
            return "" if not self.fields or self._read() in self._kept else "the changed settings"
        except InputError:
            return "the changed settings"

    @on(events.Mount)
    @on(Input.Changed)
    @on(Listed.Changed)
    def _check(self) -> Settings | None:
        algorithm, settings, problem = self.fields["algorithm"].read(), None, ""
        try:
            settings = self._read()
        except InputError as error:
            problem = str(error)
        for name, row in self.rows.items():
            row.disabled = algorithm not in SETTINGS[name].algorithms
            row.set_class(problem.startswith(f"{SETTINGS[name].key} "), "wrong")
        self.query_one("#problem", Static).update(plain(problem))
        return settings

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        field = event.widget
        about = field.setting.help if isinstance(field, Typed | Listed) else ""
        self.query_one("#about", Static).update(plain(about))
        for row in self.rows.values():
            row.set_class(field.parent is row, "current")

    @on(Input.Submitted)
    def action_apply(self) -> None:
        if settings := self._check():
            self.answer(settings)
        else:
            self.app.bell()

    def action_save(self) -> None:
        if not (settings := self._check()):
            self.app.bell()
            return

        def write(path: Path) -> None:
            write_file(path, format_scenario(settings, path.parent), SCENARIO_FILE)
            self._kept.append(settings)

        save_as(self.app, "Save as a scenario", "scenario.toml", write, kind=SCENARIO_FILE)

    def action_cancel(self) -> None:
        leave(self, self.unsaved)


class _Form(VerticalScroll, can_focus=False, inherit_bindings=False):
    """Scrolls with the focus, and leaves the arrows to the dialog."""
