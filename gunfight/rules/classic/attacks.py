"""The attack rolls of classic. A roll hits when it reaches THAC0 less the AC for that kind of wound."""

from collections.abc import Callable

from gunfight.data.record import replace
from gunfight.dice.expression import D20, Dice, fixed
from gunfight.dice.modifiers import Modifiers, modifiers
from gunfight.engine.attack.tree import (
    ANY,
    SHOOTER,
    Harm,
    Inflict,
    On,
    Outcome,
    Roll,
    Shot,
    Step,
    Volley,
    at_least,
    each,
)
from gunfight.engine.ruleset.offers import LATE, Situation, Victim
from gunfight.engine.state.commands import Illegal, Shape
from gunfight.engine.state.components import Weapon
from gunfight.engine.state.events import RollKind
from gunfight.grid.terrain import Cover
from gunfight.rules.classic.figures import UNARMORED, ClassicFigures
from gunfight.rules.classic.offers import BANDS, is_at_the_arm
from gunfight.rules.classic.sheet import ClassicSheet
from gunfight.rules.rolls import blows, classic_modifier, one_pull, save_for_half, to_hit

_WOUNDS = {"bruise": "bruises", "cut": "cuts", "stab": "stabs", "ballistic": "bullets"}
_DISADVANTAGE = Dice(2, 20, worst=True)


def attack(figures: ClassicFigures, situation: Situation[ClassicSheet]) -> tuple[Volley, ...]:
    mode, row = situation.mode, figures.weapons[situation.weapon.name]
    if mode.shape is Shape.CONE:
        return one_pull(mode, row.auto)
    if mode.shape is Shape.MELEE:
        return blows(situation, _aimed(figures, situation, 0))
    if situation.target and situation.feet <= figures.range.least_feet:
        raise Illegal(f"Too close to shoot: the target must be over {figures.range.least_feet} ft away.")
    if mode.name in ("burst", "auto"):
        rounds = row.auto if mode.name == "auto" else figures.burst.rounds
        return one_pull(mode, rounds, _burst(figures, situation))
    made = situation.shooter.turn.attacks
    return tuple(Volley((Shot(mode.weapon, 1, _aimed(figures, situation, made + n)),)) for n in range(situation.shots))


def armor_class(
    figures: ClassicFigures, weapon: Weapon, victim: Victim[ClassicSheet], *, arm: bool = False
) -> Modifiers:
    """Return the victim's AC against this weapon, as what it adds to the roll that would hit someone unarmored.

    Rifling, smokeless powder and armor-piercing rounds cancel armor, but never make anyone worse than unarmored.
    """
    row, armor, piercing = figures.weapons[weapon.name], figures.armors[victim.sheet.armor], figures.piercing
    ac = UNARMORED if arm and not armor.arms else getattr(armor, row.wound)
    parts = list(modifiers((f"AC {ac} to {_WOUNDS[row.wound]}", UNARMORED - ac)))
    if row.kind == "gun":
        aids = modifiers(
            ("rifled", piercing.rifled if row.rifled else 0),
            ("smokeless", piercing.smokeless if row.smokeless else 0),
            ("armor-piercing", piercing.ap if weapon.ammo == "ap" else 0),
        )
        for aid in aids:
            cancelled = max(0, min(aid.value, UNARMORED - ac))
            parts.extend(modifiers((aid.name, -cancelled)))
            ac += cancelled
    return (*parts, *modifiers(("their dexterity", victim.sheet.dex_to_ac)))


def cover_of(figures: ClassicFigures, victim: Victim[ClassicSheet], cover: Cover) -> tuple[str, int]:
    """Being prone is a kind of cover, so only the better of the two counts."""
    behind = (f"{cover.word} cover", getattr(figures.cover, cover.word, 0))
    return min(behind, ("prone", figures.cover.prone if victim.down else 0), key=lambda named: named[1])


def wound(figures: ClassicFigures, rule: str, weapon: Weapon, more: Modifiers = ()) -> Harm:
    return Harm(rule, (figures.weapons[weapon.name].damage,), more, halved=int(weapon.ammo == "ap"))


