"""The classic ruleset: the class through which the engine reaches its rules."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from gunfight.data.model import check
from gunfight.dice.expression import AnyDice
from gunfight.dice.modifiers import Modifiers, modifiers
from gunfight.engine.attack.tree import Drop, Harm, Step, Volley
from gunfight.engine.ruleset.offers import (
    BOUNCED,
    LATE,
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
from gunfight.rules.classic import attacks, offers
from gunfight.rules.classic.figures import UNARMORED, ClassicFigures, Stats
from gunfight.rules.classic.sheet import ClassicSheet, sheet_for
from gunfight.rules.handling import turn_after_shots
from gunfight.rules.rolls import morale_check, save_for_half, to_hit


class Classic(FromFigures[ClassicSheet, ClassicFigures]):
    sheet_type = ClassicSheet
    stats = Stats
    columns: ClassVar = {
        "weapons": ("damage", "range", "rapid", "capacity"),
        "armors": ("bruise", "cut", "stab", "ballistic", "feet"),
    }

    def sheet(self, profile: Profile, source: str, place: str) -> ClassicSheet:
        return sheet_for(self.figures, profile, check(Stats, dict(profile.stats), source, place))

    def mode_names(self) -> tuple[str, ...]:
        return "single", "burst", "auto", "arm-shot", "arm-strike"

    def condition_names(self) -> tuple[str, ...]:
        return (LATE,)

    def gun_tags(self, name: str) -> Mapping[str, object]:
        row = self.figures.weapons[name]
        return {"auto": row.auto, "burst": row.burst}

    def endurance(self, sheet: ClassicSheet) -> int:
        return sheet.hp

    def summary(self, victim: Victim[ClassicSheet]) -> str:
        return f"AC {self.figures.armors[victim.sheet.armor].ballistic - victim.sheet.dex_to_ac} to bullets"

    def initiative(self, combatant: Combatant[ClassicSheet]) -> tuple[AnyDice, Modifiers]:
        return self.figures.turns.initiative, ()

    def fresh_turn(self, victim: Victim[ClassicSheet]) -> Turn:
        return Turn(self.speed(victim))

    def speed(self, victim: Victim[ClassicSheet]) -> int:
        return 12 * (stat_block(victim.sheet).speed or self.figures.armors[victim.sheet.armor].feet)

    @remembered
    def modes(self, combatant: Combatant[ClassicSheet]) -> tuple[Mode, ...]:
        return tuple(offers.modes_for(self.figures, combatant))

    @remembered
    def actions(self, combatant: Combatant[ClassicSheet]) -> tuple[Action, ...]:
        return tuple(offers.actions_for(self.figures, combatant))

    def after_attack(self, combatant: Combatant[ClassicSheet], mode: Mode, shots: int) -> Turn:
        return turn_after_shots(combatant, mode, shots)

    @remembered
    def attack(self, situation: Situation[ClassicSheet]) -> tuple[Volley, ...]:
        return attacks.attack(self.figures, situation)

    @remembered
    def suppression(self, situation: Situation[ClassicSheet]) -> Step:
        return attacks.raking_fire(self.figures, situation)

    def throw(self, situation: Situation[ClassicSheet], lands: Callable[[bool], Step], goes_wide: Step | None) -> Step:
        return attacks.throw(self.figures, situation, lands)

    @remembered
    def blast(self, caught: BlastVictim[ClassicSheet]) -> Step:
        harm = Harm("blast", (self.figures.weapons[caught.weapon].damage,))
        near = modifiers(("near miss", self.figures.throwing.near_save if caught.near_miss else 0))
        return save_for_half(caught.victim.sheet.breath, harm, near)

    @remembered
    def unaimed(self, rule: Unaimed, weapon: Weapon, victim: Victim[ClassicSheet], cover: Cover) -> Step:
        figures, unaimed = self.figures, self.figures.unaimed
        bonuses = modifiers(unaimed.named(rule))
        if rule not in BOUNCED:
            bonuses += modifiers(attacks.cover_of(figures, victim, cover))
        ac = attacks.armor_class(figures, weapon, victim)
        return to_hit(rule, bonuses, unaimed.thac0 - UNARMORED, attacks.wound(figures, rule, weapon), defenses=ac)

    def morale(self, victim: Victim[ClassicSheet], breaks: Step) -> Step:
        return morale_check(victim.sheet.morale, breaks)

    def falls(self, victim: Victim[ClassicSheet], rule: str, weapon: Weapon) -> Step:
        return Drop("dead")


FIGURES, RULESET = ClassicFigures, Classic
