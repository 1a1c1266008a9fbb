"""What a shot card quotes from an attack: its first attack roll or save, and its plain damage."""

from dataclasses import dataclass

from gunfight.dice.expression import Dice, distribution
from gunfight.engine.attack.tree import Harm, Roll, RollKind, Step, Volley, walk


@dataclass(frozen=True)
class Headline:
    rolls: tuple[Roll, ...]
    """The roll that decides each shot."""
    harm: Harm | None


def headline(step: Step, target: int | None = None) -> Headline:
    shots = [shot for volley in walk(step) if isinstance(volley, Volley) for shot in volley.shots]
    deciding = (_deciding_roll(part, target) for part in [shot.step for shot in shots] or [step])
    harm = next((part for part in walk(step, target) if isinstance(part, Harm)), None)
    return Headline(tuple(filter(None, deciding)), harm)


def needs(roll: Roll) -> int | None:
    """The lowest face that succeeds, if any does."""
    if not isinstance(roll.dice, Dice) or not isinstance(roll.against, int):
        return None
    for face in distribution(roll.dice).results.tolist():
        if roll.outcomes[roll.branch(face, face + roll.bonus - roll.against)].success:
            return int(face)
    return None


def _deciding_roll(step: Step | None, target: int | None) -> Roll | None:
    kinds = RollKind.ATTACK, RollKind.SAVE
    return next((part for part in walk(step, target) if isinstance(part, Roll) and part.kind in kinds), None)
