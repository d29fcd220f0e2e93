"""One input for each kind of setting."""

import re
from dataclasses import dataclass
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.message import Message
from textual.widgets import Input, Static

from antlab.problems.ant.trail import BUILT_IN
from antlab.problems.truth_table.table import MULTIPLEXERS
from antlab.settings import Setting
from antlab.settings.kinds import Choice, Switch, Trails
from antlab.settings.problem_kinds import ProblemKind
from antlab.tui.dialogs import Ask, offer, plain
from antlab.tui.terminal import key

_PROBLEMS = ("ant", *MULTIPLEXERS, "parity-3", "parity-4", "parity-5")


def typed_parts(setting: Setting, text: str) -> list[str]:
    """The values in a line as `Setting.show` writes it: `a + b`, or `x=1, y=2`."""
    parts = re.split(r" \+ |[, ] *(?=[\w-]+ *=)", text) if setting.several else [text]
    return [part.strip() for part in parts if part.strip()]


class Typed(Input):
    """A value that is typed. Left empty, it means the default."""

    def __init__(self, setting: Setting, value: object) -> None:
        empty = setting.show(setting.read(setting.default)) or "unset"
        super().__init__(setting.show(value), empty, id=setting.name, compact=True)
        self.setting, self._given = setting, value

    def reset(self) -> None:
        self.value = ""

    def read(self) -> Any:
        setting, parts = self.setting, typed_parts(self.setting, self.value)
        if self.value == setting.show(self._given):  # which may name a file that has gone since
            return self._given
        return setting.read((parts if setting.several else parts[0]) if parts else setting.default)


class Listed(Static, can_focus=True):
    """A value from a list, which may end with a way to type another."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [key("enter,space", "choose", "Choose a value")]

    @dataclass
    class Changed(Message):
        pass

    def __init__(self, setting: Setting, value: object) -> None:
        super().__init__(id=setting.name)
        self.setting, self._given = setting, value
        self._take(value)

    def read(self) -> Any:
        return self._value

    def reset(self) -> None:
        self._take(self.setting.default)

    def _take(self, value: object) -> None:
        self._value = self.setting.read(value)
        self.update(plain(f"{self._label(self._value)} ▾"))

    def _label(self, value: object) -> str:
        return self.setting.show(value) or ("unset" if value is None else "none")

    def _chosen(self, value: object) -> None:
        self._take(value)
        self.post_message(self.Changed())

    def on_click(self) -> None:
        self.action_choose()

    def action_choose(self) -> None:
        setting = self.setting
        if isinstance(setting.kind, Switch):
            self._chosen(not self._value)
            return
        values = [*map(setting.read, self._names()), self._given, self._value]
        choices: list[tuple[str, Any]] = [
            (self._label(value), value) for value in dict.fromkeys(values)
        ]
        offer(self.app, setting.key, choices + self._typing(), self._chosen, self._value)

    def _names(self) -> list[Any]:
        kind, default = self.setting.kind, self.setting.default
        if isinstance(kind, Choice):
            return [*kind.names, default]
        return [*_PROBLEMS] if isinstance(kind, ProblemKind) else [default, *BUILT_IN]

    def _typing(self) -> list[tuple[str, Any]]:
        setting = self.setting
        if isinstance(setting.kind, Trails):
            hint = "Names, files or recipes, as in santa-fe + generated:7 + mine.txt"
            ask = Ask(setting.key, "", hint, lambda text: setting.read(typed_parts(setting, text)))
            return [("Several, a file or a recipe…", ask)]
        if isinstance(setting.kind, ProblemKind):
            hint = "As in parity-6, table.csv or my_file.py:problem. The lab will run such a file."
            return [("Another, a table or your own…", Ask(setting.key, "", hint, setting.read))]
        if setting.kind.takes_code:
            hint = "Your function, as in my_file.py:my_function. The lab will run that file."
            return [("Your own…", Ask(setting.key, "", hint, setting.read))]
        return []


def field_for(setting: Setting, value: object) -> Typed | Listed:
    listed = isinstance(setting.kind, Choice | Switch | Trails | ProblemKind)
    return (Listed if listed else Typed)(setting, value)
