"""Reloading, clearing a jam, fitting a silencer and running, under d20."""

from collections.abc import Iterator

from gunfight.data.record import replace
from gunfight.dice.modifiers import modifiers
from gunfight.engine.attack.tree import SetFault
from gunfight.engine.ruleset.offers import Action, Combatant
from gunfight.engine.state.commands import ActionKind
from gunfight.rules.d20.figures import D20Figures
from gunfight.rules.d20.modes import is_partial, is_trained, no_full_round, turn_after
from gunfight.rules.d20.sheet import D20Sheet
from gunfight.rules.handling import draws, reloads, second_move
from gunfight.rules.rolls import save

_SILENCER, _STOWED = "silencer", "stowed-silencer"


def actions_for(figures: D20Figures, combatant: Combatant[D20Sheet], inches: int) -> Iterator[Action]:
    row = figures.weapons[combatant.arms.held.name]
    refusal = no_full_round(figures, combatant)
    if row.kind == "gun":
        full_round_actions = (
            *reloads(combatant, row.capacity, turns=row.reload),
            *_clear(figures, combatant),
            *_silencer(combatant),
        )
        for action in full_round_actions:
            after = replace(action.after, turn=turn_after(figures, combatant, full_round=True))
            yield replace(action, after=after, refusal=action.refusal or refusal)
    yield from draws(figures, combatant)
    yield second_move(combatant, inches, "There is time for one move only." if is_partial(combatant) else "")


def _clear(figures: D20Figures, combatant: Combatant[D20Sheet]) -> Iterator[Action]:
    """Offer to clear a jam. It takes one full round with the gun's feat, or else several and an Intelligence check."""
    gun, jams, sheet = combatant.arms.held, figures.jams, combatant.sheet
    if gun.fault != "jammed":
        return
    row = figures.weapons[gun.name]
    deed = f"works at the jammed {gun.name}"
    if is_trained(figures, sheet, row):
        yield Action("clear", ActionKind.CLEAR, deed, combatant, step=SetFault(""))
    elif gun.loading + 1 < jams.untrained_turns:
        deed += f": turn {gun.loading + 1} of {jams.untrained_turns}"
        yield Action("clear", ActionKind.CLEAR, deed, combatant.holding(replace(gun, loading=gun.loading + 1)))
    else:
        check = save("clear", jams.untrained_dc, None, SetFault(""), modifiers(("intelligence", sheet.intelligence)))
        yield Action("clear", ActionKind.CLEAR, deed, combatant.holding(replace(gun, loading=0)), step=check)


def _silencer(combatant: Combatant[D20Sheet]) -> Iterator[Action]:
    gun = combatant.arms.held
    for now, then, name, deed in (
        (_SILENCER, _STOWED, "remove silencer", "takes the silencer off"),
        (_STOWED, _SILENCER, "fit silencer", "fits the silencer"),
    ):
        if now in gun.fittings:
            fittings = tuple(then if fitting == now else fitting for fitting in gun.fittings)
            yield Action(name, ActionKind.OTHER, deed, combatant.holding(replace(gun, fittings=fittings)))
