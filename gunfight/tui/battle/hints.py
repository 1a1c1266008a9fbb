"""One line of advice, chosen by what is on the screen."""

from gunfight.data.names import counted
from gunfight.engine.queries.fighters import is_pinned, sees
from gunfight.engine.queries.first_aid import bleeding, rounds_to_live
from gunfight.engine.ruleset.protocol import can_fire
from gunfight.engine.state.commands import REAL_RISK, Shape
from gunfight.engine.state.components import Identity, Position, Turn
from gunfight.tui.battle.controls import BY_NAME
from gunfight.tui.battle.previews import Aid, Finish, Smoke, Try, Walk
from gunfight.tui.battle.selection import Selection
from gunfight.tui.battle.threats import aiming_at, threats_on


def prompt(selection: Selection) -> str:
    """What is said even with hints off, since the keys mean something unusual or a life hangs on it."""
    if selection.fighter is None or selection.is_duel:
        return ""
    world, preview = selection.view.world, selection.preview
    if selection.is_placing:
        return "Choose where to start: Enter places on blue ground. Press e to begin."
    if is_pinned(world, selection.fighter):
        return "Pinned: this fighter can only crawl. " + (
            "Enter stays down." if isinstance(preview, Finish) else "Enter crawls, and e stays down."
        )
    if isinstance(preview, Finish):
        return f"All have walked. Enter {'sets overwatch and ' * (preview.verb == 'all watch')}ends the turn."
    fallen = sorted(bleeding(world, selection.view.side), key=lambda friend: rounds_to_live(world, friend))
    if fallen and preview is None and world.get(selection.fighter, Turn).actions:
        name, left = world.get(fallen[0], Identity).name, counted(rounds_to_live(world, fallen[0]), "round")
        return f"{name} has {left} to live. Shift+Tab finds them, and Enter goes to help."
    return ""


def hint(selection: Selection) -> str:
    """For a first fight."""
    if selection.fighter is None or selection.is_duel:
        return ""
    if urgent := prompt(selection):
        return urgent
    view, preview = selection.view, selection.preview
    turn = view.world.get(selection.fighter, Turn)
    match preview:
        case Try() if turn.actions:
            return _about_the_shot(selection, preview)
        case Smoke():
            return "Put the cloud between you and them. Enter throws, and Esc goes back."
        case Aid() if preview.refusal:
            return "Enter walks toward them." if preview.walk else "Another fighter may be able to: n picks the next."
        case Aid():
            return "Enter goes to them and patches them up. That ends this fighter's turn."
        case Walk() if threats_on(view, selection.fighter, preview.path):
            return f"This walk draws fire at the !!. You could {_options(selection, 'smoke', 'suppress')}go round."
        case Walk() if preview.beyond and not view.enemies:
            return "Enter sets off. The cursor stays here, so Enter again brings the next one."
        case Walk() if not turn.actions:
            return "Enter walks there."
    if not turn.actions:
        return f"The action is spent. {'Move, or press' if turn.inches else 'Press'} e to end this fighter's turn."
    if not can_fire(view.rules, selection.combatant):
        return "This gun cannot fire. r reloads, x clears a fault, and w draws another."
    if isinstance(preview, Walk):
        return "Enter walks there. Move first, then fire; end a move right behind cover."
    if aiming_at(view, selection.fighter):
        return "An enemy is aiming at this fighter. Fire first, or go down behind cover."
    if any(sees(view.world, selection.here, view.world.get(enemy, Position)) for enemy in view.enemies):
        return "An enemy is in sight. Press Tab to see the odds, or move for a better shot."
    if selection.here.down:
        return "Down behind low cover is hidden, both ways. Press d to get up."
    if turn.walked:
        watch = "o watches for an enemy, " if view.rules.shared.overwatch.enabled else ""
        return f"No target from here: {watch}d gets down, e ends this turn."
    return "Move the cursor with the arrows or the mouse. Blue ground is within a move."


def _options(selection: Selection, *names: str) -> str:
    """Those of these controls that work just now, as "aim (a), suppress (s), or "."""
    usable = [f"{name} ({BY_NAME[name].key}), " for name in names if BY_NAME[name].offered(selection)]
    return "".join(usable) + "or " * bool(usable)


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
        return f"They have cover. Enter fires anyway; or {_options(selection, 'aim', 'suppress')}get round it."
    return "Enter fires. m changes the mode: more bullets hit harder, but run out."
