"""What the engine asks of a ruleset.

A ruleset never sees a world. It is handed figures and situations, and hands back offers and attack trees.
A method with a body here is one that a ruleset may leave out.
"""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from gunfight.data.record import replace
from gunfight.dice.expression import AnyDice
from gunfight.dice.modifiers import Modifier, Modifiers
from gunfight.engine.attack.tree import Roll, Shot, Step, Volley
from gunfight.engine.ruleset.book import Book
from gunfight.engine.ruleset.kit_options import KitOption
from gunfight.engine.ruleset.offers import (
    NO_STAT_BLOCK,
    Action,
    Attributes,
    BlastVictim,
    Bullet,
    Combatant,
    Loadout,
    Mode,
    Profile,
    Scene,
    Sheet,
    Situation,
    Unaimed,
    Victim,
)
from gunfight.engine.ruleset.shared_figures import SharedFigures
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Counts, Turn, Weapon
from gunfight.grid.terrain import Cover


class Stats(Protocol[Sheet]):
    sheet_type: type[Sheet]

    @property
    def stand_ins(self) -> Mapping[str, str]:
        """Each of its weapons, and the kit weapon that takes its place under other rulesets."""

    @property
    def armors(self) -> tuple[str, ...]: ...

    @property
    def stat_names(self) -> tuple[str, ...]:
        """What a scenario or `odds` may set."""

    @property
    def stat_options(self) -> tuple[KitOption, ...]:
        """The same, with the values that each takes and a sentence on what it does."""

    @property
    def weapon_options(self) -> tuple[KitOption, ...]:
        """The figures of its own that a scenario may give any weapon."""
        return ()

    def extras_for(self, weapon: str) -> Mapping[str, str]:
        """The ammunition, fittings and traits that it has a use for on such a weapon, each with what it does."""

    @property
    def roles(self) -> Mapping[str, str]:
        """Those that a scenario may give a fighter, each with the line that explains it."""
        return {}

    def role_of(self, sheet: Sheet) -> str:
        return ""

    def sheet(self, profile: Profile, source: str, place: str) -> Sheet:
        """Raises a `FileMistake` about `source` and `place` for stats that it cannot read."""

    def weapon(self, loadout: Loadout, owner: Sheet) -> Weapon:
        """Raises `ValueError` for ammunition or a fitting that the weapon cannot take."""

    def capacity(self, weapon: Weapon) -> int:
        """Zero for what is never held and fired: a grenade, a sword."""

    def endurance(self, sheet: Sheet) -> int:
        """The damage that is sure to take a fresh fighter out of the fight."""

    def health(self, sheet: Sheet) -> int:
        """The figure that the screen counts down from."""
        return self.endurance(sheet)

    def summary(self, victim: Victim[Sheet]) -> str:
        """A few characters on how hard they are to hurt: "AC 12"."""


class Offers(Protocol[Sheet]):
    def initiative(self, combatant: Combatant[Sheet]) -> tuple[AnyDice, Modifiers]:
        """`combatant.turn.opening` says whether this is the draw of a duel."""

    def stare_down(self, sheet: Sheet) -> tuple[Step, Modifier] | None:
        """A roll that both duelists make first, and what the higher total adds to the draw."""
        return None

    def head_start(self, sheet: Sheet) -> int:
        """On a shot clock, the part of a fighter's initiative that serves only for some deeds. See `Turn`."""
        return 0

    def fresh_turn(self, victim: Victim[Sheet]) -> Turn: ...

    def speed(self, victim: Victim[Sheet]) -> int:
        """A full move, in inches."""

    def modes(self, combatant: Combatant[Sheet]) -> tuple[Mode, ...]: ...

    def actions(self, combatant: Combatant[Sheet]) -> tuple[Action, ...]: ...

    def after_attack(self, combatant: Combatant[Sheet], mode: Mode, shots: int) -> Turn: ...

    def ticks_for(self, turn: Turn) -> int:
        """What a turn that ends like this takes off a shot clock."""
        return 3


