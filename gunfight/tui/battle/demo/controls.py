"""A demonstration's controls."""

from typing import TYPE_CHECKING, TypeAlias

from gunfight.tui.battle.control import Control, Link

if TYPE_CHECKING:
    from gunfight.tui.battle.demo.screen import DemoScreen

Demo: TypeAlias = "DemoScreen"


def _onward(demo: Demo) -> str:
    if demo.showing.is_over:
        return "finish"
    return "next scene" if demo.showing.ends_the_scene else "go on"


# fmt: off
_CONTROLS: tuple[Control[Demo], ...] = (
    Control("demo.next", "enter,right,space", "go on", lambda demo: demo.go_on(), _onward),
    Control("demo.previous", "left,backspace", "go back", lambda demo: demo.showing.go_back(), lambda demo: "back"),
    Control("demo.scenes", "s", "pick a scene", lambda demo: demo.ask_which_scene(), lambda demo: "scenes"),
    Control("demo.take-over", "t", "take over from here, as referee, with real dice",
            lambda demo: demo.take_over(), lambda demo: "take over"),
    Control("battle.log", "L", "open the log, with its dice and rules",
            lambda demo: demo.open_log(), lambda demo: "log"),
    Control("battle.book", "b", "the rule book", lambda demo: demo.open_book(), lambda demo: "book"),
    Control("battle.help", "?", "help", lambda demo: demo.open_help()),
    Control("demo.leave", "escape", "leave the demonstration",
            lambda demo: demo.dismiss(), lambda demo: "leave", kept_in_view=True),
    Control("demo.quit", "q", "quit", lambda demo: demo.app.exit()),
)
# fmt: on
CONTROLS = {control.name: control for control in _CONTROLS}

LINKS: dict[str, Link[Demo]] = {"book": Link(lambda demo, rule: demo.open_book(rule))}
