"""A map or a scenario in the editor. It is the file's own text, so comments and layout are kept."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path

from gunfight.data.errors import Mistake
from gunfight.data.model import check
from gunfight.data.names import slug
from gunfight.data.tables import Table, overlay, parse_table, read_table
from gunfight.engine.state.components import Control
from gunfight.files.content.battlefields import checked, locate_battlefield
from gunfight.files.content.bestiary import beast_named, bestiary, written_out
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import DEFAULT_RULES, RulesSpec, load_rules, rules_named_in, rules_names
from gunfight.files.content.maps import MOST_CELLS_A_SIDE, Map, map_from
from gunfight.files.content.scenarios import Scenario, ScenarioFile, map_named_in, scenario_from
from gunfight.files.content.skirmish import SIDE_NAMES, skirmish, squad
from gunfight.files.disk.folders import BUNDLED, Kind, as_meant_in, is_bundled, named_files, names_own_file, plain_name
from gunfight.files.disk.kinds import expect_kind, kind_of
from gunfight.files.disk.typed_paths import is_same_file, typed_path
from gunfight.files.editing.toml_editing import remove, rewritten, save_text, under_header
from gunfight.grid.terrain import Cell

Place = tuple[int, int]
"""A side's index in the file, and a fighter's within it."""

_BLANK = "grid = '''\n" + ("." * 26 + "\n") * 18 + "'''\n"
_MOST_UNDONE = 500
_NAMING_KEYS: dict[str, Kind] = {"map": "maps", "rules": "rules"}
"""A scenario's keys that may name another file."""


