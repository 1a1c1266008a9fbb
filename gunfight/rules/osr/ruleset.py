"""The osr ruleset: the class through which the engine reaches its rules."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from gunfight.data.model import check
from gunfight.dice.expression import AnyDice
from gunfight.dice.modifiers import Modifiers, modifiers
from gunfight.engine.attack.tree import Step, Volley
from gunfight.engine.ruleset.offers import (
    Action,
    BlastVictim,
    Combatant,
    Mode,
    Profile,
    Situation,
    Unaimed,
    Victim,
    stat_block,
)
from gunfight.engine.state.components import Turn, Weapon
from gunfight.grid.terrain import Cover
from gunfight.rules.base import FromFigures, remembered
from gunfight.rules.osr import actions, attacks, modes
from gunfight.rules.osr.figures import OsrFigures, Stats
from gunfight.rules.osr.sheet import STUNNED, OsrSheet, armor_class, sheet_for
from gunfight.rules.rolls import morale_check


class Osr(FromFigures[OsrSheet, OsrFigures]):
    sheet_type = OsrSheet
    stats = Stats
    columns: ClassVar = {"weapons": ("damage", "range", "rate", "capacity", "pierces"), "armors": ("ac", "dr")}

    def sheet(self, profile: Profile, source: str, place: str) -> OsrSheet:
        return sheet_for(self.figures, profile, check(Stats, dict(profile.stats), source, place))

    def mode_names(self) -> tuple[str, ...]:
        return "single", "burst", "auto", "fan", "akimbo", "akimbo-burst", "akimbo-auto"

    def condition_names(self) -> tuple[str, ...]:
        return (STUNNED,)

    def gun_tags(self, name: str) -> Mapping[str, object]:
        row = self.figures.weapons[name]
        return {"auto": row.auto, "burst": row.burst, "one-handed": row.one_handed}

    def endurance(self, sheet: OsrSheet) -> int:
        return sheet.hp

    def summary(self, victim: Victim[OsrSheet]) -> str:
        return f"AC {armor_class(victim)}" + (f" DR {victim.sheet.dr}" if victim.sheet.dr else "")

    def initiative(self, combatant: Combatant[OsrSheet]) -> tuple[AnyDice, Modifiers]:
        readied = self.figures.concealed_draw.initiative if attacks.is_readied(self.figures, combatant) else 0
        return self.figures.turns.initiative, modifiers(
            ("dexterity", combatant.sheet.dex_to_ac), ("concealed draw", readied)
        )

    def fresh_turn(self, victim: Victim[OsrSheet]) -> Turn:
        return Turn(0, actions=0, settled=True) if STUNNED in victim.conditions else Turn(self.speed(victim))

    def speed(self, victim: Victim[OsrSheet]) -> int:
        return 12 * (stat_block(victim.sheet).speed or self.figures.fighter.feet)

    @remembered
    def modes(self, combatant: Combatant[OsrSheet]) -> tuple[Mode, ...]:
        return tuple(modes.modes_for(self.figures, combatant))

    @remembered
    def actions(self, combatant: Combatant[OsrSheet]) -> tuple[Action, ...]:
        return tuple(actions.actions_for(self.figures, combatant))

    def after_attack(self, combatant: Combatant[OsrSheet], mode: Mode, shots: int) -> Turn:
        return modes.after_attack(self.figures, combatant, mode, shots)

    @remembered
    def attack(self, situation: Situation[OsrSheet]) -> tuple[Volley, ...]:
        return attacks.attack(self.figures, situation)

    @remembered
    def suppression(self, situation: Situation[OsrSheet]) -> Step:
        return attacks.suppression(self.figures, situation)

    def throw(self, situation: Situation[OsrSheet], lands: Callable[[bool], Step], goes_wide: Step | None) -> Step:
        return attacks.throw(self.figures, situation, lands(False), goes_wide)

    @remembered
    def blast(self, caught: BlastVictim[OsrSheet]) -> Step:
        return attacks.blast(self.figures, caught)

    @remembered
    def unaimed(self, rule: Unaimed, weapon: Weapon, victim: Victim[OsrSheet], cover: Cover) -> Step:
        return attacks.unaimed(self.figures, rule, weapon, victim, cover)

    def morale(self, victim: Victim[OsrSheet], breaks: Step) -> Step:
        return morale_check(self.figures.fighter.morale, breaks)


FIGURES, RULESET = OsrFigures, Osr
