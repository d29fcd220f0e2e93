"""Users' text as a cell of a CSV file."""

from antlab.errors import printable

_FORMULA_STARTS = ("=", "+", "-", "@")


def inert(text: str) -> str:
    """On one line, and behind an apostrophe if a spreadsheet would take it for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
