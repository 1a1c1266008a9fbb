"""Weaving written rules into the tree of an attack, whichever ruleset made it.

The moments are found in the tree itself: each attack roll has its `attack`, `roll` and `miss`, and each `Harm` its
`hit`, `hurt` and `fall`. So a ruleset does nothing to take written rules.
"""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any, cast, get_args

from gunfight.data.names import slug
from gunfight.data.record import Record, replace
from gunfight.dice.binding import folded
from gunfight.dice.expression import AnyDice, Expression, dice_from
from gunfight.dice.formula import (
    ONE,
    ZERO,
    Formula,
    Number,
    Variable,
    apply,
    has_dice,
    label_of,
    names_in,
    variables_in,
)
from gunfight.dice.modifiers import modifiers
from gunfight.dice.swerve import Swerve
from gunfight.engine.attack.flow import RuleMistake, blamed_on, needs_a_script, reads, writes
from gunfight.engine.attack.headline import headline
from gunfight.engine.attack.tree import (
    ANY,
    SHOOTER,
    Cure,
    Drop,
    Each,
    Halt,
    Harm,
    If,
    Inflict,
    Jam,
    Kept,
    KnockDown,
    Let,
    On,
    Outcome,
    Pin,
    Rally,
    Repeat,
    Roll,
    Script,
    SetSpeed,
    ShotString,
    Step,
    Stop,
    Succumb,
    Varying,
    Volley,
    Wound,
    children,
    each,
    repeats,
    walk,
)
from gunfight.engine.ruleset.book import Tag
from gunfight.engine.ruleset.offers import Combatant, Mode, Scene, Situation, Unaimed, Victim
from gunfight.engine.state.commands import Illegal, Shape
from gunfight.engine.state.events import RollKind
from gunfight.engine.state.world import Id
from gunfight.rules.written.blocks import BECOMES, FALLS, BlockWeaver, Placed, with_varying
from gunfight.rules.written.facts import Facts
from gunfight.rules.written.model import Moment
from gunfight.rules.written.stage import SHOT_NAMES, Spot, Stage, branch, shared, steps

KINDS = {Shape.SHOT: "shot", Shape.MELEE: "strike", Shape.THROW: "throw", Shape.CONE: "unaimed"}

_MOST_PLACES = 20_000
_NOBODY = -3


class Pattern(Record, eq=False):
    """All that weaving needs to know of a ruleset with written rules."""

    facts: Facts
    at: dict[Moment, list[Placed]]
    reads: frozenset[str]
    """The names that a rule may read in the middle of an attack, with `shooter.`, `target.` or `who.` taken off."""
    halts: bool
    """Some rule can end a string of shots."""
    nobody: Victim[Any]
    attack: Callable[[Situation[Any]], tuple[Volley, ...]]
    inflicted: Callable[[str], Inflict]


def turn_scene(combatant: Combatant[Any], *, engaged: bool = False) -> Scene:
    """The start of a turn is woven like an attack on nobody, with the gun in hand."""
    return Scene(Situation(combatant, Mode("", Shape.SHOT, combatant.arms.in_hand, ()), 0, 0, None, engaged=engaged))


