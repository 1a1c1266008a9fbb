"""New TOML, laid out as one would write it by hand."""

from typing import Any

import tomlkit

from gunfight.data.tables import Table
from gunfight.files.editing.toml_layout import Address


def key_text(address: Address) -> str:
    """Indexes are not written: a header means the last table of each array so far."""
    return ".".join(tomlkit.key(key).as_string() for key in address if isinstance(key, str))


def value_text(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{key_text((key,))} = {value_text(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, str) and value.endswith("\n") and "'''" not in value and value.replace("\n", "").isprintable():
        return f"'''\n{value}'''"
    return str(tomlkit.item(value).as_string())


def line_text(address: Address, value: Any) -> str:
    """A list of tables gets a line for each."""
    if is_list_of_tables(value):
        return f"{key_text(address)} = [\n" + "".join(f"  {value_text(table)},\n" for table in value) + "]\n"
    return f"{key_text(address)} = {value_text(value)}\n"


def table_text(table: Table) -> str:
    return "".join(line_text((key,), value) for key, value in table.items())


def section_text(address: Address, value: Table | list[Table]) -> str:
    """A table or a list of tables, under headers, each after a blank line."""
    if isinstance(value, list):
        return "".join(section_text((*address, index), table) for index, table in enumerate(value))
    if isinstance(address[-1], int):
        return f"\n[[{key_text(address)}]]\n{table_text(value)}"
    if is_list_of_tables(list(value.values())):
        return "".join(section_text((*address, key), table) for key, table in value.items())
    return f"\n[{key_text(address)}]\n{table_text(value)}"


def is_list_of_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)
