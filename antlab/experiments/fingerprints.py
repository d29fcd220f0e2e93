"""Settings' values as JSON that is equal wherever, and by whatever path, they were read."""

import hashlib
import json
from functools import lru_cache
from typing import Any

from antlab import limits
from antlab.problems.ant.trail import Trail
from antlab.settings import SETTINGS
from antlab.settings.kinds import Trails
from antlab.user_code import UserCode


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def fingerprint(name: str, value: Any) -> Any:
    if isinstance(SETTINGS[name].kind, Trails):
        return [trail_digest(trail) for trail in value]
    if isinstance(value, UserCode):
        return f"{value} {digest(value.path.read_bytes())}"
    return SETTINGS[name].write(value)


@lru_cache(maxsize=limits.TRAILS)
def trail_digest(trail: Trail) -> str:
    facts = trail.width, trail.height, trail.food, trail.start, trail.heading, trail.steps
    return digest(json.dumps(facts).encode())
