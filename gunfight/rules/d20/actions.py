"""Reloading, clearing a jam, fitting a silencer and running, under d20."""

from collections.abc import Iterator

from gunfight.data.record import replace
from gunfight.engine.attack.tree import Fault, modifiers
from gunfight.engine.offers import Action, ActionKind, Figure
from gunfight.rules.d20.figures import D20Figures
from gunfight.rules.d20.modes import is_partial, is_trained, no_full_round, turn_after
from gunfight.rules.d20.sheet import D20Sheet
from gunfight.rules.handling import draws, reloads, second_move
from gunfight.rules.rolls import save

_SILENCER, _STOWED = "silencer", "stowed-silencer"


def actions_for(figures: D20Figures, figure: Figure[D20Sheet], inches: int) -> Iterator[Action]:
    row, refusal = figures.weapons[figure.arms.held.name], no_full_round(figures, figure)
    if row.kind == "gun":
        whole = (*reloads(figure, row.capacity, turns=row.reload), *_clear(figures, figure), *_silencer(figure))
        for action in whole:
            after = replace(action.after, turn=turn_after(figures, figure, full_round=True))
            yield replace(action, after=after, refusal=action.refusal or refusal)
    yield from draws(figures, figure)
    yield second_move(figure, inches, "There is time for one move only." if is_partial(figure) else "")


def _clear(figures: D20Figures, figure: Figure[D20Sheet]) -> Iterator[Action]:
    """A full round with the gun's feat. Without it, three rounds and then an Intelligence check."""
    gun, jams, sheet = figure.arms.held, figures.jams, figure.sheet
    if gun.fault != "jammed":
        return
    row, deed = figures.weapons[gun.name], f"works at the jammed {gun.name}"
    if is_trained(figures, sheet, row):
        yield Action("clear", ActionKind.CLEAR, deed, figure, step=Fault(""))
    elif gun.loading + 1 < jams.untrained_turns:
        deed += f": turn {gun.loading + 1} of {jams.untrained_turns}"
        yield Action("clear", ActionKind.CLEAR, deed, figure.holding(replace(gun, loading=gun.loading + 1)))
    else:
        check = save("clear", jams.untrained_dc, None, Fault(""), modifiers(("intelligence", sheet.intelligence)))
        yield Action("clear", ActionKind.CLEAR, deed, figure.holding(replace(gun, loading=0)), step=check)


def _silencer(figure: Figure[D20Sheet]) -> Iterator[Action]:
    gun = figure.arms.held
    for now, then, name, deed in (
        (_SILENCER, _STOWED, "remove silencer", "takes the silencer off"),
        (_STOWED, _SILENCER, "fit silencer", "fits the silencer"),
    ):
        if now in gun.fittings:
            fittings = tuple(then if fitting == now else fitting for fitting in gun.fittings)
            yield Action(name, ActionKind.OTHER, deed, figure.holding(replace(gun, fittings=fittings)))
