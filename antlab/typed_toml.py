"""TOML as people type it: `mutation = 5%`, curly quotes, a Windows path in double quotes."""

import json
import re
import tomllib
from typing import Any

from antlab.errors import InputError

_QUOTED = r"""["“”][^"“”]*["“”]|['‘’][^'‘’]*['‘’]"""
_ENTRY = re.compile(rf"^(\s*[\w-]+\s*)[=:]((?:{_QUOTED}|[^#\n])*+)", re.MULTILINE)
_ITEM = re.compile(rf"{_QUOTED}|[^][,\s]+(?: +[^][,\s]+)*")


def parse_toml(text: str) -> dict[str, Any]:
    """Sound TOML reads as TOML. In any other, a value that TOML cannot read is taken as text."""
    table = _table(text)
    if isinstance(table, str):
        table = _table(_ENTRY.sub(_mended_entry, text.replace("\xa0", " ")))
    if isinstance(table, str):
        raise InputError(f"this is not TOML: {table}. Write each setting as in mutation = 0.05.")
    return table


def _table(text: str) -> dict[str, Any] | str:
    try:
        return tomllib.loads(text, parse_float=_number)
    except tomllib.TOMLDecodeError as error:
        return str(error)
    except (ValueError, RecursionError):
        return "a value is too large"


def _number(text: str) -> float | str:
    """`10.000` is ten thousand in much of the world, so it must not pass for a count of 10."""
    return text if re.fullmatch(r"\d{1,3}\.000", text) else float(text)


def _mended_entry(entry: re.Match[str]) -> str:
    key, value = entry[1], entry[2].strip()
    if value.startswith("["):
        value = _ITEM.sub(lambda item: _mended_value(item[0]), value)
    elif value and not value.startswith(("{", '"""', "'''")):
        value = _mended_value(value)
    return f"{key}= {value} "


def _mended_value(value: str) -> str:
    if isinstance(_table(f"value = {value}"), dict):
        return value
    return json.dumps(value.strip("\"'“”‘’"), ensure_ascii=False)
