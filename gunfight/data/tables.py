"""TOML as plain nested tables: reading them, and laying one over another."""

import json
import re
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any

from gunfight.data.errors import FileMistake, Mistake
from gunfight.data.names import slug

Table = dict[str, Any]

MOST_BYTES = 1_000_000

# What comes along when text is pasted from a web page or a word processor, and is hard to spot.
_PASTED = {
    "\N{NO-BREAK SPACE}": "The line has a no-break space; type a plain space in its place",
    "\N{LEFT DOUBLE QUOTATION MARK}": 'The line has curly quotes; type plain ones, as in "text"',
    "```": "Delete the lines that start with ```, which are not part of the file",
}


def read_table(path: Path) -> Table:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise FileMistake(str(path), [("", "is over the limit of 1 MB for a hand-written file")])
        with path.open(encoding="utf-8-sig") as file:
            return parse_table(file.read(MOST_BYTES), str(path))
    except OSError as error:
        raise FileMistake(str(path), [("", f"cannot be read: {error.strerror}")]) from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileMistake(str(path), [(f"line {line}", "is not UTF-8 text; save it as UTF-8")]) from error


def packaged_table(package: str, name: str) -> Table:
    return parse_table(files(package).joinpath(name).read_text("utf-8"), name)


def parse_table(text: str, source: str) -> Table:
    try:
        table: Table = _fold_keys(tomllib.loads(text), source)
        repr(table)  # This fails on a number too long to print, which hexadecimal would let through.
    except ValueError as error:
        raise FileMistake(source, [("", _not_toml(text, error))]) from error
    except RecursionError as error:
        raise FileMistake(source, [("", "is nested too deeply")]) from error
    return table


def _not_toml(text: str, error: ValueError) -> str:
    if not isinstance(error, tomllib.TOMLDecodeError):
        return "has a number that is too long"
    at = re.search(r"line (\d+)", str(error))
    if not at:
        return f"is not valid TOML: {error}"
    line = text.split("\n")[int(at[1]) - 1]
    hints = [hint for pasted, hint in _PASTED.items() if pasted in line]
    return ". ".join([f"is not valid TOML: {error}: {line!r:.70}", *hints])


def overlay(base: Table, changes: Table) -> Table:
    """Tables merge, key by key. Anything else, arrays included, is replaced."""
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = overlay(base[key], value) if both_tables else value
    return merged


def flattened(table: Table, within: str = "") -> Table:
    """Every value under its dotted key."""
    flat: Table = {}
    for key, value in table.items():
        flat |= flattened(value, f"{within}{key}.") if isinstance(value, dict) else {within + key: value}
    return flat


def as_written(value: Any) -> str:
    """Tables apart, TOML writes its values as JSON does."""
    return json.dumps(value, ensure_ascii=False, default=str)


def key_and_value(setting: str) -> tuple[str, str]:
    """The two sides of a setting's `=`, which is not the one in a span such as `table.<=0`."""
    key, *value = re.split(r"(?<!\.[<>])=", setting, maxsplit=1)
    return key, "".join(value)


def parse_setting(setting: str) -> Table:
    """Turn `aim.bonus=3` into the table that a file would hold. Text needs no quotes."""
    path, text = key_and_value(setting)
    if not path.strip() or not text.strip():
        raise Mistake(f"{setting!r} should be KEY=VALUE")
    text = text.strip()
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except ValueError:
        value = text
    for key in reversed(path.split(".")):
        value = {key: value}
    table: Table = _fold_keys(value, setting)
    return table


def _fold_keys(value: Any, source: str, path: tuple[str, ...] = ()) -> Any:
    """Keys match in any spelling, but the spans of a rule's table are kept as written, since `-1` is not `_1`."""
    if isinstance(value, list):
        return [_fold_keys(item, source) for item in value]
    if not isinstance(value, dict):
        return value
    folded, are_spans = {}, len(path) > 2 and path[0] == "rule" and path[-1] == "table"
    for key, item in value.items():
        name = key if are_spans else slug(key, "_")
        if name in folded:
            raise FileMistake(source, [(key, "is given twice, in different spellings")])
        folded[name] = _fold_keys(item, source, (*path, name))
    return folded
