"""The battle's keys. The footer, the help and the command palette are all made from this one table."""

from collections.abc import Callable

from gunfight.data.record import Record
from gunfight.engine.choices import refusal
from gunfight.engine.commands import Command, Illegal
from gunfight.engine.offers import Action, ActionKind, Shape
from gunfight.tui.battle.desk import Desk
from gunfight.tui.battle.previews import Try

Use = Callable[[Desk], Command | list[Action] | None]
"""It gives a command, or actions to choose from, or changes only the desk."""


class Control(Record):
    name: str
    keys: tuple[str, ...]
    """As Textual names them, or as typed. The first is the one shown."""
    help: str
    use: Use | None = None
    """Left out for those that the screen itself handles."""
    offered: Callable[[Desk], bool] = lambda desk: False
    """Whether the footer shows it just now."""

    @property
    def key(self) -> str:
        return {"enter": "Enter", "tab": "Tab", "escape": "Esc", "space": "Space"}.get(self.keys[0], self.keys[0])


def _legal(make: Use) -> Callable[[Desk], bool]:
    def offered(desk: Desk) -> bool:
        try:
            command = make(desk)
        except Illegal:
            return False
        return isinstance(command, list) or (command is not None and not refusal(desk.view, command))

    return offered


def _command(name: str, key: str, help_text: str, make: Use) -> Control:
    return Control(name, (key,), help_text, make, _legal(make))


def _mark(name: str, key: str, help_text: str, shape: Shape) -> Control:
    def offered(desk: Desk) -> bool:
        mode = desk.mode_shaped(shape)
        showing = isinstance(desk.preview, Try) and desk.preview.mode == mode
        return mode is not None and mode.shape is shape and not mode.refusal and not showing

    return Control(name, (key,), help_text, lambda desk: desk.arm(shape), offered)


def _door(desk: Desk) -> Command:
    if door := desk.door():
        return door
    raise Illegal("There is no door next to this fighter.")


def _counts(desk: Desk) -> bool:
    return isinstance(desk.preview, Try) and desk.preview.mode.most > 1


def _modes(desk: Desk) -> bool:
    return isinstance(desk.preview, Try) and sum(not mode.refusal for mode in desk.direct_modes) > 1


CONTROLS = (
    Control("go", ("enter",), "walk there, fire at that enemy, or open that door", Desk.obvious),
    Control("back", ("escape",), "go back to the fighter", Desk.back, lambda desk: bool(desk.armed)),
    Control("target", ("tab",), "next target", Desk.next_target, lambda desk: bool(desk.view.enemies)),
    Control("previous target", ("shift+tab",), "", lambda desk: desk.next_target(-1)),
    Control("mode", ("m",), "next fire mode", Desk.next_mode, _modes),
    Control("shots", ("-", "["), "fewer shots", lambda desk: desk.more_shots(-1), _counts),
    Control("more shots", ("+", "]", "="), "more shots", lambda desk: desk.more_shots(1)),
    _command("aim", "a", "aim at the enemy under the cursor, for next turn", lambda desk: desk.act(ActionKind.AIM)),
    _command("clear", "x", "fix a jammed or dropped gun", lambda desk: desk.act(ActionKind.CLEAR)),
    _command("reload", "r", "reload", lambda desk: desk.act(ActionKind.RELOAD)),
    _mark("suppress", "s", "suppress: show the cone, then fire it; m changes its width", Shape.CONE),
    _command("overwatch", "o", "overwatch: fire at the first enemy who moves in sight", Desk.watch),
    _command("down", "d", "go down, or get up", Desk.change_stance),
    Control("next", ("n",), "next fighter", Desk.next_fighter, lambda desk: len(desk.view.ready) > 1),
    _mark("grenade", "g", "grenade: show the blast, then throw", Shape.THROW),
    _command("run", "R", "run: a second move instead of an action", lambda desk: desk.act(ActionKind.RUN)),
    _command("dodge", "D", "start or stop dodging", lambda desk: desk.act(ActionKind.DEFEND)),
    _command("pick up", "p", "pick up a fallen fighter's gun", lambda desk: desk.act(ActionKind.SWITCH, takes=True)),
    _command("silencer", "S", "fit or remove a silencer", lambda desk: desk.act(ActionKind.OTHER)),
    _command("door", "c", "close or open the door beside the fighter", _door),
    _mark("fire at", "f", "fire at the cursor's cell: a hard room, a thin wall, a drum", Shape.SHOT),
    _command("weapon", "w", "draw the next gun", lambda desk: desk.act(ActionKind.SWITCH)),
    Control("end", ("e",), "end this fighter's turn", Desk.end_turn),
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
