"""A ruleset with written rules laid over it."""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any, cast

from pydantic import Field, create_model

from gunfight.data.errors import FileMistake
from gunfight.data.model import check
from gunfight.data.names import slug, spoken
from gunfight.data.record import replace
from gunfight.data.tables import Table
from gunfight.dice.binding import bound
from gunfight.dice.expression import AnyDice, Expression, dice_from, distribution
from gunfight.dice.formula import names_in
from gunfight.dice.modifiers import Modifiers
from gunfight.engine.attack.flow import blamed_on
from gunfight.engine.attack.tree import Inflict, Step, Volley
from gunfight.engine.ruleset.book import Book
from gunfight.engine.ruleset.kit_options import KitOption
from gunfight.engine.ruleset.offers import (
    Action,
    Attributes,
    Combatant,
    Loadout,
    Mode,
    Profile,
    Scene,
    Situation,
    Victim,
)
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import ActionKind, Shape
from gunfight.engine.state.components import Counts, Turn, Weapon
from gunfight.rules.base import FromFigures, remembered
from gunfight.rules.written.book import amended_book, declared_options
from gunfight.rules.written.checking import Problem, mistakes_in
from gunfight.rules.written.doubts import doubts_in
from gunfight.rules.written.facts import Facts, number_of
from gunfight.rules.written.model import Moment, OwnFigure, Program
from gunfight.rules.written.offers import (
    added_modes,
    parts_about_range,
    single_shot,
    with_bands_cut,
    with_clearing,
    with_refusals,
)
from gunfight.rules.written.pattern import Pattern, Placed, figure_in, figures_read
from gunfight.rules.written.trials import weighed
from gunfight.rules.written.weaving import woven_attack, woven_turn_start

_MOST_HP = 10_000
_ROLLS_OF_ANY_RULESET = (
    "shot",
    "strike",
    "volley",
    "autofire",
    "turn",
    "defense",
    "pinned",
    "jammed",
    "broken",
    "overwatch",
)


def with_written(base: FromFigures[Any, Any], table: Table, source: str) -> Rules:
    """Raises a `FileMistake` with all that is wrong in what is written."""
    facts = Facts(base, check(Program, table, source))
    if problems := mistakes_in(facts):
        raise FileMistake(source, problems)
    return cast(Rules, Amended(facts))


def doubts(rules: Rules) -> list[Problem]:
    return list(doubts_in(cast(Amended, rules).facts))