def raking_fire(figures: ClassicFigures, situation: Situation[ClassicSheet]) -> Step:
    """A tenth of the rate of fire strikes each victim, whatever their armor. A save halves the total."""
    assert situation.target is not None
    row = figures.weapons[situation.weapon.name]
    hits = max(1, row.auto // figures.suppression.bullets_per_hit)
    harm = replace(wound(figures, "suppression", situation.weapon), dice=(row.damage,) * hits)
    return save_for_half(situation.target.sheet.breath, harm)


def throw(figures: ClassicFigures, situation: Situation[ClassicSheet], lands: Callable[[bool], Step]) -> Step:
    """Build the roll to throw a grenade. It is a direct hit, a near miss, or a miss that does nothing at all."""
    throwing, sheet = figures.throwing, situation.shooter.sheet
    direct = lands(False)
    outcomes = (
        Outcome("natural 1", faces=(1, 1)),
        Outcome("direct hit", direct, margin=at_least(0), success=True),
        Outcome("natural 20", direct, faces=(20, 20), success=True),
        Outcome("near miss", lands(True), margin=at_least(throwing.direct_ac - throwing.near_ac), success=True),
        Outcome("miss"),
    )
    bonuses = modifiers(("dexterity", sheet.dex_to_hit), _range(figures, situation))
    return Roll("throw", RollKind.ATTACK, D20, outcomes, bonuses, sheet.thac0 - throwing.direct_ac)


def _aimed(figures: ClassicFigures, situation: Situation[ClassicSheet], made: int) -> Step | None:
    if situation.target is None:
        return situation.on_miss
    melee = situation.mode.shape is Shape.MELEE
    rule = "strike" if melee else "shot"
    strength = classic_modifier(situation.shooter.sheet.strength)
    harm = wound(figures, rule, situation.weapon, modifiers(("strength", strength if melee else 0)))
    return _roll(figures, situation, rule, made, harm, situation.on_miss)


def _burst(figures: ClassicFigures, situation: Situation[ClassicSheet]) -> Step:
    """The Strength check is made hit or miss. It lands more bullets only if the first one hit."""
    strength = situation.shooter.sheet.strength
    bullet = wound(figures, "burst", situation.weapon)
    late = On(SHOOTER, Inflict(LATE, fixed(1)))

    def strength_check(more: Step | None) -> Step:
        outcomes = (
            Outcome("dead steady", each(more, more), faces=(1, 1), success=True),
            Outcome("held", more, faces=(2, 19), margin=(ANY[0], 0), success=True),
            Outcome("it climbs", late),
        )
        return Roll("strength check", RollKind.TABLE, D20, outcomes, against=strength)

    miss = each(strength_check(None), situation.on_miss)
    if situation.target is None:
        return miss
    return _roll(figures, situation, "burst", 0, each(bullet, strength_check(bullet)), miss, _DISADVANTAGE)


def _roll(
    figures: ClassicFigures,
    situation: Situation[ClassicSheet],
    rule: str,
    made: int,
    hit: Step,
    miss: Step | None,
    dice: Dice = D20,
) -> Roll:
    shooter, target, gun = situation.shooter, situation.target, situation.weapon
    assert target is not None
    arm = is_at_the_arm(situation.mode)
    bonuses = modifiers(("strength", shooter.sheet.str_to_hit))
    if situation.mode.shape is not Shape.MELEE:
        band = _range(figures, situation)
        zeroed = next((band for band in BANDS if f"zeroed-{band}" in gun.fittings), "medium")
        bonuses = modifiers(
            ("dexterity", shooter.sheet.dex_to_hit),
            band,
            ("aim", figures.aim.bonus if shooter.aim and not made else 0),
            ("scope", figures.aim.scope if "scope" in gun.fittings and band[0] == f"{zeroed} range" else 0),
            cover_of(figures, target, situation.cover),
        )
    bonuses += modifiers(("at the arm", figures.called_shot.arm if arm else 0))
    ac = armor_class(figures, gun, target, arm=arm)
    return to_hit(rule, bonuses, shooter.sheet.thac0 - UNARMORED, hit, miss, defenses=ac, dice=dice)


def _range(figures: ClassicFigures, situation: Situation[ClassicSheet]) -> tuple[str, int]:
    ends = figures.weapons[situation.weapon.name].range
    band = BANDS[sum(situation.feet > end for end in ends[:-1])]
    return f"{band} range", getattr(figures.range, band)
