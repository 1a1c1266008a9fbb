"""Draws the README's picture from the real game. Run with `python docs/make_screenshot.py`."""

import asyncio
import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from gunfight.engine.queries.best_shot import best_shot
from gunfight.files.content.deployment import deploy
from gunfight.files.content.scenarios import load_scenario
from gunfight.files.preferences import Preferences
from gunfight.match.match import Match
from gunfight.tui.app import GunfightApp
from gunfight.tui.battle.screen import BattleScreen


def a_good_moment() -> Match:
    """The AI plays both sides until the player has a shot to take."""
    match = Match.start(deploy(load_scenario("crossroads")), seed=2)
    while not match.ending:
        view = match.view(match.acting)
        if match.awaits_human and view.world.clock.round > 2 and best_shot(view, view.ready[0], view.enemies):
            break
        match.play(match.think())
    return match


async def main() -> None:
    app = GunfightApp(Preferences(animation="off", hints=False), lambda: BattleScreen(a_good_moment()))
    async with app.run_test(size=(90, 26)) as pilot:
        await pilot.pause(0.5)
        await pilot.press("tab")
        await pilot.pause()
        # Without its web fonts, the picture fetches nothing.
        picture = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)
    Path(__file__).with_name("screenshot.svg").write_text(picture, "utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["GUNFIGHT_HOME"] = home
        asyncio.run(main())
