"""The battle's controls. Its bindings, footer, help and command palette are all made from this one table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from gunfight.engine.state.commands import ActionKind, Illegal, Shape
from gunfight.grid.terrain import Cell
from gunfight.match.rule_reload import reload_rules
from gunfight.tui.battle import offers
from gunfight.tui.battle.control import Control, Link
from gunfight.tui.battle.field_screen import ZOOM_CONTROLS
from gunfight.tui.battle.hints import nowhere_to_go
from gunfight.tui.battle.selection import Choice, Selection
from gunfight.tui.parts.shell import shell_of

if TYPE_CHECKING:
    from gunfight.tui.battle.screen import BattleScreen

Battle: TypeAlias = "BattleScreen"
_Test: TypeAlias = Callable[[Battle], bool]


# Handlers that take more than a line


def _go(battle: Battle) -> None:
    selection = battle.selection
    if battle.coach and (battle.coach.finished or battle.client.match.ending):
        battle.next_lesson(battle.coach)
    elif battle.tools and battle.tools.carried is not None:
        battle.tools.put_down()
    elif battle.client.match.ending or selection.is_duel:
        battle.turn_opened()
    elif selection.preview is None and selection.cursor == selection.here.cell:
        raise Illegal(nowhere_to_go(selection, battle.keys))
    else:
        battle.orders.give(selection.obvious())


def _back(battle: Battle) -> None:
    if battle.tools and battle.tools.carried is not None:
        battle.tools.carried = None
    else:
        battle.selection.back()


def _undo(battle: Battle) -> None:
    if battle.tools:
        battle.tools.step_back()
    else:
        battle.client.undo()


def _pause(battle: Battle) -> None:
    if battle.client.match.humans:
        battle.pace.hurry.set()
    else:
        battle.pace.toggle_pause()


def _reload_the_rules(battle: Battle) -> None:
    reload_rules(battle.client.match)
    battle.turns.carry_on()


def _open_the_tools(battle: Battle) -> None:
    if not battle.tools:
        raise Illegal("This fight has no referee. Start one from the Lab, or with 'play --referee'.")
    battle.tools.open()


# When a control is listed, and what the footer calls it


def _always(battle: Battle) -> bool:
    return True


def _is_played(battle: Battle) -> bool:
    return bool(battle.client.match.humans)


def _is_watched(battle: Battle) -> bool:
    return not battle.client.match.humans


def _is_choosing(battle: Battle) -> bool:
    return battle.selection.fighter is not None and not battle.selection.is_duel


def _rules_have(system: str) -> _Test:
    return lambda battle: _is_played(battle) and getattr(battle.selection.view.rules.shared, system).enabled


def _while_choosing(label: str, test: Callable[[Selection], bool] = lambda selection: True) -> Callable[[Battle], str]:
    return lambda battle: label if _is_choosing(battle) and test(battle.selection) else ""


def _while_waiting(label: str) -> Callable[[Battle], str]:
    return lambda battle: "" if _is_choosing(battle) else label


def _stance_label(battle: Battle) -> str:
    can_change = _is_choosing(battle) and offers.is_legal(Selection.change_stance, battle.selection)
    return ("up" if battle.selection.here.down else "down") if can_change else ""


def _end_label(battle: Battle) -> str:
    return ("begin the fight" if battle.selection.is_placing else "end") if _is_choosing(battle) else ""


def _pause_label(battle: Battle) -> str:
    is_running = _is_watched(battle) and not battle.client.match.ending
    return ("go on" if battle.pace.paused else "pause") if is_running else ""


# Kinds of control


def _cursor(name: str, keys: str, step: Cell, help_text: str) -> Control[Battle]:
    return Control(f"cursor.{name}", keys, help_text, lambda battle: battle.selection.nudge(step))


def _choice(
    name: str,
    keys: str,
    help_text: str,
    choose: Callable[[Selection], Choice],
    offer: Callable[[Battle], str] = lambda battle: "",
    applies: _Test = _is_played,
) -> Control[Battle]:
    """One that works on the selection, and gives whatever command comes of that."""

    def handler(battle: Battle) -> None:
        battle.orders.give(choose(battle.selection))

    return Control(f"battle.{name}", keys, help_text, handler, offer, applies)


def _attack(name: str, keys: str, help_text: str, shape: Shape, applies: _Test = _is_played) -> Control[Battle]:
    offer = _while_choosing(name.replace("-", " "), partial(offers.can_ready, shape))
    return _choice(name, keys, help_text, lambda selection: selection.arm(shape), offer, applies)


def _action(name: str, keys: str, help_text: str, kind: ActionKind, *, takes: bool = False) -> Control[Battle]:
    """Whatever action of this kind the ruleset has."""

    def choose(selection: Selection) -> Choice:
        return selection.act(kind, takes=takes)

    def offer(battle: Battle) -> str:
        if not _is_choosing(battle) or not offers.is_legal(choose, battle.selection):
            return ""
        if kind not in (ActionKind.DEFEND, ActionKind.OTHER):
            return name.replace("-", " ")
        # These differ so much between rulesets that each goes by its own name.
        usable = [action.name for action in battle.selection.actions(kind) if not action.refusal]
        return usable[0] if len(usable) == 1 else name

    def applies(battle: Battle) -> bool:
        possible = offers.possible_actions(battle.selection.view) if _is_played(battle) else []
        return any(action.kind is kind and bool(action.takes) == takes for action in possible)

    return _choice(name, keys, help_text, choose, offer, applies)


# fmt: off
_CONTROLS: tuple[Control[Battle], ...] = (
    _cursor("left", "left,h", (-1, 0), "move the cursor left"),
    _cursor("right", "right,l", (1, 0), "move the cursor right"),
    _cursor("up", "up,k", (0, -1), "move the cursor up"),
    _cursor("down", "down,j", (0, 1), "move the cursor down"),
    _cursor("far-left", "shift+left", (-5, 0), "five cells left"),
    _cursor("far-right", "shift+right", (5, 0), "five cells right"),
    _cursor("far-up", "shift+up", (0, -5), "five cells up"),
    _cursor("far-down", "shift+down", (0, 5), "five cells down"),

    Control("battle.go", "enter", "walk there, fire at that enemy, patch up that friend, or open that door",
            _go, lambda battle: offers.verb(battle.selection)),
    Control("battle.back", "escape", "go back to the fighter",
            _back, _while_choosing("back", offers.is_armed), _is_played),
    _choice("target", "tab", "next target, or bleeding friend",
            Selection.next_target, _while_choosing("target", offers.has_targets), _always),
    _choice("previous-target", "shift+tab", "previous target",
            lambda selection: selection.next_target(-1), applies=_always),
    _choice("mode", "m", "next fire mode", Selection.next_mode, _while_choosing("mode", offers.has_modes)),
    Control("battle.undo", "u", "undo, back to the last roll or sighting",
            _undo, lambda battle: "undo" * battle.client.match.can_undo, _is_played),
    _choice("fewer-shots", "-,[", "fewer shots", lambda selection: selection.more_shots(-1)),
    replace(_choice("more-shots", "+,],=", "more shots", lambda selection: selection.more_shots(1),
                    _while_choosing("shots", offers.has_counts)), opposite="fewer-shots"),

    _action("aim", "a", "aim at the enemy under the cursor, for next turn", ActionKind.AIM),
    _action("clear", "x", "fix a jammed or dropped gun", ActionKind.CLEAR),
    _action("reload", "r", "reload", ActionKind.RELOAD),
    _attack("suppress", "s", "suppress: show the cone, then fire it", Shape.CONE, _rules_have("suppression")),
    _choice("overwatch", "o", "overwatch: fire at the first enemy who moves in sight",
            Selection.watch, _while_choosing("overwatch", offers.can_watch), _rules_have("overwatch")),
    _choice("smoke", "t", "smoke: show the cloud, then throw",
            Selection.arm_smoke, _while_choosing("smoke", offers.can_ready_smoke), _rules_have("smoke")),
    _choice("stance", "d", "go down, or get up", Selection.change_stance, _stance_label),
    _choice("next", "n", "next fighter",
            Selection.next_fighter, _while_choosing("next", lambda selection: len(selection.view.ready) > 1)),
    _attack("grenade", "g", "grenade: show the blast, then throw", Shape.THROW),
    _action("run", "R", "run: a second move instead of an action", ActionKind.RUN),
    _action("defend", "D", "start or stop defending", ActionKind.DEFEND),
    _action("pick-up", "p", "pick up a fallen fighter's gun", ActionKind.SWITCH, takes=True),
    _action("special", "S", "a special action of these rules; the bottom line names it", ActionKind.OTHER),
    _choice("door", "c", "close or open the door beside the fighter",
            Selection.door, _while_choosing("door", offers.can_work_a_door)),
    _attack("fire-at", "f", "fire at the cursor's cell: a room, a thin wall, a drum", Shape.SHOT),
    _action("split", "V", "split a volley: declare its size, then share it out among targets", ActionKind.SPLIT),
    _action("weapon", "w", "draw the next gun", ActionKind.SWITCH),
    replace(_choice("end", "e", "end this fighter's turn; while placing, begin the fight",
                    Selection.end_turn, _end_label), kept_in_view=True),
    _choice("end-all", "E", "end the turn of everyone on your side", Selection.end_every_turn),

    Control("battle.pause", "space", "pause, or go on", _pause, _pause_label, _is_watched, any_time=True),
    Control("battle.hint", "i", "a hint: this fighter's best options, as the AI sees them",
            lambda battle: battle.pages.hint(), applies=_is_played),
    Control("battle.why", "y", "why the AI did what it just did",
            lambda battle: battle.pages.reasons(), applies=_is_watched, any_time=True),
    Control("battle.overlay", "v", "overlays: range, cover, danger",
            lambda battle: battle.client.next_overlay(), lambda battle: "overlay", any_time=True),
    *ZOOM_CONTROLS,
    Control("battle.log", "L", "open the log, with its dice and rules",
            lambda battle: battle.pages.log(), lambda battle: "log", any_time=True),
    Control("battle.book", "b", "the rule book", lambda battle: battle.pages.book(), any_time=True),
    Control("battle.house-rules", "H", "read the house-rules file again, and play on under it", _reload_the_rules),
    Control("battle.referee", "!", "the referee's tools", _open_the_tools, applies=lambda battle: bool(battle.tools)),
    Control("battle.save", "K", "keep a named save of this fight", lambda battle: battle.pages.save()),
    Control("battle.menu", "M", "back to the menu; the fight is kept",
            lambda battle: shell_of(battle).back_to_the_menu(), _while_waiting("menu"), any_time=True),
    Control("battle.commands", ":", "every command, by name", lambda battle: battle.pages.palette(),
            _while_choosing("more", lambda selection: not selection.is_placing), kept_in_view=True),
    Control("battle.help", "?", "help", lambda battle: battle.pages.help(), any_time=True),
    Control("battle.quit", "q", "quit; the fight is kept",
            lambda battle: battle.app.exit(), _while_waiting("quit"), any_time=True),
)
# fmt: on
CONTROLS = {control.name: control for control in _CONTROLS}

LINKS: dict[str, Link[Battle]] = {
    "mode": Link(lambda battle, name: battle.selection.set_mode(name)),
    "count": Link(lambda battle, shots: battle.selection.set_shots(int(shots))),
    "fighter": Link(lambda battle, fighter: battle.selection.go_to(int(fighter))),
    "line": Link(lambda battle, line: battle.pages.log(int(line)), like="log"),
    "book": Link(lambda battle, rule: battle.pages.book(rule), like="book"),
}
