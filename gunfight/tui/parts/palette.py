"""The command palette: any entry can be found by typing a few of its letters."""

from collections.abc import Callable

from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from gunfight.tui.parts.drawn_screen import STYLESHEET

Entry = tuple[str, str, Callable[[], None]]
"""Its key, if it has one; what it does; and how to do it."""


class Palette(CommandPalette):
    CSS_PATH = STYLESHEET


def palette_of(entries: list[Entry]) -> CommandPalette:
    room = max((len(key) for key, _, _ in entries), default=0)

    def shown(key: str, title: str) -> Content:
        return Content.assemble((f"{key:>{room}}  ", "bold $accent"), title)

    class Entries(Provider):
        async def discover(self) -> Hits:
            for key, title, run in entries:
                yield DiscoveryHit(shown(key, title), run, text=title)

        async def search(self, query: str) -> Hits:
            matcher = self.matcher(query)
            for key, title, run in entries:
                if score := matcher.match(title):
                    yield Hit(score, shown(key, title), run, text=title)

    return Palette([Entries], placeholder="Type a command")
