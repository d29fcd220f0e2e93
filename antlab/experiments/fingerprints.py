"""Settings' values as JSON that is equal wherever, and by whatever path, they were read."""

import hashlib
import json
import site
import sysconfig
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from antlab import limits
from antlab.problems.ant.trail import Trail
from antlab.problems.truth_table.table import TruthTable, is_built_in
from antlab.settings import SETTINGS
from antlab.settings.kinds import Trails
from antlab.user_code import UserCode

_LIBRARIES = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    str(Path(__file__).parent.parent),
)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def fingerprint(name: str, value: Any) -> Any:
    if isinstance(SETTINGS[name].kind, Trails):
        return [trail_digest(trail) for trail in value]
    if isinstance(value, UserCode):
        if value.given is None:
            return f"{value} {file_digest(value.path)}"
        # Its file is a script or a notebook, whose other lines are free to change.
        return f"{code_label(value)} {digest(repr([*_parts(value.given, {})]).encode())}"
    if isinstance(value, TruthTable) and not is_built_in(value):
        numbers = [f"{number:x}" for number in (*value.columns, value.outputs, value.rows)]
        return f"table {digest(json.dumps([value.inputs, numbers]).encode())}"
    if name == "start_from":
        return [digest(source.text.encode(errors="replace")) for source in value]
    return SETTINGS[name].write(value)


def code_label(code: UserCode) -> str:
    """A notebook's cells have file names that change, and a label seeds its runs."""
    return str(code) if code.given is None or code.path.is_file() else f"{code.name}()"


def file_digest(path: Path) -> str | None:
    try:
        return digest(path.read_bytes())
    except OSError:
        return None


def numpy_release() -> str:
    """The streams of its generators may change when this does."""
    return ".".join(np.__version__.split(".")[:2])


@lru_cache(maxsize=limits.TRAILS)
def trail_digest(trail: Trail) -> str:
    facts = trail.width, trail.height, trail.food, trail.start, trail.heading, trail.steps
    return digest(json.dumps(facts).encode())


def _parts(thing: Any, seen: dict[int, object]) -> Iterator[object]:
    """What decides how a function behaves: its code, and all of the user's that it refers to."""
    if isinstance(thing, str | bytes | int | float | complex | range | Path | np.generic | None):
        yield thing
    elif isinstance(thing, np.ndarray) and thing.dtype != object:
        yield thing.shape, str(thing.dtype), digest(thing.tobytes())
    elif isinstance(thing, set | frozenset):
        yield sorted(repr([*_parts(member, {})]) for member in thing)
    elif isinstance(thing, tuple | list | Mapping | np.ndarray):
        yield len(thing)
        if isinstance(thing, tuple) or id(thing) not in seen:
            seen[id(thing)] = thing
            for member in thing.items() if isinstance(thing, Mapping) else thing:
                yield from _parts(member, seen)
    else:
        yield str(getattr(thing, "__name__", type(thing).__name__))
        if id(thing) not in seen:
            seen[id(thing)] = thing
            yield from _parts(_contents(thing), seen)


def _contents(thing: Any) -> object:
    match thing:
        case CodeType():
            return thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames
        case FunctionType():
            captured = [cell.cell_contents for cell in thing.__closure__ or ()]
            if thing.__code__.co_filename.startswith(_LIBRARIES):
                return getattr(thing, "__wrapped__", None)
            used = [thing.__globals__.get(name) for name in _names(thing.__code__)]
            return thing.__code__, thing.__defaults__, thing.__kwdefaults__, captured, used
        case ModuleType():
            file = getattr(thing, "__file__", None)
            return file and not file.startswith(_LIBRARIES) and Path(file).read_bytes()
        case MethodType():
            return thing.__func__, thing.__self__
        case partial():
            return thing.func, thing.args, thing.keywords
        case type():
            return [member for member in vars(thing).values() if isinstance(member, FunctionType)]
    if wrapped := getattr(thing, "__wrapped__", None):  # compiled or cached, with changing state
        return wrapped
    public = {k: v for k, v in getattr(thing, "__dict__", {}).items() if not k.startswith("_")}
    return type(thing), public


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
