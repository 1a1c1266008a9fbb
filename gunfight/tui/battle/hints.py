"""One line of advice, chosen by what is on the screen. It names each key as the player has it."""

import re
from collections.abc import Iterable
from typing import Any

from gunfight.data.names import counted
from gunfight.engine.queries.aiming import aim_is_held, aiming_at, holding_aim_on
from gunfight.engine.queries.fighters import fighter_at, is_pinned, sees
from gunfight.engine.queries.first_aid import bleeding, rounds_to_live
from gunfight.engine.queries.melee import provoked_by_walking
from gunfight.engine.queries.smoke import smoke_left
from gunfight.engine.ruleset.protocol import can_fire
from gunfight.engine.state.commands import REAL_RISK, ActionKind, Shape
from gunfight.engine.state.components import Identity, Placing, Position, Turn
from gunfight.tui.battle import offers
from gunfight.tui.battle.control import Control, KeyNames
from gunfight.tui.battle.field.traces import Traces
from gunfight.tui.battle.previews import Aid, Finish, Smoke, Try, Walk
from gunfight.tui.battle.selection import Selection
from gunfight.tui.battle.threats import threats_on

_ARROWS = ("←", "↑", "↓", "→"), ("Left", "Up", "Down", "Right")
_PLACE_IT = "Move the cursor to where it should go. {back} goes back."


def worded(template: str, keys: KeyNames) -> str:
    """With a key in place of each control that is named in braces, and the cursor's four for `{arrows}`."""
    arrows = tuple(keys[name] for name in ("left", "up", "down", "right"))
    return template.format(**keys, arrows="the arrows" if arrows in _ARROWS else " ".join(arrows))


def with_own_keys(briefing: str, controls: Iterable[Control[Any]], keys: KeyNames) -> str:
    """A briefing names a usual key in brackets, as in "cross under smoke (t)"."""
    if "(" not in briefing:
        return briefing
    own = {control.keys.partition(",")[0]: keys[control.name] for control in controls}
    return re.sub(r"(?<=\w \()\S(?=\))", lambda usual: own.get(usual[0], usual[0]), briefing)


def nowhere_to_go(selection: Selection, keys: KeyNames) -> str:
    if selection.is_placing:
        return worded("Move the cursor to where this fighter should start, or press {end} to begin the fight.", keys)
    return worded("Move the cursor to where you want to walk, or press {target} for a target.", keys)


def prompt(selection: Selection, keys: KeyNames) -> str:
    """What is said even with hints off, since the keys mean something unusual or a life hangs on it."""
    if selection.fighter is None or selection.is_duel:
        return ""
    world, preview, go = selection.view.world, selection.preview, keys["go"]
    if selection.is_placing:
        if all(fighter_at(world, cell) is not None for cell in world.get(selection.view.side, Placing).zone):
            return f"There is no other ground to start on: {go} swaps two. Press {keys['end']} to begin."
        return f"Choose where to start: {go} places on blue ground. Press {keys['end']} to begin."
    if is_pinned(world, selection.fighter):
        choices = f"{go} stays down." if isinstance(preview, Finish) else f"{go} crawls, and {keys['end']} stays down."
        return f"Pinned: this fighter can only crawl. {choices}"
    if isinstance(preview, Finish):
        return f"All have walked. {go} {'sets overwatch and ' * (preview.verb == 'all watch')}ends the turn."
    fallen = sorted(bleeding(world, selection.view.side), key=lambda friend: rounds_to_live(world, friend))
    if fallen and preview is None and world.get(selection.fighter, Turn).actions:
        name, left = world.get(fallen[0], Identity).name, counted(rounds_to_live(world, fallen[0]), "round")
        return f"{name} has {left} to live. {keys['previous-target']} finds them, and {go} goes to help."
    return ""


def hint(selection: Selection, keys: KeyNames, traces: Traces | None = None) -> str:
    """For a first fight."""
    if selection.fighter is None or selection.is_duel:
        return ""
    has_traces = bool(traces and (traces.strides or traces.attacks))
    return prompt(selection, keys) or worded(_about_the_preview(selection) or _in_general(selection, has_traces), keys)


