"""One input for each kind of setting."""

from dataclasses import dataclass
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.message import Message
from textual.widgets import Input, Static

from antlab.problems.ant.trail import BUILT_IN
from antlab.settings import Setting
from antlab.settings.kinds import Choice, Switch, Trails
from antlab.tui.dialogs import Ask, offer, plain
from antlab.tui.terminal import key


class Typed(Input):
    """A number, a rate or a range. Left empty, it means the default."""

    def __init__(self, setting: Setting, value: object) -> None:
        empty = setting.show(setting.default) or "unset"
        super().__init__(setting.show(value), empty, id=setting.name, compact=True)
        self.setting = setting

    def read(self) -> Any:
        return self.setting.read(self.value.strip() or self.setting.default)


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

    def _take(self, value: object) -> None:
        self._value = self.setting.read(value)
        self.update(plain(f"{self.setting.show(self._value) or 'none'} ▾"))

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
            (setting.show(value) or "none", value) for value in dict.fromkeys(values)
        ]
        offer(self.app, setting.key, choices + self._typing(), self._chosen, self._value)

    def _names(self) -> list[Any]:
        kind = self.setting.kind
        return list(kind.names) if isinstance(kind, Choice) else [self.setting.default, *BUILT_IN]

    def _typing(self) -> list[tuple[str, Any]]:
        setting = self.setting
        if isinstance(setting.kind, Trails):
            hint = "Names, files or recipes, as in santa-fe + generated:7 + mine.txt"
            ask = Ask(setting.key, "", hint, lambda text: setting.read(_parts(text)))
            return [("Several, a file or a recipe…", ask)]
        if isinstance(setting.kind, Choice) and setting.kind.takes_code:
            hint = "Your function, as in my_file.py:my_function. The lab will run that file."
            return [("Your own…", Ask(setting.key, "", hint, setting.read))]
        return []


def _parts(text: str) -> list[str]:
    return [part.strip() for part in text.split(" + ") if part.strip()]


def field_for(setting: Setting, value: object) -> Typed | Listed:
    listed = isinstance(setting.kind, Choice | Switch | Trails)
    return (Listed if listed else Typed)(setting, value)
