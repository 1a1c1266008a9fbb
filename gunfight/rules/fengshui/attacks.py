"""The attacks of fengshui: single shots, autofire, and the gun schticks."""

from gunfight.data.record import replace
from gunfight.dice.modifiers import Modifiers, modifiers, total
from gunfight.engine.attack.tree import Delay, Jam, On, Outcome, Shot, Step, Volley, at_least, each
from gunfight.engine.ruleset.offers import Situation, Victim
from gunfight.engine.state.commands import Illegal, Shape
from gunfight.rules.fengshui import wounds
from gunfight.rules.fengshui.figures import FengShuiFigures
from gunfight.rules.fengshui.offers import BOTH_GUNS, CARNAGE, ONE_MOOK, is_signature, other_hand
from gunfight.rules.fengshui.sheet import DODGING, FengShuiSheet, impairment
from gunfight.rules.fengshui.wounds import Blow, Mishaps
from gunfight.rules.handling import HURL, STRIKE, plain_name
from gunfight.rules.rolls import blows, one_pull

_RULES = {
    "auto": "autofire",
    STRIKE: "strike",
    HURL: "hurl",
    BOTH_GUNS: "both guns blazing",
    CARNAGE: "carnival of carnage",
}
"""The rule that each mode is rolled under, where that is not the plain shot."""


def attack(figures: FengShuiFigures, situation: Situation[FengShuiSheet]) -> tuple[Volley, ...]:
    mode, target = situation.mode, situation.target
    if mode.shape is Shape.CONE:
        return one_pull(mode, figures.suppression.rounds)
    if mode.name in (CARNAGE, ONE_MOOK) and not (target and target.sheet.mook):
        raise Illegal("Carnival of Carnage is for mooks.")
    step = _at(figures, situation, target) if target else situation.on_miss
    if mode.shape is Shape.MELEE:
        return blows(situation, step)
    bullets = situation.shots * figures.auto.bullets if mode.name == "auto" else 1
    second = other_hand(figures, situation.shooter.arms) if mode.name == BOTH_GUNS else None
    volley = Volley((Shot(mode.weapon, bullets, step),))
    return (volley,) if second is None else (volley, Volley((Shot(second, 1, None),)))


