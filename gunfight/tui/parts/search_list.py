"""A list that is narrowed by typing."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.widgets.option_list import Option

from gunfight.data.record import Record
from gunfight.tui.parts.text import Row, Span, fitted
from gunfight.tui.parts.widgets import Flow, Input, OptionList


class Entry(Record):
    name: str
    detail: str = ""
    """It is shown beside the name, as far as there is room."""
    more: str = ""
    """It is searched, but not shown."""
    ink: str = ""


def matching(entries: Sequence[Entry], search: str) -> list[int]:
    """The indexes of those that have every word. Those whose names are most like the search come first."""
    wanted = _plain(search)
    names = [_plain(entry.name) for entry in entries]
    texts = (_plain(f"{entry.name} {entry.detail} {entry.more}") for entry in entries)
    found = [index for index, text in enumerate(texts) if all(word in text for word in wanted.split())]
    return sorted(
        found,
        key=lambda index: (names[index] != wanted, not names[index].startswith(wanted), wanted not in names[index]),
    )


def _plain(text: str) -> str:
    return " ".join(text.casefold().replace("-", " ").replace("_", " ").replace(".", " ").split())


class _Options(OptionList):
    is_browsed = False

    def on_show(self, event: events.Show) -> None:  # type: ignore[override]
        """The cursor starts in the middle, so that what follows it shows too."""
        event.prevent_default()
        self.scroll_to(y=(self.highlighted or 0) - self.size.height // 2)

    def on_click(self, event: events.Click) -> None:
        clicked = event.style.meta.get("option")
        if self.is_browsed and clicked not in (None, self.highlighted):
            event.prevent_default()
            self.highlighted = clicked


class SearchList(Vertical):
    """The arrows move through the list even while the search is being typed."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move('cursor_up')", show=False),
        Binding("down", "move('cursor_down')", show=False),
        Binding("pageup", "move('page_up')", show=False),
        Binding("pagedown", "move('page_down')", show=False),
        Binding("slash", "search", "search", id="menu.search", show=False),
        Binding("escape", "stop_searching", "stop searching"),
    ]

    class Highlighted(Message):
        """The cursor is on another entry, or on none."""

    class Chosen(Message):
        """The entry under the cursor was clicked."""

    def __init__(
        self, entries: Sequence[Entry] = (), at: int | None = None, search: str = "", *, browsed: bool = False
    ) -> None:
        """In one that is `browsed`, the list itself takes the focus, and it takes a second click to choose."""
        super().__init__()
        self.box, self.options = Input(search, "/ to search" if browsed else "Search"), _Options()
        self.options.is_browsed = self.options.can_focus = browsed
        self._announced: int | None = None
        self.fill(entries, at)

    @property
    def index(self) -> int | None:
        """Of the entry under the cursor, among all the entries."""
        self._catch_up()
        return self._under_the_cursor

    @property
    def from_the_cursor(self) -> list[int]:
        """The indexes of the entry under the cursor, and of those below it."""
        return self._found[self.options.highlighted :]

    def compose(self) -> ComposeResult:
        yield from (self.box, self.options)

    def fill(self, entries: Sequence[Entry], at: int | None = None) -> None:
        """The cursor goes to that entry if the search finds it, or else to the first that it does find."""
        self.entries, self._searched = entries, self.box.value
        self._found = matching(entries, self._searched)
        names = max((cell_len(entry.name) for entry in entries), default=0)
        details = max((cell_len(entry.detail) for entry in entries), default=0)
        self.options.set_options(Option(Flow(partial(_line, entries[index], names, details))) for index in self._found)
        if self._found:
            self.options.highlighted = self._found.index(at) if at in self._found else 0
        elif entries:
            self.options.add_option(Option("Nothing matches.", disabled=True))
        self.options.refresh(layout=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "stop_searching" or (self.box.has_focus and self.options.can_focus)

    def action_search(self) -> None:
        self.screen.set_focus(self.box)

    def action_stop_searching(self) -> None:
        self.box.value = ""
        self.screen.set_focus(self.options)

    async def action_move(self, how: str) -> None:
        await self.options.run_action(how)

    def on_input_changed(self, message: Input.Changed) -> None:
        message.stop()
        self._catch_up()

    def on_option_list_option_highlighted(self, message: OptionList.OptionHighlighted) -> None:
        message.stop()
        if self._announced != self._under_the_cursor:
            self._announce()

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        message.stop()
        self.post_message(self.Chosen())

    def _catch_up(self) -> None:
        if self.box.value != self._searched:
            self.fill(self.entries, None if self.box.value else self._under_the_cursor)
            self._announce()

    def _announce(self) -> None:
        self._announced = self._under_the_cursor
        self.post_message(self.Highlighted())

    @property
    def _under_the_cursor(self) -> int | None:
        """With nothing found, the cursor can still get onto the line that says so."""
        at = self.options.highlighted
        return self._found[at] if self._found and at is not None else None


def _line(entry: Entry, names: int, details: int, width: int) -> list[Row]:
    """`names` and `details` are the widths of the longest of each."""
    if not entry.detail:
        return [[Span(fitted(entry.name, width), entry.ink)]]
    room = max(min(names, 2 * width // 3), width - details - 2)
    return [[Span(fitted(entry.name, room), entry.ink), Span(fitted(f"  {entry.detail}", width - room), "quiet")]]
