"""The replay's controls."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from gunfight.tui.battle.control import Control, Link
from gunfight.tui.battle.field_screen import ZOOM_CONTROLS

if TYPE_CHECKING:
    from gunfight.tui.battle.replay_screen import ReplayScreen

Viewer: TypeAlias = "ReplayScreen"


def _control(
    name: str, keys: str, help_text: str, handler: Callable[[Viewer], object], label: str = "", opposite: str = ""
) -> Control[Viewer]:
    return Control(f"replay.{name}", keys, help_text, handler, lambda viewer: label, opposite=opposite)


def _seek(ninths: int, keys: str, place: str) -> Control[Viewer]:
    def handler(viewer: Viewer) -> None:
        viewer.replay.seek(len(viewer.replay.worlds) * ninths // 9)

    return _control(f"seek-{ninths}", keys, f"go to {place}", handler)


_CONTROLS: tuple[Control[Viewer], ...] = (
    _control("step-back", "left,h", "one command back", lambda viewer: viewer.replay.step(-1)),
    _control("step", "right,l,enter", "one command on", lambda viewer: viewer.advance(once=True), "step", "step-back"),
    _control("round-back", "up,k", "one round back", lambda viewer: viewer.replay.skip_round(-1)),
    _control("round", "down,j", "one round on", lambda viewer: viewer.replay.skip_round(1), "round", "round-back"),
    replace(_control("play", "space", "play, or stop", lambda viewer: viewer.play_or_stop(), "play"), any_time=True),
    _control("view", "v", "show everything, or what one side saw", lambda viewer: viewer.change_eyes(), "view"),
    _control("why", "y", "why the AI gave the last command", lambda viewer: viewer.open_reasons(), "why"),
    _control("export", "t", "write the log to a file", lambda viewer: viewer.export(), "export"),
    _control("log", "L", "open the log, with its dice and rules", lambda viewer: viewer.open_log(), "log"),
    *ZOOM_CONTROLS,
    _seek(0, "home,0", "the start"),
    *(_seek(ninths, str(ninths), f"{ninths}/9 of the way") for ninths in range(1, 9)),
    _seek(9, "end,9", "the end"),
    _control("commands", ":", "every command, by name", lambda viewer: viewer.open_palette()),
    Control("battle.help", "?", "help", lambda viewer: viewer.open_help()),
    replace(
        _control("back", "escape,m", "leave the replay", lambda viewer: viewer.dismiss(), "back"), kept_in_view=True
    ),
    _control("quit", "q", "quit", lambda viewer: viewer.app.exit()),
)
CONTROLS = {control.name: control for control in _CONTROLS}

LINKS: dict[str, Link[Viewer]] = {
    "line": Link(lambda viewer, line: viewer.open_log(int(line))),
    "seek": Link(lambda viewer, moment: viewer.replay.seek(int(moment))),
    "fighter": Link(lambda viewer, fighter: viewer.selection.go_to(int(fighter))),
}
