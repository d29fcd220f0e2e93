"""One setting: its name, its kind of value, and where it applies."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from antlab.error import InputError, quoted
from antlab.settings.choices import ALGORITHMS
from antlab.settings.kinds import Kind, WrongValueError
from antlab.settings.params import PARAM_PREFIX


@dataclass(frozen=True)
class Setting:
    """A `live` setting can be tuned during a run. `algorithms` are those that use it."""

    name: str
    default: Any
    kind: Kind
    help: str
    group: str = "The run"
    ant_only: bool = False
    live: bool = False
    algorithms: tuple[str, ...] = tuple(ALGORITHMS)

    @property
    def key(self) -> str:
        """The name as options and files spell it."""
        return self.name if self.name.startswith(PARAM_PREFIX) else self.name.replace("_", "-")

    @property
    def several(self) -> bool:
        return self.kind.several

    def read(self, value: object, folder: Path = Path()) -> Any:
        if value is None and self.default is None:
            return None
        try:
            return self.kind.read(value, folder)
        except WrongValueError as error:
            if self.several and isinstance(value, tuple) and len(value) == 1:  # one option
                value = value[0]
            shown = value if isinstance(value, str) and value.isalnum() else quoted(value)
            raise InputError(f"{self.key} = {shown:.60} {error}") from None

    def write(self, value: object, folder: Path = Path()) -> Any:
        return None if value is None else self.kind.write(value, folder)

    def show(self, value: object) -> str:
        return "" if value is None else self.kind.show(value)
