"""The attack rolls of d20: volleys, shot, sniping, unaimed bullets and blows."""

from functools import lru_cache

from gunfight.data.names import slug
from gunfight.data.record import replace
from gunfight.dice.expression import D20, AnyDice, distribution, fixed
from gunfight.dice.modifiers import Modifiers, modifiers, total
from gunfight.engine.attack.tree import (
    SHOOTER,
    Harm,
    Inflict,
    On,
    Outcome,
    Roll,
    Shot,
    Step,
    StrikeCover,
    Volley,
    at_least,
    chance,
    each,
)
from gunfight.engine.ruleset.offers import BOUNCED, Situation, Victim
from gunfight.engine.state.commands import Illegal, Shape
from gunfight.engine.state.components import Weapon
from gunfight.engine.state.events import RollKind
from gunfight.grid.terrain import Cover
from gunfight.rules.d20 import wounds
from gunfight.rules.d20.figures import D20Figures, D20Weapon
from gunfight.rules.d20.mishaps import natural_one
from gunfight.rules.d20.modes import (
    CHARGE,
    COUP_DE_GRACE,
    FLOOR_SHOT,
    declared_shots,
    fires_shot,
    has_moved,
    increment,
    is_trained,
)
from gunfight.rules.d20.sheet import (
    LAMED,
    OFF_BALANCE,
    STUNNED,
    D20Sheet,
    ability,
    can_be_sniped,
    cover_bonus,
    defenses,
    off_guard,
)
from gunfight.rules.d20.wounds import COUP, SNIPE, Round, dice_of
from gunfight.rules.rolls import blows, one_pull, to_hit


def attack(figures: D20Figures, situation: Situation[D20Sheet]) -> tuple[Volley, ...]:
    mode, gun = situation.mode, situation.weapon
    if mode.shape is Shape.CONE:
        return one_pull(mode, situation.shots, _jam_check(natural_one(figures, gun)))
    if mode.shape is Shape.MELEE:
        blow = _coup_de_grace(figures, situation) if mode.name == COUP_DE_GRACE else _strike(figures, situation)
        return blows(situation, each(blow, On(SHOOTER, Inflict(OFF_BALANCE, fixed(1)))) if mode.run_up else blow)
    row = figures.weapons[gun.name]
    weak = row.kick and situation.shooter.sheet.strength < row.strength
    kick = On(SHOOTER, Harm("kick", (fixed(row.kick),), strikes=False)) if weak else None
    if mode.name == COUP_DE_GRACE:
        return one_pull(mode, 1, each(_coup_de_grace(figures, situation), kick))
    first = Shot(mode.weapon, 1, each(_one_shot(figures, situation, first=not situation.shooter.turn.attacks), kick))
    if situation.shots == 1:
        return (Volley((first,)),)
    later = Shot(mode.weapon, 1, each(_one_shot(figures, situation, first=False), kick))
    return (Volley((first, *[later] * (situation.shots - 1))),)


def unaimed(figures: D20Figures, rule: str, gun: Weapon, victim: Victim[D20Sheet], cover: Cover) -> Step:
    """A stray bullet attacks with only the cartridge's bonus. A ricochet has its own bonus, and hurts as a dumdum."""
    row, ammo = figures.weapons[gun.name], gun.ammo
    bonus = "cartridge", _cartridge_bonus(figures, gun)
    dice = _pellet_dice(row, gun) if fires_shot(row, gun) else dice_of(row, ammo)
    if rule in BOUNCED:
        bonus = "ricochet", figures.ricochet.bonus
        if ammo != "birdshot":
            dice = row.dumdum or dice
    return _roll(figures, Round(rule, dice, row, ammo), modifiers(bonus), victim, cover)


def aimed_modifiers(figures: D20Figures, situation: Situation[D20Sheet]) -> Modifiers:
    shooter, gun, shots = situation.shooter, situation.weapon, _volley_size(situation)
    rules = figures.attack
    sheet, row = shooter.sheet, figures.weapons[gun.name]
    if row.kind != "gun":
        steps = situation.feet // row.increment if row.gives("increment") else 0
        far = "range", figures.range.each * steps
        throw = modifiers(("attack", sheet.attack), ("dexterity", sheet.dex_to_hit), far)
        return throw + _wielding(figures, sheet, row)
    still = not has_moved(figures, shooter)
    bipod = still and "bipod" in gun.fittings
    tripod = still and "tripod" in gun.fittings
    steps = 0 if fires_shot(row, gun) else situation.feet // increment(figures, gun, shots)
    with_a_friend = any(other.ally for other in situation.melee) and "precise-shot" not in sheet.feats
    return modifiers(
        ("attack", sheet.attack),
        ("dexterity", sheet.dex_to_hit),
        ("cartridge", _cartridge_bonus(figures, gun)),
        ("recoil", rules.recoil * shots),
        ("range", figures.range.each * steps),
        ("untrained", 0 if is_trained(figures, sheet, row, shots) else rules.untrained),
        ("too weak", rules.weak if sheet.strength < row.strength else 0),
        ("bipod" if bipod else "rest", rules.rest if (bipod or shooter.down) and not tripod else 0),
        ("unsupported", rules.unsupported if row.belt and not bipod and not tripod else 0),
        ("into melee", rules.into_melee if with_a_friend else 0),
    )