class Weaver:
    def __init__(self, pattern: Pattern, scene: Scene) -> None:
        self.pattern, self.base, self.situation = pattern, pattern.facts.base, scene.situation
        self.stage = Stage(pattern.facts, scene, pattern.nobody)
        self.dice: list[Formula] = []
        """Each `die` that a rule has given. The variable `die` holds a place in this list, from 1."""
        self._start = Spot(scene.target, scene.target, scene.situation.mode.weapon, KINDS[scene.situation.mode.shape])
        self._done: dict[object, tuple[Step | None, dict[str, Formula]]] = {}
        self._places = 0

    def whole_attack(self, step: Step) -> Step:
        parts = step.steps if isinstance(step, Each) else (step,)
        if parts and all(isinstance(part, Volley) for part in parts):
            step = self._string(cast(tuple[Volley, ...], parts))
        else:
            step = each(self.woven(step, self._numbered(self._start, 1, 1, self.stage.weapon(self._start).loaded)))
        return self._with_shared_variables(step)

    def turn_start(self) -> Step | None:
        spot = replace(self._start, subject=SHOOTER, target=SHOOTER, script=1, shot_script=1)
        parts = []
        for placed in self.pattern.at[Moment.TURN]:
            # Each rule reads the speed that those before it have left.
            speed = self.stage.known.get(spot.local("speed"))
            parts.append(BlockWeaver(self, placed).woven(spot.knowing(speed=speed) if speed else spot))
        if speed := self.stage.known.get(spot.local("speed")):
            parts.append(SetSpeed(speed))
        step = self.stage.closed(steps(*parts), spot)
        return step and self._with_shared_variables(step)

    def is_read(self, key: str) -> bool:
        return key in self.pattern.reads

    def inflicted(self, condition: str, turns: AnyDice | None) -> Inflict:
        return replace(self.pattern.inflicted(condition), turns=turns)

    def _with_shared_variables(self, step: Step) -> Step:
        """Where one shot reads what another has set, the whole attack has to be solved as one."""
        return Script(step, reads(step) | writes(step)) if reads(step) or needs_a_script(step) else step

    def _rules(self, moment: Moment, spot: Spot) -> Step | None:
        placed = [one for one in self.pattern.at[moment] if one.rule.is_for(spot.kind)]
        self._places += len(placed)
        if self._places > _MOST_PLACES:
            raise RuleMistake(
                f"rule.{placed[0].key}: hits and attacks bring rules into play at more places in one attack "
                f"than the limit of {_MOST_PLACES:,}"
            )
        return steps(*(BlockWeaver(self, one).woven(spot) for one in placed))

    def _numbered(self, spot: Spot, shot: Formula | int, rounds: Formula | int, loaded: int) -> Spot:
        """Only what some rule reads is filled in, so that shots which are alike are woven once."""
        numbers = {"shot": shot, "rounds": rounds, "loaded": loaded}
        return spot.knowing(
            **{name: Number(n) if isinstance(n, int) else n for name, n in numbers.items() if self.is_read(name)}
        )

    def _string(self, volleys: tuple[Volley, ...]) -> Step:
        shooter, stage = self.situation.shooter, self.stage
        loaded = [weapon.loaded for weapon in shooter.arms.weapons]
        number, rounds, woven = shooter.turn.attacks, 0, []
        counts = self._counts_shots(volleys)
        for volley in volleys:
            shots = []
            for shot in volley.shots:
                number, rounds = number + 1, rounds + shot.bullets
                spot = self._numbered(replace(self._start, slot=shot.weapon), number, shot.bullets, loaded[shot.weapon])
                loaded[shot.weapon] -= shot.cost
                counted = [
                    stage.set_variable(name, stage.known.get(name, ZERO), Number(n))
                    for name, n in (("last shot", number), ("rounds fired", rounds))
                    if counts
                ]
                shots.append(replace(shot, step=steps(*counted, self.woven(shot.step, spot))))
            woven.append(Volley(tuple(shots), tuple(self.woven(step, spot) for step in volley.aftermath)))
        spot = replace(self._start, script=1, shot_script=1)
        spot = self._numbered(
            spot,
            stage.known.get("last shot", number),
            stage.known.get("rounds fired", rounds),
            stage.weapon(spot).loaded,
        )
        fired = stage.closed(self._rules(Moment.FIRED, spot), spot)
        return ShotString(tuple(woven), fired) if fired is not None or self.pattern.halts else each(*woven)

    def _counts_shots(self, volleys: tuple[Volley, ...]) -> bool:
        """Whether a rule at `fired` reads how long a string was, and it may be cut short."""
        fired = [
            source.tree
            for one in self.pattern.at[Moment.FIRED]
            for block in one.rule.blocks()
            for source in block.formulas().values()
        ]
        if (
            not any({"shot", "rounds"} & names_in(formula) for formula in fired)
            or sum(len(one.shots) for one in volleys) == 1
        ):
            return False
        return self.pattern.halts or any(
            isinstance(step, Jam | Stop) for volley in volleys for step in walk(volley, SHOOTER)
        )

    def woven(self, step: Step | None, spot: Spot) -> Step | None:
        """A step of the ruleset's own, with the rules woven in."""
        if step is None:
            return None
        key = step, spot, tuple(self.stage.known.items())
        if key not in self._done:
            self._done[key] = shared(self._woven(step, spot)), dict(self.stage.known)
        woven, known = self._done[key]
        self.stage.known = dict(known)
        return woven

    def _woven(self, step: Step, spot: Spot) -> Step | None:
        match step:
            case Each():
                return steps(*(self.woven(part, spot) for part in step.steps))
            case On():
                inner = self.woven(step.step, replace(spot, subject=self.stage.same_as(step.subject)))
                return None if inner is None else On(step.subject, inner)
            case Volley():
                return replace(
                    step, shots=tuple(replace(shot, step=self.woven(shot.step, spot)) for shot in step.shots)
                )
            case Roll(kind=RollKind.ATTACK) if not self.base.book.has(step.rule, Tag.CONFIRMS):
                return self._attack_roll(step, spot)
            case Roll():
                return self._other_roll(step, spot)
            case Harm():
                return self.wound(step, spot, kind=self._kind_of_hit(step, spot))
        return steps(step, self._tracked(step, spot.subject))

    def _tracked(self, step: Step, fighter: Id) -> Step | None:
        """Keeps up with what the ruleset's own effects do to anything that a later rule reads."""
        if not self.stage.is_someone(fighter):
            return None
        match step:
            case Inflict() | Cure() if self.is_read("conditions"):
                return self.stage.set_fighter(
                    fighter, f"conditions.{slug(step.condition)}", ONE if isinstance(step, Inflict) else ZERO
                )
            case Pin() | KnockDown() if self.is_read("down"):
                return self.stage.set_fighter(fighter, "down", ONE)
            case Drop() if self.pattern.at[Moment.FALL]:
                return self._set_out(fighter, ONE)
        return None

    def _other_roll(self, roll: Roll, spot: Spot) -> Roll:
        spot, outcomes = replace(spot, certain=False), []
        # A chance, between the attack roll and the damage, that the hit is none after all.
        may_miss = roll.kind is RollKind.CHANCE and spot.on_a_hit and spot.subject == spot.target and _strikes(roll)
        for outcome in roll.outcomes:
            is_a_miss = may_miss and not _strikes(outcome.then)
            outcomes.append(
                replace(outcome, then=self._miss(outcome.then, spot) if is_a_miss else self.woven(outcome.then, spot))
            )
        return replace(roll, outcomes=tuple(outcomes))

    def _attack_roll(self, roll: Roll, spot: Spot) -> Step | None:
        stage, script = self.stage, spot.script + 1
        is_aimed = (
            not spot.roll
            and roll.rule not in get_args(Unaimed)
            and (spot.subject == stage.scene.target or not spot.may_attack)
        )
        kind = KINDS[self.situation.mode.shape] if is_aimed else "unaimed"
        # A throw is at a place, even on the firing range.
        target = _NOBODY if kind == "throw" else spot.subject
        names = tuple((name, value) for name, value in spot.names if name in SHOT_NAMES)
        spot = replace(
            spot,
            target=target,
            kind=kind,
            names=names,
            roll=roll.rule,
            on_a_hit=False,
            script=script,
            shot_script=script,
            certain=True,
        )
        before = self._rules(Moment.ATTACK, spot)
        refused = stage.known.get(spot.local("refused"), ZERO)
        rest = branch(refused, lambda: Halt() if kind != "unaimed" else None, lambda: self._rolled(roll, spot))
        return stage.closed(steps(before, rest), spot)

    def _rolled(self, roll: Roll, spot: Spot) -> Step | None:
        """The attack roll as the rules at `attack` have left it, and all that follows from it."""
        stage, face = self.stage, Variable(spot.local("face"))
        bonuses = [
            (label_of(name), value) for name, value in stage.known.items() if name.endswith(spot.local("#to hit"))
        ]
        bonuses = [
            (f"{name} rule" if any(name == own.name for own in roll.modifiers) else name, value)
            for name, value in bonuses
        ]
        fixed_bonuses = modifiers(*((name, value.value) for name, value in bonuses if isinstance(value, Number)))
        with blamed_on("attack"):
            against = stage.bind(roll.varying.against, spot) if roll.varying else ZERO
            own_die = self._bound(roll.dice, spot) if isinstance(roll.dice, Expression) else roll.dice
        opposed = None
        if has_dice(against):
            opposed, against = Let("defense", spot.temporary("against"), against), spot.temporary("against")
        varying = Varying(
            face, tuple((name, value) for name, value in bonuses if not isinstance(value, Number)), against
        )
        roll = replace(roll, dice=own_die, modifiers=roll.modifiers + fixed_bonuses, varying=None)
        spot = spot.knowing(face=face, **_total_and_margin(roll, varying))
        seen = self._rules(Moment.ROLL, spot)
        outcomes = tuple(replace(one, then=steps(seen, self._outcome(roll, one, spot))) for one in roll.outcomes)
        roll = replace(roll, outcomes=outcomes)

        chosen = stage.known.get(spot.local("die"), ZERO)
        step: Step | None = None
        for place, dice in enumerate([roll.dice, *map(dice_from, self.dice)]):
            if chosen == Number(place) or (isinstance(chosen, Variable) and place in self._dice_chosen(chosen)):
                self._check_dice_list(dice)
                rolled = with_varying(replace(roll, dice=dice), varying)
                step = rolled if step is None else If(folded("==", chosen, Number(place)), rolled, step)
        return steps(opposed, step)

    def _dice_chosen(self, chosen: Variable) -> list[int]:
        """The places in `dice` that the variable may hold, leaving out dice that read another shot's variables."""
        mark = f"#{chosen.name.rpartition('#')[2]}"
        ours = (all(variable.name.endswith(mark) for variable in variables_in(dice)) for dice in self.dice)
        return [chosen.start, *(place for place, is_ours in enumerate(ours, 1) if is_ours)]

    def _check_dice_list(self, dice: object) -> None:
        if isinstance(dice, Swerve) and self.is_read("face.dice"):
            raise RuleMistake(
                "face.dice: the ruleset's own d6-d6 gives no list of dice; a rule can set die = 'd6! - d6!'"
            )

    def _bound(self, dice: AnyDice, spot: Spot) -> AnyDice:
        has_names = isinstance(dice, Expression) and names_in(dice.formula)
        return dice_from(self.stage.bind(dice.formula, spot)) if has_names else dice

    def _outcome(self, roll: Roll, outcome: Outcome, spot: Spot) -> Step | None:
        becomes, spot = self.stage.known.get(spot.local("becomes"), ZERO), replace(spot, certain=False)
        if outcome.success:
            turned = folded("==", becomes, BECOMES["miss"])
            return branch(
                turned, lambda: self._miss(roll.outcomes[-1].then, spot), lambda: self._hit(outcome.then, spot)
            )
        plain = [one for one in roll.outcomes if one.success and one.faces == ANY and not one.omen]
        turned = folded("==", becomes, BECOMES["hit"])
        return branch(turned, lambda: self._hit(plain[-1].then, spot), lambda: self._miss(outcome.then, spot))

    def _hit(self, step: Step | None, spot: Spot) -> Step | None:
        count, spot = self.stage.known.get(spot.local("hits"), ONE), replace(spot, on_a_hit=True)
        first = branch(folded(">", count, ZERO), lambda: self.woven(step, spot))
        return steps(first, self.ordinary_hits(folded("-", count, ONE), spot.target, spot))

    def _miss(self, step: Step | None, spot: Spot) -> Step | None:
        spot = replace(spot, on_a_hit=False)
        return steps(self._rules(Moment.MISS, spot), self.woven(step, spot))

    def _kind_of_hit(self, harm: Harm, spot: Spot) -> str:
        """Which rules at `hit` are for it. Nothing, if it is no hit."""
        if not harm.strikes:
            return ""
        if harm.rule == "blast":
            return "throw"
        if spot.roll and (harm.rule == spot.roll or (spot.on_a_hit and spot.subject == spot.target)):
            return spot.kind
        return "" if spot.subject == SHOOTER else "unaimed"

    def wound(self, harm: Harm, spot: Spot, *, kind: str, by_a_rule: bool = False) -> Step:
        stage, victim, outer = self.stage, spot.subject, spot
        if not stage.is_someone(victim):
            return replace(harm, dice=tuple(self._bound(dice, spot) for dice in harm.dice))
        spot = replace(spot, target=victim, kind=kind or spot.kind, level=spot.level + 1, certain=False)
        stands_alone = not spot.script or victim != outer.target
        if stands_alone:
            spot = replace(spot, script=spot.script + 1, shot_script=spot.shot_script or spot.script + 1)
        with blamed_on(f"weapons.{stage.weapon(spot).name}.damage"):
            pool = tuple(self._bound(dice, spot) for dice in harm.dice)
        amount = spot.temporary("damage")
        spot = spot.knowing(damage=amount)
        changes = self._rules(Moment.HIT, spot) if kind else None
        after = self._once_dealt(amount, spot, by_a_rule=by_a_rule)
        harm = replace(harm, dice=pool, then=self.woven(harm.then, replace(spot, on_a_hit=False, roll="")))
        step: Step = Wound(harm, amount, changes, after)
        if after is None and not reads(changes) and not writes(changes) and not _rolls(changes):
            step = each(changes, harm)
        return each(stage.closed(step, spot)) if stands_alone else stage.set_apart(step)

    def _once_dealt(self, amount: Variable, spot: Spot, *, by_a_rule: bool) -> Step | None:
        stage, victim, falls = self.stage, spot.target, bool(self.pattern.at[Moment.FALL])
        counted = None
        if falls or self.is_read("hp"):
            left = folded("-", stage.of_fighter(victim, "hp"), apply("plain", amount))
            # Unless a rule reads them, all hit points from the falling point down are one case.
            counted = stage.set_fighter(
                victim, "hp", left if self.is_read("hp") else folded("max", left, self._lowest(victim))
            )
        hurt = None if by_a_rule else branch(folded(">", amount, ZERO), lambda: self._rules(Moment.HURT, spot))
        return steps(counted, hurt, self._fall(spot) if falls else None)

    def _fall(self, spot: Spot) -> Step | None:
        """A fighter is marked as out during the rules at `fall`, so that nothing they do starts them again."""
        stage, victim = self.stage, spot.target
        health, lowest = self.base.health(stage.person(victim).victim.sheet), self._lowest(victim)
        was_up = folded("not", stage.known.get(f"{victim}.out", ZERO))
        falls = folded("if", folded("<=", stage.of_fighter(victim, "hp"), lowest), was_up, ZERO)
        marked = self._set_out(victim, ONE)
        if not spot.may_fall:
            return If(falls, each(marked, Succumb()))
        spot = replace(spot, script=spot.script + 1, may_fall=False, certain=False)
        rules = self._rules(Moment.FALL, spot)
        left = folded("min", stage.known.get(spot.local("hp"), FALLS), Number(health))

        def rally() -> Step:
            return each(stage.set_fighter(victim, "hp", left), self._set_out(victim, ZERO), Rally(left))

        return If(falls, stage.closed(steps(marked, rules, branch(folded(">", left, lowest), rally, Succumb)), spot))

    def _lowest(self, fighter: Id) -> Number:
        """The hit points at which their endurance runs out."""
        sheet = self.stage.person(fighter).victim.sheet
        return Number(self.base.health(sheet) - self.base.endurance(sheet))

    def _set_out(self, fighter: Id, value: Formula) -> Step:
        return self.stage.set_variable(f"{fighter}.out", self.stage.known.get(f"{fighter}.out", ZERO), value)

    def ordinary_hits(self, count: Formula, victim: Id, spot: Spot) -> Step | None:
        if (isinstance(count, Number) and count.value < 1) or not self.stage.is_someone(victim):
            return None
        harm = headline(each(self._one_attack(victim, spot))).harm
        if harm is None or (harm.plus and not harm.dice):
            harm = headline(self._stray(victim, spot)).harm
        if harm is None:
            return None
        hit = partial(
            self.wound, replace(harm, plus=None), replace(spot, may_hit=False, script=spot.script + 1), kind=spot.kind
        )
        inner = replace(spot, script=spot.script + 1)
        step = self.stage.closed(hit(), inner)
        if count == ONE:
            return step
        # Woven again, a hit reads the variables that the one before it has set.
        step = each(self.stage.closed(hit(), inner))
        return each(*[step] * repeats(count.value)) if isinstance(count, Number) else Repeat(count, step)

    def fresh_attack(self, victim: Id, spot: Spot) -> Step | None:
        attack = self._one_attack(victim, spot)
        step = self.woven(attack, replace(spot, may_attack=False, roll="", on_a_hit=False))
        # A script keeps this attack's kept totals from taking the place of those of the attack around it.
        keeps = any(isinstance(part, Roll) and part.keep for part in walk(attack))
        return Script(step) if step is not None and keeps else step

    def _one_attack(self, victim: Id, spot: Spot) -> Step | None:
        """The ruleset's tree for one more shot like this one, at `victim`."""
        if spot.kind in ("throw", "unaimed") or self.situation.mode.shape not in (Shape.SHOT, Shape.MELEE):
            return self._stray(victim, spot)
        person = self.stage.person(victim)
        situation = Situation(
            self.situation.shooter,
            self.situation.mode,
            self.situation.shots,
            person.feet,
            person.victim,
            person.cover,
            self.situation.engaged,
        )
        try:
            return self.pattern.attack(situation)[0].shots[0].step
        except Illegal:
            return None

    def _stray(self, victim: Id, spot: Spot) -> Step:
        person = self.stage.person(victim)
        return self.base.unaimed("stray", self.stage.weapon(spot), person.victim, person.cover)


def _total_and_margin(roll: Roll, varying: Varying) -> dict[str, Formula]:
    face = apply("plain", varying.face)
    bonus = reduce(
        partial(folded, "+"), [Number(roll.bonus), *(value for _, value in varying.modifiers), _kept(roll.plus)]
    )
    against = folded("+", _kept(roll.against), varying.against)
    if roll.under:
        return {"total": face, "margin": apply("plain", folded("-", folded("+", against, bonus), face))}
    total = apply("plain", folded("+", face, bonus))
    return {"total": total, "margin": apply("plain", folded("-", total, against))}


def _kept(number: int | Kept | None) -> Formula:
    return folded("-", Variable(number.name), Number(number.less)) if isinstance(number, Kept) else Number(number or 0)


def _strikes(step: Step | None) -> bool:
    return any(isinstance(part, Harm) and part.strikes for part in walk(step))


def _rolls(step: Step | None) -> bool:
    return isinstance(step, Roll | Harm) or any(map(_rolls, children(step)))
