"""What a results file keeps about a cell, so that reading it needs none of the cell's code."""

import math
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import msgspec

from antlab import limits
from antlab.error import InputError
from antlab.experiments.fingerprints import fingerprint
from antlab.gp.primitives import Primitives
from antlab.problems.ant.trail import parse_trail
from antlab.problems.task import Words
from antlab.settings import PARAM_PREFIX, SETTINGS, Settings
from antlab.user_code import UserCode


class Facts(msgspec.Struct, frozen=True):
    engine: int
    problem: str
    words: Words
    primitives: Primitives
    most: int | None  # the greatest total error, where there is one
    test_most: int | None
    used: list[str]  # the settings that play a part
    # What else decides the runs. Format 1 kept neither.
    modules: list[tuple[str, str | None]] = []  # the user's own that the code imports, by digest
    numpy: str | None = None  # its release, if the runs draw from it


def full_settings(settings: Settings) -> dict[str, Any]:
    written = {name: fingerprint(name, getattr(settings, name)) for name in SETTINGS}
    return written if settings.is_ant else written | {"trail": []}


def facts_of(settings: Settings) -> Facts:
    task, parameters = settings.task, [PARAM_PREFIX + name for name in settings.parameters()]
    return Facts(
        settings.engine,
        task.name,
        task.words,
        task.primitives,
        most=int(task.most_error) if math.isfinite(task.most_error) else None,
        test_most=sum(len(trail.food) for trail in settings.test_trails) or None,
        used=[name for name in (*SETTINGS, *parameters) if not settings.unused(name)],
    )


def facts_of_format_1(engine: int, settings: Mapping[str, Any], texts: Mapping[str, str]) -> Facts:
    """It knew only the ant. `texts` holds the trails by their digests."""
    try:
        most, test_most = (
            sum(_pellets(texts[digest]) for digest in settings[name])
            for name in ("trail", "test_trail")
        )
        usual = _on_santa_fe(settings["algorithm"], settings["selection"])
    except (InputError, KeyError, TypeError) as error:
        raise msgspec.ValidationError(str(error)) from None
    return msgspec.structs.replace(usual, engine=engine, most=most, test_most=test_most or None)


@cache
def _on_santa_fe(algorithm: str, selection: str) -> Facts:
    # Of a user's scheme it matters only that it is one, so any function stands in for it.
    scheme = UserCode(Path(), selection, lambda *_: None) if ":" in selection else selection
    return facts_of(Settings(algorithm=algorithm, selection=scheme))


@lru_cache(maxsize=limits.TRAILS)
def _pellets(text: str) -> int:
    return len(parse_trail(text, "trail").food)
