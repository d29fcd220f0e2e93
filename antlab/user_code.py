"""Users' own selection schemes and mutations, named as `file.py:name`."""

import os
import runpy
import sys
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from antlab.errors import InputError
from antlab.files import named_file


@dataclass(frozen=True)
class UserCode:
    """A function in a user's file. Naming it runs nothing; the first call loads the file."""

    path: Path
    name: str
    function: Callable[..., object] | None = field(default=None, repr=False)

    @classmethod
    def named(cls, reference: str, folder: Path = Path()) -> "UserCode":
        file, _, name = reference.strip().rpartition(":")
        if not file or not name.isidentifier():
            raise InputError("does not name a function. Write it as in my_file.py:my_function.")
        return cls(Path(os.path.realpath(named_file(file, folder))), name)

    @classmethod
    def wrapping(cls, function: Callable[..., object]) -> "UserCode":
        file = getattr(getattr(function, "__code__", None), "co_filename", "unknown.py")
        name = getattr(function, "__name__", "function").strip("<>")
        return cls(Path(file).resolve(), name, function)

    def reference(self, folder: Path = Path()) -> str:
        """`file.py:name`, as seen from `folder`."""
        try:
            return f"{Path(os.path.relpath(self.path, folder.resolve())).as_posix()}:{self.name}"
        except ValueError:  # on another Windows drive
            return f"{self.path}:{self.name}"

    def __str__(self) -> str:
        return f"{self.path.name}:{self.name}"

    def load(self) -> Callable[..., object]:
        if self.function:
            return self.function
        if not os.path.isfile(self.path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
            raise InputError(f"{self.reference()}: there is no such file.")
        function = self._guarded(_run_file, self.path, self.path.stat().st_mtime_ns).get(self.name)
        if not callable(function):
            raise InputError(f"{self}: the file has no function {self.name}.")
        return function  # type: ignore[no-any-return]

    def __call__(self, *arguments: object) -> object:
        return self._guarded(self.load(), *arguments)

    def _guarded(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return function(*arguments)
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
            where = f" on line {lines[-1]}" if lines else ""
            raise InputError(f"{self} failed{where}: {type(error).__name__}: {error}") from error


@cache
def _run_file(path: Path, _modified: int) -> dict[str, Any]:
    # It may import the files beside it. Last in the path, they hide no installed library.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    return runpy.run_path(str(path), run_name=path.stem)


class UntrustedCodeError(InputError):
    """A file names code that the user has not agreed to run."""

    def __init__(self, message: str, setting: str = "", code: UserCode | None = None) -> None:
        super().__init__(message)
        self.setting, self.code = setting, code


def require_trust(values: Iterable[tuple[str, object]], trusted: Iterable[UserCode]) -> None:
    """Refuse any code among a file's (setting, value) pairs that is not in `trusted`."""
    allowed = {(code.path, code.name) for code in trusted}
    for setting, value in values:
        if isinstance(value, UserCode) and (value.path, value.name) not in allowed:
            option = f"--{setting.replace('_', '-')} {value.reference()}"
            message = f"it names code, {value}. If you trust that file, add {option}."
            raise UntrustedCodeError(message, setting, value)
