"""Which controls are of use: at this moment, for the footer and the hints, and in this fight at all, for the help."""

from collections.abc import Callable

from gunfight.data.record import replace
from gunfight.engine.queries.fighters import combatant_of, fighter_at
from gunfight.engine.queries.first_aid import bleeding
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.offers import Action, Loot
from gunfight.engine.state.commands import ActionKind, Illegal, Place, Shape, ThrowSmoke, WorkDoor
from gunfight.engine.state.components import Position
from gunfight.tui.battle.previews import Aid, Choose, Finish, Smoke, Try, Walk
from gunfight.tui.battle.selection import Choice, Selection

_VERBS = {Shape.SHOT: "fire", Shape.CONE: "suppress", Shape.THROW: "throw", Shape.MELEE: "strike"}


def verb(selection: Selection) -> str:
    """What going ahead would do."""
    match preview := selection.preview:
        case None if selection.is_duel:
            return "draw"
        case None if selection.view.world.clock.ending:
            return "report"
        case Walk():
            return "crawl" if selection.here.down else "walk"
        case Place() if not refusal(selection.view, preview):
            return "place" if fighter_at(selection.view.world, preview.to) is None else "swap"
        case Smoke() if preview.cloud:
            return "throw"
        case Aid() if preview.commands:
            return "go to them" if preview.refusal else "patch up"
        case Finish():
            return preview.verb
        case Try() if preview.forecast:
            return _VERBS[preview.mode.shape]
        case WorkDoor():
            return "open"
        case Choose():
            return "choose"
    return ""


def gist(selection: Selection) -> object:
    """All that the cursor and the mode can change about the offers below. Most moves change none of it."""
    if selection.fighter is None:
        return None
    preview, under = selection.preview, fighter_at(selection.view.world, selection.cursor)
    showing = preview.mode if isinstance(preview, Try) else None
    held = selection.armed, selection.holds_smoke, selection.mode, selection.direct_modes
    return verb(selection), under, showing, held


def is_legal(choose: Callable[[Selection], Choice], selection: Selection) -> bool:
    try:
        choice = choose(selection)
    except Illegal:
        return False
    return isinstance(choice, list | tuple) or (choice is not None and not refusal(selection.view, choice))


def can_aim(selection: Selection) -> bool:
    return is_legal(lambda chosen: chosen.act(ActionKind.AIM), selection)


def can_watch(selection: Selection) -> bool:
    return is_legal(Selection.watch, selection)


def can_ready(shape: Shape, selection: Selection) -> bool:
    """Whether there is an attack of this shape to show, which is not showing already."""
    mode = selection.mode_shaped(shape)
    showing = isinstance(selection.preview, Try) and selection.preview.mode == mode
    usable = mode is not None and mode.shape is shape and not mode.refusal
    return usable and not showing and not selection.is_placing


def can_ready_smoke(selection: Selection) -> bool:
    return not selection.holds_smoke and not refusal(selection.view, ThrowSmoke(selection.actor, selection.here.cell))


def can_work_a_door(selection: Selection) -> bool:
    return any(not refusal(selection.view, work) for work in selection.doors())


def is_armed(selection: Selection) -> bool:
    return bool(selection.armed) or selection.holds_smoke


def has_targets(selection: Selection) -> bool:
    view = selection.view
    return bool(view.enemies or bleeding(view.world, view.side)) and not selection.is_placing


def has_counts(selection: Selection) -> bool:
    return isinstance(selection.preview, Try) and selection.preview.mode.most > 1


def has_modes(selection: Selection) -> bool:
    return isinstance(selection.preview, Try) and sum(not mode.refusal for mode in selection.direct_modes) > 1


def possible_actions(view: View) -> list[Action]:
    """What the rules offer to anyone in view: as they are, and with a jammed gun and another at their feet."""
    actions: list[Action] = []
    for fighter, _ in view.world.all(Position):
        combatant = combatant_of(view.rules, view.world, fighter)
        gun = combatant.arms.held
        in_trouble = replace(combatant.holding(replace(gun, fault="jammed")), loot=(Loot(fighter, 0, gun),))
        actions += [*view.rules.actions(combatant), *view.rules.actions(in_trouble)]
    return actions
