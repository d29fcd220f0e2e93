"""A benchmark is a function that yields rows."""

from typing import NamedTuple


class Row(NamedTuple):
    what: str
    figure: str
