"""A house-rules file that is being changed a key at a time. Its comments and layout are kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gunfight.data.errors import FileMistake, Mistake
from gunfight.data.names import slug, unknown
from gunfight.data.tables import Table, flattened, key_and_value, overlay, parse_setting, parse_table
from gunfight.files.content.house_rules import load_rules, parent_of, rules_from, rules_names
from gunfight.files.content.rows import holds_rows, slips
from gunfight.files.disk.folders import user_folder
from gunfight.files.disk.naming import file_stem
from gunfight.files.editing.toml_editing import remove, rewritten, save_text
from gunfight.files.editing.toml_writing import key_text, line_text, table_text
from gunfight.rules.key_meanings import keys_in_a_rule, meaning
from gunfight.rules.written.tables import without_what_is_replaced

Keys = tuple[str, ...]


class RulesDraft:
    """Each change is checked and then written. One that is a `Mistake` changes nothing."""

    def __init__(self, path: Path) -> None:
        self.path, self.spec = path, load_rules(str(path))

    @classmethod
    def start(cls, name: str, extends: str) -> "RulesDraft":
        stem = slug(file_stem(name))
        if not name.strip() or stem in rules_names():
            raise Mistake(f"there are rules called {stem} already" if name.strip() else "give the rules a name")
        path, table = user_folder() / "rules" / f"{stem}.toml", {"extends": extends}
        rules_from(table, path)
        save_text(path, table_text(table))
        return cls(path)

    def figures(self) -> Table:
        """Every value under its dotted key. Each written rule and mode has `enabled`, even if no file gives it."""
        table = dict(self.spec.table)
        for title in "rule", "modes":
            if title in table:
                table[title] = {name: {"enabled": True} | keys for name, keys in table[title].items()}
        return flattened(table)

    def meaning_of(self, key: str) -> str:
        title, *inner = _keys_in(self.spec.table, key)
        if title == "rule":
            return meaning(self.spec, title, keys_in_a_rule(inner[1:])[-1])
        return meaning(self.spec, title, inner[1] if holds_rows(self.spec.table[title]) else inner[0])

    def set(self, setting: str) -> None:
        """As `KEY=VALUE`."""
        parse_setting(setting)  # So that a mistake is told in the words that were typed.
        key, text = key_and_value(setting)
        keys, value = _keys_in(self.spec.table, key), text.strip()
        try:
            changes = parse_table(f"{key_text(keys)} = {value}", setting)
        except FileMistake:  # Text needs no quotes.
            changes = parse_table(line_text(keys, value), setting)
        # A file's `table` replaces the inherited one whole, so a change to one span has to bring the others along.
        whole = _rule_table_around(keys)
        with self._editing() as table:
            if whole and (spans := _found(self.spec.table, whole)):
                table.update(overlay(table, _nested(whole, spans)))
            table.update(overlay(without_what_is_replaced(table, changes, whole_tables=not whole), changes))

    def copy_row(self, row: str, name: str) -> None:
        """`row` is such as weapons.pistol."""
        table, _, old = (slug(part, "_") for part in row.partition("."))
        rows = self.spec.table.get(table, {})
        if not isinstance(rows.get(old), dict):
            tables = {key.rpartition(".")[0] for key in flattened(self.spec.table)}
            raise Mistake(unknown("row", row, sorted(key for key in tables if key.count(".") == 1)))
        if slug(name, "_") in rows or not slug(name):
            raise Mistake(f"{table} has a row called {name} already" if slug(name) else "give the row a name")
        stand_in = {"stand_in": slug(old)} if table == "weapons" else {}
        key, copy = slug(name, "_"), stand_in | rows[old]
        looks_misspelt = any(slips(parent_of(self.spec).table, {table: {key: copy}}, self.path.name))
        with self._editing() as file:
            file.update(overlay(file, {table: {key: {"new": True} | copy if looks_misspelt else copy}}))

    def reset(self, key: str) -> None:
        """Take a key out of the file, and any table that is left empty."""
        with self._editing() as table:
            keys = _keys_in(self.spec.table, key)
            if whole := _rule_table_around(keys):
                _reset_in_a_span(table, parent_of(self.spec).table, whole, keys)
            else:
                remove(table, keys)

    @contextmanager
    def _editing(self) -> Iterator[Table]:
        """Change the table that this gives. The file is read afresh, in case it is open in an editor too."""
        self.spec = load_rules(str(self.path))
        text = self.path.read_text("utf-8-sig")
        yield (table := parse_table(text, self.path.name))
        spec = rules_from(table, self.path)
        save_text(self.path, rewritten(text, table))
        self.spec = spec


def _keys_in(table: Table, dotted: str) -> Keys:
    """Its parts. A name that is in the table may itself hold a dot, as in `weapons..45 colt.rate`."""
    parts = dotted.strip().split(".")
    keys: Keys = ()
    while parts:
        is_span = len(keys) > 2 and keys[0] == "rule" and keys[-1] == "table"
        names = [".".join(parts[:count]) for count in range(1, len(parts) + 1)]
        names = [name if is_span else slug(name, "_") for name in names]
        known = [name for name in names if _found(table, (*keys, name)) is not None]
        name = known[-1] if known else names[0]
        keys, parts = (*keys, name), parts[name.count(".") + 1 :]
    return keys


def _rule_table_around(keys: Keys) -> Keys:
    """The keys of the outermost `table` of a written rule that these lead into. There are none if they do not."""
    if keys[0] == "rule" and "table" in keys[2:-1]:
        return keys[: keys.index("table", 2) + 1]
    return ()


def _reset_in_a_span(file: Table, inherited: Table, whole: Keys, keys: Keys) -> None:
    """The file holds a rule's table whole or not at all, so a key in it goes back to what it would inherit."""
    home, usual = _found(file, keys[:-1]), _found(inherited, keys)
    if home is None:
        return
    if usual is None:
        home.pop(keys[-1], None)
    else:
        home[keys[-1]] = usual
    if _found(file, whole) == _found(inherited, whole):
        remove(file, whole)


def _found(table: Any, keys: Keys) -> Any:
    """The value that the keys lead to, or None."""
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _nested(keys: Keys, value: Table) -> Table:
    for key in reversed(keys):
        value = {key: value}
    return value
