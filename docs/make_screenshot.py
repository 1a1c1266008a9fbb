"""Draws the README's picture from the real game. Run with `python docs/make_screenshot.py`."""

import asyncio
import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from gunfight.engine.state.commands import Act, Attack, EndTurn, Move, Watch
from gunfight.engine.state.components import Identity, Wounds
from gunfight.files.content.deployment import deploy
from gunfight.files.content.scenarios import scenario_from
from gunfight.files.preferences import Preferences
from gunfight.match.match import HUMAN, Match
from gunfight.tui.app import GunfightApp
from gunfight.tui.battle.screen import BattleScreen

SIZE = 141, 46
SQUADS = {
    "Deputies": [
        ("Ruth", "medic", "assault-rifle", [7, 3]),
        ("Mabel", "marksman", "rifle", [10, 0]),
        ("Otis", "raider", "smg", [10, 7]),
        ("Dale", "gunner", "machine-gun", [10, 15]),
    ],
    "Gang": [
        ("Vesper", "marksman", "rifle", [23, 1]),
        ("Cricket", "raider", "smg", [15, 8]),
        ("Tiny", "gunner", "machine-gun", [19, 15]),
        ("Lookout", "scout", "shotgun", [13, 11]),
    ],
}
WOUNDS = {"Vesper": 13, "Otis": 6, "Cricket": 4}
A_HIT = {0: 19}
"""The first die of a command shows 19."""


def a_good_moment() -> Match:
    """Both sides are played by hand, so the picture does not change with the AI."""
    sides = [
        {
            "name": side,
            "fighter": [dict(name=n, role=role, weapons=[gun], at=at, level=3) for n, role, gun, at in squad],
        }
        for side, squad in SQUADS.items()
    ]
    table = {"name": "Crossroads", "map": "crossroads", "placing": False, "side": sides}
    match = Match.seated(deploy(scenario_from(table, Path("picture"))), 2, [HUMAN, "idle"])
    who = {identity.name: fighter for fighter, identity in match.saved.fight.world.all(Identity)}
    for name, taken in WOUNDS.items():
        match.saved.fight.world.put(who[name], Wounds(taken))
    while match.awaits_human:
        match.play(EndTurn(match.view(match.acting).ready[0]))
    match.play(Move(who["Vesper"], (18, 3)))
    match.play(Attack(who["Vesper"], "single", (10, 0)), A_HIT)
    match.play(Act(who["Cricket"], "aim", who["Otis"]))
    match.play(Attack(who["Tiny"], "suppress", (10, 15)))
    match.play(Watch(who["Lookout"], "single"))
    match.play_out()
    return match


async def main() -> None:
    app = GunfightApp(Preferences(animation="off", hints=False), lambda: BattleScreen(a_good_moment()))
    async with app.run_test(size=SIZE) as pilot:
        await pilot.pause(0.5)
        await pilot.press("tab", "m")
        await pilot.pause()
        # Without its web fonts, the picture fetches nothing.
        picture = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)
    Path(__file__).with_name("screenshot.svg").write_text(picture, "utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["GUNFIGHT_HOME"] = home
        asyncio.run(main())
