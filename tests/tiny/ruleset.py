"""tiny, as the engine sees it."""

from typing import ClassVar

from gunfight.data.model import Bonus, Model, Name, Positive, check
from gunfight.data.record import Record, replace
from gunfight.data.schema import saved_as
from gunfight.dice.expression import Dice, fixed
from gunfight.dice.modifiers import modifiers
from gunfight.engine.attack.tree import Harm, Outcome, Roll, Shot, Volley, at_least
from gunfight.engine.ruleset.offers import Attributes, Band, Mode
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Turn
from gunfight.engine.state.events import RollKind
from gunfight.rules import handling
from gunfight.rules.base import FromFigures
from gunfight.rules.figures import Figures, WeaponRow
from gunfight.rules.rolls import morale_check

D6 = Dice(1, 6)


class Fighter(Model):
    hits: Positive
    feet: Positive


class Attack(Model):
    needs: Positive
    cover: Bonus


class Gun(WeaponRow):
    feet: Positive = 5


class TinyFigures(Figures):
    """What tiny.toml, and any house rule laid over it, must hold."""

    fighter: Fighter
    attack: Attack
    weapons: dict[Name, Gun]


class Stats(Model):
    """What a scenario may say of one fighter, under `tiny`."""

    hits: Positive | None = None


@saved_as("tiny sheet", "hits attributes")
class Sheet(Record):
    hits: int
    attributes: Attributes | None = None


class Tiny(FromFigures[Sheet, TinyFigures]):
    sheet_type = Sheet
    stats = Stats
    columns: ClassVar = {"weapons": ("feet", "capacity")}

    def sheet(self, profile, source, place):
        return Sheet(check(Stats, dict(profile.stats), source, place).hits or self.figures.fighter.hits)

    def endurance(self, sheet):
        return sheet.hits

    def summary(self, victim):
        return f"hit on {self.figures.attack.needs}+"

    def initiative(self, combatant):
        return self.figures.turns.initiative, ()

    def speed(self, victim):
        return 12 * self.figures.fighter.feet

    def fresh_turn(self, victim):
        return Turn(self.speed(victim))

    def modes(self, combatant):
        busy, held = handling.busy(combatant.turn), combatant.arms.held
        strikes = handling.strike_modes(self.figures, combatant, busy, worth=lambda weapon: 1)
        if not self.capacity(held):
            return tuple(strikes)
        bands = (Band("in range", self.figures.weapons[held.name].feet),)
        return Mode(
            "single", Shape.SHOT, combatant.arms.in_hand, bands, refusal=busy or handling.cannot_fire(held)
        ), *strikes

    def actions(self, combatant):
        reloads = handling.reloads(combatant, self.capacity(combatant.arms.held))
        spent = (replace(action, after=handling.done_with(action.after)) for action in reloads)
        return *spent, *handling.draws(self.figures, combatant)

    def after_attack(self, combatant, mode, shots):
        return handling.turn_after_shots(combatant, mode, shots)

    def attack(self, situation):
        mode, target = situation.mode, situation.target
        step = self._roll("attack", situation.cover, situation.on_miss) if target else situation.on_miss
        return (Volley((Shot(mode.weapon, int(mode.shape is Shape.SHOT), step),)),)

    def unaimed(self, rule, weapon, victim, cover):
        return self._roll(rule, cover)

    def suppression(self, situation):
        return self._roll("suppression", situation.cover)

    def throw(self, situation, lands, goes_wide):
        return self._roll("throw", situation.cover, goes_wide, lands(False))

    def blast(self, caught):
        return Harm("blast", (fixed(1),))

    def morale(self, victim, breaks):
        return morale_check(8, breaks)

    def _roll(self, rule, cover, miss=None, hit=None):
        hits = Outcome("hit", hit or Harm(rule, (fixed(1),)), margin=at_least(0), success=True)
        bonuses = modifiers(("cover", self.figures.attack.cover if cover else 0))
        return Roll(rule, RollKind.ATTACK, D6, (hits, Outcome("miss", miss)), bonuses, self.figures.attack.needs)


FIGURES, RULESET = TinyFigures, Tiny
