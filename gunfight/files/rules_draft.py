"""A house-rules file that is being changed a key at a time. Its comments and layout are kept."""

from pathlib import Path

import tomlkit

from gunfight.data.errors import Mistake
from gunfight.data.names import slug, unknown
from gunfight.data.tables import Table, flattened, parse_setting, parse_table
from gunfight.files.atomic import write_atomically
from gunfight.files.folders import user_folder
from gunfight.files.house_rules import load_rules, rules_from, rules_names
from gunfight.files.shelf import file_stem
from gunfight.files.toml_editing import merge, remove


class RulesDraft:
    """Each change is checked and then written. One that is a `Mistake` changes nothing."""

    def __init__(self, path: Path) -> None:
        self.path, self.spec = path, load_rules(str(path))

    @classmethod
    def start(cls, name: str, extends: str) -> "RulesDraft":
        stem = slug(file_stem(name))
        if not name.strip() or stem in rules_names():
            raise Mistake(f"there are rules called {stem} already" if name.strip() else "give the rules a name")
        write_atomically(path := user_folder() / "rules" / f"{stem}.toml", tomlkit.dumps({"extends": extends}))
        return cls(path)

    def set(self, setting: str) -> None:
        self._change(parse_setting(setting))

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
        self._change({table: {slug(name, "_"): stand_in | rows[old]}})

    def reset(self, key: str) -> None:
        """Take a key out of the file, and any table that is left empty."""
        document = self._document()
        remove(document, key.split("."))
        self._write(document)

    def _change(self, changes: Table) -> None:
        document = self._document()
        merge(document, changes)
        self._write(document)

    def _document(self) -> tomlkit.TOMLDocument:
        """Read afresh, in case it is open in an editor too."""
        self.spec = load_rules(str(self.path))
        return tomlkit.parse(self.path.read_text("utf-8-sig"))

    def _write(self, document: tomlkit.TOMLDocument) -> None:
        text = tomlkit.dumps(document)
        spec = rules_from(parse_table(text, self.path.name), self.path)
        write_atomically(self.path, text)
        self.spec = spec