def _about_the_preview(selection: Selection) -> str:
    view, actor = selection.view, selection.actor
    has_an_action = view.world.get(actor, Turn).actions
    match preview := selection.preview:
        case Try() if has_an_action:
            return _about_the_shot(selection, preview)
        case Smoke() if not preview.cloud:
            return _PLACE_IT
        case Smoke():
            return "Put the cloud between you and them. {go} throws, and {back} goes back."
        case Aid() if preview.refusal and preview.walk:
            return "{go} walks toward them."
        case Aid() if preview.refusal:
            return "Another fighter may be able to: {next} picks the next."
        case Aid():
            return "{go} goes to them and patches them up. That ends this fighter's turn."
        case Walk() if provoked_by_walking(view.rules, view.world, actor, preview.path):
            return "Walking away gives them a free blow. A single straight step does not."
        case Walk() if threats_on(view, actor, preview.path):
            others = _options(smoke=offers.can_ready_smoke(selection), suppress=offers.can_ready(Shape.CONE, selection))
            return f"This walk draws fire at the !!. You could {others}go round."
        case Walk() if preview.beyond and not view.enemies:
            return "{go} sets off. The cursor stays here, so {go} again brings the next one."
        case Walk() if not has_an_action:
            return "{go} walks there."
    return ""


def _in_general(selection: Selection, has_traces: bool) -> str:
    view, turn = selection.view, selection.view.world.get(selection.actor, Turn)
    if not turn.actions:
        return "The action is spent. " + ("Move, or press" if turn.inches else "Press") + " {end} to end their turn."
    held = selection.combatant.arms.held
    if held.fault and not view.rules.capacity(held):
        return "The weapon was dropped. {clear} readies it again."
    if not can_fire(view.rules, selection.combatant):
        mends = "{clear} clears the fault" if selection.actions(ActionKind.CLEAR) else "{reload} reloads"
        return "This gun cannot fire. " + mends + ", and {weapon} draws another."
    if isinstance(selection.preview, Walk):
        return "{go} walks there. Move first, then fire. Each ◑ on the map is cover."
    if advice := _about_held_aim(selection):
        return advice
    if aiming_at(view.world, selection.actor) and not aim_is_held(view.rules):
        return "An enemy is aiming at this fighter. Fire first, or go down behind cover."
    if any(sees(view.world, selection.here, view.world.get(enemy, Position)) for enemy in view.enemies):
        if has_traces:
            return "→ and ∗ mark their last moves and shots. Press {target} to see your odds."
        return "An enemy is in sight. Press {target} to see the odds, or move for a better shot."
    if selection.here.down:
        return "Down behind low cover is hidden, both ways. Press {stance} to get up."
    if turn.walked:
        watch = "{overwatch} watches for an enemy, " if view.rules.shared.overwatch.enabled else ""
        return "No target from here: " + watch + "{stance} gets down, {end} ends this turn."
    return "Move the cursor with {arrows} or the mouse. Blue ground is within a move."


def _about_held_aim(selection: Selection) -> str:
    view, world, actor = selection.view, selection.view.world, selection.actor
    friends = [friend for friend in view.ready if friend != actor]
    if aimers := holding_aim_on(view.rules, world, actor):
        down = Position(selection.here.cell, down=True)
        if not any(sees(world, world.get(aimer, Position), down) for aimer in aimers):
            return "Aimed at! Press {stance} to go down out of sight. Moving or acting draws the shot."
        if any(world.get(friend, Turn).actions for friend in friends):
            return "Aimed at, with no cover. A friend ({next}) may still break the aim."
        return "Aimed at, with no cover. The shot will come, whatever this fighter does."
    if any(holding_aim_on(view.rules, world, friend) for friend in friends):
        answer = "Smoke ({smoke}) on the line" if smoke_left(view.rules, world, actor) else "Pinning the aimer"
        return f"A friend is aimed at. {answer} could spare them the shot."
    return ""


def _options(**usable: bool) -> str:
    """Those of these controls that work just now, as "aim ({aim}), suppress ({suppress}), or "."""
    named = [f"{name} ({{{name}}}), " for name, works in usable.items() if works]
    return "".join(named) + "or " * bool(named)


def _about_the_shot(selection: Selection, shot: Try) -> str:
    if selection.armed and selection.cursor == selection.here.cell:
        return _PLACE_IT
    if not shot.forecast:
        return "That attack cannot be made. {back} goes back, and {target} tries another target."
    if shot.forecast.endangers(REAL_RISK):
        return "A bystander is at risk (!). Another mode ({mode}) or another angle may be safer."
    if shot.mode.shape in (Shape.CONE, Shape.THROW) or selection.armed:
        return "Move the cursor to place it. {go} does it, and {back} goes back."
    if shot.mode.shape is Shape.MELEE:
        return "{go} strikes." + (" {mode} changes the weapon." if shot.mode.label else "")
    modifiers = (modifier for roll in shot.forecast.headline.rolls for modifier in roll.modifiers + roll.defenses)
    if any("cover" in modifier.name for modifier in modifiers):
        others = _options(aim=offers.can_aim(selection), suppress=offers.can_ready(Shape.CONE, selection))
        return "They have cover. {go} fires anyway; or " + others + "get round it."
    return "{go} fires. {mode} changes the mode: more bullets hit harder, but run out."
