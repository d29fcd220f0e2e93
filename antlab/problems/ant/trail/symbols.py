"""The characters of a trail file."""

import re
from typing import NamedTuple

FOOD, EMPTY, START = "#*1xX", ".0_-", "sSaA@"
SYMBOLS = FOOD + EMPTY + START
DELIMITERS = ";\t,"
PADDING = DELIMITERS + " \"'"
NOT_GRID = re.compile(f"[^{re.escape(SYMBOLS + PADDING)}]")
TOUCHING = re.compile(f"[{re.escape(SYMBOLS)}]{{2}}")


class Row(NamedTuple):
    line: int
    cells: str


def fields(text: str) -> list[str]:
    """What stands between spaces, delimiters and quotes."""
    return re.findall(f"[^{PADDING}]+", text)
