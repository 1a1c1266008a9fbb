"""Placing and arming a scenario's fighters under one ruleset."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import chain, islice
from pathlib import Path

import numpy as np

from gunfight.ai.personality import personalities
from gunfight.data.errors import FileMistake
from gunfight.data.names import slug, unknown
from gunfight.data.record import Record, replace
from gunfight.data.tables import Table, overlay
from gunfight.engine.lineup import Lineup, Recruit, Squad
from gunfight.engine.ruleset.offers import UNARMED, Loadout
from gunfight.engine.ruleset.protocol import Rules, sheet_of
from gunfight.engine.state.components import Arms, Control, Goal, Position, Side, Weapon
from gunfight.engine.state.world import Opening, Setup
from gunfight.files.content.fighters import FighterEntry, WeaponEntry
from gunfight.files.content.house_rules import DEFAULT_RULES, load_rules, rules_names
from gunfight.files.content.scenarios import Scenario, SideEntry, scenario_from
from gunfight.files.disk.folders import BUNDLED
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.terrain import DEPLOYMENT, OBJECTIVE, Cell
from gunfight.rules.kit import KIT_WEAPONS
from gunfight.rules.registry import BASES, BLANK, RulesSpec, base_spec

_DEFAULT_WEAPONS = (WeaponEntry(name="pistol"),)


class Swap(Record):
    """Something that the scenario gives a fighter, and that these rules replace or leave out."""

    fighter: str
    what: str
    stats_for: str = ""
    """The ruleset that they were written for, if it is stats that are left out."""


class Deployment(Record):
    scenario: Scenario
    briefing: str
    spec: RulesSpec
    lineup: Lineup
    personalities: tuple[str, ...]
    """For each side that fights, in case the AI plays it."""
    swaps: tuple[Swap, ...]


def deploy(scenario: Scenario, spec: RulesSpec | None = None) -> Deployment:
    """Raises a `FileMistake` that lists every fighter who cannot be placed or armed."""
    return _Deployer(scenario, spec or scenario.rules).deploy()


def try_out_fighters(entries: Mapping[str, FighterEntry], spec: RulesSpec, path: Path) -> None:
    """Raises a `FileMistake` that lists all who cannot be armed under these rules. `entries` are by their places."""
    anywhere = scenario_from({"map": {"grid": "12"}, "side": [{"fighter": [{}]}] * 2}, path, spec)
    deployer = _Deployer(anywhere, spec)
    for place, entry in entries.items():
        deployer.weapons(entry.weapons or (), deployer.sheet(entry, place, place), place, place)
    if deployer.problems:
        raise FileMistake(str(path), deployer.problems)


def arms_for(rules: Rules, sheet: object, weapons: list[Weapon]) -> Arms:
    """Everyone has fists, and the first gun is in hand."""
    carried = (*weapons, rules.weapon(Loadout(UNARMED), sheet))
    return Arms(carried, next((slot for slot, weapon in enumerate(carried) if rules.capacity(weapon)), 0))


class _Deployer:
    def __init__(self, scenario: Scenario, spec: RulesSpec) -> None:
        self.scenario, self.spec, self.rules = scenario, spec, spec.build()
        self.source, self.board = str(scenario.path), scenario.map.board
        self.problems: list[tuple[str, str]] = []
        self.stand_ins: dict[str, str] = {}
        self.swaps: list[Swap] = []
        self.taken: dict[Cell, str] = {}
        self.claimed = {fighter.at for side in scenario.written.side for fighter in side.fighter}

    def deploy(self) -> Deployment:
        written = self.scenario.written
        squads = self.with_wards(list(self.squads()))
        if self.problems:
            raise FileMistake(self.source, self.problems)
        own_goals = any(side.goal.hold or side.goal.escape or side.goal.survive for side in written.side)
        wanted = not own_goals if written.objective is None else written.objective
        objective = wanted and bool(self.board.marked(OBJECTIVE))
        opening = None if written.opening == "normal" else Opening(written.opening)
        setup = Setup(written.round_limit, objective, opening, placing=written.placing and opening is not Opening.DUEL)
        notes = [
            f"The {kit} stands in for the {own}." if kit else f"These rules have no {own}."
            for own, kit in self.stand_ins.items()
        ]
        briefing = " ".join([written.briefing, *notes]).strip()
        lineup = Lineup(self.rules, self.board, setup, squads)
        temperaments = tuple(side.personality for side in written.side if side.fights)
        return Deployment(self.scenario, briefing, self.spec, lineup, temperaments, tuple(self.swaps))

    def squads(self) -> Iterator[Squad]:
        sides = self.scenario.written.side
        names: list[str] = []
        fighting = 0
        for number, side in enumerate(sides, 1):
            control = side.control or (Control.AI if fighting else Control.HUMAN)
            armed = control is not Control.CIVILIAN
            fighting += armed
            names.append(name := side.name or f"Side {number}")
            if names.count(name) > 1:
                self.problems.append((f"side[{number}].name", f"{name!r} is another side's name too"))
            recruits = tuple(self.recruits(side, name, str(fighting if armed else number), f"side[{number}]"))
            if side.personality not in personalities():
                self.problems.append(
                    (f"side[{number}].personality", unknown("personality", side.personality, personalities()))
                )
            yield Squad(Side(name, control), recruits, self.goal(side, f"side[{number}].goal"))

    def recruits(self, side: SideEntry, side_name: str, glyph: str, side_place: str) -> Iterator[Recruit]:
        usual, names = _DEFAULT_WEAPONS if side.fights else (), iter(_names_of(side, side_name))
        marks = self.board.marked(glyph)
        free: Iterator[Cell] = (cell for cell in marks if cell not in self.claimed and cell not in self.taken)
        if any("count" in entry.model_fields_set for entry in side.fighter):
            free = chain(free, self.round_about(marks or tuple(entry.at for entry in side.fighter if entry.at)))
        for index, entry in enumerate(side.fighter, 1):
            place, group = f"{side_place}.fighter[{index}]", list(islice(names, entry.count))
            called = group[0] if entry.count == 1 else f"{group[0]} to {group[-1]}"
            cells = self.cells(entry, group, free, glyph, place)
            sheet = self.sheet(entry, called, place)
            weapons = self.weapons(usual if entry.weapons is None else entry.weapons, sheet, called, place)
            arms = arms_for(self.rules, sheet, weapons)
            for name, cell in zip(group, cells, strict=False):
                yield Recruit(name, Position(cell, entry.down), sheet, arms, entry.frozen)

    def cells(self, entry: FighterEntry, names: list[str], free: Iterator[Cell], glyph: str, place: str) -> list[Cell]:
        """The first of a group goes where a single fighter would, and the rest as near as there is room."""
        known_problems = len(self.problems)
        cells = [self.cell(entry.at or next(free, None), names[0], glyph, place)]
        if len(self.problems) > known_problems:
            return cells
        for name, cell in zip(names[1:], self.round_about((entry.at,)) if entry.at else free, strict=False):
            cells.append(self.cell(cell, name, glyph, place))
        if len(cells) < entry.count:
            self.problems.append((f"{place}.count", f"is {entry.count}, but there is room for only {len(cells)}"))
        return cells

    def round_about(self, middle: tuple[Cell, ...]) -> Iterator[Cell]:
        """The free cells that can be walked to from there, nearest first. No side's starting cells are among them."""
        if not (middle := tuple(cell for cell in middle if cell in self.board)):
            return
        inches = walking_inches(self.board, middle)
        for index in np.argsort(inches, axis=None, kind="stable")[: (inches < UNREACHABLE).sum()].tolist():
            terrain = self.board[cell := self.board.cell_at(index)]
            is_free = cell not in self.claimed and cell not in self.taken and terrain.glyph not in DEPLOYMENT
            if is_free and terrain.standable and not terrain.opaque:
                yield cell

    def goal(self, side: SideEntry, place: str) -> Goal:
        entry = side.goal
        cells = entry.at or self.board.marked(OBJECTIVE)
        if (entry.hold or entry.escape) and not cells:
            self.problems.append((place, f"needs a place: {OBJECTIVE!r} cells on the map, or at = [[x, y]]"))
        for cell in entry.at:
            if cell not in self.board or not self.board[cell].standable:
                self.problems.append((f"{place}.at", f"{list(cell)} is not a cell that one can stand on"))
        if entry.escape > side.size:
            self.problems.append((f"{place}.escape", f"is more than the side's {side.size} fighters"))
        cells = cells if entry.hold or entry.escape else ()
        return Goal(cells, hold=entry.hold, escape=entry.escape, survive=entry.survive, spare=entry.spare)

    def with_wards(self, squads: list[Squad]) -> tuple[Squad, ...]:
        """A side may have to protect a fighter of any side, so wards are looked up once all are placed."""
        sides, named = self.scenario.written.side, dict[str, Recruit]()
        for side, squad in zip(sides, squads, strict=True):
            for index, recruit in zip(side.roll, squad.recruits, strict=False):
                if side.fighter[index].name:
                    named.setdefault(slug(recruit.name), recruit)
        wards = [slug(side.goal.protect or "") for side in sides]
        for number, ward in enumerate(wards, 1):
            if ward and ward not in named:
                self.problems.append((f"side[{number}].goal.protect", unknown("fighter", ward, named)))
        return tuple(replace(squad, ward=named.get(ward)) for squad, ward in zip(squads, wards, strict=True))

    def cell(self, cell: Cell | None, name: str, glyph: str, place: str) -> Cell:
        if cell is None:
            problem = f"is needed, since the map has no free {glyph!r} cell to deploy on"
        elif cell not in self.board:
            last = [self.board.width - 1, self.board.height - 1]
            problem = f"{list(cell)} is off the map; expected from [0, 0] to {last}"
        elif not self.board[cell].standable or self.board[cell].opaque:
            problem = f"{list(cell)} is a {self.board[cell].name}; expected a cell that one can stand on"
        elif cell in self.taken:
            problem = f"{list(cell)} is already taken by {self.taken[cell]}"
        else:
            self.taken[cell] = name
            return cell
        self.problems.append((f"{place}.at", problem))
        return 0, 0

    def sheet(self, entry: FighterEntry, fighter: str, place: str) -> object:
        if entry.armor not in self.rules.armors:
            if entry.armor in self.scenario.rules.build().armors:
                self.stand_ins[f"{entry.armor} armor"] = ""
                self.swaps.append(Swap(fighter, f"the {entry.armor} armor is dropped"))
            else:
                self.problems.append((f"{place}.armor", unknown("armor", entry.armor, self.rules.armors)))
            entry = entry.model_copy(update={"armor": "none"})
        if entry.role and entry.role not in self.rules.roles:
            if entry.role in (roles := self.scenario.rules.table.get("roles", {}) | usual_roles()):
                self.swaps.append(Swap(fighter, f"the role {entry.role} is not used"))
            else:
                self.problems.append((f"{place}.role", unknown("role", entry.role, [*self.rules.roles, *roles])))
        base, *files = self.spec.lineage
        # A user's file may have the name of a base ruleset that it does not extend. Those stats are not for it.
        lineage = [base, *(name for name in files if name not in BASES)]
        for name, stats in entry.stats.items():
            if name in lineage:
                self.rules.sheet(entry.profile(stats), self.source, f"{place}.{name}")
            elif name in rules_names():
                # Nothing reads these now, but a slip in them should not wait for the day that something does.
                _built(name).sheet(replace(entry.profile(stats), armor="none"), self.source, f"{place}.{name}")
            elif name not in self.scenario.rules.lineage:
                self.problems.append((f"{place}.{name}", unknown("key or ruleset", name, rules_names())))
            if stats and name not in lineage:
                self.swaps.append(Swap(fighter, f"the stats for {name} ({', '.join(stats)}) are not used", name))
        own = self.own_figures(entry, "stats", fighter, place)
        # Rules that declare a stat of their own with one of these names have their own use for it.
        for key in "attacks", "morale":
            if key in self.spec.table.get("stats", {}) and getattr(entry, key):
                own[key], entry = getattr(entry, key), entry.model_copy(update={key: None})
        stats = reduce(overlay, (entry.stats.get(name, {}) for name in lineage), own)
        return sheet_of(self.rules, entry.profile(stats), self.source, place)

    def own_figures(self, entry: FighterEntry | WeaponEntry, title: str, fighter: str, place: str) -> dict[str, int]:
        """Those that these rules declare in their table `title`. One that only the scenario's own do is left out."""
        declared, usual = (spec.table.get(title, {}) for spec in (self.spec, self.scenario.rules))
        for name in entry.own_figures:
            if name in usual and name not in declared:
                self.swaps.append(Swap(fighter, f"the figure {name} is not used"))
            elif name not in declared:
                self.problems.append((f"{place}.{name}", unknown("key", name, [*entry.key_names(), *declared])))
        return {name: value for name, value in entry.own_figures.items() if name in declared}

    def weapons(self, entries: tuple[WeaponEntry, ...], sheet: object, fighter: str, place: str) -> list[Weapon]:
        weapons = []
        for index, entry in enumerate(entries, 1):
            name = self.local_name(entry.name, where := f"{place}.weapons[{index}]")
            if not name:
                continue
            if name != entry.name:
                self.swaps.append(Swap(fighter, f"the {name} stands in for the {entry.name}"))
            self.own_figures(entry, "weapon_stats", fighter, where)
            loadout = entry.loadout(name)
            try:
                weapon = self.rules.weapon(loadout, sheet)
            except ValueError as unfit:
                if self.spec.lineage[0] == self.scenario.rules.lineage[0]:
                    self.problems.append((where, str(unfit)))
                    continue
                # It was armed for other rules, which are the ones to say whether that was a mistake.
                weapon = self.rules.weapon(Loadout(name, entry.reloads), sheet)
            if lost := [extra for extra in _extras(loadout) if extra not in _extras(weapon)]:
                self.swaps.append(Swap(fighter, f"the {name} goes without its {', '.join(lost)}"))
            weapons.append(weapon)
        return weapons

    def local_name(self, name: str, place: str) -> str | None:
        if name in self.rules.stand_ins:
            return name
        elsewhere = {own: kit for base in BASES if base != BLANK for own, kit in _built(base).stand_ins.items()}
        elsewhere |= self.scenario.rules.build().stand_ins
        if name not in elsewhere:
            self.problems.append((place, unknown("weapon", name, self.rules.stand_ins)))
        elif elsewhere[name] not in KIT_WEAPONS:
            self.problems.append((place, f"{self.spec.name} has no {name}, and its own rules give it no stand_in"))
        else:
            return self.stand_ins.setdefault(name, elsewhere[name])
        return None


def _names_of(side: SideEntry, side_name: str) -> list[str]:
    """Those who share the name of a group are numbered, as in "Wolf 2". The nameless are numbered by their side."""
    groups, numbers, names = {entry.name for entry in side.fighter if entry.count > 1}, Counter[str](), []
    for number, index in enumerate(side.roll, 1):
        if not (name := side.fighter[index].name):
            names.append(f"{side_name} {number}")
        else:
            numbers[name] += 1
            names.append(f"{name} {numbers[name]}" if name in groups else name)
    return names


def _extras(weapon: Loadout | Weapon) -> list[str]:
    kinds = dict.fromkeys([weapon.ammo, *(kind for kind, _ in weapon.other_ammo)])
    return [*(f"{kind} ammunition" for kind in kinds if kind), *weapon.fittings]


def usual_roles() -> Table:
    """The default game's. Any scenario may give them, and rules without them pass them over."""
    roles: Table = load_rules(BUNDLED + DEFAULT_RULES).table.get("roles", {})
    return roles


def _built(name: str) -> Rules:
    return (base_spec(name) if name in BASES else load_rules(name)).build()
