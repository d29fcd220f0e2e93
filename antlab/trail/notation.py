"""Trail files: one reader for the grids that people keep. docs/formats.md gives its rules."""

import re
import textwrap
from collections import Counter
from difflib import get_close_matches
from typing import Any, NamedTuple

from antlab import limits
from antlab.errors import InputError, located, quoted
from antlab.trail.grid import Cell, Trail, check_grid

_FOOD, _EMPTY, _START = "#*1xX", ".0_-", "sSaA@"
_SYMBOLS = _FOOD + _EMPTY + _START
_DELIMITERS = ",;\t"
_PADDING = _DELIMITERS + ' "'
_NOT_GRID = re.compile(f"[^{re.escape(_SYMBOLS + _PADDING)}]")
_SIZE = re.compile(r"(?![01]\D+[01]$)(\d{1,9})(?:\s*[x×,;]\s*|\s+)(\d{1,9})", re.IGNORECASE)
_PROPERTY = re.compile(r"([a-z]+)([\s:=,;]+)(.*)")
_COORDINATE = re.compile(r"[(\[]?\d+\s*[:,; \t]\s*\d+[)\]]?")
_FLOAT = re.compile(r"(?<![^\s,;])([01])\.0+(?:[eE][+-]?0+)?(?![^\s,;])")
_PROPERTIES = ("steps", "heading", "start")


class _Row(NamedTuple):
    line: int
    cells: str


def format_trail(trail: Trail) -> str:
    """The trail as antlab's own file."""
    rows = [["."] * trail.width for _ in range(trail.height)]
    x, y = trail.start
    rows[y][x] = "S"
    for food_x, food_y in trail.food:
        rows[food_y][food_x] = "#"
    header = [f"steps: {trail.steps}", f"heading: {trail.heading}"]
    if rows[y][x] != "S":
        header.append(f"start: {x}, {y}")
    return "\n".join([*header, *("".join(row) for row in rows)]) + "\n"


def parse_trail(text: str, name: str = "trail") -> Trail:
    texts = text.replace("\xa0", " ").replace('"', "").rstrip("\n").split("\n")
    limits.check("the number of lines", len(texts), limits.PELLETS)
    lines = [_Row(number, _whole_numbers(line)) for number, line in enumerate(texts, 1)]
    _refuse_coordinates(lines)
    properties, size, rows = _split_header(lines)
    limits.check("the longest line's length", max(len(r.cells) for r in rows), 4 * limits.GRID_SIDE)
    rows, ragged = _cells(rows, size)
    width, height = size or _measure(rows, ragged)
    check_grid(width, height)

    # Counted first, so that a grid full of food is refused before it is listed.
    pellets = sum(row.cells.count(symbol) for row in rows for symbol in _FOOD)
    limits.check("the number of pellets", pellets, limits.PELLETS)
    food: list[Cell] = []
    for y, (line, cells) in enumerate(rows):
        if y >= height or len(cells) > width:
            raise InputError(f"line {line}: this row lies outside the size {width}×{height}.")
        food += [(match.start(), y) for match in re.finditer(f"[{_FOOD}]", cells)]
        for match in re.finditer(f"[{_START}]", cells):
            if properties.setdefault("start", (match.start(), y)) != (match.start(), y):
                raise InputError(f"line {line}: a second start. A trail has one.")
    return Trail(width, height, tuple(food), name=name, **properties)


def _whole_numbers(text: str) -> str:
    """NumPy and pandas write a row of 0s and 1s as 0.0 or 1.000e+00."""
    rest, count = _FLOAT.subn("", text)
    return _FLOAT.sub(r"\1", text) if count > 1 and not rest.strip(_PADDING) else text


def _refuse_coordinates(lines: list[_Row]) -> None:
    texts = [(line, text.strip()) for line, text in lines if text.strip()]
    pairs = [(line, text) for line, text in texts if _COORDINATE.fullmatch(text)]
    if len(pairs) > max(1, len(texts) / 2) and any(_NOT_GRID.search(text) for _, text in pairs):
        raise InputError(
            f"line {pairs[0][0]}: this is a list of coordinates, which gives no grid size. "
            "Draw the trail as rows of # and . instead."
        )


def _split_header(lines: list[_Row]) -> tuple[dict[str, Any], Cell | None, list[_Row]]:
    """Take the size, properties and titles off the top. Blank lines just below them stay."""
    properties: dict[str, Any] = {}
    size, first_row = None, 0
    for index, (line, text) in enumerate(lines):
        bare = text.strip(_PADDING)
        with located(f"line {line}"):
            if match := _SIZE.fullmatch(bare):
                if size:
                    raise InputError("a second size. A trail has one.")
                size = int(match[1]), int(match[2])
            elif found := _property(bare.lower()):
                if properties.setdefault(*found) != found[1]:
                    raise InputError(f"{found[0]} is given twice.")
            elif not bare:
                continue
            elif not _is_title(bare):
                break
        first_row = index + 1
    rows = lines[first_row:]
    if not any(row.cells.strip(" ") for row in rows):
        if size:
            return properties, size, [_Row(len(lines), "")]
        raise InputError("there is no grid in the file. Draw rows of # (food) and . (empty).")
    for line, text in rows:
        if stranger := _NOT_GRID.search(text):
            raise InputError(
                f"line {line}, column {stranger.start() + 1}: {quoted(stranger[0])} is not a cell. "
                "Use # for food, . for empty and S for the start."
            )
    return properties, size, rows


