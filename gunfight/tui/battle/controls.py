"""The battle's keys. The footer, the help and the command palette are all made from this one table."""

from collections.abc import Callable

from gunfight.data.record import Record, replace
from gunfight.engine.queries.first_aid import bleeding
from gunfight.engine.queries.legality import refusal
from gunfight.engine.ruleset.offers import Action
from gunfight.engine.state.commands import ActionKind, Command, Illegal, Shape, ThrowSmoke
from gunfight.tui.battle.previews import Try
from gunfight.tui.battle.selection import Selection

Use = Callable[[Selection], Command | tuple[Command, ...] | list[Action] | None]
"""It gives a command, or several to play in turn, or actions to choose from, or changes only the desk."""


class Control(Record):
    name: str
    keys: tuple[str, ...]
    """As Textual names them, or as typed. The first is the one shown."""
    help: str
    use: Use | None = None
    """Left out for those that the screen itself handles."""
    offered: Callable[[Selection], bool] = lambda selection: False
    """Whether the footer shows it just now."""
    label: Callable[[Selection], str] = lambda selection: ""
    """What the footer calls it, where that is not its name."""

    @property
    def key(self) -> str:
        return {"enter": "Enter", "tab": "Tab", "escape": "Esc", "space": "Space"}.get(self.keys[0], self.keys[0])


def _legal(make: Use) -> Callable[[Selection], bool]:
    def offered(selection: Selection) -> bool:
        try:
            command = make(selection)
        except Illegal:
            return False
        return isinstance(command, list | tuple) or (command is not None and not refusal(selection.view, command))

    return offered


def _command(name: str, key: str, help_text: str, make: Use) -> Control:
    return Control(name, (key,), help_text, make, _legal(make))


def _own_action(name: str, key: str, help_text: str, kind: ActionKind) -> Control:
    """A key for whatever action of this kind the ruleset offers. The footer shows the ruleset's name for it."""

    def label(selection: Selection) -> str:
        usable = [action.name for action in selection.actions(kind) if not action.refusal]
        return usable[0] if len(usable) == 1 else name

    return replace(_command(name, key, help_text, lambda selection: selection.act(kind)), label=label)


def _mark(name: str, key: str, help_text: str, shape: Shape) -> Control:
    def offered(selection: Selection) -> bool:
        mode = selection.mode_shaped(shape)
        showing = isinstance(selection.preview, Try) and selection.preview.mode == mode
        usable = mode is not None and mode.shape is shape and not mode.refusal
        return usable and not showing and not selection.is_placing

    return Control(name, (key,), help_text, lambda selection: selection.arm(shape), offered)


def _door(selection: Selection) -> Command:
    if door := selection.door():
        return door
    raise Illegal("There is no door next to this fighter.")


def _has_smoke(selection: Selection) -> bool:
    return not selection.holds_smoke and not refusal(selection.view, ThrowSmoke(selection.actor, selection.here.cell))


def _is_armed(selection: Selection) -> bool:
    return bool(selection.armed) or selection.holds_smoke


def _has_targets(selection: Selection) -> bool:
    view = selection.view
    return bool(view.enemies or bleeding(view.world, view.side)) and not selection.is_placing


def _counts(selection: Selection) -> bool:
    return isinstance(selection.preview, Try) and selection.preview.mode.most > 1


def _modes(selection: Selection) -> bool:
    return isinstance(selection.preview, Try) and sum(not mode.refusal for mode in selection.direct_modes) > 1


CONTROLS = (
    Control(
        "go", ("enter",), "walk there, fire at that enemy, patch up that friend, or open that door", Selection.obvious
    ),
    Control("back", ("escape",), "go back to the fighter", Selection.back, _is_armed),
    Control("target", ("tab",), "next target, or bleeding friend", Selection.next_target, _has_targets),
    Control("previous target", ("shift+tab",), "", lambda selection: selection.next_target(-1)),
    Control("mode", ("m",), "next fire mode", Selection.next_mode, _modes),
    Control("shots", ("-", "["), "fewer shots", lambda selection: selection.more_shots(-1), _counts),
    Control("more shots", ("+", "]", "="), "more shots", lambda selection: selection.more_shots(1)),
    _command(
        "aim", "a", "aim at the enemy under the cursor, for next turn", lambda selection: selection.act(ActionKind.AIM)
    ),
    _command("clear", "x", "fix a jammed or dropped gun", lambda selection: selection.act(ActionKind.CLEAR)),
    _command("reload", "r", "reload", lambda selection: selection.act(ActionKind.RELOAD)),
    _mark("suppress", "s", "suppress: show the cone, then fire it; m changes its width", Shape.CONE),
    _command("overwatch", "o", "overwatch: fire at the first enemy who moves in sight", Selection.watch),
    Control("smoke", ("t",), "smoke: show the cloud, then throw", Selection.arm_smoke, _has_smoke),
    _command("down", "d", "go down, or get up", Selection.change_stance),
    Control("next", ("n",), "next fighter", Selection.next_fighter, lambda selection: len(selection.view.ready) > 1),
    _mark("grenade", "g", "grenade: show the blast, then throw", Shape.THROW),
    _command("run", "R", "run: a second move instead of an action", lambda selection: selection.act(ActionKind.RUN)),
    _own_action("defend", "D", "start or stop defending, under rules that have a defense", ActionKind.DEFEND),
    _command(
        "pick up", "p", "pick up a fallen fighter's gun", lambda selection: selection.act(ActionKind.SWITCH, takes=True)
    ),
    _own_action("special", "S", "a special action of these rules; the bottom line names it", ActionKind.OTHER),
    _command("door", "c", "close or open the door beside the fighter", _door),
    _mark("fire at", "f", "fire at the cursor's cell: a hard room, a thin wall, a drum", Shape.SHOT),
    _command("weapon", "w", "draw the next gun", lambda selection: selection.act(ActionKind.SWITCH)),
    Control("end", ("e",), "end this fighter's turn; while placing, begin the fight", Selection.end_turn),
    Control("end all", ("E",), "end the turn of everyone on your side"),
    Control("undo", ("u",), "undo, back to the last roll or sighting"),
    Control("idea", ("i",), "a hint: this fighter's best options, as the AI sees them"),
    Control("why", ("y",), "while watching: why the AI did what it just did"),
    Control("overlay", ("v",), "overlays: range, cover, danger"),
    Control("log", ("L",), "open the log, with its dice and rules"),
    Control("book", ("b",), "the rule book"),
    Control("pause", ("space",), "pause a fight that you are watching"),
    Control("house rules", ("H",), "read the house-rules file again, and play on under it"),
    Control("referee", ("!",), "the referee's tools, in a refereed fight"),
    Control("save", ("K",), "keep a named save of this fight"),
    Control("menu", ("M",), "back to the menu; the fight is kept"),
    Control("commands", (":",), "every command, by name"),
    Control("help", ("?",), "help"),
    Control("quit", ("q",), "quit; the fight is kept"),
)

BY_NAME = {control.name: control for control in CONTROLS}
BY_KEY = {key: control for control in CONTROLS for key in control.keys}
