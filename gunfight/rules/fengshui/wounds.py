"""Rolling against Dodge, and what the margin does: wounds for the named, and all or nothing for mooks."""

from gunfight.data.record import Record, replace
from gunfight.dice.expression import Dice, fixed
from gunfight.dice.modifiers import Modifiers, modifiers, total
from gunfight.dice.swerve import BOXCARS, SNAKE_EYES, Swerve
from gunfight.engine.attack.tree import ANY, DAMAGE, Drop, Harm, Kept, Outcome, Roll, Step, at_least, each
from gunfight.engine.ruleset.offers import Victim
from gunfight.engine.state.events import RollKind
from gunfight.grid.terrain import Cover
from gunfight.rules.fengshui.figures import FengShuiFigures
from gunfight.rules.fengshui.sheet import FengShuiSheet, impairment

CLOSED_ROLL = Dice(2, 6, -7)
"""One d6 less another with no rerolls has these same chances."""

BEST_CLOSED_ROLL = 5

_OUTCOME = "outcome"


class Blow(Record):
    rule: str
    bonuses: Modifiers
    damage: int
    more: Modifiers = ()
    guns: int = 1
    """Toughness counts against each."""


class Mishaps(Record):
    miss: Step | None = None
    fumble: Step | None = None
    snake_eyes: Step | None = None


def defenses(figures: FengShuiFigures, victim: Victim[FengShuiSheet], cover: Cover, eagle_eye: int = 0) -> Modifiers:
    """Being down is soft cover."""
    name, cover = ("prone", Cover.SOFT) if victim.down and not cover else (f"{cover.word} cover", cover)
    bonus = getattr(figures.cover, cover.word, 0)
    cancelled = max(0, min(bonus, eagle_eye * figures.schticks.eagle_eye))
    return modifiers(("impaired", impairment(figures, victim.wounds)), (name, bonus), ("eagle eye", -cancelled))


def roll(
    figures: FengShuiFigures, blow: Blow, victim: Victim[FengShuiSheet], guard: Modifiers, mishaps: Mishaps
) -> Roll:
    dodge = victim.sheet.dodge + total(guard)
    if victim.sheet.mook:
        return with_mishaps(blow, dodge, guard, mook_outcomes(figures, blow.rule), mishaps)
    soak = victim.sheet.toughness * blow.guns
    harm = Harm(blow.rule, (fixed(blow.damage),), blow.more, Kept(_OUTCOME, less=dodge), least=0, soak=soak)
    hit = Outcome("hit", _with_death_check(figures, harm, victim), margin=at_least(0), success=True)
    return replace(with_mishaps(blow, dodge, guard, (hit,), mishaps), keep=_OUTCOME)


def _with_death_check(figures: FengShuiFigures, harm: Harm, victim: Victim[FengShuiSheet]) -> Harm:
    """It is due once their wounds reach the figure for death. Past what any roll could save, none is made."""
    short = figures.wounds.death - victim.wounds
    hopeless = short + victim.sheet.constitution + BEST_CLOSED_ROLL + 1
    return replace(harm, then=death_check(victim, Kept(DAMAGE, less=short)), only_for=(max(1, short), hopeless - 1))


def mook_outcomes(figures: FengShuiFigures, rule: str) -> tuple[Outcome, ...]:
    return (
        Outcome("hit", felled(rule), margin=at_least(figures.wounds.mook_outcome), success=True),
        Outcome("a graze", Harm(rule, (), least=0), margin=at_least(0), success=True),
    )


def felled(rule: str) -> Step:
    return each(Harm(rule, (), least=0), Drop("out"))


def with_mishaps(blow: Blow, dodge: int, guard: Modifiers, hits: tuple[Outcome, ...], mishaps: Mishaps) -> Roll:
    """A fumble is a result below zero, or a failure after boxcars. On snake eyes the shot resolves first."""
    fumble = each(mishaps.miss, mishaps.fumble)
    outcomes = (*hits, Outcome("fumble", fumble, omen=BOXCARS), Outcome("fumble", fumble, margin=(ANY[0], -dodge - 1)))
    outcomes += (Outcome("miss", mishaps.miss),)
    if mishaps.snake_eyes:
        plain = (outcome for outcome in outcomes if outcome.label != "fumble")
        jams = (
            replace(o, label=f"{o.label}, snake eyes", then=each(o.then, mishaps.snake_eyes), omen=SNAKE_EYES)
            for o in plain
        )
        outcomes = (*jams, *outcomes)
    return Roll(blow.rule, RollKind.ATTACK, Swerve(), outcomes, blow.bonuses, dodge, defenses=guard)


def death_check(victim: Victim[FengShuiSheet], difficulty: int | Kept) -> Roll:
    outcomes = Outcome("still standing", margin=at_least(0), success=True), Outcome("failed", Drop("dying"))
    constitution = modifiers(("constitution", victim.sheet.constitution))
    return Roll("death check", RollKind.SAVE, CLOSED_ROLL, outcomes, constitution, difficulty)


def blast(figures: FengShuiFigures, damage: int, victim: Victim[FengShuiSheet]) -> Step:
    wounds = max(0, damage - victim.sheet.toughness)
    if victim.sheet.mook:
        return felled("blast") if wounds >= figures.wounds.mook_outcome else Harm("blast", (), least=0)
    harm = Harm("blast", (fixed(damage),), least=0, soak=victim.sheet.toughness)
    checked = _with_death_check(figures, harm, victim)
    return replace(checked, only_for=at_least(checked.only_for[0]))
