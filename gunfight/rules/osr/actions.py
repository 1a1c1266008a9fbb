"""Aiming, reloading and changing guns under osr."""

from collections.abc import Iterator

from gunfight.data.record import replace
from gunfight.engine.offers import Action, ActionKind, Figure
from gunfight.rules.handling import busy, done_with, draws, reloads
from gunfight.rules.osr.figures import OsrFigures
from gunfight.rules.osr.sheet import OsrSheet


def actions_for(figures: OsrFigures, figure: Figure[OsrSheet]) -> Iterator[Action]:
    gun, reload = figure.arms.held, figures.reload
    row = figures.weapons[gun.name]
    if row.kind == "gun":
        yield _aim(figures, figure)
        turns = {"belt": reload.belt_turns, "powder": reload.powder_turns}.get(row.feed, 1)
        by_hand = row.feed == "loose" and "speed-loader" not in gun.fittings
        for action in reloads(figure, row.capacity, turns=turns, most=reload.loose_rounds if by_hand else None):
            yield replace(action, after=done_with(action.after))
    yield from draws(figures, figure)


def _aim(figures: OsrFigures, figure: Figure[OsrSheet]) -> Action:
    most = figures.aim.scoped_turns if "scope" in figure.arms.held.fittings else figures.aim.turns
    moved = "Aiming takes a whole turn without moving." if figure.turn.walked else ""
    after = replace(done_with(figure, settled=True), aim=min(figure.aim + 1, most))
    return Action("aim", ActionKind.AIM, "takes aim", after, busy(figure.turn) or moved)