def _one_shot(figures: D20Figures, situation: Situation[D20Sheet], *, first: bool) -> Step | None:
    gun, target = situation.weapon, situation.target
    row = figures.weapons[gun.name]
    fumble = natural_one(figures, gun)
    if situation.mode.name == FLOOR_SHOT:
        return each(_floor_shot(figures, situation), _jam_check(fumble))
    sure = first or figures.attack.every_20_hits
    if target is None and slug(situation.ground) in figures.objects.hp:
        roll = _shot_at_obstacle(figures, situation, fumble)
        return roll if sure else _without_sure_20(roll)
    if fires_shot(row, gun) and (target is None or situation.feet > figures.shot.close_feet):
        return _cone_of_shot(figures, situation, fumble)
    if target is None:
        return each(situation.on_miss, _jam_check(fumble))
    sheet = situation.shooter.sheet
    snipe = _volley_size(situation) == 1 and can_be_sniped(target)
    sneak = snipe or (off_guard(target) and situation.feet <= figures.attack.sneak_feet)
    is_concealed = figures.attack.sneak_needs_sight and (situation.blind or situation.cover is Cover.SOFT)
    sneak_dice = sheet.sneak_dice if sneak and not is_concealed else 0
    bullet = Round(SNIPE if snipe else "volley", dice_of(row, gun.ammo), row, gun.ammo, sneak_dice)
    bonuses = aimed_modifiers(figures, situation)
    roll = _roll(figures, bullet, bonuses, target, situation.cover, situation.on_miss, fumble)
    roll = _striking_cover(figures, situation, roll, bullet.dice)
    return roll if sure else _without_sure_20(roll)


def _volley_size(situation: Situation[D20Sheet]) -> int:
    """Return all the bullets of this round, though some of them may go at other targets."""
    return declared_shots(situation.shooter.turn) or situation.shots


def _striking_cover(figures: D20Figures, situation: Situation[D20Sheet], roll: Roll, dice: AnyDice) -> Roll:
    """A shot that misses by no more than the cover adds to AC has hit the cover."""
    bonus = cover_bonus(figures, situation.cover)
    if not figures.cover.is_struck or bonus <= 0 or situation.blind:
        return roll
    struck = Outcome("strikes the cover", StrikeCover(_harm_to_a_thing(figures, dice)), margin=(-bonus, -1))
    *others, miss = roll.outcomes
    return replace(roll, outcomes=(*others, struck, miss))


def _harm_to_a_thing(figures: D20Figures, dice: AnyDice) -> Harm:
    return Harm("objects", (dice,), halved=int(figures.objects.halved), soak=figures.objects.hardness)


@lru_cache(maxsize=2048)
def _roll(
    figures: D20Figures,
    shot: Round,
    bonuses: Modifiers,
    victim: Victim[D20Sheet],
    cover: Cover,
    miss: Step | None = None,
    fumble: Step | None = None,
) -> Roll:
    """A threat is confirmed by a second roll at the same modifiers. A snipe needs no confirming."""
    guard = defenses(figures, victim, cover, shot.ammo, melee=shot.row.kind == "melee")
    bonuses += modifiers(("target stunned", figures.shock.stunned_bonus if STUNNED in victim.conditions else 0))
    snipe = shot.rule == SNIPE
    plain = threat = wounds.hit(figures, shot, victim, critical=snipe)
    if not snipe and victim.sheet.anatomy != "none":
        critical = wounds.hit(figures, shot, victim, critical=True)
        threat = to_hit("critical", bonuses, victim.sheet.ac, critical, plain, defenses=guard)
    if cover is Cover.SOFT:
        percent = 100 - figures.cover.soft_percent
        plain, threat = (chance("concealment", percent, step, miss) for step in (plain, threat))
    outcomes = (
        Outcome("natural 1", each(miss, fumble), faces=(1, 1)),
        Outcome("threat", threat, faces=(shot.row.threat, 20), margin=at_least(0), success=True),
        Outcome("natural 20", threat, faces=(20, 20), success=True),
        Outcome("hit", plain, margin=at_least(0), success=True),
        Outcome("miss", miss),
    )
    return Roll(shot.rule, RollKind.ATTACK, D20, outcomes, bonuses, victim.sheet.ac + total(guard), defenses=guard)


def _without_sure_20(roll: Roll) -> Roll:
    return replace(roll, outcomes=tuple(outcome for outcome in roll.outcomes if outcome.label != "natural 20"))


