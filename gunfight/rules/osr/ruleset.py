"""osr, as the engine sees it."""

from collections.abc import Mapping
from functools import lru_cache

from gunfight.data.model import check
from gunfight.engine.attack.tree import Modifier, Step, Volley, modifiers
from gunfight.engine.components import Turn, Weapon
from gunfight.engine.ruleset import Action, Bullet, Figure, Kit, Mode, Situation, Unaimed, Victim
from gunfight.grid.terrain import Cover
from gunfight.rules import book, kit
from gunfight.rules.osr import actions, attacks, modes
from gunfight.rules.osr.figures import OsrFigures, Stats
from gunfight.rules.osr.sheet import STUNNED, OsrSheet, armor_class, sheet_for

_remembered = lru_cache(maxsize=8192)


class Osr:
    sheet_type = OsrSheet
    stat_names = tuple(Stats.model_fields)

    def __init__(self, name: str, figures: OsrFigures) -> None:
        self.name, self.common = name, figures

    @property
    def stand_ins(self) -> Mapping[str, str]:
        return {name: row.stand_in or name for name, row in self.common.weapons.items()}

    @property
    def armors(self) -> tuple[str, ...]:
        return tuple(self.common.armors)

    def sheet(self, kit: Kit, source: str, place: str) -> OsrSheet:
        return sheet_for(self.common, kit, check(Stats, dict(kit.stats), source, place))

    def weapon(self, name: str, reloads: int | None, ammo: str, fittings: tuple[str, ...]) -> Weapon:
        row = self.common.weapons[name]
        if row.kind != "gun":
            return Weapon(name, loaded=1 + (reloads or 0) if row.kind == "grenade" else 0)
        return Weapon(
            name, row.capacity, row.capacity * (kit.RELOADS if reloads is None else reloads), ammo, fittings
        )

    def capacity(self, weapon: Weapon) -> int:
        row = self.common.weapons[weapon.name]
        return row.capacity if row.kind == "gun" else 0

    def endurance(self, sheet: OsrSheet) -> int:
        return sheet.hp

    def summary(self, victim: Victim[OsrSheet]) -> str:
        return f"AC {armor_class(victim)}" + f" DR {victim.sheet.dr}" * bool(victim.sheet.dr)

    def initiative(self, sheet: OsrSheet, surprised: bool) -> tuple[Modifier, ...]:
        ready = sheet.concealed_draw and not surprised
        return modifiers(
            ("dexterity", sheet.dex_to_ac), ("concealed draw", self.common.concealed_draw.initiative * ready)
        )

    def fresh_turn(self, victim: Victim[OsrSheet]) -> Turn:
        return Turn(0, actions=0, settled=True) if STUNNED in victim.conditions else Turn(self.speed(victim))

    def speed(self, victim: Victim[OsrSheet]) -> int:
        return 12 * self.common.fighter.feet

    @_remembered
    def modes(self, figure: Figure[OsrSheet]) -> tuple[Mode, ...]:
        return tuple(modes.modes_for(self.common, figure))

    @_remembered
    def actions(self, figure: Figure[OsrSheet]) -> tuple[Action, ...]:
        return tuple(actions.actions_for(self.common, figure))

    def after_attack(self, figure: Figure[OsrSheet], mode: Mode, shots: int) -> Turn:
        return modes.turn_after(figure, mode, shots)

    @_remembered
    def attack(self, situation: Situation[OsrSheet]) -> tuple[Volley, ...]:
        return attacks.attack(self.common, situation)

    def suppression(self, situation: Situation[OsrSheet]) -> Step:
        return attacks.suppression(self.common, situation)

    def throw(self, situation: Situation[OsrSheet], hit: Step, miss: Step | None) -> Step:
        return attacks.throw(self.common, situation, hit, miss)

    def blast_feet(self, weapon: str) -> int:
        return self.common.weapons[weapon].blast

    @_remembered
    def blast(self, weapon: str, victim: Victim[OsrSheet]) -> Step:
        return attacks.blast(self.common, weapon, victim)

    @_remembered
    def bullet(self, weapon: Weapon) -> Bullet:
        row = self.common.weapons[weapon.name]
        return kit.bullet_of(weapon, row.pierces, row.arc, self.common.penetration)

    @_remembered
    def unaimed(self, rule: Unaimed, weapon: Weapon, victim: Victim[OsrSheet], cover: Cover) -> Step:
        return attacks.unaimed(self.common, rule, weapon, victim, cover)

    def morale(self, victim: Victim[OsrSheet], breaks: Step) -> Step:
        return attacks.morale(self.common, breaks)

    def explain(self, rule: str) -> str:
        return book.explain("gunfight.rules.osr", self.common, rule)
