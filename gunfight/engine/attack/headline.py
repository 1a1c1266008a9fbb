"""What a shot card quotes from an attack: the rolls on the way to a plain hit, and its damage."""

from collections.abc import Iterator
from functools import lru_cache

from gunfight.data.record import Record, replace
from gunfight.dice.expression import Expression
from gunfight.dice.formula import ZERO, variables_in
from gunfight.engine.attack.faces import stretches
from gunfight.engine.attack.tree import (
    ANY,
    Drop,
    Each,
    Harm,
    Kept,
    Let,
    On,
    Roll,
    ShotString,
    Step,
    Volley,
    Wound,
    Written,
    children,
    walk,
)
from gunfight.engine.state.events import RollKind


class Headline(Record):
    rolls: tuple[Roll, ...]
    """The roll that decides each shot."""
    path: tuple[Roll, ...]
    """Every roll between the first shot and its damage."""
    harm: Harm | None
    changed_by: tuple[str, ...]
    """The written rules that may change its amount."""


def headline(step: Step, target: int | None = None) -> Headline:
    shots = _shots(step) or [step]
    paths = {id(shot): list(_to_a_plain_hit(shot, target)) for shot in {id(s): s for s in shots}.values()}
    deciding = (_deciding_roll(paths[id(shot)]) for shot in shots)
    first = paths[id(shots[0])] or list(_to_a_plain_hit(step, target))
    harm = next((part for part in first if isinstance(part, Harm)), None)
    rolls = tuple(filter(None, deciding)) or tuple(filter(None, [_deciding_roll(first)]))
    return Headline(rolls, tuple(part for part in first if isinstance(part, Roll)), harm, _changers(first))


def needs(roll: Roll) -> int | None:
    """The lowest face that succeeds, or for a roll under a number the highest, before anything that other dice add.

    None if no face does. The roll must not be one that `varies`.
    """
    successes = [faces for outcome, faces in stretches(replace(roll, plus=None)) if outcome.success]
    if roll.under:
        return max((int(faces.results[-1]) for faces in successes), default=None)
    return min((faces.lowest for faces in successes), default=None)


def varies(roll: Roll) -> bool:
    """Whether the dice, or the number to reach, depend on what was rolled before."""
    if isinstance(roll.dice, Kept) or isinstance(roll.against, Kept):
        return True
    if roll.varying and roll.varying.against != ZERO:
        return True
    return isinstance(roll.dice, Expression) and bool(variables_in(roll.dice.formula))


def _shots(step: Step) -> list[Step | None]:
    match step:
        case Volley():
            return [shot.step for shot in step.shots]
        case On():
            return []
        case Each(parts) | ShotString(parts):  # `children` would give shots that are alike only once.
            return [shot for part in parts for shot in _shots(part)]
    return [shot for child in children(step) for shot in _shots(child)]


def _to_a_plain_hit(step: Step | None, target: int | None) -> Iterator[Roll | Wound | Harm]:
    """Where several outcomes hurt, the one that needs no particular face, and then the worst for a save."""
    if step is None or not _hurts(step, target):
        return
    if isinstance(step, Roll | Wound | Harm):
        yield step
    if isinstance(step, Roll):
        hurting = [outcome for outcome in step.outcomes if _hurts(outcome.then, target)]
        wanted = step.kind is not RollKind.SAVE
        plain = max(hurting, key=lambda o: (o.success == wanted, o.faces == ANY and not o.omen))
        yield from _to_a_plain_hit(plain.then, target)
    elif not isinstance(step, Harm):
        yield from _to_a_plain_hit(next((c for c in children(step) if _hurts(c, target)), None), target)


@lru_cache(maxsize=4096)
def _hurts(step: Step | None, target: int | None) -> bool:
    """What a written rule does on the side is no part of a plain hit."""
    if isinstance(step, Written) or (isinstance(step, On) and step.subject != target):
        return False
    return isinstance(step, Harm | Drop) or any(_hurts(child, target) for child in children(step))


def _deciding_roll(path: list[Roll | Wound | Harm]) -> Roll | None:
    kinds = RollKind.ATTACK, RollKind.SAVE
    return next((part for part in path if isinstance(part, Roll) and part.kind in kinds), None)


def _changers(path: list[Roll | Wound | Harm]) -> tuple[str, ...]:
    lets = (
        step
        for wound in path
        if isinstance(wound, Wound)
        for step in walk(wound.changes)
        if isinstance(step, Let) and step.variable == wound.amount
    )
    return tuple(dict.fromkeys(let.rule for let in lets))
