"""A map or a scenario in the editor. It is the TOML document itself, so comments and layout are kept."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import tomlkit

from gunfight.data.errors import Mistake
from gunfight.data.names import slug
from gunfight.data.tables import Table, parse_table, read_table
from gunfight.engine.components import Control
from gunfight.files.atomic import write_atomically
from gunfight.files.battlefields import checked, locate_battlefield
from gunfight.files.deployment import deploy
from gunfight.files.folders import named_files
from gunfight.files.house_rules import rules_names
from gunfight.files.kinds import expect_kind, kind_of
from gunfight.files.maps import MOST_CELLS_A_SIDE, Map, map_from
from gunfight.files.scenarios import Scenario, map_named_in, scenario_from
from gunfight.files.skirmish import SIDE_NAMES, skirmish, squad
from gunfight.files.toml_editing import Written, merge, remove, spelled
from gunfight.grid.terrain import Cell

Place = tuple[int, int]
"""A side's index in the file, and a fighter's within it."""

_BLANK = "grid = '''\n" + ("." * 26 + "\n") * 18 + "'''\n"
_MOST_UNDONE = 500


class Draft:
    def __init__(self, path: Path | None = None) -> None:
        """A path where there is no file yet gives a blank map."""
        self.path, self.on_disk = path, ""
        if path and path.exists():
            if kind_of(table := read_table(path)) != "map":
                scenario_from(expect_kind("scenario", table, path), path)
            self.on_disk = path.read_text("utf-8-sig")
        self._history, self._at = [self.on_disk or _BLANK], 0
        self._kept = self.text
        self._read()

    @classmethod
    def named(cls, name: str) -> "Draft":
        return cls(Path(name) if Path(name).suffix.lower() == ".toml" else locate_battlefield(name))

    @property
    def text(self) -> str:
        return self._history[self._at]

    @property
    def changed(self) -> bool:
        return self.text != self._kept

    @property
    def is_scenario(self) -> bool:
        return kind_of(self.table) == "scenario"

    @property
    def sides(self) -> list[Table]:
        sides: list[Table] = self.table.get("side", [])
        return sides

    def scenario(self) -> Scenario:
        """Raises a `Mistake` while it cannot be played. A map gets the usual squads."""
        return checked(scenario_from(self.table, self.source)) if self.is_scenario else skirmish(self.map)

    def fighters(self) -> dict[Cell, Place]:
        with suppress(Mistake):
            squads = deploy(scenario_from(self.table, self.source)).muster.squads
            return {r.position.cell: (s, n) for s, squad in enumerate(squads) for n, r in enumerate(squad.recruits)}
        kits = ((s, n, kit) for s, side in enumerate(self.sides) for n, kit in enumerate(side["fighter"]))
        return {(kit["at"][0], kit["at"][1]): (s, n) for s, n, kit in kits if "at" in kit}

    def step(self, direction: int) -> None:
        """Undo, or redo."""
        if not 0 <= self._at + direction < len(self._history):
            raise Mistake(f"There is nothing to {'undo' if direction < 0 else 'redo'}.")
        self._at += direction
        self._read()

    def paint(self, cells: Iterable[Cell], glyph: str) -> None:
        rows = [list(row) for row in self.map.board.rows]
        for x, y in cells:
            rows[y][x] = glyph
        self._set_rows(["".join(row) for row in rows])

    def resize(self, width: int, height: int) -> None:
        if not (0 < width <= MOST_CELLS_A_SIDE and 0 < height <= MOST_CELLS_A_SIDE):
            raise Mistake(f"A side can have from 1 to {MOST_CELLS_A_SIDE} cells.")
        if any(x >= width or y >= height for x, y in self.fighters()):
            raise Mistake("That would cut off a fighter. Move or remove them first.")
        self._set_rows([row[:width].ljust(width, ".") for row in (*self.map.board.rows, *[""] * height)[:height]])

    def place(self, side: int | None, cell: Cell) -> None:
        """`side` counts the sides that fight, and is nothing for a civilian. A map becomes a scenario."""
        board = self.map.board
        if cell in self.fighters() or not board[cell].standable or board[cell].opaque:
            raise Mistake("A fighter needs a free cell that one can stand on.")
        kin = [n for n, other in enumerate(self.sides) if is_civilian(other) == (side is None)]
        if (side or 0) > len(kin):
            raise Mistake(f"Place a fighter of side {len(kin) + 1} first.")
        with self._editing() as document:
            if not self.is_scenario:
                _nest_the_map(document)
            sides = document.setdefault(spelled(document, "side"), tomlkit.aot())
            if (side or 0) == len(kin):
                about = {"name": "Civilians", "control": "civilian"} if side is None else {"name": SIDE_NAMES[side]}
                sides.append(about | {"fighter": tomlkit.array().multiline(multiline=True)})
                kin.append(len(sides) - 1)
            fighters = _get(sides[kin[side or 0]], "fighter")
            kit = {} if side is None else squad(side, len(fighters) + 1)[-1]
            fighters.append(_entry(kit | {"at": list(cell)}, inline=isinstance(fighters, tomlkit.items.Array)))

    def dismiss(self, place: Place) -> None:
        with self._editing() as document:
            sides = _get(document, "side")
            del _get(sides[place[0]], "fighter")[place[1]]
            if not _get(sides[place[0]], "fighter"):
                del sides[place[0]]

    def change(self, changes: Table, side: int | None = None, fighter: int | None = None) -> None:
        """Keys of the file, of a side, or of a fighter. A value of nothing takes its dotted key out."""
        with self._editing() as document:
            table = document if side is None else _get(document, "side")[side]
            table = table if fighter is None else _get(table, "fighter")[fighter]
            for key, value in changes.items():
                outer, _, inner = key.partition(".")
                if value is None:
                    remove(table, key.split("."))
                else:
                    merge(table, {outer: _entry({inner: value}, inline=True) if inner else value})

    def would_overwrite(self, path: Path) -> bool:
        """Another file, or this one after someone else has changed it."""
        return path.exists() and not (path == self.path and path.read_text("utf-8-sig", "replace") == self.on_disk)

    def save(self, path: Path) -> None:
        if self.is_scenario and self.path and path.parent != self.path.parent:
            self._anchor(self.path.parent)
        write_atomically(path, self.text)
        self.path, self.on_disk, self._kept = path, self.text, self.text

    @property
    def source(self) -> Path:
        return self.path or Path("Untitled")

    def _anchor(self, folder: Path) -> None:
        """Relative paths would lead nowhere from another folder."""
        for key, known in ("map", named_files("maps")), ("rules", rules_names()):
            if isinstance(name := self.table.get(key), str) and slug(name) not in known:
                self.change({key: str((folder / name).resolve())})

    def _read(self) -> None:
        self.table = parse_table(self.text, str(self.source))
        self.map: Map = (
            map_named_in(self.source, self.table["map"]) if self.is_scenario else map_from(self.table, self.source)
        )

    @contextmanager
    def _editing(self) -> Iterator[tomlkit.TOMLDocument]:
        yield (document := tomlkit.parse(self.text))
        if (text := tomlkit.dumps(document)) != self.text:
            self._history = [*self._history[: self._at + 1], text][-_MOST_UNDONE:]
            self._at = len(self._history) - 1
            self._read()

    def _set_rows(self, rows: list[str]) -> None:
        """A scenario that names its map gets a copy of its own, so that no other file changes."""
        if tuple(rows) == self.map.board.rows:
            return
        grid = {"grid": grid_text(rows)}
        with self._editing() as document:
            if isinstance(self.table.get("map"), str):
                remove(document, ["map"])
                document["map"] = self.map.table | grid
            else:
                merge(document, {"map": grid} if self.is_scenario else grid)


def is_civilian(side: Table) -> bool:
    """Of a side as it is written."""
    return slug(side.get("control", "")) == Control.CIVILIAN


def grid_text(rows: Iterable[str]) -> tomlkit.items.String:
    return tomlkit.string("\n" + "".join(f"{row}\n" for row in rows), literal=True, multiline=True)


def _get(table: Written, key: str) -> Any:
    return table[spelled(table, key)]


def _entry(values: Table, *, inline: bool) -> Written:
    entry = tomlkit.inline_table() if inline else tomlkit.table()
    entry.update(values)
    return entry


def _nest_the_map(document: tomlkit.TOMLDocument) -> None:
    keys = [key for key in document if slug(key) != "name"]
    document["map"] = {key: document.pop(key) for key in keys}
