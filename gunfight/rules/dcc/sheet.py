"""A fighter's stats under dcc, and the dice chain."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import partial

from gunfight.data.record import Record
from gunfight.data.schema import saved_as
from gunfight.dice.expression import AnyDice, fixed, resized
from gunfight.engine.ruleset.offers import Attributes, Profile
from gunfight.rules.dcc.figures import Condition, DccFigures, Stats
from gunfight.rules.rolls import by_level, classic_modifier

CHAIN = 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 30
STUNNED = "stunned"

_LEVEL_0_HP = 4
_DUELIST_LEVEL = 3


@saved_as(
    "dcc sheet",
    "level hp ac attack deed agility agility_to_hit strength strength_to_hit initiative action_dice "
    "crit threat fumble luck fort ref will feet backstab novice duelist attributes",
)
class DccSheet(Record):
    level: int
    hp: int
    ac: int
    attack: int
    deed: AnyDice
    agility: int
    agility_to_hit: int
    strength: int
    strength_to_hit: int
    initiative: int
    action_dice: tuple[int, ...]
    crit: AnyDice
    threat: int
    fumble: int
    luck: int
    fort: int
    ref: int
    will: int
    feet: int
    backstab: bool
    novice: bool
    duelist: bool
    attributes: Attributes | None = None


def stepped(dice: AnyDice, steps: int) -> AnyDice:
    return resized(dice, partial(along_the_chain, steps=steps)) if steps else dice


def along_the_chain(sides: int, steps: int) -> int:
    """The die that is so many places up or down the chain, stopping at its ends."""
    if not steps:
        return sides
    place = bisect_left(CHAIN, sides) + steps
    return CHAIN[max(0, min(place, len(CHAIN) - 1))]


def sheet_for(figures: DccFigures, profile: Profile, stats: Stats) -> DccSheet:
    """Work out a fighter's sheet. A stat that the scenario sets is used as it is, with no ability modifier.

    A fighter who has used a gun for two levels is a duelist, unless the scenario says otherwise.
    """
    kind, armor, level = figures.classes[stats.class_name], figures.armors[profile.armor], profile.level
    strength, agility, stamina = map(classic_modifier, (profile.strength, profile.dexterity, profile.constitution))
    derived = stats.attack is None
    hp = kind.hp[0] + kind.hp[1] * (level - 1) if level else _LEVEL_0_HP
    second_die = by_level(kind.second_die, level)
    return DccSheet(
        level=level,
        hp=stats.hp or max(1, hp + stamina * max(1, level)),
        ac=10 + agility + armor.ac if stats.ac is None else stats.ac,
        attack=by_level(kind.attack, level) if stats.attack is None else stats.attack,
        deed=by_level(kind.deed, level) if derived else fixed(0),
        agility=agility,
        agility_to_hit=agility if derived else 0,
        strength=strength,
        strength_to_hit=strength if derived else 0,
        initiative=level if kind.quick else 0,
        action_dice=(20, second_die) if second_die else (20,),
        crit=by_level(kind.crit, level),
        threat=by_level(kind.threat, level),
        fumble=armor.fumble,
        luck=stats.luck,
        fort=by_level(kind.fort, level) + stamina if stats.fort is None else stats.fort,
        ref=by_level(kind.ref, level) + agility if stats.ref is None else stats.ref,
        will=by_level(kind.will, level),
        feet=profile.stat_block.speed or figures.fighter.feet + armor.feet,
        backstab=kind.backstab and level > 0,
        novice=stats.novice,
        duelist=(level >= _DUELIST_LEVEL and not stats.novice) if stats.duelist is None else stats.duelist,
    )


def suffered(figures: DccFigures, names: Iterable[str]) -> list[tuple[str, Condition]]:
    """Look up the named conditions, each once. Wounds that matter only after the fight have no row and are skipped."""
    return [(name, figures.conditions[name]) for name in dict.fromkeys(names) if name in figures.conditions]


def is_helpless(figures: DccFigures, names: Iterable[str]) -> bool:
    return any(condition.helpless for _, condition in suffered(figures, names))
