"""Which faces of a roll lead to which of its outcomes."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from gunfight.dice.distribution import Distribution
from gunfight.dice.expression import AnyDice, distribution, fixed
from gunfight.dice.swerve import Swerve, swerve_by_omen
from gunfight.engine.attack.tree import Keeps, Kept, Outcome, Roll, recall


def faces_by_omen(dice: AnyDice | Swerve) -> tuple[tuple[str, Distribution], ...]:
    return swerve_by_omen() if isinstance(dice, Swerve) else (("", distribution(dice)),)


def stretches(roll: Roll, keeps: Keeps = ()) -> Iterator[tuple[Outcome, Distribution]]:
    """Each run of faces that go the same way: its outcome, and the chances of those faces."""
    bonus, against = roll.bonus + recall(roll.plus, keeps), recall(roll.against, keeps)
    at_zero, edges = roll.margin(0, bonus, against), set()
    for outcome in roll.outcomes:
        least, most = outcome.margin
        low, high = (at_zero - most, at_zero - least) if roll.under else (least - at_zero, most - at_zero)
        edges |= {outcome.faces[0], outcome.faces[1] + 1, low, high + 1}
    dice = fixed(recall(roll.dice, keeps)) if isinstance(roll.dice, Kept) else roll.dice
    for omen, faces in faces_by_omen(dice):
        low, high = faces.lowest, faces.lowest + len(faces.chances)
        for start, end in pairwise([low, *sorted(edge for edge in edges if low < edge < high), high]):
            if (chances := faces.chances[start - low : end - low]).any():
                outcome = roll.outcomes[roll.branch(start, roll.margin(start, bonus, against), omen)]
                yield outcome, Distribution(start, chances)


@lru_cache(maxsize=4096)
def chance_of_success(roll: Roll, keeps: Keeps) -> float:
    chance = sum(float(faces.chances.sum()) for outcome, faces in stretches(roll, keeps) if outcome.success)
    return round(float(chance), 6)
