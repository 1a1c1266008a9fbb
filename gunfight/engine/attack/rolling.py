"""Reading an attack by rolling it. Nothing here touches a world: the caller applies what comes out."""

from collections.abc import Generator, Iterator

import numpy as np

from gunfight.data.record import Record
from gunfight.dice.expression import Dice
from gunfight.dice.modifiers import Modifier
from gunfight.dice.source import DiceSource
from gunfight.engine.attack.odds import chance_of_success
from gunfight.engine.attack.tree import (
    DAMAGE,
    SHOOTER,
    Each,
    Effect,
    Harm,
    Inflict,
    Jam,
    Keeps,
    Kept,
    On,
    Roll,
    Shot,
    Step,
    Stop,
    Volley,
    recall,
)
from gunfight.engine.state.events import Afflicted, Harmed, Rolled, RollKind

Result = Shot | Rolled | Harmed | Afflicted | Effect
Results = Generator[tuple[int, Result], None, bool]
"""Yields each result with its subject, and returns whether the volley must stop."""


def roll_out(step: Step, dice: DiceSource, shooter: int, target: int) -> Iterator[tuple[int, Result]]:
    return _Roller(dice, shooter).step(step, target, ())


class _Roller(Record):
    dice: DiceSource
    shooter: int

    def step(self, step: Step | None, subject: int, keeps: Keeps) -> Results:
        stop = False
        match step:
            case None:
                pass
            case Roll():
                stop = yield from self.roll(step, subject, keeps)
            case Harm():
                stop = yield from self.harm(step, subject, keeps)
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
            case Stop():
                stop = True
            case _:
                yield subject, step
                stop = isinstance(step, Jam)
        return stop

    def roll(self, roll: Roll, subject: int, keeps: Keeps) -> Results:
        if isinstance(roll.dice, Kept):
            dice, (faces, face) = None, (tuple[int, ...](), recall(roll.dice, keeps))
        else:
            dice, (faces, face) = roll.dice, roll.dice.roll(self.dice)
        plus, against = recall(roll.plus, keeps), recall(roll.against, keeps)
        total = face + roll.bonus + plus
        outcome = roll.outcomes[roll.branch(face, total - against, dice.omen(faces) if dice else "")]
        rolled = Rolled(
            subject,
            self.shooter,
            roll.rule,
            roll.kind,
            dice,
            faces,
            (*roll.modifiers, Modifier(roll.plus.name, plus)) if roll.plus else roll.modifiers,
            total,
            against,
            outcome.label,
            outcome.success,
            roll.defenses,
            chance_of_success(roll, keeps) if dice and roll.kind is RollKind.ATTACK else None,
        )
        yield subject, rolled
        return (yield from self.step(outcome.then, subject, (*keeps, (roll.keep, total)) if roll.keep else keeps))

    def harm(self, harm: Harm, subject: int, keeps: Keeps) -> Results:
        rolled = [dice.roll(self.dice) for dice in harm.dice]
        plus = recall(harm.plus, keeps)
        amount = int(harm.settle(np.int64(plus + sum(result for _, result in rolled))))
        yield (
            subject,
            Harmed(
                subject,
                self.shooter,
                harm.rule,
                harm.dice,
                tuple(face for faces, _ in rolled for face in faces),
                (*harm.modifiers, Modifier(harm.plus.name, plus)) if harm.plus else harm.modifiers,
                harm.halved,
                harm.soak,
                amount,
                harm.strikes,
            ),
        )
        return (yield from self.step(harm.then, subject, ((DAMAGE, amount),)))

    def turns(self, inflict: Inflict, keeps: Keeps) -> int | None:
        if isinstance(inflict.turns, Dice):
            return inflict.turns.roll(self.dice)[1]
        return None if inflict.turns is None else recall(inflict.turns, keeps)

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
