"""When the gun turns on its owner: jams, burst barrels and ammunition that cooks off."""

from gunfight.dice.expression import Dice
from gunfight.dice.modifiers import modifiers
from gunfight.engine.attack.tree import SHOOTER, Harm, Jam, LoseAmmunition, On, Step, chance, each
from gunfight.engine.ruleset.offers import BlastVictim
from gunfight.engine.state.components import Weapon
from gunfight.grid.terrain import Cover
from gunfight.rules.d20.figures import D20Figures
from gunfight.rules.d20.sheet import STUNNED, D20Sheet
from gunfight.rules.d20.wounds import dice_of
from gunfight.rules.rolls import save

RUINED = "ruined"


def natural_one(figures: D20Figures, gun: Weapon) -> Step | None:
    """Return what may happen to the gun on a natural 1, or None for a well-kept modern gun, which only misses."""
    row = figures.weapons[gun.name]
    jams, traits = figures.jams, gun.fittings
    burst = each(On(SHOOTER, Harm("jam", (jams.burst_damage,))), Jam(RUINED))
    if gun.ammo == "explosive" and "poor" in traits:
        return each(burst, On(SHOOTER, _goes_off(figures, gun.loaded)))
    era = figures.eras[next((trait for trait in traits if trait in figures.eras), row.era)]
    unchecked = gun.ammo == "dumdum" and row.damage and "dumdum-checked" not in traits
    percent = max(era.jams, jams.neglected if "neglected" in traits else 0)
    if unchecked and row.rate > figures.collateral.automatic_over:
        percent += jams.dumdums
    quality = next((trait for trait in traits if trait in ("fine", "poor")), "plain")
    bursts = getattr(jams.antique_hurts, quality) if era.antique else era.bursts
    jam: Step = chance("burst barrel", bursts, burst, Jam()) if bursts else Jam()
    if not percent:
        return None
    return On(SHOOTER, jam if percent >= 100 else chance("jam", percent, jam))


def blast(figures: D20Figures, caught: BlastVictim[D20Sheet]) -> Step:
    """A Reflex save halves a blast. Whoever fails it must save again, or the ammunition that they carry goes off.

    Evasion makes that half nothing. So does a slit, which also halves the blast for one who fails.
    """
    victim, cover = caught.victim, figures.cover
    dice = dice_of(figures.weapons[caught.weapon], "")
    shelter = {Cover.HALF: cover.half_reflex, Cover.SLIT: cover.slit_reflex}.get(caught.cover, 0)
    reflex = modifiers(("reflex", victim.sheet.ref), (f"{caught.cover.word} cover", shelter))
    behind_a_slit = caught.cover is Cover.SLIT and cover.slit_evades
    cooks = _cook_off(figures, caught)
    second_save = save("cook off", figures.throwing.dc, cooks, modifiers=reflex) if cooks else None
    failed = each(Harm("blast", (dice,), halved=int(behind_a_slit)), second_save)
    escapes = behind_a_slit or (victim.sheet.evades and STUNNED not in victim.conditions)
    return save("blast", figures.throwing.dc, failed, None if escapes else Harm("blast", (dice,), halved=1), reflex)


def _cook_off(figures: D20Figures, caught: BlastVictim[D20Sheet]) -> Step | None:
    cook = figures.cook_off
    carried = caught.carrying.weapons if caught.carrying else ()
    rounds = sum(weapon.rounds for weapon in carried if figures.weapons[weapon.name].kind == "gun")
    if not rounds:
        return None
    if rounds < cook.rounds:
        return LoseAmmunition()
    steps = [LoseAmmunition(), _goes_off(figures, rounds)]
    for near in caught.near:
        if near.feet <= cook.feet:
            shrapnel = Harm("cook off", (Dice(_cook_off_dice(figures, rounds), cook.bystander_die),))
            reflex = modifiers(("reflex", near.victim.sheet.ref))
            steps.append(On(near.fighter, save("cook off", cook.dc, shrapnel, modifiers=reflex)))
    return each(*steps)


def _goes_off(figures: D20Figures, rounds: int) -> Step:
    return Harm("cook off", (Dice(max(1, _cook_off_dice(figures, rounds)), figures.cook_off.carrier_die),))


def _cook_off_dice(figures: D20Figures, rounds: int) -> int:
    return min(rounds // figures.cook_off.rounds, figures.cook_off.most_dice)
