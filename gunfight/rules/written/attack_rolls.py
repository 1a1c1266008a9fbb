"""Weaving the rules at `attack`, `roll` and `miss` into one attack roll."""

from collections.abc import Sequence
from typing import get_args

from gunfight.data.record import replace
from gunfight.dice.binding import folded, sum_of
from gunfight.dice.expression import BoundExpression, Expression, dice_from
from gunfight.dice.formula import (
    ONE,
    ZERO,
    Formula,
    FormulaMistake,
    Number,
    Variable,
    apply,
    has_dice,
    label_of,
    variables_in,
)
from gunfight.dice.modifiers import modifiers
from gunfight.dice.swerve import Swerve
from gunfight.engine.attack.flow import blamed_on, reads
from gunfight.engine.attack.tree import ANY, Halt, Harm, If, Kept, Let, Outcome, Roll, Step, Varying, walk
from gunfight.engine.ruleset.offers import Unaimed
from gunfight.engine.state.events import RollKind
from gunfight.rules.written.loom import Loom
from gunfight.rules.written.model import Moment
from gunfight.rules.written.pattern import KINDS, figures_read
from gunfight.rules.written.stage import SHOT_NAMES, Spot, branch, steps

BECOMES = {"hit": ONE, "miss": Number(2)}
"""What the variable `becomes` holds for each."""

_NOBODY = -3
_UNAIMED = get_args(Unaimed)


def woven_attack_roll(loom: Loom, roll: Roll, spot: Spot) -> Step | None:
    stage = loom.stage
    # The first roll at the target is aimed, and so is a fresh attack that a rule gives.
    is_meant = spot.subject == stage.scene.target or not spot.may_attack
    is_aimed = is_meant and not spot.roll and roll.rule not in _UNAIMED
    if not is_aimed and loom.pattern.leaves_unaimed_alone and not spot.roll:
        return roll
    kind = KINDS[stage.situation.mode.shape] if is_aimed else "unaimed"
    spot = replace(
        spot,
        target=_NOBODY if kind == "throw" else spot.subject,  # A throw is at a place, even on the firing range.
        kind=kind,
        names=tuple((name, value) for name, value in spot.names if name in SHOT_NAMES),
        roll=roll.rule,
        on_a_hit=False,
        script=spot.script + 1,
        shot_script=spot.script + 1,
        certain=True,
    )
    before = loom.rules_at(Moment.ATTACK, spot)
    refused = stage.known.get(spot.local("refused"), ZERO)
    rest = branch(refused, lambda: None if kind == "unaimed" else Halt(), lambda: _rolled(loom, roll, spot))
    return stage.closed(steps(before, rest), spot)


def woven_other_roll(loom: Loom, roll: Roll, spot: Spot) -> Roll:
    """A chance that comes between the attack roll and the damage can make the hit a miss after all."""
    spot, outcomes = replace(spot, certain=False), []
    may_miss = roll.kind is RollKind.CHANCE and spot.on_a_hit and spot.subject == spot.target and _strikes(roll)
    for outcome in roll.outcomes:
        is_a_miss = may_miss and not _strikes(outcome.then)
        then = _miss(loom, outcome.then, spot) if is_a_miss else loom.woven(outcome.then, spot)
        outcomes.append(replace(outcome, then=then))
    return replace(roll, outcomes=tuple(outcomes))


def with_varying(roll: Roll, varying: Varying) -> Roll:
    """The roll with these parts. Any that is a known number goes where the plain solver can take it."""
    if isinstance(varying.against, Number) and isinstance(roll.against, int):
        roll, varying = replace(roll, against=roll.against + varying.against.value), replace(varying, against=ZERO)
    face_is_read = any(varying.face.name in reads(outcome.then) for outcome in roll.outcomes)
    dice_vary = isinstance(roll.dice, BoundExpression) and variables_in(roll.dice.tree)
    if face_is_read or dice_vary or varying != Varying(varying.face):
        return replace(roll, varying=varying)
    return replace(roll, varying=None)


def _rolled(loom: Loom, roll: Roll, spot: Spot) -> Step | None:
    """The roll as the rules at `attack` have left it, and all that follows from it."""
    stage, face = loom.stage, Variable(spot.local("face"))
    with blamed_on("attack"):
        against = stage.bind(roll.varying.against, spot) if roll.varying else ZERO
        dice = stage.bind_dice(roll.dice, spot) if isinstance(roll.dice, Expression) else roll.dice
    defense = None
    if has_dice(against):
        defense, against = Let("defense", spot.temporary("against"), against), spot.temporary("against")
    bonuses = _bonuses(loom, roll, spot)
    fixed = modifiers(*((name, value.value) for name, value in bonuses if isinstance(value, Number)))
    varying = Varying(face, tuple((name, value) for name, value in bonuses if not isinstance(value, Number)), against)
    roll = replace(roll, dice=dice, modifiers=roll.modifiers + fixed, varying=None)
    # Only what some rule reads is filled in, so that shots which differ in their modifiers share a woven hit.
    if loom.pattern.reads & {"face", "face.dice"}:
        spot = spot.knowing(face=face)
    if loom.pattern.reads & {"total", "margin"}:
        spot = spot.knowing(**_total_and_margin(roll, varying))
    seen = loom.rules_at(Moment.ROLL, spot)
    outcomes = tuple(replace(one, then=steps(seen, _outcome(loom, roll, one, spot))) for one in roll.outcomes)
    return steps(defense, _with_the_chosen_dice(loom, replace(roll, outcomes=outcomes), varying, spot))


