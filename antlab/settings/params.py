"""The values given to the parameters of users' functions."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from numbers import Integral, Real
from pathlib import Path

from antlab.settings.kinds import Kind, WrongValueError

PARAM_PREFIX = "params."
Param = bool | int | float | str


class Params(Mapping[str, Param]):
    """Frozen, so that settings can be compared and hashed."""

    def __init__(self, values: Mapping[str, Param | None]) -> None:
        self._values = {name: v for name, v in sorted(values.items()) if v is not None}

    def __getitem__(self, name: str) -> Param:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(tuple(self._values.items()))

    def __repr__(self) -> str:
        return repr(self._values)


NO_PARAMS = Params({})


class ParamKind(Kind):
    """Text that spells a number, a percentage, true or false is that. Other text stays text."""

    def read(self, value: object, folder: Path) -> Param:
        if isinstance(value, str):
            value = _spelt(value.strip())
        if isinstance(value, bool | str):
            return value
        if isinstance(value, Integral):
            return int(value)
        if isinstance(value, Real) and math.isfinite(value):
            return float(value)
        raise WrongValueError("is not a finite number, true, false or text.")

    def show(self, value: Param) -> str:
        return str(value).lower() if isinstance(value, bool) else str(value)


def _spelt(text: str) -> Param:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.fullmatch(r"[+-]?\d+(,\d+)+%?", text):
        raise WrongValueError("has a comma. Write a number as in 1500 or 1.5.")
    with suppress(ValueError):
        return int(text)
    with suppress(ValueError):
        return float(f"{text[:-1].strip()}e-2" if text.endswith("%") else text)
    return text


class ParamsKind(Kind):
    placeholder, several = "NAME=VALUE", True

    def read(self, value: object, folder: Path) -> Params:
        if isinstance(value, Params):
            return value
        if not isinstance(value, Mapping):
            texts = value if isinstance(value, list | tuple) else [value]
            pairs = [str(text).partition("=") for text in texts]
            if not all(equals and text.strip() for _, equals, text in pairs):
                raise WrongValueError("gives no value. Write it as in pressure=3.")
            value = {name: text for name, _, text in pairs}
            if len(value) < len(pairs):
                raise WrongValueError(
                    "gives a parameter twice. A scenario can list several values."
                )
        values = {str(name).strip().replace("-", "_"): given for name, given in value.items()}
        if not all(name.isidentifier() for name in values):
            raise WrongValueError("names no parameter. Write it as in pressure=3.")
        return Params({name: ParamKind().read(given, folder) for name, given in values.items()})

    def write(self, value: Params, folder: Path) -> dict[str, Param]:
        return dict(value)

    def show(self, value: Params) -> str:
        return ", ".join(f"{name}={ParamKind().show(given)}" for name, given in value.items())
