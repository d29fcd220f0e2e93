"""Every setting in one dialog."""

from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, HorizontalGroup, VerticalGroup, VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Static

from antlab.error import InputError, printable
from antlab.files import write_file
from antlab.scenario import SCENARIO_FILE, format_scenario
from antlab.settings import SETTINGS, Settings
from antlab.tui.dialogs import Dialog, leave, save_as
from antlab.tui.editors.fields import Listed, Typed, field_for
from antlab.tui.terminal import key
from antlab.tui.widgets.drawing import OneOf

_OF_THE_PROBLEM = ("functions", "series", "start_from")  # which another does not inherit


class SettingsScreen(Dialog[Settings | None]):
    """Dismisses with the settings to apply, or None."""

    HELP = "An empty field takes its default. Those that do not apply are struck out or dim."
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
        #form { height: auto; max-height: 68vh; scrollbar-size-vertical: 1; }
        .column { width: 1fr; }
        Label { width: 18; padding-right: 1; text-align: right; }
        .group { margin-top: 1; color: $text-primary; text-style: bold; }
        .row.idle Label { color: $text-muted; text-style: italic; }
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
        #about, #fault { height: 2; }
        #about { margin-top: 1; }
        .buttons { margin-top: 0; }
    }
    """

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.given, self._kept = settings, [settings]
        self._problem = settings.problem
        self._about, self._fault = OneOf(id="about"), OneOf(id="fault")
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
        self._mark_rows(self.given, "")  # before they are mounted, when that costs no restyling
        groups: dict[str, list[Widget]] = {}
        for name, row in self.rows.items():
            group = SETTINGS[name].group
            groups.setdefault(group, [Static(group, classes="group")]).append(row)
        parts = list(groups.values())
        half = -(-len(parts) // 2)
        with self.box("Settings", "↑ ↓ move · ctrl+r apply · ctrl+s save · esc cancel"):
            with _Form(id="form"), HorizontalGroup():
                yield VerticalGroup(*chain(*parts[:half]), classes="column")
                yield VerticalGroup(*chain(*parts[half:]), classes="column")
            yield self._about
            yield self._fault
            with Horizontal(classes="buttons"):
                yield Button("Apply", "primary", action="screen.apply", compact=True)
                yield Button("Save as scenario", action="screen.save", compact=True)
                yield Button("Cancel", action="screen.cancel", compact=True)

    def _applying(self) -> list[str]:
        """As `Settings.applies`, for fields that may not yet make valid settings."""
        algorithm, problem = self.fields["algorithm"].read(), self.fields["problem"].read()
        return [
            name
            for name, setting in SETTINGS.items()
            if algorithm in setting.algorithms and (problem == "ant" or not setting.ant_only)
        ]

    def _read(self) -> Settings:
        values = {name: self.fields[name].read() for name in self._applying()}
        # Another algorithm or problem starts from the defaults, since it may refuse the old values.
        is_alike = all(
            values[name] == getattr(self.given, name) for name in ("algorithm", "problem")
        )
        return self.given.replace(**values) if is_alike else Settings.of(values)

    @property
    def unsaved(self) -> str:
        try:
            return "" if not self.fields or self._read() in self._kept else "the changed settings"
        except InputError:
            return "the changed settings"

    @on(Input.Changed)
    @on(Listed.Changed)
    def _check(self) -> Settings | None:
        if self._problem != (chosen := self.fields["problem"].read()):
            self._problem = chosen
            for name in _OF_THE_PROBLEM:
                self.fields[name].reset()
        try:
            settings, fault = self._read(), ""
        except InputError as error:
            settings, fault = None, str(error)
        self._mark_rows(settings, fault)
        self._fault.show([(printable(fault), "third")])
        return settings

    def _mark_rows(self, settings: Settings | None, fault: str) -> None:
        applying = self._applying()
        for name, row in self.rows.items():
            row.disabled = name not in applying
            row.set_class(bool(settings and settings.unused(name)), "idle")
            row.set_class(fault.startswith(f"{SETTINGS[name].key} "), "wrong")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        field = event.widget
        about = field.setting.help if isinstance(field, Typed | Listed) else ""
        with suppress(InputError):
            if about and (reason := self._read().unused(str(field.id))):
                about += f" It has no effect {reason}."
        self._about.show([(printable(about), "muted")])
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
