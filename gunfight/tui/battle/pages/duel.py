"""A duelist's draw, or their secret pick under rules that have them."""

from gunfight.data.names import spoken
from gunfight.engine.state.commands import BEATS, DIVE, QUICK, STEADY
from gunfight.engine.state.components import Arms, Identity
from gunfight.match.log.wording import added, die_name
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
    name, rival = world.get(selection.actor, Identity).name, next(iter(facing), "")
    if not view.rules.shared.duel.picks:
        dice, modifiers = view.rules.initiative(selection.combatant)
        note = f"{rival} You both stand still. The higher roll fires first, and the other answers if they can."
        return Pick(f"{name}, are you ready?", [("Draw", f"Roll {die_name(dice)}{added(modifiers)}.")], note.strip(), 0)
    wide = view.rules.shared.duel.beaten_percent
    note = f"{rival} A pick that is beaten loses its benefit, and goes wide {wide}% of the time."
    if view.rules.shared.duel.decisive:
        note += " Whoever wins the pick fires first, and with aim."
    options = [(pick.capitalize(), f"{_ABOUT[pick]} Beats a {beaten}.") for pick, beaten in BEATS.items()]
    return Pick(f"{name}, how will you draw?", options, note.strip())
