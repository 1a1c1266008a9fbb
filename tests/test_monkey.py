"""Random keys, clicks and resizes. GUNFIGHT_SOAK multiplies how many runs there are."""

import os
import random

import pytest
from playing import deployed
from screens import playing

from gunfight.files.draft import Draft
from gunfight.files.house_rules import builtin_rules
from gunfight.match.match import HUMAN, Match
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.editor.screen import Editor
from gunfight.tui.lab.house_rules import HouseRulesForm
from gunfight.tui.lab.range_form import RangeForm
from gunfight.tui.menus.skirmish import SkirmishForm

MOVES = ["up", "down", "left", "right", "enter", "tab", "space"]
KEYS = [*MOVES * 5, "escape", "backspace", *"abcdefgimnoprsuvwxyz12345678DEHKLRSUP!?+-[]"]
SIZES = (1, 1), (30, 8), (80, 24), (80, 24), (80, 24), (120, 36)

STARTS = {
    "referee": lambda rules, seed: BattleScreen(Match.refereed(deployed("market-day", rules), seed)),
    "hot-seat": lambda rules, seed: BattleScreen(Match.seated(deployed("high-noon", rules), seed, [HUMAN] * 2)),
    "editor": lambda rules, seed: Editor(Draft.named("the-witness") if seed % 2 else Draft()),
    "range": lambda rules, seed: RangeForm(),
    "house rules": lambda rules, seed: HouseRulesForm(),
    "skirmish": lambda rules, seed: SkirmishForm(),
}


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("seed", range(int(os.environ.get("GUNFIGHT_SOAK", "1"))))
async def test_no_input_crashes_a_screen(start, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chance = random.Random(f"{start} {seed}")
    async with playing() as player:
        app, pilot = player.app, player.pilot
        await app.push_screen(STARTS[start](chance.choice(builtin_rules()), seed))
        for _ in range(60):
            luck = chance.random()
            if luck < 0.03:
                await pilot.resize_terminal(*chance.choice(SIZES))
            elif luck < 0.1:
                await pilot.click(offset=(chance.randrange(app.size.width), chance.randrange(app.size.height)))
            else:
                await pilot.press(chance.choice(KEYS))
            if app.return_code is not None:
                break
        assert app.return_code in (None, 0)
