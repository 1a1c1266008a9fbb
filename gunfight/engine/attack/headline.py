"""What a shot card quotes from an attack: the rolls on the way to a plain hit, and its damage."""

from collections.abc import Iterator

from gunfight.data.record import Record, replace
from gunfight.engine.attack.odds import stretches
from gunfight.engine.attack.tree import ANY, Drop, Harm, Kept, On, Roll, Step, Volley, children, walk
from gunfight.engine.state.events import RollKind


class Headline(Record):
    rolls: tuple[Roll, ...]
    """The roll that decides each shot."""
    path: tuple[Roll, ...]
    """Every roll between the first shot and its damage."""
    harm: Harm | None


def headline(step: Step, target: int | None = None) -> Headline:
    shots = [shot.step for volley in walk(step) if isinstance(volley, Volley) for shot in volley.shots] or [step]
    paths = {id(shot): list(_to_a_plain_hit(shot, target)) for shot in {id(s): s for s in shots}.values()}
    deciding = (_deciding_roll(paths[id(shot)]) for shot in shots)
    first = paths[id(shots[0])] or list(_to_a_plain_hit(step, target))
    harm = next((part for part in first if isinstance(part, Harm)), None)
    rolls = tuple(filter(None, deciding)) or tuple(filter(None, [_deciding_roll(first)]))
    return Headline(rolls, tuple(part for part in first if isinstance(part, Roll)), harm)


def needs(roll: Roll) -> int | None:
    """The lowest face that succeeds, if any does, before anything that another die adds."""
    if isinstance(roll.dice, Kept) or isinstance(roll.against, Kept):
        return None
    roll = replace(roll, plus=None)
    return min((faces.lowest for outcome, faces in stretches(roll) if outcome.success), default=None)


def _to_a_plain_hit(step: Step | None, target: int | None) -> Iterator[Roll | Harm]:
    """Where several outcomes hurt, the one that needs no particular face, and then the worst for a save."""
    if step is None or not _hurts(step, target):
        return
    if isinstance(step, Roll | Harm):
        yield step
    if isinstance(step, Roll):
        hurting = [outcome for outcome in step.outcomes if _hurts(outcome.then, target)]
        wanted = step.kind is not RollKind.SAVE
        plain = max(hurting, key=lambda o: (o.success == wanted, o.faces == ANY and not o.omen))
        yield from _to_a_plain_hit(plain.then, target)
    elif not isinstance(step, Harm):
        yield from _to_a_plain_hit(next((c for c in children(step) if _hurts(c, target)), None), target)


def _hurts(step: Step | None, target: int | None) -> bool:
    if isinstance(step, On) and step.subject != target:
        return False
    return isinstance(step, Harm | Drop) or any(_hurts(child, target) for child in children(step))


def _deciding_roll(path: list[Roll | Harm]) -> Roll | None:
    kinds = RollKind.ATTACK, RollKind.SAVE
    return next((part for part in path if isinstance(part, Roll) and part.kind in kinds), None)