class Draft:
    """A change or a save that raises a `Mistake` leaves it as it was."""

    def __init__(self, path: Path | None = None) -> None:
        """A path where there is no file yet gives a blank map."""
        self.path, self.on_disk = path, ""
        if path and path.exists():
            if kind_of(table := read_table(path)) != "map":
                scenario_from(expect_kind("scenario", table, path), path)
            self.on_disk = path.read_text("utf-8-sig")
        self._history, self._at = [self.on_disk or _BLANK], 0
        self._kept = self.text
        self.table, self.map = _read(self.text, self.source)

    @classmethod
    def named(cls, name: str) -> "Draft":
        return cls(typed_path(name) if Path(name).suffix.lower() == ".toml" else locate_battlefield(name))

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

    @property
    def rules(self) -> RulesSpec:
        """Its own even while it cannot be played, or the usual ones if those cannot be read."""
        try:
            return rules_named_in(self.source, "rules", self.table.get("rules", DEFAULT_RULES))
        except Mistake:
            return load_rules(BUNDLED + DEFAULT_RULES)

    def scenario(self) -> Scenario:
        """Raises a `Mistake` while it cannot be played. A map gets the usual squads."""
        return checked(scenario_from(self.table, self.source)) if self.is_scenario else skirmish(self.map)

    def fighters(self) -> dict[Cell, Place]:
        """All of a group with a `count` have the same place."""
        with suppress(Mistake):
            scenario = scenario_from(self.table, self.source)
            return {
                recruit.position.cell: (number, index)
                for number, squad in enumerate(deploy(scenario).lineup.squads)
                for index, recruit in zip(scenario.written.side[number].roll, squad.recruits, strict=True)
            }
        kits = ((s, n, kit) for s, side in enumerate(self.sides) for n, kit in enumerate(side["fighter"]))
        return {(kit["at"][0], kit["at"][1]): (s, n) for s, n, kit in kits if "at" in kit}

    def step(self, direction: int) -> None:
        """Undo, or redo."""
        if not 0 <= self._at + direction < len(self._history):
            raise Mistake(f"There is nothing to {'undo' if direction < 0 else 'redo'}.")
        self.table, self.map = _read(self._history[self._at + direction], self.source)
        self._at += direction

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
        text = self.text if self.is_scenario else under_header(self.text, "map", apart_from="name")
        with self._editing(text) as table:
            sides = table.setdefault("side", [])
            if (side or 0) == len(kin):
                about = {"name": "Civilians", "control": "civilian"} if side is None else {"name": SIDE_NAMES[side]}
                sides.append(about | {"fighter": []})
                kin.append(len(sides) - 1)
            fighters = sides[kin[side or 0]]["fighter"]
            kit = {} if side is None else squad(side, len(fighters) + 1)[-1]
            fighters.append(kit | {"at": list(cell)})

    def dismiss(self, place: Place) -> None:
        """A side goes with its last fighter."""
        side, fighter = place
        with self._editing(self.text) as table:
            del table["side"][side]["fighter"][fighter]
            if not table["side"][side]["fighter"]:
                del table["side"][side]
            if not table["side"]:
                del table["side"]

    def change(self, changes: Table, side: int | None = None, fighter: int | None = None) -> None:
        """Keys of the file, of a side, or of a fighter. A value of nothing takes its dotted key out."""
        with self._editing(self.text) as whole:
            table = whole if side is None else whole["side"][side]
            table = table if fighter is None else table["fighter"][fighter]
            for key, value in changes.items():
                outer, _, inner = key.partition(".")
                if value is None:
                    remove(table, key.split("."))
                else:
                    table.update(overlay(table, {outer: {inner: value} if inner else value}))

    def kit(self, place: Place) -> Table:
        """A copy of a fighter's table, with all that it takes from the bestiary."""
        fighter = self.sides[place[0]]["fighter"][place[1]]
        return deepcopy(written_out(fighter, bestiary()) if "like" in fighter else fighter)

    def equip(self, place: Place, kit: Table) -> None:
        """`kit` takes the place of the fighter's whole table. One that is `like` another keeps only what differs."""
        if like := (own := self.sides[place[0]]["fighter"][place[1]]).get("like"):
            beast = beast_named(like, beasts := bestiary()).table
            shorter = {"like": like} | {
                key: value for key, value in kit.items() if key in own or value != beast.get(key)
            }
            # A table can change the bestiary's keys, but cannot take one away.
            kit = shorter if written_out(shorter, beasts) == kit else kit
        with self._editing(self.text) as table:
            table["side"][place[0]]["fighter"][place[1]] = kit

    def would_overwrite(self, path: Path) -> bool:
        """Another file, or this one after someone else has changed it."""
        is_own = self.path is not None and is_same_file(path, self.path)
        return path.exists() and not (is_own and path.read_text("utf-8-sig", "replace") == self.on_disk)

    def save(self, path: Path) -> None:
        """Only what can be opened again is written."""
        if is_bundled(path) or is_bundled(path.resolve()):
            raise Mistake("The game's own files are never changed. Choose another name.")
        folder = self.source.parent
        for key, named in _paths_in(self.table, folder).items():
            if is_same_file(path, named):
                raise Mistake(f"{path} holds this scenario's {key}. Choose another name.")
        history = self._history
        if path.parent.resolve() != folder.resolve():
            history = [_anchored(text, self.source) for text in history]
        table, field = _read(text := history[self._at], path)
        if self.is_scenario:
            if sum(not is_civilian(side) for side in self.sides) < 2:
                raise Mistake("It cannot be saved until it has two sides. Place a fighter of each.")
            scenario_from(table, path)
        save_text(path, text)
        self._history, self.table, self.map = history, table, field
        self.path, self.on_disk, self._kept = path, text, text

    @property
    def source(self) -> Path:
        return self.path or Path("Untitled")

    @contextmanager
    def _editing(self, text: str) -> Iterator[Table]:
        """Change the table that this gives. If the result can be read, it becomes the draft."""
        yield (table := parse_table(text, str(self.source)))
        if (text := rewritten(text, table)) != self.text:
            self.table, self.map = _read(text, self.source)
            self._history = [*self._history[: self._at + 1], text][-_MOST_UNDONE:]
            self._at = len(self._history) - 1

    def _set_rows(self, rows: list[str]) -> None:
        """A scenario that names its map gets a copy of its own, so that no other file changes."""
        if tuple(rows) == self.map.board.rows:
            return
        with self._editing(self.text) as table:
            if isinstance(table.get("map"), str):
                table["map"] = self.map.table
            table.get("map", table)["grid"] = "".join(f"{row}\n" for row in rows)


def is_civilian(side: Table) -> bool:
    """Of a side as it is written."""
    return slug(side.get("control", "")) == Control.CIVILIAN


def _read(text: str, path: Path) -> tuple[Table, Map]:
    """A scenario may be short of sides while it is being built."""
    table = parse_table(text, str(path))
    if kind_of(table) != "scenario":
        return table, map_from(table, path)
    written = check(ScenarioFile, {"side": []} | table, str(path))
    return table, map_named_in(path, written.map)


def _paths_in(table: Table, folder: Path) -> dict[str, Path]:
    """The files that a scenario in `folder` names as its map and its rules."""
    paths = {}
    for key, kind in _NAMING_KEYS.items():
        if isinstance(name := table.get(key), str):
            paths[key] = named_files(kind).get(slug(name)) or folder / typed_path(name)
    return paths


def _anchored(text: str, source: Path) -> str:
    """Changed so that the map and the rules that it names from `source` are the same ones from any folder."""
    table = parse_table(text, str(source))
    for key, kind in _NAMING_KEYS.items():
        if not isinstance(name := table.get(key), str):
            continue
        if names_own_file(kind, name):
            table[key] = as_meant_in(source, name)
        elif plain_name(name) not in (rules_names() if kind == "rules" else named_files(kind)):
            table[key] = name if typed_path(name).is_absolute() else str((source.parent / name).resolve())
    return rewritten(text, table)
