"""Saved individuals, and every other source of programs to score or replay."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Annotated, Any, NamedTuple

import msgspec

from antlab import __version__, limits
from antlab.errors import InputError, located
from antlab.evolution import Change, Evolution, Result
from antlab.files import holds_json, named_file, read_text, write_file, write_new_file
from antlab.problems.ant.trail import Trail
from antlab.program import Program, parse, parse_all
from antlab.settings import SETTINGS, Settings, setting_named
from antlab.user_code import UserCode, require_trust

FORMAT, FORMAT_VERSION = "antlab individual", 1
_Generation = Annotated[int, msgspec.Meta(ge=1, le=limits.GENERATIONS + 1)]


class _Heading(msgspec.Struct):
    format: str = ""
    version: int = 0


class _Score(msgspec.Struct):
    eaten: int
    remaining: int


class _Change(msgspec.Struct):
    generation: _Generation
    setting: str
    value: Any


class _File(msgspec.Struct, kw_only=True):
    format: str = FORMAT
    version: int = FORMAT_VERSION
    antlab: str = __version__
    engine: int
    program: str
    score: _Score
    generation: _Generation
    changes: list[_Change]
    settings: dict[str, Any]


class DifferentRunError(InputError):
    """The saved settings, seed and changes no longer lead to the saved ant."""


@dataclass(frozen=True)
class SavedAnt:
    """An individual with its run. Loading one runs none of the code that it may name."""

    program: Program
    remaining: int
    generation: int  # how far the run had got
    trails: tuple[Trail, ...]
    seed: int | None
    engine: int
    _settings: Settings
    _changes: tuple[Change, ...]

    def recipe(self, trusted: Iterable[UserCode] = ()) -> tuple[Settings, tuple[Change, ...]]:
        """The run's settings and changes. Any code that they name must be `trusted`."""
        values = [(name, getattr(self._settings, name)) for name in SETTINGS]
        require_trust([*values, *(change[1:] for change in self._changes)], trusted)
        return self._settings, self._changes

    def reopen(
        self,
        trusted: Iterable[UserCode] = (),
        *,
        measures: Iterable[str] = (),
        stop: Event | None = None,
    ) -> Evolution:
        """The whole run, made again up to the generation at which it was saved."""
        if self.engine != (engine := self._settings.engine):
            raise DifferentRunError(
                f"it was saved by engine {self.engine}, and engine {engine} would not give "
                "the same run. The ant itself still replays."
            )
        settings, changes = self.recipe(trusted)
        evolution = Evolution(settings, changes=changes, measures=measures)
        snapshot = evolution.advance(self.generation, stop=stop)
        if stop and stop.is_set():
            raise InterruptedError("reopening was stopped")
        if (snapshot.program, snapshot.generation) != (self.program, self.generation):
            raise DifferentRunError(
                "its settings and seed do not lead to this ant: the file or the code that it names "
                "has changed. The ant itself still replays."
            )
        return evolution


def save(result: Result, path: str | os.PathLike[str], *, overwrite: bool = True) -> Path:
    """Save the best ant and return the path. Without `overwrite`, a taken name gets a number."""
    path = named_file(path)
    changes = [
        _Change(generation, SETTINGS[name].key, SETTINGS[name].write(value, path.parent))
        for generation, name, value in result.changes
    ]
    file = _File(
        engine=result.settings.engine,
        program=str(result.program),
        score=_Score(result.settings.case_count - result.remaining, result.remaining),
        generation=result.generation,
        changes=changes,
        settings=result.settings.written(path.parent),
    )
    content = msgspec.json.format(msgspec.json.encode(file)) + b"\n"
    if not overwrite:
        return write_new_file(path, content)
    write_file(path, content)
    return path


def load(path: str | os.PathLike[str]) -> SavedAnt:
    path = named_file(path)
    with located(path):
        return parse_saved(read_text(path), path.parent)


def parse_saved(text: str, folder: Path = Path()) -> SavedAnt:
    try:
        heading = msgspec.json.decode(text, type=_Heading, strict=False)
        if heading.format != FORMAT:
            raise InputError("this JSON is not a saved individual. `antlab run --save` writes one.")
        if heading.version > FORMAT_VERSION:
            raise InputError(
                f"it has format version {heading.version}, and this antlab reads up to "
                f"{FORMAT_VERSION}. Upgrade antlab."
            )
        file = msgspec.json.decode(text, type=_File, strict=False)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise InputError(f"this is not a whole saved individual: {error}.") from None

    def read(key: str, value: object) -> tuple[str, Any]:
        setting = setting_named(key)
        return setting.name, setting.read(value, folder)

    values = dict(read(*pair) for pair in file.settings.items())
    if "trail" not in values:
        raise InputError("this is not a whole saved individual: its trail is missing.")
    settings = Settings(**values)
    changes = tuple(Change(c.generation, *read(c.setting, c.value)) for c in file.changes)
    with located("its program"):
        program = parse(file.program)
    facts = file.score.remaining, file.generation, settings.trails, settings.seed, file.engine
    return SavedAnt(program, *facts, settings, changes)


class Programs(NamedTuple):
    programs: list[Program]
    saved: SavedAnt | None = None


def load_programs(source: str | os.PathLike[str]) -> Programs:
    """From program text, a saved individual, a file of programs or an ECJ log."""
    path = named_file(source)
    if isinstance(source, str) and not (source and os.path.lexists(path)):
        if re.search(r"^[^(]*[./\\]|\.\w+$", source):
            raise InputError(f"{source}: there is no such file.")
        return Programs(parse_all(source))
    with located(path):
        text = read_text(path)
        if holds_json(path, text):
            saved = parse_saved(text, path.parent)
            return Programs([saved.program], saved)
        return Programs(parse_all(text))