class Attacks(Protocol[Sheet]):
    def attack(self, situation: Situation[Sheet]) -> tuple[Volley, ...]:
        """For a cone, only the bullets that it spends. Raises `Illegal` if the target rules the mode out."""

    def suppression(self, situation: Situation[Sheet]) -> Step:
        """The check on one fighter in a cone."""

    def throw(self, situation: Situation[Sheet], lands: Callable[[bool], Step], goes_wide: Step | None) -> Step:
        """An attack on a cell or a fuel drum. `lands` is told whether it was only a near miss."""

    def blast_feet(self, weapon: str) -> int: ...

    def blast(self, caught: BlastVictim[Sheet]) -> Step: ...

    def bullet(self, weapon: Weapon) -> Bullet: ...

    def after_shot(self, weapon: Weapon, shot: Shot) -> Weapon:
        """The weapon once that shot has been fired from it."""

    def unaimed(self, rule: Unaimed, weapon: Weapon, victim: Victim[Sheet], cover: Cover) -> Step: ...

    def morale(self, victim: Victim[Sheet], breaks: Step) -> Step: ...

    def morale_by_score(self, score: int, breaks: Step) -> Step:
        """The check of a fighter whose stat block gives their morale."""

    def toughness(self, thing: str) -> int:
        """The damage that breaks this kind of terrain. Zero if nothing does."""
        return 0


class Aftermath(Protocol[Sheet]):
    def falls(self, victim: Victim[Sheet], rule: str, weapon: Weapon) -> Step | None:
        """What becomes of someone whose endurance has run out. Left to itself, the engine calls them out."""
        return None

    def upkeep(self, victim: Victim[Sheet], how: str) -> Roll | None:
        """The check that is made each round for someone who is out of the fight."""
        return None

    def expires(self, condition: str) -> Step | None:
        return None

    def lapses(self, condition: str) -> bool:
        """Whether the condition ends as the fighter's next turn begins."""
        return False

    def needs_aid(self, how: str) -> bool:
        """Whether a friend can do something for one who has left the fight in this way."""
        return False

    def toll(self, combatant: Combatant[Sheet]) -> Step | None:
        """What making an attack does to the attacker, however it turns out."""
        return None


class WrittenRules(Protocol):
    """The rules that a house-rules file has written out, which the engine weaves into every attack."""

    @property
    def reads(self) -> frozenset[str]:
        """The names that any of them reads, with `shooter.`, `target.` or `who.` taken off."""

    @property
    def names(self) -> tuple[str, ...]:
        """What the log and the lab call each one that is switched on."""

    def woven_into(self, step: Step, scene: Scene) -> Step:
        """Raises `Illegal` if a rule refuses the attack."""

    def at_turn_start(self, combatant: Combatant[Any], *, engaged: bool) -> Step | None:
        """It is rolled with the fighter as its subject."""

    def figures_of(self, combatant: Combatant[Any]) -> Counts:
        """The figures that the rules can change, of the fighter and of the gun in hand, as they stand."""


class Ruleset(Stats[Sheet], Offers[Sheet], Attacks[Sheet], Aftermath[Sheet], Protocol[Sheet]):
    name: str
    written: WrittenRules | None = None

    def __hash__(self) -> int:
        """Odds are cached by ruleset."""
        return id(self)

    def first_aid(self, helper: Combatant[Sheet]) -> AnyDice:
        """The endurance that a friend has once this fighter has patched them up."""
        return self.shared.first_aid.hp

    @property
    def shared(self) -> SharedFigures: ...

    @property
    def book(self) -> Book: ...


Rules = Ruleset[Any]


def sheet_of(rules: Rules, profile: Profile, source: str, place: str) -> Any:
    """The ruleset's sheet for a fighter, with any stat block put on it."""
    sheet = rules.sheet(profile, source, place)
    if profile.stat_block == NO_STAT_BLOCK:
        return sheet
    return replace(sheet, attributes=replace(sheet.attributes or Attributes(), stat_block=profile.stat_block))


def with_written_rules(rules: Rules, step: Step, situation: Situation[Any]) -> Step:
    """An attack with nobody near but its target, once any written rules are woven into it."""
    return rules.written.woven_into(step, Scene(situation)) if rules.written else step


def can_fire(rules: Rules, combatant: Combatant[Any]) -> bool:
    """With the gun in hand."""
    modes = (mode for mode in rules.modes(combatant) if mode.weapon == combatant.arms.in_hand)
    return any(mode.shape is Shape.SHOT and not mode.refusal for mode in modes)
