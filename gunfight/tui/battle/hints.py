"""One line of advice for a first fight, chosen by what is on the screen."""

from gunfight.engine.queries.fighters import sees
from gunfight.engine.ruleset.protocol import can_fire
from gunfight.engine.state.commands import REAL_RISK, Shape
from gunfight.engine.state.components import Position, Turn
from gunfight.tui.battle.previews import Try, Walk
from gunfight.tui.battle.selection import Selection


def hint(selection: Selection) -> str:
    if selection.fighter is None or selection.is_duel:
        return ""
    view, preview = selection.view, selection.preview
    turn = view.world.get(selection.fighter, Turn)
    if isinstance(preview, Try):
        return _about_the_shot(selection, preview)
    if not turn.actions:
        return "The action is spent. Press e to end this fighter's turn."
    if not can_fire(view.rules, selection.combatant):
        return "This gun cannot fire. r reloads, x clears a fault, and w draws another."
    if isinstance(preview, Walk):
        return "Enter walks there. Move first, then fire; end a move right behind cover."
    if any(sees(view.world, selection.here, view.world.get(enemy, Position)) for enemy in view.enemies):
        return "An enemy is in sight. Press Tab to see the odds, or move for a better shot."
    if selection.here.down:
        return "Down behind low cover is hidden, both ways. Press d to get up."
    if turn.walked:
        watch = "o watches for an enemy, " if view.rules.shared.overwatch.enabled else ""
        return f"No target from here: {watch}d gets down, e ends this turn."
    return "Move the cursor with the arrows or the mouse. Blue ground is within a move."


def _about_the_shot(selection: Selection, shot: Try) -> str:
    if not shot.forecast:
        return "That attack cannot be made. Esc goes back, and Tab tries another target."
    if shot.forecast.endangers(REAL_RISK):
        return "A bystander is at risk (!). Another mode (m) or another angle may be safer."
    if shot.mode.shape in (Shape.CONE, Shape.THROW) or selection.armed:
        return "Move the cursor to place it. Enter does it, and Esc goes back."
    if any(
        "cover" in modifier.name for roll in shot.forecast.headline.rolls for modifier in roll.modifiers + roll.defenses
    ):
        return "They have cover. Enter fires anyway, but a shot from the side gets round it."
    return "Enter fires. m changes the mode: more bullets hit harder, but run out."