def _cone_of_shot(figures: D20Figures, situation: Situation[D20Sheet], fumble: Step | None) -> Step:
    """Beyond close range, shot spreads out and attacks everyone on its line, with no bonus but the cartridge's."""
    gun, shot = situation.weapon, figures.shot
    row = figures.weapons[gun.name]
    recoil = figures.attack.recoil * _volley_size(situation) if shot.recoil else 0
    bonus = modifiers(("cartridge", _cartridge_bonus(figures, gun)), ("recoil", recoil))
    pellets = Round("buckshot", _pellet_dice(row, gun), row, gun.ammo)
    others = [
        On(other.fighter, _roll(figures, pellets, bonus, other.victim, other.cover))
        for other in situation.crowd
        if other.feet > shot.close_feet
    ]
    if situation.target is None:
        return each(*others, situation.on_miss, _jam_check(fumble))
    roll = _roll(figures, pellets, bonus, situation.target, situation.cover, situation.on_miss, fumble)
    return each(_striking_cover(figures, situation, roll, pellets.dice), *others)


def _pellet_dice(row: D20Weapon, gun: Weapon) -> AnyDice:
    assert row.shot is not None
    return fixed(1) if gun.ammo == "birdshot" else row.shot.cone


def _floor_shot(figures: D20Figures, situation: Situation[D20Sheet]) -> Step:
    """Shot fired at the floor needs no attack roll. It lames everyone nearby whose legs are not well armored."""
    if situation.ground not in ("floor", "objective"):
        raise Illegal("Shot skips only off bare, hard floor.")

    def splatter(victim: Victim[D20Sheet]) -> Step | None:
        if victim.sheet.metal or victim.sheet.armor >= figures.shot.floor_armor:
            return None
        harm = Harm("floor shot", (figures.shot.floor_damage,), soak=victim.sheet.dr)
        return each(
            harm, Inflict(LAMED) if victim.sheet.dr < distribution(figures.shot.floor_damage).results[-1] else None
        )

    others = [On(other.fighter, step) for other in situation.crowd if (step := splatter(other.victim))]
    return each(splatter(situation.target) if situation.target else None, *others)


def _shot_at_obstacle(figures: D20Figures, situation: Situation[D20Sheet], fumble: Step | None) -> Roll:
    objects, gun = figures.objects, situation.weapon
    row = figures.weapons[gun.name]
    spent = fires_shot(row, gun) and situation.feet > figures.shot.close_feet
    dice = _pellet_dice(row, gun) if spent else dice_of(row, gun.ammo)
    harm = _harm_to_a_thing(figures, dice)
    roll = to_hit("objects", aimed_modifiers(figures, situation), objects.ac, harm, situation.on_miss)
    one = Outcome("natural 1", each(situation.on_miss, fumble), faces=(1, 1))
    return replace(roll, outcomes=(one, *roll.outcomes[1:]))


def _jam_check(fumble: Step | None) -> Step | None:
    """Build the roll that says whether the gun jams, for a shot that has no attack roll of its own."""
    outcomes = Outcome("natural 1", fumble, faces=(1, 1)), Outcome("it fires")
    return On(SHOOTER, Roll("jam", RollKind.TABLE, D20, outcomes)) if fumble else None


def _strike(figures: D20Figures, situation: Situation[D20Sheet]) -> Step | None:
    shooter, target = situation.shooter, situation.target
    if target is None:
        return None
    sheet, row = shooter.sheet, figures.weapons[situation.weapon.name]
    strength = modifiers(("strength", ability(sheet.strength)))
    sneak_dice = sheet.sneak_dice if off_guard(target) or situation.flanked else 0
    blow = Round("strike", dice_of(row, ""), row, "", sneak_dice, strength)
    bonuses = modifiers(
        ("attack", sheet.attack),
        ("strength", sheet.str_to_hit),
        ("prone", -figures.cover.prone if shooter.down else 0),
        (CHARGE, figures.charge.bonus if situation.mode.run_up else 0),
        ("flanking", figures.attack.flanking if situation.flanked else 0),
    )
    return _roll(figures, blow, bonuses + _wielding(figures, sheet, row), target, Cover.NONE)


def _coup_de_grace(figures: D20Figures, situation: Situation[D20Sheet]) -> Step:
    """It needs no roll: it is a critical hit, with any sneak attack, and a save against death."""
    target, weapon, sheet = situation.target, situation.weapon, situation.shooter.sheet
    if target is None or STUNNED not in target.conditions:
        raise Illegal("A coup de grace is only for someone who is stunned.")
    if target.sheet.anatomy == "none":
        raise Illegal("A coup de grace needs a vital spot, and they have none.")
    row = figures.weapons[weapon.name]
    strength = modifiers(("strength", ability(sheet.strength) if row.kind == "melee" else 0))
    blow = Round(COUP, dice_of(row, weapon.ammo), row, weapon.ammo, sheet.sneak_dice, strength)
    return wounds.hit(figures, blow, target, critical=True)


def _wielding(figures: D20Figures, sheet: D20Sheet, row: D20Weapon) -> Modifiers:
    """Return a melee weapon's or a grenade's own bonus, and the penalty for being too weak for it."""
    return modifiers(("weapon", row.bonus), ("too weak", figures.attack.weak if sheet.strength < row.strength else 0))


def _cartridge_bonus(figures: D20Figures, gun: Weapon) -> int:
    row = figures.weapons[gun.name]
    return row.shot.slug_bonus if row.shot and gun.ammo == "slug" else row.bonus
