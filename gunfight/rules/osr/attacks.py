"""The attack trees of osr."""

from gunfight.data.record import replace
from gunfight.dice.expression import AnyDice, exploding
from gunfight.dice.modifiers import Modifiers, modifiers
from gunfight.engine.attack.tree import DAMAGE, Harm, Inflict, Kept, On, Outcome, Roll, Shot, Step, Volley, at_least
from gunfight.engine.ruleset.offers import BOUNCED, BlastVictim, Combatant, Situation, Unaimed, Victim
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Weapon
from gunfight.engine.state.events import RollKind
from gunfight.engine.state.world import Opening
from gunfight.grid.terrain import Cover
from gunfight.rules.osr.figures import OsrFigures, OsrWeapon
from gunfight.rules.osr.modes import Pull, fire_of, pulls
from gunfight.rules.osr.sheet import STUNNED, OsrSheet, armor_class
from gunfight.rules.rolls import blows, one_of, one_pull, save, save_for_half, to_hit, when_at_least

_MISSED = "missed shot"


def attack(figures: OsrFigures, situation: Situation[OsrSheet]) -> tuple[Volley, ...]:
    mode = situation.mode
    if mode.shape is Shape.CONE:
        return one_pull(mode, figures.suppression.rounds)
    if mode.shape is Shape.MELEE:
        return blows(situation, _strike(figures, situation))
    string = pulls(figures, situation.shooter, mode.name)[: situation.shots]
    return tuple(
        Volley((Shot(pull.slot, pull.rounds, _shot(figures, situation, pull, made)),))
        for made, pull in enumerate(string, situation.shooter.turn.attacks)
    )


def suppression(figures: OsrFigures, situation: Situation[OsrSheet]) -> Step:
    """Someone in the cone takes one hit unless they save. It explodes as a single shot does. Only full cover helps."""
    victim = situation.target
    assert victim is not None
    dice = exploding(_row(figures, situation).damage, figures.single.explodes)
    return save("suppression", victim.sheet.save, _wound(figures, "suppression", dice, victim))


def throw(figures: OsrFigures, situation: Situation[OsrSheet], hit: Step, miss: Step | None) -> Step:
    sheet, row = situation.shooter.sheet, _row(figures, situation)
    far = _range(figures, row, situation.feet)[0] if row.has_range else ("", 0)
    bonuses = modifiers(("attack", sheet.attack), ("dexterity", sheet.dex_to_hit), far)
    return to_hit("throw", bonuses, figures.throwing.ac, hit, miss)


def blast(figures: OsrFigures, caught: BlastVictim[OsrSheet]) -> Step:
    dice = exploding(figures.weapons[caught.weapon].damage, figures.single.explodes)
    return save_for_half(caught.victim.sheet.save, _wound(figures, "blast", dice, caught.victim))


def is_readied(figures: OsrFigures, combatant: Combatant[OsrSheet]) -> bool:
    """Say whether the fighter gets the bonuses for a concealed draw. In a duel, anyone with a handgun does."""
    holstered = combatant.turn.opening is Opening.DUEL and figures.weapons[combatant.arms.held.name].is_a_handgun
    return holstered or (combatant.sheet.concealed_draw and not combatant.surprised)


def unaimed(figures: OsrFigures, rule: Unaimed, weapon: Weapon, victim: Victim[OsrSheet], cover: Cover) -> Step:
    """A bullet that nobody aimed attacks with a flat bonus, and its damage dice do not explode."""
    bonuses = modifiers(figures.unaimed.named(rule))
    if rule not in BOUNCED:
        bonuses += modifiers(_cover(figures, victim, cover))
    hit = _wound(figures, rule, figures.weapons[weapon.name].damage, victim)
    return to_hit(rule, bonuses, armor_class(victim), hit)


