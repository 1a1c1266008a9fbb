"""A house-rules file that is being changed a key at a time. Its comments and layout are kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gunfight.data.errors import Mistake
from gunfight.data.names import slug, unknown
from gunfight.data.tables import Table, flattened, overlay, parse_setting, parse_table
from gunfight.files.content.house_rules import load_rules, parent_of, rules_from, rules_names
from gunfight.files.content.rows import slips
from gunfight.files.disk.folders import user_folder
from gunfight.files.disk.naming import file_stem
from gunfight.files.editing.toml_editing import remove, rewritten, save_text
from gunfight.files.editing.toml_writing import table_text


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

    def set(self, setting: str) -> None:
        """As `KEY=VALUE`."""
        key, _, text = setting.partition("=")
        parse_setting(setting)  # So that a mistake is told in the words that were typed.
        changes = parse_setting(f"value={text}")["value"]
        for outer in reversed(_keys_in(self.spec.table, key)):
            changes = {outer: changes}
        self._change(changes)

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
        self._change({table: {key: {"new": True} | copy if looks_misspelt else copy}})

    def reset(self, key: str) -> None:
        """Take a key out of the file, and any table that is left empty."""
        with self._editing() as table:
            remove(table, _keys_in(self.spec.table, key))

    def _change(self, changes: Table) -> None:
        with self._editing() as table:
            table.update(overlay(table, changes))

    @contextmanager
    def _editing(self) -> Iterator[Table]:
        """Change the table that this gives. The file is read afresh, in case it is open in an editor too."""
        self.spec = load_rules(str(self.path))
        text = self.path.read_text("utf-8-sig")
        yield (table := parse_table(text, self.path.name))
        spec = rules_from(table, self.path)
        save_text(self.path, rewritten(text, table))
        self.spec = spec


def _keys_in(table: Table, dotted: str) -> list[str]:
    """Its parts. A row's name may itself hold a dot, as `weapons..45 colt.rate` does."""
    parts = dotted.split(".")
    rows = table.get(slug(parts[0], "_"))
    for end in range(len(parts), 2, -1):
        if isinstance(rows, dict) and slug(name := ".".join(parts[1:end]), "_") in rows:
            parts[1:end] = [name]
            break
    return [slug(part, "_") for part in parts]
