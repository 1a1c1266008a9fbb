"""Weaving the rules at `hit`, `hurt` and `fall` into one `Harm`."""

from gunfight.data.record import replace
from gunfight.dice.binding import folded
from gunfight.dice.formula import LARGEST, ONE, ZERO, Formula, Number, Variable, apply
from gunfight.engine.attack.flow import blamed_on, flow_of, reads, writes
from gunfight.engine.attack.tree import SHOOTER, Harm, If, Rally, Step, Succumb, Wound, each
from gunfight.engine.state.world import Id
from gunfight.rules.written.loom import Loom
from gunfight.rules.written.model import Moment
from gunfight.rules.written.stage import Spot, Stage, branch, steps

FALLS = Number(-LARGEST)
"""What the variable `hp` stands at until a rule keeps the fighter up."""
_FALLEN, _DROPPED = ONE, Number(2)
"""The ways to be out. A rule's `hp` undoes only the first."""


def kind_of_hit(harm: Harm, spot: Spot) -> str:
    """Which rules at `hit` are for a harm of the ruleset's. Nothing, if it is no hit."""
    if not harm.strikes:
        return ""
    if harm.rule == "blast":
        return "throw"
    if spot.roll and (harm.rule == spot.roll or (spot.on_a_hit and spot.subject == spot.target)):
        return spot.kind
    return "" if spot.subject == SHOOTER else "unaimed"


def woven_wound(loom: Loom, harm: Harm, spot: Spot, *, kind: str, by_a_rule: bool = False) -> Step:
    stage, victim = loom.stage, spot.subject
    is_someone = stage.is_someone(victim)
    stands_alone = not spot.script or victim != spot.target
    spot = replace(spot, target=victim, kind=kind or spot.kind, level=spot.level + 1, certain=False)
    if stands_alone:
        spot = replace(spot, script=spot.script + 1, shot_script=spot.shot_script or spot.script + 1)
    if loom.pattern.has_open_attacks:
        with blamed_on(f"weapons.{stage.weapon(spot).name}.damage"):
            harm = replace(harm, dice=tuple(stage.bind_dice(dice, spot) for dice in harm.dice))
    if not is_someone:
        return harm
    amount = spot.temporary("damage")
    spot = spot.knowing(damage=amount)
    changes = loom.rules_at(Moment.HIT, spot) if kind else None
    after = _once_dealt(loom, amount, spot, by_a_rule=by_a_rule)
    if harm.then is not None:
        harm = replace(harm, then=loom.woven(harm.then, replace(spot, on_a_hit=False, roll="")))
    step: Step = Wound(harm, amount, changes, after)
    if after is None and not (
        reads(changes) or writes(changes) or flow_of(changes).rolls or amount.name in reads(harm)
    ):
        step = each(changes, harm)
    return each(stage.closed(step, spot)) if stands_alone else stage.set_apart(step)


def marked_out(stage: Stage, fighter: Id, how: Formula = _DROPPED) -> Step:
    """The rules at `fall` pass over a fighter who is marked as anything but 0."""
    return stage.set_variable(f"{fighter}.out", _how_out(stage, fighter), how)


def _how_out(stage: Stage, fighter: Id) -> Formula:
    return stage.known.get(f"{fighter}.out", ZERO)


def _once_dealt(loom: Loom, amount: Variable, spot: Spot, *, by_a_rule: bool) -> Step | None:
    stage, victim, pattern = loom.stage, spot.target, loom.pattern
    counted = hurt = None
    if pattern.at[Moment.FALL] or "hp" in pattern.reads:
        left = folded("-", stage.of_fighter(victim, "hp"), apply("plain", amount))
        floor = Number(min(pattern.hp_floor, _lowest(stage, victim).value))
        counted = stage.set_fighter(victim, "hp", folded("max", left, floor))
    if pattern.at[Moment.HURT] and not by_a_rule:
        hurt = branch(folded(">", amount, ZERO), lambda: loom.rules_at(Moment.HURT, spot))
    return steps(counted, hurt, _fall(loom, spot) if pattern.at[Moment.FALL] else None)


def _fall(loom: Loom, spot: Spot) -> Step:
    """A fighter is marked as out during the rules at `fall`, so that nothing they do starts them again."""
    stage, victim = loom.stage, spot.target
    health, lowest = stage.facts.base.health(stage.person(victim).victim.sheet), _lowest(stage, victim)
    was_up = folded("not", _how_out(stage, victim))
    falls = folded("if", folded("<=", stage.of_fighter(victim, "hp"), lowest), was_up, ZERO)
    marked = marked_out(stage, victim, _FALLEN)
    if not spot.may_fall:
        return If(falls, each(marked, Succumb()))
    spot = replace(spot, script=spot.script + 1, may_fall=False, certain=False)
    rules = loom.rules_at(Moment.FALL, spot)
    left = folded("min", stage.known.get(spot.local("hp"), FALLS), Number(health))

    def rally() -> Step:
        still_out = folded("if", folded("==", _how_out(stage, victim), _DROPPED), _DROPPED, ZERO)
        return each(stage.set_fighter(victim, "hp", left), marked_out(stage, victim, still_out), Rally(left))

    return If(falls, stage.closed(steps(marked, rules, branch(folded(">", left, lowest), rally, Succumb)), spot))


def _lowest(stage: Stage, fighter: Id) -> Number:
    """The hit points at which their endurance runs out."""
    base, sheet = stage.facts.base, stage.person(fighter).victim.sheet
    return Number(base.health(sheet) - base.endurance(sheet))
