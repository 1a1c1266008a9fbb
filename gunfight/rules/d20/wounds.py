"""What a bullet does once it has hit: damage by kind of round, criticals, shock, sniping and bleeding."""

from functools import lru_cache

from gunfight.data.record import Record, replace
from gunfight.dice.expression import AnyDice, Dice, distribution, fixed, multiplied
from gunfight.dice.modifiers import Modifiers, modifiers, total
from gunfight.engine.attack.tree import DAMAGE, Drop, Harm, Inflict, Kept, Roll, Step, chance, each
from gunfight.engine.ruleset.offers import Victim
from gunfight.engine.state.components import Weapon
from gunfight.rules.d20.figures import D20Figures, D20Weapon
from gunfight.rules.d20.sheet import DAZED, STUNNED, D20Sheet, is_disabled
from gunfight.rules.kit import EXPANDING, FRANGIBLE
from gunfight.rules.rolls import save, when_at_least

SNIPE, COUP = "snipe", "coup de grace"

_NOT_BULLETS = "strike", "blast", "cook off", "jam", "floor shot", "poison", "kick", "strain"


class Round(Record):
    """One bullet, charge of shot or blow, before it meets anyone."""

    rule: str
    dice: AnyDice
    row: D20Weapon
    ammo: str = ""
    sneak_dice: int = 0
    modifiers: Modifiers = ()


def dice_of(row: D20Weapon, ammo: str) -> AnyDice:
    ball = row.damage or row.dumdum
    assert ball is not None
    if row.shot and ammo == "slug":
        return row.shot.slug
    if ammo in FRANGIBLE:
        return fixed(int(distribution(row.dumdum or ball).results[-1]))
    return (row.dumdum or ball) if ammo in EXPANDING else ball


@lru_cache(maxsize=2048)
def hit(figures: D20Figures, shot: Round, victim: Victim[D20Sheet], *, critical: bool = False) -> Step:
    """Build the damage of one hit. A critical multiplies the weapon's dice, but not sneak attack or an explosive's."""
    sheet = victim.sheet
    times = shot.row.multiplier if critical else 1
    if sheet.hide == "massive" and shot.ammo in (*FRANGIBLE, "explosive"):
        return Harm(shot.rule, (fixed(0),), least=0)
    pool = [multiplied(shot.dice, times)]
    if shot.sneak_dice and sheet.anatomy != "none":
        pool.append(Dice(shot.sneak_dice, 6))
    harm = Harm(
        shot.rule,
        tuple(pool),
        tuple(replace(modifier, value=modifier.value * times) for modifier in shot.modifiers),
        halved=int(shot.ammo in FRANGIBLE and (sheet.metal or sheet.hide == "thick")),
        soak=_reduction(sheet, shot),
    )
    harm = replace(harm, then=_once_hurt(figures, shot, sheet, harm, critical=critical))
    if shot.ammo != "explosive":
        return harm
    return each(harm, Harm("explosive", (Dice(shot.row.sonic, figures.rounds.sonic_die),), strikes=False))


def falls(figures: D20Figures, victim: Victim[D20Sheet], rule: str, weapon: Weapon) -> Step:
    """Say how a fighter falls: dead, dying or stable. A bullet's calibre gives the chance that they are bleeding."""
    if victim.sheet.hp - victim.wounds <= figures.fighter.dead_at:
        return Drop("dead")
    if rule in _NOT_BULLETS or (rule == COUP and figures.weapons[weapon.name].kind != "gun"):
        return Drop("dying")
    calibre = "light" if rule == "buckshot" else figures.weapons[weapon.name].calibre
    return chance("bleeding", getattr(figures.bleeding, calibre.replace("-", "_")), Drop("dying"), Drop("stable"))


def bleeds(figures: D20Figures, victim: Victim[D20Sheet]) -> Roll:
    dies = Drop("dead") if victim.sheet.hp - victim.wounds - 1 <= figures.fighter.dead_at else None
    loss = Harm("bleeding", (fixed(1),), strikes=False)
    roll = chance("bleeding", figures.fighter.stabilize_percent, Drop("stable"), each(loss, dies))
    stops, goes_on = roll.outcomes
    return replace(roll, outcomes=(replace(stops, label="it stops"), replace(goes_on, label="it goes on")))


def strain(figures: D20Figures, victim: Victim[D20Sheet]) -> Harm | None:
    """Return what a strenuous act does to someone who is at 0 hit points."""
    is_hurt = figures.fighter.strain and is_disabled(victim)
    return Harm("strain", (fixed(figures.fighter.strain),), strikes=False) if is_hurt else None


def _reduction(sheet: D20Sheet, shot: Round) -> int:
    """Return the damage reduction that applies. A bullet counts as blunt or piercing, whichever gets past it."""
    beats = (shot.ammo, "blunt", "piercing") if shot.row.kind == "gun" else ()
    return 0 if sheet.dr_beaten_by and sheet.dr_beaten_by in beats else sheet.dr


def _once_hurt(figures: D20Figures, shot: Round, sheet: D20Sheet, harm: Harm, *, critical: bool) -> Step | None:
    """Build the saves that follow the damage: against a snipe or a coup de grace, massive damage, shock and poison.

    Each comes only to someone who has lived through those before it, so they are built from the last to the first.
    """
    fort, fighter = modifiers(("fortitude", sheet.fort)), figures.fighter
    saves = _if_they_live(figures, shot, sheet, critical=critical)
    # A sheet has attributes only under written rules, which may raise the damage past what the dice can do.
    if sheet.attributes or distribution(*harm.dice).results[-1] + total(harm.modifiers) >= fighter.massive_damage:
        massive = save("massive damage", fighter.massive_dc, Drop("dead"), saves, fort)
        saves = when_at_least("massive damage", Kept(DAMAGE), fighter.massive_damage, massive, saves)
    if shot.rule == SNIPE:
        saves = save(SNIPE, Kept(DAMAGE), Drop("dead"), saves, fort)
    elif shot.rule == COUP:
        saves = save(COUP, Kept(DAMAGE, less=-figures.coup_de_grace.dc), Drop("dead"), saves, fort)
    if saves and (harm.soak or harm.halved):
        return when_at_least("damage reduction", Kept(DAMAGE), 1, saves)
    return saves


def _if_they_live(figures: D20Figures, shot: Round, sheet: D20Sheet, *, critical: bool) -> Step | None:
    fort, rounds = modifiers(("fortitude", sheet.fort)), figures.rounds
    steps: list[Step] = []
    if critical and figures.shock.enabled and sheet.anatomy == "ordinary" and shot.row.kind == "gun":
        steps.append(
            save("shock", Kept(DAMAGE), Inflict(STUNNED, Kept(DAMAGE)), Inflict(DAZED, figures.shock.dazed), fort)
        )
    if shot.ammo == "poison":
        steps.append(
            save("poison", rounds.poison_dc, Harm("poison", (rounds.poison_damage,), strikes=False), None, fort)
        )
    elif shot.ammo == "mercury":
        steps.append(save("mercury", rounds.mercury_dc, Inflict("poisoned by mercury"), modifiers=fort))
    return each(*steps) if steps else None
