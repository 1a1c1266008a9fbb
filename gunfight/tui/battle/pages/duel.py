"""A duelist's secret pick."""

from gunfight.data.names import spoken
from gunfight.engine.state.commands import BEATS, DIVE, QUICK, STEADY
from gunfight.engine.state.components import Arms, Identity
from gunfight.tui.battle.selection import Selection
from gunfight.tui.parts.questions import Pick

_ABOUT = {
    QUICK: "The better of two rolls to draw.",
    STEADY: "An aimed shot, but the worse of two rolls to draw.",
    DIVE: "Fire as you fall, and end up down.",
}


def duel_page(selection: Selection) -> Pick:
    view, world = selection.view, selection.view.world
    facing = [
        f"{world.get(e, Identity).name}'s hand hovers over the {spoken(world.get(e, Arms).held.name)}."
        for e in view.enemies
    ]
    wide = view.rules.shared.duel.beaten_percent
    note = f"{next(iter(facing), '')} A pick that is beaten loses its benefit, and goes wide {wide}% of the time."
    if view.rules.shared.duel.decisive:
        note += " Whoever wins the pick fires first, aimed, with a whole turn's shots."
    options = [(pick.capitalize(), f"{_ABOUT[pick]} Beats a {beaten}.") for pick, beaten in BEATS.items()]
    return Pick(f"{world.get(selection.actor, Identity).name}, how will you draw?", options, note.strip())