def _is_title(text: str) -> bool:
    """Words make a title. A row with a slip in it must not pass for one."""
    words = [word for word in re.findall(r"[^\W\d_]{2,}", text) if _NOT_GRID.search(word)]
    return sum(map(len, words)) > sum(map(text.count, ".0"))


def _property(text: str) -> tuple[str, object] | None:
    match = _PROPERTY.fullmatch(text)
    if not match:
        return None
    key, separator, value = match.groups()
    assigned = bool(set(separator) & set(":="))
    if key not in _PROPERTIES:
        if assigned and (nearest := get_close_matches(key, _PROPERTIES, n=1, cutoff=0.8)):
            raise InputError(f"unknown property {quoted(key)}. Did you mean {nearest[0]}?")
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


def _cells(rows: list[_Row], size: Cell | None) -> tuple[list[_Row], bool]:
    """Rows with one character a cell, and whether short ones may be padded."""
    texts = [row.cells.rstrip(_PADDING) for row in rows]
    spelt_empties = sum(text.count(symbol) for text in texts for symbol in _EMPTY)
    touching = any(re.search(f"[{re.escape(_SYMBOLS)}]{{2}}", text) for text in texts)
    if any(mark in text.lstrip("\t" * touching) for text in texts for mark in _DELIMITERS):
        return _delimited(rows), False

    squeezed = [re.sub(f"[{_PADDING}]", "", text) for text in texts]
    lengths = [len(text) for text in squeezed if text]
    separated = not touching and len(set(lengths)) == 1 and lengths[0] > 1
    if size:
        spaces_are_cells = not (separated and spelt_empties) and any(
            " " in text and len(bare) != size[0] for text, bare in zip(texts, squeezed, strict=True)
        )
    else:
        spaces = textwrap.dedent("\n".join(texts)).count(" ")
        spaces_are_cells = not spelt_empties or (touching and spaces > spelt_empties)
    if not spaces_are_cells:
        cut = [_Row(row.line, text) for row, text in zip(rows, squeezed, strict=True)]
        filled = [row for row in cut if row.cells]
        return (_trimmed(cut) if size and len(filled) < size[1] else filled), False

    # Spaces at the end count only where they square the grid off.
    if size or len({len(row.cells) for row in rows if row.cells}) > 1:
        rows = [_Row(row.line, text) for row, text in zip(rows, texts, strict=True)]
    rows = _trimmed(rows)
    if tabbed := [row.line for row in rows if "\t" in row.cells]:
        raise InputError(f"line {tabbed[0]}: a tab among spaces has no width. Use spaces alone.")
    drawn = next((index for index, row in enumerate(rows) if row.cells), 0)
    if not size and set(rows[drawn].cells) & set(_START):
        rows = rows[drawn:]
    if not size and not rows[0].cells:
        raise InputError(
            f"line {rows[0].line}: this blank line may or may not be an empty row. "
            "Delete it, or put a . in it."
        )
    return rows, True


def _trimmed(rows: list[_Row]) -> list[_Row]:
    last = max((index for index, row in enumerate(rows) if row.cells), default=0)
    return rows[: last + 1]


def _delimited(rows: list[_Row]) -> list[_Row]:
    grid = []
    for line, text in rows:
        cells = [cell.strip() for cell in re.split(f"[{_DELIMITERS}]", text)]
        if long := next((cell for cell in cells if len(cell) > 1), None):
            raise InputError(f"line {line}: {quoted(long)} is more than one cell. Separate them.")
        if text.strip(" "):
            grid.append(_Row(line, "".join(cell or " " for cell in cells)))
    # In a grid that spells out all its empty cells, blanks around it are a spreadsheet's margin.
    inner = [_Row(line, cells.strip()) for line, cells in grid if cells.strip()]
    spelt = "".join(row.cells for row in inner)
    solid = " " not in spelt and len({len(row.cells) for row in inner}) == 1
    return inner if solid and set(spelt) & set(_EMPTY) else grid


def _measure(rows: list[_Row], ragged: bool) -> Cell:
    if not rows:
        raise InputError("there is no grid in the file. Draw rows of # (food) and . (empty).")
    lengths = Counter(len(row.cells) for row in rows)
    if ragged or len(lengths) == 1:
        return max(lengths), len(rows)
    usual, count = lengths.most_common(1)[0]
    number, odd = next((n, row) for n, row in enumerate(rows, 1) if len(row.cells) != usual)
    raise InputError(
        f"line {odd.line}: row {number} has {len(odd.cells)} cells and "
        f"{'the rest' if count == len(rows) - 1 else 'most have'} {usual}. Make the rows equal."
    )
