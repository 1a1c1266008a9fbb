"""Driving the real screens through Pilot."""

from contextlib import asynccontextmanager

from gunfight.files.preferences import Preferences
from gunfight.match.autosave import Autosave
from gunfight.match.match import Match
from gunfight.tui.app import GunfightApp


class Player:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot
        self.battle = app.screen
        self.match, self.desk = self.battle.seat.match, self.battle.seat.desk

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def click(self, x, y):
        await self.pilot.click(offset=(x, y))
        await self.settle()

    async def settle(self):
        await self.pilot.pause()
        while self.battle.pace.busy and self.app.screen is self.battle:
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
async def playing(fight, size=(80, 24), *, animation=False, ascii_only=False, seed=0, ai="veteran"):
    match = fight if isinstance(fight, Match) else Match.start(fight, seed, [ai])
    app = GunfightApp(match, Autosave(), Preferences(animation=animation), ascii_only=ascii_only)
    async with app.run_test(size=size) as pilot:
        player = Player(app, pilot)
        await player.settle()
        await pilot.pause()
        yield player
