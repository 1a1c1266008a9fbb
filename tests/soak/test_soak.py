"""A short, seeded part of the soak."""

import pytest
from arena import only

from gunfight.engine.state.events import Harmed
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import builtin_rules, load_rules, with_settings
from gunfight.files.content.scenarios import load_scenario
from gunfight.match.match import Match
from gunfight.rules.registry import BASES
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


TACTICS = [
    *(f"{name}.enabled=true" for name in ("suppression", "ricochet", "overwatch", "smoke", "light_cover", "first_aid")),
    *(f"suppression.{key}=true" for key in ("lingers", "pins", "takes_action", "spares_cover", "spares_aim")),
    *("overwatch.follows_aim=true", "ricochet.within_feet=30", "ricochet.down_halves=true", "objective.hold=4"),
    "ricochet.pins_at=10",
]


@pytest.mark.parametrize("rules", BASES)
def test_any_ruleset_stays_sound_with_the_default_games_systems_switched_on(rules):
    settings = TACTICS + ["turns.keeps_aim=true"] * (rules != "d20")  # Nobody can aim under d20.
    deployed = deploy(load_scenario("crossroads"), with_settings(load_rules(rules), settings))
    match, _ = fights.checked(Match.start(deployed, 1, ["veteran", "greedy"], watch=True))
    assert only(Harmed, match.events())