def _shot(figures: OsrFigures, situation: Situation[OsrSheet], pull: Pull, made: int) -> Step | None:
    shooter, target, mode = situation.shooter, situation.target, situation.mode.name
    if target is None:
        return situation.on_miss
    row = figures.weapons[shooter.arms.weapons[pull.slot].name]
    fire = figures.fire(fire_of(mode))
    aim = shooter.aim if made < figures.aim.attacks and mode != "fan" else 0
    range_to_hit, range_damage = _range(figures, row, situation.feet)
    bonuses = modifiers(
        ("attack", shooter.sheet.attack),
        ("dexterity", shooter.sheet.dex_to_hit),
        (fire_of(mode), fire.bonus),
        pull.penalty,
        ("aim", aim * figures.aim.bonus),
        ("concealed draw", figures.concealed_draw.bonus if shooter.first_round and is_readied(figures, shooter) else 0),
        range_to_hit,
        _cover(figures, target, situation.cover),
        ("in melee", figures.melee.engaged if situation.engaged else 0),
        ("into melee", figures.melee.into if situation.melee else 0),
    )
    rule = mode.partition("-")[0]
    dice = exploding(row.damage, fire.explodes)
    hit = _wound(figures, rule, dice, target, modifiers(("aim", figures.aim.damage if aim else 0), range_damage))
    if not situation.melee:
        return to_hit(rule, bonuses, armor_class(target), hit, situation.on_miss)
    miss = _into_melee(figures, situation, dice, modifiers(range_damage))
    return to_hit(rule, bonuses, armor_class(target), hit, miss, keep=_MISSED)


def _into_melee(figures: OsrFigures, situation: Situation[OsrSheet], dice: AnyDice, more: Modifiers) -> Step | None:
    """A miss strays to one of the others in the melee, and hits them if the total that missed is above their AC."""
    strays: list[Step] = []
    for other in situation.melee:
        fighter, victim = other.fighter, other.victim
        hit = Outcome("hit", _wound(figures, "into melee", dice, victim, more), margin=at_least(1), success=True)
        outcomes = hit, Outcome("miss", situation.on_miss)
        strays.append(
            On(fighter, Roll("into melee", RollKind.ATTACK, Kept(_MISSED), outcomes, (), armor_class(victim)))
        )
    return one_of("into melee", strays)


def _strike(figures: OsrFigures, situation: Situation[OsrSheet]) -> Step | None:
    sheet, target = situation.shooter.sheet, situation.target
    if target is None:
        return None
    strength = modifiers(("strength", sheet.str_to_damage))
    hit = _wound(figures, "strike", _row(figures, situation).damage, target, strength)
    bonuses = modifiers(("attack", sheet.attack), ("strength", sheet.str_to_hit))
    return to_hit("strike", bonuses, armor_class(target), replace(hit, soak=0))


def _wound(figures: OsrFigures, rule: str, dice: AnyDice, victim: Victim[OsrSheet], more: Modifiers = ()) -> Harm:
    """Modifiers are added once, after the dice explode. The damage is at least 1 before DR is taken off."""
    return Harm(rule, (dice,), more, soak=victim.sheet.dr, then=_system_shock(figures, victim.sheet))


def _system_shock(figures: OsrFigures, sheet: OsrSheet) -> Step | None:
    if not figures.system_shock.enabled:
        return None
    shock = save("system shock", sheet.save, Inflict(STUNNED, figures.system_shock.turns))
    return when_at_least("system shock", Kept(DAMAGE), (sheet.hp + 1) // 2, shock)


def _range(figures: OsrFigures, row: OsrWeapon, feet: int) -> tuple[tuple[str, int], tuple[str, int]]:
    """Return the named modifiers for range: one to hit, and one to damage. Each band includes its last foot."""
    if feet > row.range[1]:
        return ("beyond far", figures.range.beyond), ("beyond far", figures.range.beyond_damage)
    return ("far", figures.range.far if feet > row.range[0] else 0), ("", 0)


def _cover(figures: OsrFigures, victim: Victim[OsrSheet], cover: Cover) -> tuple[str, int]:
    if cover is Cover.NONE:
        return "target down", figures.cover.soft if victim.down else 0
    return f"{cover.word} cover", getattr(figures.cover, cover.word)


def _row(figures: OsrFigures, situation: Situation[OsrSheet]) -> OsrWeapon:
    return figures.weapons[situation.weapon.name]
