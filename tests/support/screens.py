"""Driving the real screens through Pilot."""

from contextlib import asynccontextmanager

from gunfight.engine.state.components import Placing
from gunfight.files.preferences import Preferences
from gunfight.match.match import Match
from gunfight.tui.app import GunfightApp
from gunfight.tui.battle.screen import BattleScreen

_ANSWERS = {
    "I have the keyboard": "y",
    "fire anyway": "y",
    "how will you draw": "1",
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

    async def go_to(self, label):
        form = self.app.screen
        labels = [item.label for item in form.items()]
        await self.press(*["down"] * ((labels.index(label) - form.at) % len(labels)))
        return form

    async def choose(self, label):
        await self.go_to(label)
        await self.press("enter")

    async def set(self, label, value):
        form = await self.go_to(label)
        options, now = form.current.options, form.values[form.current.name]
        away = options.index(value) - options.index(now)
        await self.press(*["right"] * away, *["left"] * -away)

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
