"""Users' own functions and problems, named as `file.py:name`."""

import inspect
import os
import runpy
import site
import sys
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from importlib import invalidate_caches
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

from antlab.error import InputError, quoted
from antlab.files import named_file
from antlab.imports import imported_files, reachable

OFFERS = ("population", "generation", "memory", "rng")  # what a function may ask for by keyword


@dataclass(frozen=True, repr=False)
class UserCode:
    """A function or a problem in a user's file. Naming it runs nothing; `load` runs the file."""

    path: Path
    name: str
    given: Any = field(default=None)  # the thing itself, where it was passed in Python

    @classmethod
    def named(cls, reference: str, folder: Path = Path()) -> "UserCode":
        file, _, name = reference.strip().rpartition(":")
        if not file or not name.isidentifier():
            raise InputError("does not name a function. Write it as in my_file.py:my_function.")
        return cls(Path(os.path.realpath(named_file(file, folder))), name)

    @classmethod
    def wrapping(cls, thing: Any) -> "UserCode":
        """A function, or a problem, which is taken to lie beside its `errors`."""
        function = getattr(thing, "errors", thing)
        file = getattr(getattr(function, "__code__", None), "co_filename", "unknown.py")
        names = (
            key for key, value in getattr(function, "__globals__", {}).items() if value is thing
        )
        usual = "function" if callable(thing) else "problem"
        name = getattr(thing, "__name__", None) or next(names, usual)
        return cls(Path(file).resolve(), name.strip("<>"), thing)

    def reference(self, folder: Path = Path()) -> str:
        """`file.py:name`, as seen from `folder`."""
        try:
            return f"{Path(os.path.relpath(self.path, folder.resolve())).as_posix()}:{self.name}"
        except ValueError:  # on another Windows drive
            return f"{self.path}:{self.name}"

    def __str__(self) -> str:
        return f"{self.path.name}:{self.name}"

    def __repr__(self) -> str:
        return f"<UserCode {self}>"

    def load(self) -> Any:
        """The file is run once, and again whenever one of its `sources` has changed."""
        if self.given is not None:
            return self.given
        if not os.path.isfile(self.path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
            raise InputError(f"{self.reference()}: there is no such file.")
        thing = self.guarded(_loaded, self.path).names.get(self.name)
        if not callable(thing) and not hasattr(thing, "errors"):
            raise InputError(f"{self}: the file has no function or problem {self.name}.")
        return thing

    def sources(self) -> list[Path]:
        """The file, and the user's own modules that it imports."""
        if self.given is not None:
            return _sources(self.path) if os.path.isfile(self.path) else []  # noqa: PTH113
        self.load()
        return _loaded(self.path).sources

    def function(self) -> Callable[..., Any]:
        if not callable(function := self.load()):
            raise InputError(f"{self} is not a function.")
        return function  # type: ignore[no-any-return]

    def keywords(self, arguments: int) -> dict[str, Any]:
        """What the function takes beyond its first `arguments`, with the defaults."""
        try:
            parameters = list(inspect.signature(self.function()).parameters.values())
        except (TypeError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            return {}  # compiled functions may keep their signature to themselves
        positional = [each for each in parameters if each.kind == each.POSITIONAL_OR_KEYWORD]
        named = [each for each in parameters if each.kind == each.KEYWORD_ONLY]
        return {each.name: each.default for each in [*positional[arguments:], *named]}

    def parameters(self, arguments: int) -> dict[str, Any]:
        return {
            name: default
            for name, default in self.keywords(arguments).items()
            if name not in OFFERS and default is not inspect.Parameter.empty
        }

    def __call__(self, *arguments: object) -> object:
        return self.guarded(self.function(), *arguments)

    def guarded(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return function(*arguments)
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
            where = f" on line {lines[-1]}" if lines else ""
            kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
            message = " ".join(str(error).split())
            raise InputError(f"{self} failed{where}: {kind}{message}") from error


class _File(NamedTuple):
    names: dict[str, Any]
    sources: list[Path]
    stamps: list[object]


_files: dict[Path, _File] = {}
_loading = RLock()


def _stamps(files: list[Path]) -> list[object]:
    return [file.exists() and ((s := file.stat()).st_mtime_ns, s.st_size) for file in files]


def _sources(path: Path) -> list[Path]:
    """Installed libraries, and antlab itself, are not the user's own."""
    installed = sys.prefix, sys.base_prefix, site.getusersitepackages()
    others = [Path(entry).resolve() for entry in sys.path if not entry.startswith(installed)]
    folders = [path.parent, *(f for f in others if not any(f == p.parent for p in _files))]
    antlabs = [folder / "antlab" for folder in folders]
    antlabs = [Path(__file__).parent, *(f for f in antlabs if (f / "user_code.py").is_file())]

    def imports(file: Path) -> list[Path]:
        found = imported_files(file, folders)
        return [each for each in found if not any(map(each.is_relative_to, antlabs))]

    return [path, *(file for file in reachable([path], imports) if file != path)]


def _loaded(path: Path) -> _File:
    with _loading:
        if (file := _files.get(path)) and _stamps(file.sources) == file.stamps:
            return file
        # It may import the files beside it. They come after installed libraries, and before the
        # files beside any other user's code.
        theirs = {str(other.parent) for other in _files} - {str(path.parent)}
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))
        sys.path.sort(key=theirs.__contains__)
        stale = {str(source) for each in _files.values() for source in each.sources}
        for name, module in list(sys.modules.items()):
            if name != "__main__" and getattr(module, "__dict__", {}).get("__file__") in stale:
                del sys.modules[name]
        invalidate_caches()
        names = runpy.run_path(str(path), run_name=path.stem)
        sources = _sources(path)
        _files[path] = file = _File(names, sources, _stamps(sources))
        return file


class UntrustedCodeError(InputError):
    """A file names code that the user has not agreed to run."""

    def __init__(self, message: str, setting: str = "", code: UserCode | None = None) -> None:
        super().__init__(message)
        self.setting, self.code = setting, code


def trusted_code(trusted: object) -> list[UserCode]:
    """From one or several of: `file.py:name`, a UserCode, or the function or problem itself."""
    if isinstance(trusted, str):
        return [UserCode.named(trusted)]
    if isinstance(trusted, UserCode):
        return [trusted]
    if callable(trusted) or hasattr(trusted, "errors"):
        return [UserCode.wrapping(trusted)]
    if not isinstance(trusted, Iterable):
        raise InputError(f'trusted = {quoted(trusted)} names no code. Give ["mine.py:pick"].')
    return [code for each in trusted for code in trusted_code(each)]


def require_trust(values: Iterable[tuple[str, object]], trusted: object) -> None:
    """Refuse any code among a file's (setting, value) pairs that is not in `trusted`."""
    allowed = {(code.path, code.name) for code in trusted_code(trusted)}
    for setting, value in values:
        if isinstance(value, UserCode) and (value.path, value.name) not in allowed:
            option = f"--{setting.replace('_', '-')} {value.reference()}"
            message = f"it names code, {value}. If you trust that file, add {option}."
            raise UntrustedCodeError(message, setting, value)
