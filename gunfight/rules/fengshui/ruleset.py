"""fengshui, as the engine sees it."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from gunfight.data.model import check
from gunfight.data.record import replace
from gunfight.dice.expression import D100, AnyDice
from gunfight.dice.modifiers import Modifier, Modifiers, modifiers
from gunfight.dice.swerve import Swerve
from gunfight.engine.attack.tree import Drop, Outcome, Roll, Step, Volley, at_least, each
from gunfight.engine.ruleset.offers import (
    Action,
    BlastVictim,
    Bullet,
    Combatant,
    Loadout,
    Mode,
    Profile,
    Situation,
    Unaimed,
    Victim,
    stat_block,
)
from gunfight.engine.state.components import Turn, Weapon
from gunfight.engine.state.events import RollKind
from gunfight.grid.terrain import Cover
from gunfight.rules.base import FromFigures, remembered
from gunfight.rules.fengshui import attacks, offers, wounds
from gunfight.rules.fengshui.figures import FengShuiFigures, Stats
from gunfight.rules.fengshui.sheet import DODGING, FengShuiSheet, sheet_for
from gunfight.rules.rolls import scythe

_HURLED = Bullet(pierces=0, arc=1, bounces=False, quiet_up_to=1)


class FengShui(FromFigures[FengShuiSheet, FengShuiFigures]):
    sheet_type = FengShuiSheet
    stats = Stats
    columns: ClassVar = {"weapons": ("damage", "concealment", "capacity", "reload"), "armors": ("toughness",)}

    def sheet(self, profile: Profile, source: str, place: str) -> FengShuiSheet:
        return sheet_for(self.figures, profile, check(Stats, dict(profile.stats), source, place))

    def weapon(self, loadout: Loadout, owner: FengShuiSheet) -> Weapon:
        """Ammunition makes no difference, except to a Gunsmith, who has tuned every gun that they own."""
        if self.figures.weapons[loadout.name].is_hurled:
            return Weapon(loadout.name, loaded=1 + (loadout.reloads or 0))
        fittings = (*loadout.fittings, *["tuned"] * owner.picks("gunsmith"))
        return super().weapon(replace(loadout, fittings=fittings), owner)

    def bullet(self, weapon: Weapon) -> Bullet:
        return _HURLED if self.figures.weapons[weapon.name].is_hurled else super().bullet(weapon)

    def mode_names(self) -> tuple[str, ...]:
        return "single", "snapshot", "auto", "hurl", offers.BOTH_GUNS, offers.CARNAGE, offers.ONE_MOOK

    def condition_names(self) -> tuple[str, ...]:
        return (DODGING,)

    def gun_tags(self, name: str) -> Mapping[str, object]:
        row = self.figures.weapons[name]
        return {"auto": row.automatic, "one-handed": row.one_handed}

    def endurance(self, sheet: FengShuiSheet) -> int:
        """For the named, where no death check can be passed."""
        best_check = sheet.constitution + wounds.BEST_CLOSED_ROLL
        return 1 if sheet.mook else self.figures.wounds.death + best_check + 1

    def health(self, sheet: FengShuiSheet) -> int:
        return 1 if sheet.mook else self.figures.wounds.death

    def summary(self, victim: Victim[FengShuiSheet]) -> str:
        sheet = victim.sheet
        return f"Dodge {sheet.dodge}, " + ("mook" if sheet.mook else f"Tgh {sheet.toughness}")

    def initiative(self, combatant: Combatant[FengShuiSheet]) -> tuple[AnyDice, Modifiers]:
        sheet = combatant.sheet
        return self.figures.turns.initiative, modifiers(("speed", sheet.speed), ("fast draw", sheet.picks("fast-draw")))

    def stare_down(self, sheet: FengShuiSheet) -> tuple[Step, Modifier]:
        roll = Roll("stare down", RollKind.TABLE, Swerve(), (Outcome(""),), modifiers(("guns", sheet.guns)))
        return roll, Modifier("stare-down", self.figures.schticks.stare_down)

    def head_start(self, sheet: FengShuiSheet) -> int:
        return sheet.picks("fast-draw") if self.figures.schticks.fast_draw_limit else 0

    def fresh_turn(self, victim: Victim[FengShuiSheet]) -> Turn:
        return Turn(self.speed(victim))

    def speed(self, victim: Victim[FengShuiSheet]) -> int:
        return 12 * (stat_block(victim.sheet).speed or self.figures.fighter.feet)

    @remembered
    def modes(self, combatant: Combatant[FengShuiSheet]) -> tuple[Mode, ...]:
        return tuple(offers.modes_for(self.figures, combatant))

    @remembered
    def actions(self, combatant: Combatant[FengShuiSheet]) -> tuple[Action, ...]:
        return tuple(offers.actions_for(self.figures, combatant))

    def after_attack(self, combatant: Combatant[FengShuiSheet], mode: Mode, shots: int) -> Turn:
        turn = offers.after_spending(combatant.turn, offers.attack_cost(self.figures, mode.name))
        return replace(turn, attacks=1)

    def ticks_for(self, turn: Turn) -> int:
        """Moving is part of a whole action, and doing nothing is a short wait. An unused head start is given back."""
        shots = self.figures.shots
        return max(turn.ticks, turn.head_start + shots.action if turn.walked else max(turn.head_start, shots.wait))

    @remembered
    def attack(self, situation: Situation[FengShuiSheet]) -> tuple[Volley, ...]:
        return attacks.attack(self.figures, situation)

    @remembered
    def suppression(self, situation: Situation[FengShuiSheet]) -> Step:
        return scythe(self, situation, self.figures.suppression.rounds)

    def throw(self, situation: Situation[FengShuiSheet], lands: Callable[[bool], Step], goes_wide: Step | None) -> Step:
        outcomes = Outcome("hit", lands(False), margin=at_least(0), success=True), Outcome("miss", goes_wide)
        bonuses = attacks.action_value(self.figures, situation)
        return Roll("throw", RollKind.ATTACK, Swerve(), outcomes, bonuses, self.figures.throwing.ac)

    @remembered
    def blast(self, caught: BlastVictim[FengShuiSheet]) -> Step:
        damage = self.figures.weapons[caught.weapon].damage + self.figures.throwing.point_blank * (not caught.feet)
        return wounds.blast(self.figures, damage, caught.victim)

    @remembered
    def unaimed(self, rule: Unaimed, weapon: Weapon, victim: Victim[FengShuiSheet], cover: Cover) -> Step:
        figures = self.figures
        blow = wounds.Blow(rule, modifiers(figures.unaimed.named(rule)), figures.weapons[weapon.name].damage)
        return wounds.roll(figures, blow, victim, wounds.defenses(figures, victim, cover), wounds.Mishaps())

    def morale(self, victim: Victim[FengShuiSheet], breaks: Step) -> Step:
        """Only mooks run."""
        if not victim.sheet.mook:
            return each()
        outcomes = Outcome("holds", margin=at_least(1), success=True), Outcome("breaks", breaks)
        return Roll("morale", RollKind.SAVE, D100, outcomes, against=self.figures.morale.percent)

    def falls(self, victim: Victim[FengShuiSheet], rule: str, weapon: Weapon) -> Step:
        return Drop("dying")


FIGURES, RULESET = FengShuiFigures, FengShui