class Amended:
    """It answers for the ruleset wherever written rules make a difference, and passes everything else on to it."""

    def __init__(self, facts: Facts) -> None:
        self.facts, self.base, self.program = facts, facts.base, facts.program
        self._stats = create_model(
            "OwnStats",
            __base__=self.base.stats,
            **{f"own_{name}": (OwnFigure | None, Field(None, alias=name)) for name in self.program.stats},
        )  # type: ignore[call-overload]
        self.written = WrittenRuleset(self)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.base, name)
        setattr(self, name, found)
        return found

    @cached_property
    def book(self) -> Book:
        return amended_book(self.facts, self.written.placed)

    @property
    def roles(self) -> Mapping[str, str]:
        return self.program.roles

    def role_of(self, sheet: Any) -> str:
        role: str = (sheet.attributes or Attributes()).role
        return role if role in self.roles else ""

    @property
    def stat_names(self) -> tuple[str, ...]:
        return (*self.base.stat_names, *self.program.stats)

    @cached_property
    def stat_options(self) -> tuple[KitOption, ...]:
        return (*self.base.stat_options, *declared_options(self.program.stats, self.book))

    @cached_property
    def weapon_options(self) -> tuple[KitOption, ...]:
        return declared_options(self.program.weapon_stats, self.book, "what the weapon's row gives, or else ")

    def sheet(self, profile: Profile, source: str, place: str) -> Any:
        stats = check(self._stats, dict(profile.stats), source, place).model_dump(by_alias=True, exclude_unset=True)
        theirs = {name: value for name, value in profile.stats.items() if name not in self.program.stats}
        sheet = self.base.sheet(replace(profile, stats=theirs), source, place)
        given = tuple(
            (name, value) for name, value in stats.items() if name in self.program.stats or not hasattr(sheet, name)
        )
        attributes = Attributes(
            profile.level, profile.strength, profile.dexterity, profile.constitution, profile.armor, given, profile.role
        )
        sheet = replace(sheet, attributes=attributes)
        self.facts.own_stats(sheet)  # One that divides by zero is found now, and not in the middle of a fight.
        if "hp" not in theirs and (hp := self.base.open_formulas().get("fighter.hp")):
            with blamed_on("fighter.hp"):
                sheet = replace(sheet, hp=max(1, min(number_of(bound(hp, partial(self.facts.stat, sheet))), _MOST_HP)))
        return sheet

    def weapon(self, loadout: Loadout, owner: Any) -> Weapon:
        counts = tuple((name, value) for name, value in loadout.counts if name in self.program.weapon_stats)
        return replace(self.base.weapon(loadout, owner), counts=counts)

    def initiative(self, combatant: Combatant[Any]) -> tuple[AnyDice, Modifiers]:
        dice, bonuses = self.base.initiative(combatant)
        return self._theirs(combatant, dice, "turns.initiative"), bonuses

    def first_aid(self, helper: Combatant[Any]) -> AnyDice:
        return self._theirs(helper, self.base.first_aid(helper), "first_aid.hp")

    def _theirs(self, combatant: Combatant[Any], dice: AnyDice, key: str) -> AnyDice:
        """A figure that may be a formula, with its names read for this fighter."""
        if isinstance(dice, Expression) and names_in(dice.formula):
            with blamed_on(key):
                dice = dice_from(bound(dice.formula, partial(self.facts.of_shooter, combatant)))
                distribution(dice)
        return dice

    def speed(self, victim: Victim[Any]) -> int:
        return self.facts.speed(victim)

    def fresh_turn(self, victim: Victim[Any]) -> Turn:
        turn: Turn = self.base.fresh_turn(victim)
        return replace(turn, inches=self.speed(victim)) if turn.inches else turn

    @remembered
    def modes(self, combatant: Combatant[Any]) -> tuple[Mode, ...]:
        modes = list(self.base.modes(combatant))
        # A ruleset may offer a thrown knife as a shot, but modes are for guns.
        if self.base.capacity(combatant.arms.held) and (single := single_shot(modes, combatant)):
            after_the_shots = 1 + max(place for place, mode in enumerate(modes) if mode.shape is Shape.SHOT)
            modes[after_the_shots:after_the_shots] = added_modes(self.facts, combatant, single)
        rules, of_feet = self.written.pattern.at[Moment.ATTACK], self.written.about_range
        return tuple(
            with_bands_cut(self.facts, of_feet, combatant, with_refusals(self.facts, rules, combatant, mode))
            for mode in modes
        )

    @remembered
    def actions(self, combatant: Combatant[Any]) -> tuple[Action, ...]:
        actions, victim = list(self.base.actions(combatant)), combatant.as_victim
        if slower := self.base.speed(victim) - self.speed(victim):
            actions = [_shorter(action, slower) if _is_a_second_move(action) else action for action in actions]
        if not combatant.arms.held.fault or not (single := single_shot(self.base.modes(combatant), combatant)):
            return tuple(actions)
        spent = replace(self._after_one_shot(combatant, single), attacks=combatant.turn.attacks, mode="", settled=False)
        return tuple(with_clearing(actions, combatant, spent))

    def after_attack(self, combatant: Combatant[Any], mode: Mode, shots: int) -> Turn:
        if mode.rounds is None:
            turn: Turn = self.base.after_attack(combatant, mode, shots)
            return turn
        turn = self._after_one_shot(combatant, self._single(combatant))
        return replace(turn, attacks=combatant.turn.attacks + shots, mode=turn.mode and mode.name)

    @remembered
    def attack(self, situation: Situation[Any]) -> tuple[Volley, ...]:
        rounds = situation.mode.rounds
        if rounds is None:
            volleys: tuple[Volley, ...] = self.base.attack(situation)
            return volleys
        shooter = situation.shooter
        # The ruleset must not refuse a shot for want of rounds that this mode does not use.
        shooter = replace(
            shooter.holding(replace(shooter.arms.held, loaded=self.base.capacity(shooter.arms.held))), aim=shooter.aim
        )
        shot = self.base.attack(replace(situation, shooter=shooter, mode=self._single(shooter), shots=1))[0].shots[0]
        fired = replace(shot, bullets=rounds, drain=None if shot.drain is None else shot.drain * rounds)
        return (Volley((fired,)),) * situation.shots

    def _single(self, combatant: Combatant[Any]) -> Mode:
        single = single_shot(self.base.modes(combatant), combatant)
        assert single is not None
        return single

    def _after_one_shot(self, combatant: Combatant[Any], single: Mode) -> Turn:
        turn: Turn = self.base.after_attack(combatant, replace(single, splits=False), 1)
        return turn


