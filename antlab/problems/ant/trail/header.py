"""What stands above a trail file's grid: its size, properties, titles and comments."""

import re
from difflib import get_close_matches
from typing import Any, NamedTuple

from antlab.errors import InputError, located, quoted
from antlab.problems.ant.trail.grid import Cell
from antlab.problems.ant.trail.symbols import NOT_GRID, PADDING, Row

_SIZE = re.compile(r"(?![01]\D+[01]$)(\d{1,9})(?:\s*[x×,;]\s*|\s+)(\d{1,9})", re.IGNORECASE)
_PROPERTY = re.compile(r"((?:max.)?[a-z]+)([\s:=,;]+)(.*)")
_PROPERTIES = ("steps", "heading", "start")
# Taken for a title, `moves: 400` would be dropped without a word.
_MEANINGS = {name: name for name in _PROPERTIES}
_MEANINGS |= dict.fromkeys(("moves", "max steps", "max moves", "budget"), "steps")
_MEANINGS |= dict.fromkeys(("direction", "facing"), "heading")
_RULE = re.compile(r"([#*=/-])\1*|# +([*=-])\2{2,}")


class Parts(NamedTuple):
    properties: dict[str, Any]
    size: Cell | None
    rows: list[Row]
    doubtful: int | None  # the line of a lone # that was taken for the end of a comment


def split_header(lines: list[Row]) -> Parts:
    """Take the header off the top. Blank lines just below it stay."""
    properties: dict[str, Any] = {}
    size, first_row, above = None, 0, ""
    for index, (line, text) in enumerate(lines):
        bare = text.strip(PADDING)
        with located(f"line {line}"):
            if match := _SIZE.fullmatch(bare):
                if size:
                    raise InputError("a second size. A trail has one.")
                size = int(match[1]), int(match[2])
            elif found := _property(bare.lower()):
                if properties.setdefault(*found) != found[1]:
                    raise InputError(f"{found[0]} is given twice.")
            elif not bare or _RULE.fullmatch(bare):
                continue  # part of the header only if more of that follows
            elif not _is_title(bare):
                break
        first_row, above = index + 1, bare
    header, rows = lines[:first_row], lines[first_row:]
    if rows and _is_title(above) and not _property(above.lower()):
        if _closes(header, rows):
            return Parts(properties, size, rows[1:], None)
        if rows[0].cells.rstrip(" ") == above[0] == "#":
            return Parts(properties, size, rows[1:], rows[0].line)
    return Parts(properties, size, rows, None)


def _closes(header: list[Row], rows: list[Row]) -> bool:
    """Whether the first of `rows` underlines a title, or ends a frame around it."""
    rule = rows[0].cells.strip(PADDING)
    if len(rule) < 3 or not _RULE.fullmatch(rule):
        return False
    if any(rule == row.cells.strip(PADDING) for row in header):
        return True
    return rule[-1] not in "#*" and not any(rule[-1] in row.cells for row in rows[1:])


def _is_title(text: str) -> bool:
    """Words make a title. A row with a slip in it must not pass for one."""
    words = [word for word in re.findall(r"[^\W\d_]{2,}", text) if NOT_GRID.search(word)]
    stands_alone = any(len(word) > 2 for word in {*words} & {*text.split()})
    return stands_alone or sum(map(len, words)) > sum(map(text.count, ".0"))


def _property(text: str) -> tuple[str, object] | None:
    match = _PROPERTY.fullmatch(text)
    if not match:
        return None
    key, separator, value = match.groups()
    assigned = bool(set(separator) & set(":="))
    if key not in _PROPERTIES:
        nearest = get_close_matches(key, _MEANINGS, n=1, cutoff=0.8)
        if assigned and nearest:
            meant = _MEANINGS[nearest[0]]
            raise InputError(f"unknown property {quoted(key)}. Did you mean {meant}?")
        return None
    value = re.sub(r"\s+(#|//).*", "", value)
    if key == "steps" and re.fullmatch(r"\d{1,12}|\d{1,3}([,_]\d{3}){1,3}", value):
        return key, int(re.sub(r"\D", "", value))
    if key == "start" and (cell := re.fullmatch(r"\(?(\d{1,9})[\s,;]+(\d{1,9})\)?", value)):
        return key, (int(cell[1]), int(cell[2]))
    if key == "heading" and value.isalpha():
        return key, value
    if not assigned and " " in value:
        return None  # a sentence
    example = {"steps": "600", "heading": "east", "start": "0, 0"}[key]
    raise InputError(f"cannot read {quoted(value)}. Write it as in '{key}: {example}'.")
