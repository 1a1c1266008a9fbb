"""Aiming, reloading and changing guns under osr."""

from collections.abc import Iterator

from gunfight.data.record import replace
from gunfight.engine.ruleset.offers import Action, Combatant
from gunfight.engine.state.commands import ActionKind
from gunfight.rules.handling import busy, done_with, draws, reloads
from gunfight.rules.osr.figures import OsrFigures
from gunfight.rules.osr.sheet import OsrSheet


def actions_for(figures: OsrFigures, combatant: Combatant[OsrSheet]) -> Iterator[Action]:
    gun = combatant.arms.held
    row = figures.weapons[gun.name]
    if row.kind == "gun":
        yield _aim(figures, combatant)
        turns = {"belt": figures.reload.belt_turns, "powder": figures.reload.powder_turns}.get(row.feed, 1)
        by_hand = row.feed == "loose" and "speed-loader" not in gun.fittings
        most_rounds = figures.reload.loose_rounds if by_hand else None
        for action in reloads(combatant, row.capacity, turns=turns, most=most_rounds):
            yield replace(action, after=done_with(action.after))
    yield from draws(figures, combatant)


def _aim(figures: OsrFigures, combatant: Combatant[OsrSheet]) -> Action:
    most = figures.aim.scoped_turns if "scope" in combatant.arms.held.fittings else figures.aim.turns
    moved = (
        "Aiming takes a whole turn without moving." if combatant.turn.walked and not figures.aim.after_moving else ""
    )
    after = replace(done_with(combatant, settled=True), aim=min(combatant.aim + 1, most))
    return Action("aim", ActionKind.AIM, "takes aim", after, busy(combatant.turn) or moved)
