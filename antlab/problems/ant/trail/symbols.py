"""The characters of a trail file."""

import re
from typing import NamedTuple

FOOD, EMPTY, START = "#*1xX", ".0_-", "sSaA@"
SYMBOLS = FOOD + EMPTY + START
DELIMITERS = ",;\t"
PADDING = DELIMITERS + ' "'
NOT_GRID = re.compile(f"[^{re.escape(SYMBOLS + PADDING)}]")


class Row(NamedTuple):
    line: int
    cells: str
