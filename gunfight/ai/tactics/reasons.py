"""A decision in words: the best options, each with the terms of its score."""

from collections.abc import Iterable, Iterator

from gunfight.ai.scoring.option import Option
from gunfight.data.names import coordinates, spoken
from gunfight.engine.queries.fighters import fighter_at
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Act, Attack, PatchUp, Watch
from gunfight.engine.state.components import Identity, Position
from gunfight.engine.state.world import Id

_SHOWN = 3


def explain(view: View, actor: Id, options: Iterable[Option]) -> tuple[str, ...]:
    """Describe the best options, each as one line and an indented line of the terms that make up its score."""
    best: dict[str, Option] = {}
    for option in sorted(options, key=lambda option: -option.rank):
        best.setdefault(", then ".join(_steps(view, actor, option)), option)
    lines = [f"{view.world.get(actor, Identity).name}'s best options. 100 points is one fighter's whole endurance."]
    for number, (plan, option) in enumerate(list(best.items())[:_SHOWN], 1):
        terms = [f"{name} {round(100 * worth):+}" for name, worth in option.terms.items() if round(100 * worth)]
        lines += [
            f"{number}. {plan[0].upper()}{plan[1:]}: {round(100 * option.score):+}",
            f" {', '.join(terms) or 'no gain'}",
        ]
    return tuple(lines)


def _steps(view: View, actor: Id, option: Option) -> Iterator[str]:
    world, deed = view.world, option.deed
    if option.first:
        yield option.first
    if option.cell != world.get(actor, Position).cell:
        yield f"move to {coordinates(option.cell)}"
    match deed:
        case Attack():
            target = fighter_at(world, deed.at)
            mark = coordinates(deed.at) if target is None else world.get(target, Identity).name
            count = "" if deed.shots in (None, 1) else f" ×{deed.shots}"
            yield f"{spoken(deed.mode)}{count} at {mark}"
        case Act():
            yield deed.action + ("" if deed.target is None else f" at {world.get(deed.target, Identity).name}")
        case PatchUp():
            yield f"patch up {world.get(deed.friend, Identity).name}"
        case Watch():
            yield "go on overwatch"
        case _:
            yield "get down" if option.hide and not world.get(actor, Position).down else "wait"
