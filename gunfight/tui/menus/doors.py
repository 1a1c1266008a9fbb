"""A menu: a picture with its title, and a list of the screens that it leads to, each with a line about it."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center, Vertical
from textual.screen import Screen
from textual.widgets.option_list import Option

from gunfight.data.record import Record
from gunfight.tui.menus.title import title_picture
from gunfight.tui.parts.menu_screen import MenuScreen
from gunfight.tui.parts.preview import Preview
from gunfight.tui.parts.shell import shell_of
from gunfight.tui.parts.text import Row, Span, fitted
from gunfight.tui.parts.widgets import Flow, Label, OptionList

_NAME_WIDTH = 17


class Door(Record, gc=True):
    name: str
    about: str
    screen: Callable[[], Screen[None]] | None
    """The one that has none quits the game."""


class DoorsScreen(MenuScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "go", "open", id="menu.open"),
        Binding("tab", "step('cursor_down')", show=False),
        Binding("shift+tab", "step('cursor_up')", show=False),
    ]

    def __init__(self, title: str, motto: str) -> None:
        super().__init__(title)
        self._title, self._motto, self._picture = title, motto, Preview()
        self.list, self._doors = OptionList(id="doors"), list[Door]()
        self._offer()

    def doors(self) -> list[Door]:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield Vertical(self._picture, Label(self._motto, id="motto"), Center(self.list))

    def fill(self) -> None:
        self._offer()
        shell = shell_of(self)
        self._picture.depict(
            partial(title_picture, self._title, dark=shell.current_theme.dark, ascii_only=shell.is_ascii)
        )

    def show_note(self) -> None:
        """It takes room only when there is something wrong."""
        super().show_note()
        self.set_class(bool(self.trouble), "troubled")

    def on_option_list_option_selected(self) -> None:
        self.action_go()

    async def action_step(self, how: str) -> None:
        await self.list.run_action(how)

    def action_go(self) -> None:
        if screen := self._doors[self.list.highlighted or 0].screen:
            self.attempt_to_open(screen)
        else:
            self.app.exit()

    def _offer(self) -> None:
        """The cursor stays on its door, though others come and go."""
        doors, before = self.doors(), self.list.highlighted_option
        if (names := [door.name for door in doors]) != [door.name for door in self._doors]:
            self.list.set_options(Option(Flow(partial(_lines, door)), id=door.name) for door in doors)
            self.list.highlighted = names.index(before.id) if before and before.id in names else 0
        self._doors = doors


def _lines(door: Door, width: int) -> list[Row]:
    return [[Span(fitted(f" {door.name}", _NAME_WIDTH), "bright"), Span(door.about, "quiet")]]