def _bonuses(loom: Loom, roll: Roll, spot: Spot) -> list[tuple[str, Formula]]:
    """What each rule's `to_hit` has come to. It is told from a modifier of the ruleset's that has the same name."""
    bonuses, ending = [], spot.local("#to hit")
    for variable, value in loom.stage.known.items():
        if variable.endswith(ending):
            name = label_of(variable)
            bonuses.append((f"{name} rule" if any(name == own.name for own in roll.modifiers) else name, value))
    return bonuses


def _with_the_chosen_dice(loom: Loom, roll: Roll, varying: Varying, spot: Spot) -> Step:
    """The variable `die` is 0 for the ruleset's own dice, or else a place in `stage.dice`, from 1."""
    chosen, offered = loom.stage.known.get(spot.local("die"), ZERO), loom.stage.dice
    if isinstance(chosen, Number):
        places = [chosen.value]
    else:
        assert isinstance(chosen, Variable)
        # Dice that read the variables of another roll's script were offered for that roll.
        ours = (all(one.name.endswith(spot.local("")) for one in variables_in(dice)) for dice in offered)
        places = sorted({chosen.start, *(place for place, is_ours in enumerate(ours, 1) if is_ours)})

    def one_of(places: Sequence[int]) -> Step:
        if half := len(places) // 2:
            return If(folded("<", chosen, Number(places[half])), one_of(places[:half]), one_of(places[half:]))
        if places[0]:
            return with_varying(replace(roll, dice=dice_from(offered[places[0] - 1])), varying)
        if isinstance(roll.dice, Swerve):
            _refuse_a_list_of_dice(loom, spot)
        return with_varying(roll, varying)

    return one_of(places)


def _refuse_a_list_of_dice(loom: Loom, spot: Spot) -> None:
    for placed in loom.pattern.rules if "face.dice" in loom.pattern.reads else ():
        formulas = [source.tree for block in placed.rule.blocks() for source in block.formulas.values()]
        if placed.rule.is_for(spot.kind) and "face.dice" in figures_read(formulas):
            with blamed_on(f"rule.{placed.key}"):
                raise FormulaMistake("the ruleset's own d6-d6 gives no list of dice; a rule can set die = 'd6! - d6!'")


def _outcome(loom: Loom, roll: Roll, outcome: Outcome, spot: Spot) -> Step | None:
    """What `becomes` makes of it is an ordinary hit or an ordinary miss, and never a critical or a fumble."""
    becomes, spot = loom.stage.known.get(spot.local("becomes"), ZERO), replace(spot, certain=False)
    if outcome.success:
        return branch(
            folded("==", becomes, BECOMES["miss"]),
            lambda: _miss(loom, roll.outcomes[-1].then, spot),
            lambda: _hit(loom, outcome.then, spot),
        )
    plain_hits = [one for one in roll.outcomes if one.success and one.faces == ANY and not one.omen]
    return branch(
        folded("==", becomes, BECOMES["hit"]),
        lambda: _hit(loom, plain_hits[-1].then, spot),
        lambda: _miss(loom, outcome.then, spot),
    )


def _hit(loom: Loom, step: Step | None, spot: Spot) -> Step | None:
    count, spot = loom.stage.known.get(spot.local("hits"), ONE), replace(spot, on_a_hit=True)
    if count == ONE:
        return loom.woven(step, spot)
    first = branch(folded(">", count, ZERO), lambda: loom.woven(step, spot))
    return steps(first, loom.ordinary_hits(folded("-", count, ONE), spot.target, spot))


def _miss(loom: Loom, step: Step | None, spot: Spot) -> Step | None:
    spot = replace(spot, on_a_hit=False)
    return steps(loom.rules_at(Moment.MISS, spot), loom.woven(step, spot))


def _total_and_margin(roll: Roll, varying: Varying) -> dict[str, Formula]:
    face = apply("plain", varying.face)
    bonus = sum_of([Number(roll.bonus), *(value for _, value in varying.modifiers), _kept(roll.plus)])
    against = folded("+", _kept(roll.against), varying.against)
    if roll.under:
        return {"total": face, "margin": apply("plain", folded("-", folded("+", against, bonus), face))}
    total = apply("plain", folded("+", face, bonus))
    return {"total": total, "margin": apply("plain", folded("-", total, against))}


def _kept(number: int | Kept | None) -> Formula:
    return folded("-", Variable(number.name), Number(number.less)) if isinstance(number, Kept) else Number(number or 0)


def _strikes(step: Step | None) -> bool:
    return any(isinstance(part, Harm) and part.strikes for part in walk(step))
