"""blank, as the engine sees it. Its formulas are left open in its trees, for the written rules to bind."""

from collections.abc import Callable
from typing import ClassVar

from gunfight.data.model import check
from gunfight.data.names import spoken
from gunfight.data.record import Record, replace
from gunfight.data.schema import saved_as
from gunfight.dice.binding import bound
from gunfight.dice.expression import AnyDice
from gunfight.dice.formula import LARGEST, Formula, FormulaMistake, Number, Variable
from gunfight.dice.modifiers import Modifiers
from gunfight.dice.solving import formula_distribution
from gunfight.engine.attack.tree import Harm, Outcome, Roll, Step, Varying, Volley, at_least
from gunfight.engine.ruleset.offers import (
    ANY_RANGE,
    Action,
    Attributes,
    Band,
    BlastVictim,
    Combatant,
    Mode,
    Profile,
    Situation,
    Unaimed,
    Victim,
    stat_block,
)
from gunfight.engine.state.commands import ActionKind, Shape
from gunfight.engine.state.components import Turn, Weapon
from gunfight.engine.state.events import RollKind
from gunfight.grid.terrain import Cover
from gunfight.rules.base import FromFigures, remembered
from gunfight.rules.blank.figures import BlankFigures, Stats
from gunfight.rules.handling import (
    blows_a_turn,
    busy,
    cannot_fire,
    done_with,
    draws,
    reloads,
    strike_modes,
    throw_mode,
    turn_after_shots,
)
from gunfight.rules.rolls import blows, morale_check, one_pull

_ANY_BAND = (Band("in sight", ANY_RANGE),)


@saved_as("blank sheet", "hp attributes")
class BlankSheet(Record):
    hp: int
    attributes: Attributes | None = None


class Blank(FromFigures[BlankSheet, BlankFigures]):
    sheet_type = BlankSheet
    stats = Stats
    columns: ClassVar = {"weapons": ("damage", "capacity", "pierces"), "armors": ()}

    def open_formulas(self) -> dict[str, Formula]:
        figures = self.figures
        dice = {f"attack.{key}": value for key, value in figures.attack} | {"fighter.hp": figures.fighter.hp}
        dice |= {f"weapons.{name}.damage": row.damage for name, row in figures.weapons.items()}
        return super().open_formulas() | {key: value.formula for key, value in dice.items() if value is not None}

    def sheet(self, profile: Profile, source: str, place: str) -> BlankSheet:
        """The written rules work out `fighter.hp`, since it may read their stats."""
        return BlankSheet(check(Stats, dict(profile.stats), source, place).hp or 1)

    def endurance(self, sheet: BlankSheet) -> int:
        return sheet.hp

    def summary(self, victim: Victim[BlankSheet]) -> str:
        armor = (victim.sheet.attributes or Attributes()).armor
        return "no armor" if armor == "none" else spoken(armor)

    def initiative(self, combatant: Combatant[BlankSheet]) -> tuple[AnyDice, Modifiers]:
        return self.figures.turns.initiative, ()

    def fresh_turn(self, victim: Victim[BlankSheet]) -> Turn:
        return Turn(self.speed(victim))

    def speed(self, victim: Victim[BlankSheet]) -> int:
        return 12 * (stat_block(victim.sheet).speed or self.figures.fighter.feet)

    @remembered
    def modes(self, combatant: Combatant[BlankSheet]) -> tuple[Mode, ...]:
        figures, arms, refusal, modes = self.figures, combatant.arms, busy(combatant.turn), []
        if self.capacity(arms.held):
            modes.append(Mode("single", Shape.SHOT, arms.in_hand, _ANY_BAND, refusal=refusal or cannot_fire(arms.held)))
            if (cone := figures.suppression).enabled and self.capacity(arms.held) >= cone.rounds:
                unready = refusal or cannot_fire(arms.held, cone.rounds)
                modes.append(
                    Mode("suppress", Shape.CONE, arms.in_hand, _ANY_BAND, degrees=cone.degrees, refusal=unready)
                )
        modes += throw_mode(figures, combatant, refusal, lambda grenade: ())
        modes += strike_modes(figures, combatant, refusal, self._typical_damage, lambda weapon: blows_a_turn(combatant))
        return tuple(modes)

    @remembered
    def actions(self, combatant: Combatant[BlankSheet]) -> tuple[Action, ...]:
        actions = []
        if capacity := self.capacity(combatant.arms.held):
            moved = "Aiming takes a whole turn without moving." if combatant.turn.walked else ""
            aimed = replace(done_with(combatant, settled=True), aim=min(combatant.aim + 1, self.figures.aim.most))
            actions.append(Action("aim", ActionKind.AIM, "takes aim", aimed, busy(combatant.turn) or moved))
            actions += [replace(action, after=done_with(action.after)) for action in reloads(combatant, capacity)]
        return *actions, *draws(self.figures, combatant)

    def after_attack(self, combatant: Combatant[BlankSheet], mode: Mode, shots: int) -> Turn:
        return turn_after_shots(combatant, mode, shots)

    @remembered
    def attack(self, situation: Situation[BlankSheet]) -> tuple[Volley, ...]:
        mode = situation.mode
        if mode.shape is Shape.CONE:
            return one_pull(mode, self.figures.suppression.rounds)
        rule, step = "strike" if mode.shape is Shape.MELEE else "shot", situation.on_miss
        if situation.target is not None:
            step = self._roll(rule, self._harm(rule, situation.weapon.name), situation.on_miss)
        return blows(situation, step) if mode.shape is Shape.MELEE else one_pull(mode, 1, step)

    def suppression(self, situation: Situation[BlankSheet]) -> Step:
        return self._roll("suppression", self._harm("suppression", situation.weapon.name))

    def throw(self, situation: Situation[BlankSheet], lands: Callable[[bool], Step], goes_wide: Step | None) -> Step:
        return self._roll("throw", lands(False), goes_wide)

    def blast(self, caught: BlastVictim[BlankSheet]) -> Step:
        return self._harm("blast", caught.weapon)

    def unaimed(self, rule: Unaimed, weapon: Weapon, victim: Victim[BlankSheet], cover: Cover) -> Step:
        return self._roll(rule, self._harm(rule, weapon.name))

    def morale(self, victim: Victim[BlankSheet], breaks: Step) -> Step:
        return morale_check(self.figures.morale.holds_on, breaks)

    def _roll(self, rule: str, hit: Step, miss: Step | None = None) -> Roll:
        attack = self.figures.attack
        number = attack.against or attack.under
        assert number is not None
        outcomes = Outcome("hit", hit, margin=at_least(0), success=True), Outcome("miss", miss)
        varying = Varying(Variable("face"), against=number.formula)
        return Roll(rule, RollKind.ATTACK, attack.die, outcomes, under=attack.under is not None, varying=varying)

    def _harm(self, rule: str, weapon: str) -> Harm:
        return Harm(rule, (self.figures.weapons[weapon].damage,), least=-LARGEST)

    def _typical_damage(self, weapon: Weapon) -> float:
        """For choosing among melee weapons. Any name in the damage is taken to be 6."""
        try:
            return formula_distribution(
                bound(self.figures.weapons[weapon.name].damage.formula, lambda _: Number(6))
            ).mean
        except (FormulaMistake, TypeError):
            return 0


FIGURES, RULESET = BlankFigures, Blank
