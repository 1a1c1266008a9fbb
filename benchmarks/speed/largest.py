"""The largest map with the most fighters, on the real screen: the player passes, and a veteran plays against them."""

import asyncio
from time import perf_counter

from measuring import slow_end, town, watching_memory
from terminal import cost_of_key, running
from textual.events import Key

from gunfight.files.content.fighters import MOST_FIGHTERS
from gunfight.files.content.maps import MOST_CELLS_A_SIDE
from gunfight.files.preferences import Preferences
from gunfight.match.match import Match
from gunfight.tui.app import GunfightApp
from gunfight.tui.battle.screen import BattleScreen

ROUNDS = 6
TICK = 0.02


async def measure():
    started = perf_counter()
    match = Match.start(town(MOST_CELLS_A_SIDE, MOST_CELLS_A_SIDE, MOST_FIGHTERS // 2), 0)
    screen = BattleScreen(match)
    moves, turns, stalls = [], [], []
    async with running(app := GunfightApp(Preferences(animation="off"), lambda: screen), (120, 36)) as pilot:
        await pilot.pause()
        opening = perf_counter() - started
        for _ in range(ROUNDS):
            started = perf_counter()
            while True:
                asleep = perf_counter()
                await asyncio.sleep(TICK)
                stalls.append(perf_counter() - asleep - TICK)
                if not screen.pace.busy:
                    break
            turns.append(perf_counter() - started)
            await asyncio.sleep(1)
            moves += [await cost_of_key(app, key) for key in ("right", "down", "left", "up") * 3]
            app.post_message(Key("E", "E"))
    return opening, slow_end(moves), max(turns), max(stalls)


def rows():
    with watching_memory() as memory:
        opening, move, turn, stall = asyncio.run(measure())
    size = f"{MOST_FIGHTERS} fighters on {MOST_CELLS_A_SIDE}x{MOST_CELLS_A_SIDE}"
    yield f"{size}: making the map and opening the fight", f"{opening:.1f} s", "", ""
    yield "There, a cursor move at the 95th percentile", f"{move:.0f} ms", "", ""
    yield f"There, the AI's longest turn in {ROUNDS} rounds", f"{turn:.0f} s", "", ""
    yield "There, the longest that the screen did not answer", f"{1000 * stall:.0f} ms", "", ""
    yield "There, memory", f"{max(memory):.0f} MB", "", ""
