"""The menu of guided demonstrations."""

from functools import partial
from typing import ClassVar

from textual.binding import BindingType

from gunfight.match.demos.script import demos
from gunfight.tui.battle.demo.screen import DemoScreen
from gunfight.tui.menus.doors import Door, DoorsScreen
from gunfight.tui.parts.bound_screen import BACK


class DemoMenu(DoorsScreen):
    BINDINGS: ClassVar[list[BindingType]] = [BACK]

    def __init__(self) -> None:
        super().__init__("The lab", "demonstrations: a ruleset in five minutes, each rule beside its dice")

    def doors(self) -> list[Door]:
        return [Door(demo.rules, demo.about, partial(DemoScreen, demo)) for demo in demos()]
