"""A short, seeded part of the soak."""

import pytest
from arena import only

from gunfight.engine.state.events import Harmed
from gunfight.files.content.house_rules import builtin_rules
from soak import fights, inputs


@pytest.mark.parametrize("rules", builtin_rules())
def test_every_command_leaves_a_sound_world_and_a_log_that_adds_up(rules):
    wounds = 0
    for run in range(3):
        scenario, _, levels = fights.setting(seed := fights.IN_A_ROW * (3 * builtin_rules().index(rules) + run))
        match, commands = fights.fight(seed, scenario, rules, ["random", levels[1]])
        assert match.ending
        assert commands
        wounds += len(only(Harmed, match.events()))
    assert wounds >= 3, "too few for the log to have anything to add up"


@pytest.mark.parametrize("start", inputs.STARTS)
async def test_no_input_crashes_a_screen(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert await inputs.fumble(start, seed=1, most=40)
