"""tiny, as the engine sees it."""

from typing import ClassVar

from gunfight.data.model import Bonus, Model, Name, Positive, check
from gunfight.data.record import Record, replace
from gunfight.data.schema import saved_as
from gunfight.dice.expression import Dice, fixed
from gunfight.engine.attack.tree import Harm, Outcome, Roll, RollKind, Shot, Volley, at_least, modifiers
from gunfight.engine.components import Turn
from gunfight.engine.offers import Band, Mode, Shape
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


@saved_as("tiny sheet", "hits")
class Sheet(Record):
    hits: int


class Tiny(FromFigures[Sheet, TinyFigures]):
    sheet_type = Sheet
    stats = Stats
    columns: ClassVar = {"weapons": ("feet", "capacity")}

    def sheet(self, kit, source, place):
        return Sheet(check(Stats, dict(kit.stats), source, place).hits or self.figures.fighter.hits)

    def endurance(self, sheet):
        return sheet.hits

    def summary(self, victim):
        return f"hit on {self.figures.attack.needs}+"

    def initiative(self, figure):
        return self.figures.turns.initiative, ()

    def speed(self, victim):
        return 12 * self.figures.fighter.feet

    def fresh_turn(self, victim):
        return Turn(self.speed(victim))

    def modes(self, figure):
        busy, held = handling.busy(figure.turn), figure.arms.held
        strike = handling.strike_mode(self.figures, figure, busy, worth=lambda weapon: 1)
        if not self.capacity(held):
            return (strike,)
        bands = (Band("in range", self.figures.weapons[held.name].feet),)
        return Mode(
            "single", Shape.SHOT, figure.arms.in_hand, bands, refusal=busy or handling.cannot_fire(held)
        ), strike

    def actions(self, figure):
        reloads = handling.reloads(figure, self.capacity(figure.arms.held))
        spent = (replace(action, after=handling.done_with(action.after)) for action in reloads)
        return *spent, *handling.draws(self.figures, figure)

    def after_attack(self, figure, mode, shots):
        return handling.turn_after_shots(figure, mode, shots)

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
