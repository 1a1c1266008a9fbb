"""Driving the real screens through Pilot."""

from contextlib import asynccontextmanager

from gunfight.files.preferences import Preferences
from gunfight.match.match import Match
from gunfight.tui.app import GunfightApp
from gunfight.tui.battle.screen import BattleScreen


class Player:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def battle(self):
        return next((screen for screen in reversed(self.app.screen_stack) if isinstance(screen, BattleScreen)), None)

    @property
    def match(self):
        return self.battle.seat.match

    @property
    def desk(self):
        return self.battle.seat.desk

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def click(self, x, y):
        await self.pilot.click(offset=(x, y))
        await self.settle()

    async def settle(self):
        await self.pilot.pause()
        while self.app.screen is self.battle and self.battle.pace.busy and not self.battle.leaving:
            await self.pilot.pause(0.01)
        await self.pilot.pause()

    async def point_at(self, cell):
        (x, y), (to_x, to_y) = self.desk.cursor, cell
        await self.press(*"l" * (to_x - x), *"h" * (x - to_x), *"j" * (to_y - y), *"k" * (y - to_y))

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
