"""Driving the real screens through Pilot."""

from contextlib import asynccontextmanager
from unittest.mock import patch

from rich.cells import cell_len
from textual.events import Paste

from gunfight.engine.state.components import Placing
from gunfight.files.preferences import Preferences
from gunfight.match.match import Match
from gunfight.tui.app import GunfightApp
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.menus.doors import DoorsScreen
from gunfight.tui.parts.fields import FormField
from gunfight.tui.parts.widgets import Button

_ANSWERS = {
    "I have the keyboard": "y",
    "fire anyway": "y",
    "how will you draw": "1",
    "are you ready?": "enter",
    "Enter go on": "enter",
    "draw the curtain": "enter",
}


class Player:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def battle(self):
        return next((screen for screen in reversed(self.app.screen_stack) if isinstance(screen, BattleScreen)), None)

    @property
    def match(self):
        return self.battle.client.match

    @property
    def selection(self):
        return self.battle.client.selection

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)  # This has already waited for the key to be handled.
            await self._wait_while_busy()

    async def click(self, x, y):
        await self.pilot.click(offset=(x, y))
        await self.settle()

    async def settle(self):
        await self.pilot.pause()
        await self._wait_while_busy()

    async def _wait_while_busy(self):
        while self.app.screen is self.battle and self.battle.pace.busy and not self.battle.turns.leaving:
            await self.pilot.pause(0.01)
        await self.pilot.pause()

    async def point_at(self, cell):
        (x, y), (to_x, to_y) = self.selection.cursor, cell
        await self.press(*"l" * (to_x - x), *"h" * (x - to_x), *"j" * (to_y - y), *"k" * (y - to_y))

    async def until(self, words):
        for _ in range(3000):
            if words in await self.text():
                return
            await self.pilot.pause(0.01)
        raise AssertionError(f"never saw {words!r} in\n{await self.text()}")

    def field(self, label):
        return next(field for field in self.app.screen.query(FormField) if field.label == label and field.display)

    async def go_to(self, label):
        """Put the focus on that field or button."""
        buttons = [button for button in self.app.screen.query(Button) if button.label == label]
        self.app.screen.set_focus(buttons[0] if buttons else self.field(label).control)
        await self.settle()

    async def choose(self, label):
        """A line of a menu, or a button."""
        if isinstance(screen := self.app.screen, DoorsScreen):
            screen.list.highlighted = screen.list.get_option_index(label)
        else:
            await self.go_to(label)
        await self.press("enter")

    async def set(self, label, value):
        self.field(label).choose(value)
        await self.settle()

    async def paste(self, text):
        self.app.post_message(Paste(text))
        await self.settle()

    async def search(self, words):
        await self.press("/")
        await self.paste(words)

    async def click_on(self, words):
        lines = (await self.text()).splitlines()
        found = [(y, line) for y, line in enumerate(lines) if words in line]
        assert found, "\n".join(lines)
        y, line = found[0]
        await self.click(cell_len(line[: line.index(words)]), y)

    # Textual sleeps 20 ms several times for each key. This looks at the screen before every key, so it can do without.
    @patch.multiple("textual._wait", SLEEP_GRANULARITY=0.002, SLEEP_IDLE=0.0005)
    async def play_to_the_end(self):
        """By the keys that the screen offers: fire if there is a shot, and otherwise close on the middle."""
        for _ in range(600):
            text = await self.text()
            if "Who hit whom" in text or "p replay" in text:
                return
            if answer := next((key for words, key in _ANSWERS.items() if words in text), None):
                await self.press(answer)
            elif self.app.screen is self.battle:
                await self._take_a_turn()
        raise AssertionError(f"the fight did not end:\n{text}")

    async def _take_a_turn(self):
        selection = self.selection
        fighter, board = selection.fighter, selection.view.world.board
        if selection.view.world.all(Placing):
            await self.press("e")
            return
        await self.press("tab")
        if "Enter fire" in await self.text():
            await self.press("enter")
            return
        if "r reload" in await self.text():
            await self.press("r")
        elif not selection.view.enemies:
            selection.point_at(next(iter(board.marked("*")), (board.width // 2, board.height // 2)))
            await self.press("enter")
        if self.app.screen is self.battle and self.selection.fighter == fighter and not self.battle.turns.leaving:
            await self.press("e")

    async def text(self):
        await self.pilot.pause()
        return "\n".join(strip.text for strip in self.strips())

    async def words(self, widget):
        """What one widget shows, with its lines run together."""
        await self.pilot.pause()
        region = widget.scrollable_content_region
        lines = (strip.crop(region.x, region.right).text for strip in self.strips()[region.y : region.bottom])
        return " ".join(" ".join(lines).split())

    def strips(self):
        return self.app.screen._compositor.render_strips()


@asynccontextmanager
async def playing(fight=None, size=(80, 24), *, animation=False, ascii_only=False, seed=0, ai="veteran"):
    match = fight if fight is None or isinstance(fight, Match) else Match.start(fight, seed, [ai])
    preferences = Preferences(animation="normal" if animation else "off")
    app = GunfightApp(preferences, match and (lambda: BattleScreen(match)), ascii_only=ascii_only)
    async with app.run_test(size=size) as pilot:
        player = Player(app, pilot)
        await player.settle()
        await pilot.pause()
        yield player
