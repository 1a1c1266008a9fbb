"""Aiming, reloading and changing guns under osr."""

from collections.abc import Iterator
from dataclasses import replace

from gunfight.engine.components import Weapon
from gunfight.engine.ruleset import Action, ActionKind, Figure
from gunfight.rules.osr.figures import OsrFigures
from gunfight.rules.osr.modes import busy
from gunfight.rules.osr.sheet import OsrSheet


def actions_for(figures: OsrFigures, figure: Figure[OsrSheet]) -> Iterator[Action]:
    arms = figure.arms
    guns = [slot for slot, weapon in enumerate(arms.weapons) if figures.weapons[weapon.name].kind == "gun"]
    if arms.in_hand in guns:
        yield _aim(figures, figure)
        yield _reload(figures, figure)
    # Listed from the one after the gun in hand, so that always taking the first goes round them all.
    for slot in sorted(guns, key=lambda slot: (slot - arms.in_hand) % len(arms.weapons))[1:]:
        after = replace(figure, arms=replace(arms, in_hand=slot), aim=0)
        name = arms.weapons[slot].name
        yield Action(
            f"draw {name} ({slot + 1})", ActionKind.SWITCH, f"draws the {name}", after, busy(figure.turn)
        )


def _aim(figures: OsrFigures, figure: Figure[OsrSheet]) -> Action:
    most = figures.aim.scoped_turns if "scope" in figure.arms.held.fittings else figures.aim.turns
    turn = replace(figure.turn, inches=0, actions=0, settled=True)
    moved = "Aiming takes a whole turn without moving." if figure.turn.walked else ""
    after = replace(figure, turn=turn, aim=min(figure.aim + 1, most))
    return Action("aim", ActionKind.AIM, "takes aim", after, busy(figure.turn) or moved)


def _reload(figures: OsrFigures, figure: Figure[OsrSheet]) -> Action:
    gun = figure.arms.held
    refusal = busy(figure.turn)
    if gun.loaded >= figures.weapons[gun.name].capacity:
        refusal = refusal or f"The {gun.name} is full."
    elif not gun.spare:
        refusal = refusal or f"There are no more rounds for the {gun.name}."
    reloaded, deed = _one_turn_of_reloading(figures, gun)
    arms = figure.arms.replacing(figure.arms.in_hand, reloaded)
    after = replace(figure, arms=arms, turn=replace(figure.turn, inches=0, actions=0), aim=0)
    return Action("reload", ActionKind.RELOAD, deed, after, refusal)


def _one_turn_of_reloading(figures: OsrFigures, gun: Weapon) -> tuple[Weapon, str]:
    """Rounds left in a swapped magazine are not lost."""
    row, reload = figures.weapons[gun.name], figures.reload
    turns = {"belt": reload.belt_turns, "powder": reload.powder_turns}.get(row.feed, 1)
    if gun.loading + 1 < turns:
        return replace(
            gun, loading=gun.loading + 1
        ), f"reloads the {gun.name}: turn {gun.loading + 1} of {turns}"
    rounds, deed = min(row.capacity - gun.loaded, gun.spare), f"reloads the {gun.name}"
    if row.feed == "loose" and "speed-loader" not in gun.fittings:
        rounds = min(rounds, reload.loose_rounds)
        deed = f"loads {rounds} round{'s' * (rounds != 1)} into the {gun.name}"
    return replace(gun, loaded=gun.loaded + rounds, spare=gun.spare - rounds, loading=0), deed