def _is_a_second_move(action: Action) -> bool:
    """A straight run is reckoned from the turn's own move, which the rules have already changed."""
    return action.kind is ActionKind.RUN and not action.straight


def _shorter(run: Action, inches: int) -> Action:
    turn = run.after.turn
    return replace(run, after=replace(run.after, turn=replace(turn, inches=max(0, turn.inches - inches))))


class WrittenRuleset:
    """What the engine asks of written rules: see `WrittenRules` there."""

    def __init__(self, rules: Amended) -> None:
        self._rules, self._facts, base, program = rules, rules.facts, rules.base, rules.program
        taken = {
            *base.book.wordings,
            *map(spoken, (*base.mode_names(), *program.modes)),
            *ActionKind,
            *_ROLLS_OF_ANY_RULESET,
        }
        self.placed = [
            Placed(key, f"{spoken(key)} rule" if spoken(key) in taken else spoken(key), rule)
            for key, rule in program.rule.items()
            if rule.enabled
        ]
        self.names = tuple(placed.name for placed in self.placed)
        nobody = Victim(rules.sheet(Profile(), "", ""))
        self.pattern = pattern = Pattern(rules.facts, self.placed, nobody, rules.attack, self._inflicted)
        of_modes = [source.tree for mode in program.modes.values() for source in mode.formulas.values()]
        self.reads = pattern.reads | figures_read(of_modes) | _implied_reads(pattern)
        self.about_range = tuple(dict.fromkeys(part for one in pattern.formulas for part in parts_about_range(one)))
        self._changing = list(dict.fromkeys(figure_in(path) for block in pattern.blocks for path in block.assigns))

    @remembered
    def woven_into(self, step: Step, scene: Scene) -> Step:
        return woven_attack(self.pattern, step, scene)

    @remembered
    def at_turn_start(self, combatant: Combatant[Any], *, engaged: bool) -> Step | None:
        return woven_turn_start(self.pattern, combatant, engaged=engaged)

    def figures_of(self, combatant: Combatant[Any]) -> Counts:
        paths = (path if "." in path else f"shooter.{path}" for path in self._changing)
        return tuple(
            (path.removeprefix("shooter."), number_of(self._facts.of_shooter(combatant, path))) for path in paths
        )

    @remembered
    def _inflicted(self, condition: str) -> Inflict:
        """A condition that the ruleset has is given under the ruleset's own name for it."""
        name = next((own for own in self._facts.base.condition_names() if slug(own) == condition), condition)
        unweighed = replace(self.pattern, inflicted=Inflict)
        return weighed(cast(Rules, self._rules), unweighed, name)


def _implied_reads(pattern: Pattern) -> set[str]:
    """What a rule depends on without naming it."""
    implied = {"hp"} if pattern.at[Moment.FALL] else set()
    if any(block.who in ("bystander", "bystanders") for block in pattern.blocks):
        implied.add("bystanders")
    return implied
