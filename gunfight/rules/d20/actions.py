"""All that is no attack under d20: seeing to a gun, declaring a split volley, running and first aid."""

from collections.abc import Iterator

from gunfight.data.record import replace
from gunfight.dice.modifiers import modifiers
from gunfight.engine.attack.tree import Drop, On, SetFault, each
from gunfight.engine.ruleset.offers import Action, Combatant
from gunfight.engine.state.commands import ActionKind
from gunfight.rules.d20.figures import D20Figures
from gunfight.rules.d20.modes import (
    SPLIT,
    is_partial,
    is_trained,
    no_full_round,
    no_run,
    no_standard_action,
    turn_after,
)
from gunfight.rules.d20.sheet import SPRINTING, D20Sheet
from gunfight.rules.d20.wounds import strain
from gunfight.rules.handling import cannot_fire, draws, reloads, second_move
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
        yield from _splits(figures, combatant)
    yield from draws(figures, combatant)
    yield second_move(figures, combatant, inches, "There is time for one move only." if is_partial(combatant) else "")
    if figures.sprint.enabled:
        yield _sprint(figures, combatant)
    if figures.heal.enabled and combatant.patients:
        yield _first_aid(figures, combatant)


def _splits(figures: D20Figures, combatant: Combatant[D20Sheet]) -> Iterator[Action]:
    """Recoil goes by the whole volley, so its size is declared first. Automatic fire at many targets is suppression."""
    gun = combatant.arms.held
    most = min(figures.weapons[gun.name].rate, figures.collateral.automatic_over, gun.loaded)
    refusal = no_full_round(figures, combatant) or cannot_fire(gun)
    spent = turn_after(figures, combatant, full_round=True)
    for shots in range(2, most + 1) if figures.attack.splits else ():
        after = replace(combatant, turn=replace(spent, actions=1, mode=f"{SPLIT}-{shots}"))
        deed = f"splits a volley of {shots}, and may change targets"
        yield Action(f"{SPLIT} {shots}", ActionKind.SPLIT, deed, after, refusal, shots=shots)


def _sprint(figures: D20Figures, combatant: Combatant[D20Sheet]) -> Action:
    moves = figures.sprint.heavy_moves if combatant.sheet.heavy else figures.sprint.moves
    turn = replace(combatant.turn, inches=moves * combatant.turn.inches, actions=0)
    after = replace(combatant, turn=turn, conditions=(*combatant.conditions, SPRINTING), aim=0)
    return Action("sprint", ActionKind.RUN, "breaks into a sprint", after, no_run(combatant), straight=True)


def _first_aid(figures: D20Figures, combatant: Combatant[D20Sheet]) -> Action:
    patient, skill = combatant.patients[0], modifiers(("heal", combatant.sheet.heal))
    check = save("heal check", figures.heal.dc, None, On(patient, Drop("stable")), skill)
    step = each(check, strain(figures, combatant.as_victim))
    after = replace(combatant, turn=turn_after(figures, combatant, full_round=False), aim=0)
    refusal = no_standard_action(figures, combatant)
    return Action("first aid", ActionKind.OTHER, "gives first aid", after, refusal, step, patient=patient)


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
