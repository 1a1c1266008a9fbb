"""Reading an attack by rolling it. Nothing here touches a world: the caller applies what comes out."""

from collections.abc import Generator, Iterator
from functools import partial

import numpy as np

from gunfight.data.record import replace
from gunfight.dice.binding import with_values
from gunfight.dice.expression import AnyDice, Dice, Expression, dice_from, for_the_log
from gunfight.dice.formula import Formula, Number, variables_in, written
from gunfight.dice.modifiers import Modifier, modifiers, summed_by_name, total
from gunfight.dice.rolling import Value, roll_formula, value_of
from gunfight.dice.source import DiceSource
from gunfight.dice.swerve import Swerve
from gunfight.engine.attack.faces import chance_of_success
from gunfight.engine.attack.flow import blamed_on
from gunfight.engine.attack.tree import (
    DAMAGE,
    SHOOTER,
    Assign,
    Each,
    Effect,
    Halt,
    Harm,
    If,
    Inflict,
    Jam,
    Keeps,
    Kept,
    Let,
    Note,
    On,
    Rally,
    Repeat,
    Roll,
    Script,
    SetSpeed,
    Shot,
    ShotString,
    Step,
    Stop,
    Volley,
    Wound,
    Written,
    recall,
    repeats,
)
from gunfight.engine.state.events import SOAKED, Afflicted, Applied, Harmed, Rolled, RollKind

Result = Shot | Rolled | Harmed | Afflicted | Applied | Effect
"""In an effect that comes out, every formula has become a `Number`."""
Results = Generator[tuple[int, Result], None, bool]
"""Yields each result with its subject, and returns whether the volley must stop."""


def roll_out(step: Step, dice: DiceSource, shooter: int, target: int) -> Iterator[tuple[int, Result]]:
    return _Roller(dice, shooter).step(step, target, ())