def action_value(figures: FengShuiFigures, situation: Situation[FengShuiSheet]) -> Modifiers:
    shooter, mode = situation.shooter, situation.mode
    sheet, impaired = shooter.sheet, ("impaired", impairment(figures, shooter.wounds))
    if mode.shape is Shape.MELEE:
        return modifiers(("martial arts", sheet.martial_arts), impaired)
    row = figures.weapons[situation.weapon.name]
    is_thrown = mode.shape is Shape.THROW or row.is_hurled
    by_hand = is_thrown and (sheet.martial_arts > sheet.guns or (row.is_hurled and row.thrown == "martial-arts"))
    blazing = figures.schticks.both_guns + sheet.picks("both-guns-blazing")
    return modifiers(
        ("martial arts", sheet.martial_arts) if by_hand else ("guns", sheet.guns),
        impaired,
        ("range", -(situation.feet // figures.attack.range_feet)),
        ("aim", shooter.aim * (mode.shape is Shape.SHOT and not is_thrown)),
        ("autofire", -(situation.shots // figures.auto.bursts) * (mode.name == "auto")),
        ("snapshot", figures.attack.snapshot * (mode.name == "snapshot")),
        ("both guns", blazing * (mode.name == BOTH_GUNS)),
    )


def _at(figures: FengShuiFigures, situation: Situation[FengShuiSheet], target: Victim[FengShuiSheet]) -> Step:
    sheet, melee = situation.shooter.sheet, situation.mode.shape is Shape.MELEE
    guard = wounds.defenses(
        figures, replace(target, down=target.down and not melee), situation.cover, sheet.picks("eagle-eye")
    )
    dodges = DODGING in target.conditions and target.waiting and not target.unaware
    guard += modifiers(("active defense", figures.defense.bonus * dodges))
    blow = _blow(figures, situation)
    mishaps = Mishaps() if melee else _mishaps(figures, situation)
    if situation.mode.name == CARNAGE:
        return _carnage(figures, situation, blow, target.sheet.dodge + total(guard), guard, mishaps)
    return each(wounds.roll(figures, blow, target, guard, mishaps), Delay(figures.defense.shots) if dodges else None)


def _blow(figures: FengShuiFigures, situation: Situation[FengShuiSheet]) -> Blow:
    shooter, mode, gun = situation.shooter, situation.mode, situation.weapon
    second = other_hand(figures, shooter.arms) if mode.name == BOTH_GUNS else None
    slots = [mode.weapon] if second is None else [mode.weapon, second]
    more = modifiers(
        ("autofire", situation.shots * (mode.name == "auto")),
        ("signature weapon", figures.schticks.signature * any(is_signature(shooter, slot) for slot in slots)),
        ("gunsmith", sum(shooter.arms.weapons[slot].fittings.count("tuned") for slot in slots)),
        ("other gun", 0 if second is None else figures.weapons[shooter.arms.weapons[second].name].damage),
    )
    rule, damage = _RULES.get(plain_name(mode), "shot"), figures.weapons[gun.name].damage
    return Blow(rule, action_value(figures, situation), damage, more, 1 + (second is not None))


def _mishaps(figures: FengShuiFigures, situation: Situation[FengShuiSheet]) -> Mishaps:
    """Someone else's tuned gun jams at its first miss."""
    gun = situation.weapon
    if figures.weapons[gun.name].is_hurled:
        return Mishaps(situation.on_miss)
    temperamental = "tuned" in gun.fittings and "borrowed" in gun.fittings
    miss = each(situation.on_miss, Jam() if temperamental else None)
    arms, mode = situation.shooter.arms, situation.mode
    slots = mode.weapon, other_hand(figures, arms) if mode.name == BOTH_GUNS else None
    unreliable = [
        Jam(weapon=slot) for slot in slots if slot is not None and figures.weapons[arms.weapons[slot].name].unreliable
    ]
    return Mishaps(miss, None if temperamental else Jam(), each(*unreliable) if unreliable else None)


def _carnage(
    figures: FengShuiFigures,
    situation: Situation[FengShuiSheet],
    blow: Blow,
    dodge: int,
    guard: Modifiers,
    mishaps: Mishaps,
) -> Step:
    """One roll goes on down the mooks in sight, nearest first, until one stands or the gun is empty."""
    mooks = [other for other in situation.crowd if other.enemy and other.victim.sheet.mook]
    enough, stretch = figures.wounds.mook_outcome, figures.attack.range_feet
    eye = situation.shooter.sheet.picks("eagle-eye")
    steps, margin, outcomes = [wounds.felled(blow.rule)], enough, []
    for count, mook in enumerate(mooks[: situation.weapon.loaded - 1], 1):
        next_bullet = Shot(situation.mode.weapon, 1, None)
        outcomes.append(
            Outcome(f"{count} down", each(*steps, Volley((next_bullet,))), margin=at_least(margin), success=True)
        )
        harder = mook.victim.sheet.dodge + total(wounds.defenses(figures, mook.victim, mook.cover, eye)) - dodge
        harder += mook.feet // stretch - situation.feet // stretch - figures.schticks.carnage * count
        margin = max(margin, enough + harder)
        steps.append(Volley((replace(next_bullet, step=On(mook.fighter, wounds.felled(blow.rule))),)))
    outcomes.append(Outcome(f"{len(steps)} down", each(*steps), margin=at_least(margin), success=True))
    hits = (*reversed(outcomes), wounds.mook_outcomes(figures, blow.rule)[-1])
    return wounds.with_mishaps(blow, dodge, guard, hits, mishaps)
