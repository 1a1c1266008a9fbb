"""A duelist's secret pick."""

from gunfight.data.names import spoken
from gunfight.engine.components import Arms, Identity
from gunfight.engine.systems.duel import BEATS, DIVE, QUICK, STEADY
from gunfight.tui.battle.desk import Desk
from gunfight.tui.parts.questions import Pick

_ABOUT = {
    QUICK: "The better of two rolls to draw.",
    STEADY: "An aimed shot, but the worse of two rolls to draw.",
    DIVE: "Fire as you fall, and end up down.",
}


def duel_page(desk: Desk) -> Pick:
    view, world = desk.view, desk.view.world
    facing = [
        f"{world.get(e, Identity).name}'s hand hovers over the {spoken(world.get(e, Arms).held.name)}."
        for e in view.enemies
    ]
    wide = view.rules.common.duel.beaten_percent
    note = f"{next(iter(facing), '')} A pick that is beaten loses its benefit, and goes wide {wide}% of the time."
    options = [(pick.capitalize(), f"{_ABOUT[pick]} Beats a {beaten}.") for pick, beaten in BEATS.items()]
    return Pick(f"{world.get(desk.actor, Identity).name}, how will you draw?", options, note.strip())