class _Roller:
    def __init__(self, dice: DiceSource, shooter: int) -> None:
        self.dice, self.shooter = dice, shooter
        self.values: dict[str, Value] = {}
        """The variables of written rules, and the kept totals, which their formulas can read too."""
        self.changes: dict[str, list[Modifier]] = {}
        """For damage that is rolled and not yet dealt, what each rule has done to it."""
        self.halted = False

    def step(self, step: Step | None, subject: int, keeps: Keeps) -> Results:
        stop = False
        match step:
            case None:
                pass
            case Roll():
                stop = yield from self.roll(step, subject, keeps)
            case Harm():
                harmed, _ = self.harmed(step, subject, keeps)
                stop = yield from self.deal(step, harmed)
            case Each():
                for part in step.steps:
                    stop |= yield from self.step(part, subject, keeps)
            case On():
                other = self.shooter if step.subject == SHOOTER else step.subject
                stop = yield from self.step(step.step, other, keeps)
            case Volley():
                yield from self.volley(step, subject, keeps)
            case Inflict():
                yield subject, Afflicted(subject, step.condition, self.turns(step, keeps))
            case Script() | Written() | Let() | If() | Repeat() | Wound() | Note() | ShotString() | Halt():
                stop = yield from self.written_step(step, subject, keeps)
            case _:
                yield subject, self.effect(step)
                stop = isinstance(step, (Jam, Stop))
        return stop

    def written_step(self, step: Step, subject: int, keeps: Keeps) -> Results:
        stop = False
        match step:
            case Script():
                stop = yield from self.step(step.step, subject, keeps)
                self.values = {name: value for name, value in self.values.items() if name not in step.own}
            case Written():
                with blamed_on(step.rule):
                    stop = yield from self.step(step.step, subject, keeps)
            case Let():
                yield from self.let(step, subject)
            case If():
                stop = yield from self.step(
                    step.then if self.number(step.condition) else step.otherwise, subject, keeps
                )
            case Repeat():
                for _ in range(repeats(self.number(step.times))):
                    stop |= yield from self.step(step.step, subject, keeps)
            case Wound():
                stop = yield from self.wound(step, subject, keeps)
            case Note():
                yield subject, Applied(subject, self.shooter, step.rule, step.says, step.counted, step.told)
            case ShotString():
                for volley in step.volleys:
                    if not self.halted:
                        yield from self.step(volley, subject, keeps)
                yield from self.step(step.then, subject, keeps)
            case Halt():
                stop = self.halted = True
        return stop

    def roll(self, roll: Roll, subject: int, keeps: Keeps) -> Results:
        dice: AnyDice | Swerve | None = None
        if isinstance(roll.dice, Kept):
            faces, face = tuple[int, ...](), Value(recall(roll.dice, keeps))
        else:
            dice = roll.dice if isinstance(roll.dice, Swerve) else self.settled(roll.dice)
            faces, face = self.rolled(roll.dice, with_dice=roll.varying is not None)
        if roll.varying:
            more = modifiers(*((name, self.number(formula)) for name, formula in roll.varying.modifiers))
            number = recall(roll.against, keeps) + self.number(roll.varying.against)
            self.values[roll.varying.face.name] = face
            roll = replace(roll, dice=dice or roll.dice, modifiers=roll.modifiers + more, against=number, varying=None)
        plus, against = recall(roll.plus, keeps), recall(roll.against, keeps)
        total = face.number if roll.under else face.number + roll.bonus + plus
        margin = roll.margin(face.number, roll.bonus + plus, against)
        outcome = roll.outcomes[roll.branch(face.number, margin, dice.omen(faces) if dice else "")]
        rolled = Rolled(
            subject,
            self.shooter,
            roll.rule,
            roll.kind,
            for_the_log(dice) if isinstance(dice, Expression) else dice,
            faces,
            (*roll.modifiers, Modifier(roll.plus.name, plus)) if roll.plus else roll.modifiers,
            total,
            against,
            outcome.label,
            outcome.success,
            roll.defenses,
            chance_of_success(roll, keeps) if dice and roll.kind is RollKind.ATTACK else None,
            roll.under,
        )
        yield subject, rolled
        if not roll.keep:
            return (yield from self.step(outcome.then, subject, keeps))
        outer, self.values[roll.keep] = self.values.get(roll.keep, Value(0)), Value(total)
        stop = yield from self.step(outcome.then, subject, (*keeps, (roll.keep, total)))
        self.values[roll.keep] = outer
        return stop

    def harmed(self, harm: Harm, subject: int, keeps: Keeps, *, with_dice: bool = False) -> tuple[Harmed, Value]:
        """The damage as an event that has not been yielded yet, and what its dice came to."""
        rolled = [self.rolled(dice, with_dice=with_dice) for dice in harm.dice]
        plus, result = recall(harm.plus, keeps), sum(value.number for _, value in rolled)
        harmed = Harmed(
            subject,
            self.shooter,
            harm.rule,
            tuple(for_the_log(self.settled(dice)) for dice in harm.dice),
            tuple(face for faces, _ in rolled for face in faces),
            (*harm.modifiers, Modifier(harm.plus.name, plus)) if harm.plus else harm.modifiers,
            harm.halved,
            harm.soak,
            int(harm.settle(np.int64(plus + result))),
            harm.strikes,
        )
        return harmed, Value(result, tuple(die for _, value in rolled for die in value.dice))

    def deal(self, harm: Harm, harmed: Harmed, after: Step | None = None, keeps: Keeps = ()) -> Results:
        yield harmed.fighter, harmed
        stop = yield from self.step(after, harmed.fighter, keeps)
        if harm.only_for[0] <= harmed.amount <= harm.only_for[1]:
            stop |= yield from self.step(harm.then, harmed.fighter, ((DAMAGE, harmed.amount),))
        return stop

    def wound(self, wound: Wound, subject: int, keeps: Keeps) -> Results:
        """Where rules may change the damage, the log gets its dice first, and then what each rule made of it."""
        name, stop = wound.amount.name, False
        harmed, rolled = self.harmed(wound.harm, subject, keeps, with_dice=True)
        if wound.changes:
            start = wound.harm.before_rules(np.int64(rolled.number + recall(wound.harm.plus, keeps)))
            harmed = replace(harmed, amount=int(start))
        self.values[name] = Value(harmed.amount, rolled.dice)
        if wound.changes:
            yield subject, _damage_roll(harmed, rolled.number)
            self.changes[name] = parts = [Modifier("rolled", harmed.amount)]
            stop = yield from self.step(wound.changes, subject, keeps)
            del self.changes[name]
            amount = self.values[name].number
            self.values[name] = replace(self.values[name], number=max(0, amount))
            listed = (*summed_by_name(parts), *modifiers(("no less than 0", max(0, -amount))))
            harmed = replace(harmed, dice=(), faces=(), modifiers=listed, halved=0, soak=0, amount=max(0, amount))
        return stop | (yield from self.deal(wound.harm, harmed, wound.after, keeps))

    def let(self, let: Let, subject: int) -> Iterator[tuple[int, Result]]:
        name = let.variable.name
        faces, value = roll_formula(let.formula, self.dice, self.values)
        if faces:
            dice = for_the_log(dice_from(with_values(let.formula, partial(value_of, values=self.values))))
            yield (
                subject,
                Rolled(subject, self.shooter, let.rule, RollKind.TABLE, dice, faces, (), value.number, 0, "", True),
            )
        if name in self.changes:
            self.changes[name].append(Modifier(let.rule, value.number - self.values[name].number))
        self.values[name] = value

    def volley(self, volley: Volley, subject: int, keeps: Keeps) -> Results:
        fired = 0
        for shot in volley.shots:
            fired += 1
            yield self.shooter, shot
            if (yield from self.step(shot.step, subject, keeps)):
                break
        if volley.aftermath:
            yield from self.step(volley.aftermath[fired - 1], subject, keeps)
        return False

    def effect(self, effect: Effect) -> Effect:
        match effect:
            case Assign():
                return replace(effect, value=Number(self.number(effect.value)))
            case Rally():
                return Rally(Number(self.number(effect.hp)))
            case SetSpeed():
                return SetSpeed(Number(self.number(effect.feet)))
            case Jam(turns=turns) if turns:
                return replace(effect, turns=Number(self.number(turns)))
        return effect

    def turns(self, inflict: Inflict, keeps: Keeps) -> int | None:
        if isinstance(inflict.turns, Dice | Expression):
            return self.rolled(inflict.turns)[1].number
        return None if inflict.turns is None else recall(inflict.turns, keeps)

    def rolled(self, dice: AnyDice | Swerve, *, with_dice: bool = False) -> tuple[tuple[int, ...], Value]:
        """Every face, and the result. Plain dice keep the list of what each die came to only if asked."""
        if isinstance(dice, Swerve) or (isinstance(dice, Dice) and not with_dice):
            faces, result = dice.roll(self.dice)
            return faces, Value(result)
        return roll_formula(dice.formula, self.dice, self.values)

    def settled(self, dice: AnyDice) -> AnyDice:
        """With the numbers that its variables stand at."""
        if isinstance(dice, Dice) or not variables_in(dice.formula):
            return dice
        return dice_from(with_values(dice.formula, partial(value_of, values=self.values)))

    def number(self, formula: Formula) -> int:
        return roll_formula(formula, self.dice, self.values)[1].number


def _damage_roll(harmed: Harmed, result: int) -> Rolled:
    """Damage as a roll whose modifiers add up to the amount. `result` is what its dice came to."""
    rest = harmed.amount - result - total(harmed.modifiers)
    name = "halved" if harmed.halved else SOAKED if harmed.soak else "the least that a hit does"
    dice = Expression(
        "+".join(written(dice.formula) if isinstance(dice, Dice) else dice.text for dice in harmed.dice) or "0"
    )
    parts = (*harmed.modifiers, *modifiers((name, rest)))
    return Rolled(
        harmed.fighter, harmed.by, harmed.rule, RollKind.DAMAGE, dice, harmed.faces, parts, harmed.amount, 0, "", True
    )
