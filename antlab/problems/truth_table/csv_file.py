"""Reads a truth table from a CSV file, as spreadsheets, pandas and R write one."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile

from antlab import limits
from antlab.error import InputError, located, quoted
from antlab.gp.primitives import CHOOSERS, NEUTRAL
from antlab.program.notation import check_name

INPUTS = 240  # with the functions and the choosers, an opcode must fit a byte
ROWS = 2**20
_TAKEN = ("and", "or", "not", "if", "nand", "nor", "xor", NEUTRAL, *CHOOSERS)
_BITS = {"0": "0", "false": "0", "f": "0", "1": "1", "true": "1", "t": "1"}


def read_columns(text: str) -> tuple[tuple[str, ...], list[int], int]:
    """The inputs' names, every column as bits (the output is last), and the number of rows."""
    limits.check("the number of rows", text.strip().count("\n"), ROWS)
    records = _records(text)
    line, header = next(records, (1, []))
    header = [name.strip() for name in header]
    named = [index for index, name in enumerate(header) if name]
    if len(named) < 2:
        raise InputError(
            "a truth table needs a header that names its inputs and then its output, "
            "separated by commas."
        )
    first, end = named[0], named[-1] + 1
    inputs = tuple(header[first : end - 1])
    with located(f"line {line}"):
        _check_inputs(inputs)

    rows: list[str] = []
    labels: list[str] = []
    answers: dict[str, tuple[str, int]] = {}
    for line, cells in records:
        if len(cells) < end or "".join(cells[end:]).strip():
            raise InputError(f"line {line}: this row does not have one cell under each name.")
        labels.append("".join(cells[:first]).strip())
        try:
            row = "".join(map(_bit, cells[first:end]))
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
        answer, where = answers.setdefault(row[:-1], (row[-1], line))
        if answer != row[-1]:
            raise InputError(f"line {line}: line {where} has the same inputs and another output.")
        rows.append(row)
    if not rows:
        raise InputError("there are no rows under the header.")
    # pandas and R label the rows in a first column without a name.
    if any(labels) and len(set(labels)) < len(labels):
        raise InputError("the first column has no name. Name it, or delete it.")
    cells_backwards, width = "".join(reversed(rows)), end - first
    return inputs, [int(cells_backwards[at::width], 2) for at in range(width)], len(rows)


def _records(text: str) -> Iterator[tuple[int, list[str]]]:
    """The header and each row that is not blank, with its line."""
    lines = text.split("\n")
    last = next((line.strip() for line in reversed(lines) if line.strip(" ,;\t")), "")
    delimiter = next((mark for mark in ";\t," if mark in last), " ")
    reader = csv.reader(
        map(str.strip, lines) if delimiter == " " else lines,
        delimiter=delimiter,
        skipinitialspace=True,
    )
    try:
        filled = ((reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))
        yield from _without_titles(filled)
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: this is not CSV: {error}.") from None


def _without_titles(records: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    """A comment or a line of one cell, above the header, holds no column's name."""

    def is_title(record: tuple[int, list[str]]) -> bool:
        first, *rest = (cell.strip() for cell in record[1] if cell.strip())
        return first.startswith("#") or (not rest and first.lower() not in _BITS)

    return dropwhile(is_title, records)


def _check_inputs(names: tuple[str, ...]) -> None:
    limits.check("the number of inputs", len(names), INPUTS)
    if all(re.fullmatch(r"(?i)[01][.,e+0]*|true|false", name) for name in names):
        raise InputError("the header is missing. Name the inputs and the output, as in a,b,out.")
    for index, name in enumerate(names):
        if not name:
            raise InputError(f"input {index + 1} has no name. Name it, or delete it.")
        check_name(name)
        if name.lower() in _TAKEN:
            raise InputError(f"{name} has a meaning of its own in a program. Rename that input.")
        if name in names[:index]:
            raise InputError(f"two inputs are called {quoted(name)}. Rename one.")


@lru_cache(maxsize=64)
def _bit(cell: str) -> str:
    if bit := _BITS.get(re.sub(r"(?<=\d)([.,]0*)?(e[+-]?0+)?$", "", cell.strip().lower())):
        return bit
    raise InputError(f"{quoted(cell.strip())} is not 0 or 1.")
