"""How a step reads the numbers that were kept for it, so that it need not be solved anew for every one."""

from functools import lru_cache

from gunfight.dice.expression import Dice, distribution
from gunfight.engine.attack.tree import ANY, DAMAGE, Harm, Kept, Roll, Step, children


@lru_cache(maxsize=4096)
def reads(step: Step | None, name: str) -> bool:
    """Whether any roll or damage in `step` uses the total that was kept as `name`."""
    if isinstance(step, Harm):
        return _is_kept(step.plus, name)
    return (isinstance(step, Roll) and rolls_with(step, name)) or any(reads(child, name) for child in children(step))


def rolls_with(roll: Roll, name: str) -> bool:
    return any(_is_kept(number, name) for number in (roll.dice, roll.against, roll.plus))


@lru_cache(maxsize=1024)
def thresholds(step: Step) -> frozenset[int] | None:
    """The amounts of damage at which `step` may go otherwise than for one point less. None if any amount may.

    A save against the damage has about twenty, so the odds of a huge wound need not be solved for every amount.
    """
    if isinstance(step, Harm):
        # What follows this harm reads its damage, and not ours.
        return None if _is_kept(step.plus, DAMAGE) else frozenset()
    own = _of_roll(step) if isinstance(step, Roll) else set()
    if own is None:
        return None
    for child in children(step):
        if (theirs := thresholds(child)) is None:
            return None
        own |= theirs
    return frozenset(own)


def _of_roll(roll: Roll) -> set[int] | None:
    if not rolls_with(roll, DAMAGE):
        return set()
    if roll.keep or roll.plus:
        return None
    margins = _edges([outcome.margin for outcome in roll.outcomes])
    match roll.dice, roll.against:
        case Kept(less=less), int(against):
            faces = _edges([outcome.faces for outcome in roll.outcomes])
            return {face + less for face in faces} | {margin + against - roll.bonus + less for margin in margins}
        case Dice() as dice, Kept(less=less):
            totals = (distribution(dice).results + roll.bonus).tolist()
            return {total - margin + 1 + less for total in totals for margin in margins}
    return None


def _edges(spans: list[tuple[int, int]]) -> set[int]:
    """Each number that is in a span while the one before it is not, or the other way round."""
    return {edge for low, high in spans for edge in (low, high + 1) if ANY[0] < edge <= ANY[1]}


def _is_kept(number: object, name: str) -> bool:
    return isinstance(number, Kept) and number.name == name
