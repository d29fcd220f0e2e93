"""What a results file keeps about a cell, so that reading it needs none of the cell's code."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from antlab import limits
from antlab.errors import InputError
from antlab.experiments.fingerprints import fingerprint
from antlab.gp.primitives import Primitives
from antlab.problems.ant.primitives import ANT
from antlab.problems.ant.trail import parse_trail
from antlab.scenario import plays_part
from antlab.settings import SETTINGS, Settings


class Words(NamedTuple):
    individual: str = "ant"
    case: str = "pellet"
    error: str = "food remaining"
    short: str = "left"
    goal: str = "Eat all the food."


class Facts(msgspec.Struct, frozen=True):
    engine: int
    problem: str
    words: Words
    primitives: Primitives
    most: int | None  # the greatest total error, where there is one
    test_most: int | None
    used: list[str]  # the settings that play a part


def full_settings(settings: Settings) -> dict[str, Any]:
    return {name: fingerprint(name, getattr(settings, name)) for name in SETTINGS}


def facts_of(settings: Settings) -> Facts:
    used = [n for n in SETTINGS if plays_part(n, settings.algorithm, settings.selection)]
    test_most = sum(len(trail.food) for trail in settings.test_trails) or None
    return Facts(settings.engine, "ant", Words(), ANT, settings.case_count, test_most, used)


def facts_of_format_1(engine: int, settings: Mapping[str, Any], texts: Mapping[str, str]) -> Facts:
    """It knew only the ant. `texts` holds the trails by their digests."""
    try:
        most, test_most = (
            sum(_pellets(texts[digest]) for digest in settings[name])
            for name in ("trail", "test_trail")
        )
        used = [n for n in SETTINGS if plays_part(n, settings["algorithm"], settings["selection"])]
    except (InputError, KeyError, TypeError) as error:
        raise msgspec.ValidationError(str(error)) from None
    return Facts(engine, "ant", Words(), ANT, most, test_most or None, used)


@lru_cache(maxsize=limits.TRAILS)
def _pellets(text: str) -> int:
    return len(parse_trail(text, "trail").food)
