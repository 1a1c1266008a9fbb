"""A short, seeded part of the soak."""

import pytest

from gunfight.files.content.house_rules import builtin_rules
from soak import fights, inputs


@pytest.mark.parametrize("rules", builtin_rules())
@pytest.mark.parametrize("run", range(3))
def test_every_command_leaves_a_sound_world_and_a_log_that_adds_up(rules, run):
    scenario, _, levels = fights.setting(seed := fights.IN_A_ROW * (3 * builtin_rules().index(rules) + run))
    match, commands = fights.fight(seed, scenario, rules, ["random", levels[1]])
    assert match.ending
    assert commands


@pytest.mark.parametrize("start", inputs.STARTS)
async def test_no_input_crashes_a_screen(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert await inputs.fumble(start, seed=1, most=40)
