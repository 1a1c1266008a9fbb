"""How `elite` chooses where to start."""

from itertools import combinations
from pathlib import Path

import pytest
from screens import playing

from gunfight.engine.queries.fighters import standing
from gunfight.engine.state.commands import EndTurn, Place
from gunfight.engine.state.components import Placing, Position
from gunfight.files.content.deployment import deploy
from gunfight.files.content.maps import load_map
from gunfight.files.content.scenarios import scenario_from
from gunfight.files.content.skirmish import skirmish
from gunfight.files.saves.format import read_save, write_save
from gunfight.grid.lines import steps_apart
from gunfight.match.match import HUMAN, Match

FIELD = """
11..............22
1...............2.
..................
..................
..................
..................
"""


def field(gun="smg", rules="dcc", may_place=True, **scenario):
    sides = [{"placing": may_place, "fighter": [{"level": 3, "weapons": [gun]}] * 3}] * 2
    table = {"rules": rules, "map": {"grid": FIELD}, "side": sides}
    return deploy(scenario_from(table | scenario, Path("field.toml")))


def starts(match):
    """Where the second side is, once it has chosen."""
    while match.saved.fight.world.all(Placing):
        match.play(match.think())
    world = match.saved.fight.world
    return [world.get(fighter, Position) for fighter in standing(world, 1)]


def as_written(deployment):
    return [recruit.position for recruit in deployment.lineup.squads[1].recruits]


def test_it_starts_too_far_apart_for_one_burst_to_catch_two():
    chosen = starts(Match.seated(field(), 1, ["greedy", "elite"]))
    assert all(steps_apart(one.cell, other.cell) > 1 for one, other in combinations(chosen, 2))


@pytest.mark.parametrize(
    ("level", "scenario"), [("veteran", {}), ("elite", {"may_place": False}), ("elite", {"placing": False})]
)
def test_a_lower_level_or_a_side_that_may_not_choose_starts_as_written(level, scenario):
    deployment = field(**scenario)
    assert starts(Match.seated(deployment, 1, ["greedy", level])) == as_written(deployment)


@pytest.mark.parametrize(("opening", "chooses"), [("normal", True), ("surprise", False)])
def test_it_chooses_in_a_skirmish_unless_that_opens_with_a_surprise(opening, chooses):
    deployment = deploy(skirmish(load_map("crossroads"), opening=opening))
    assert (starts(Match.seated(deployment, 1, ["greedy", "elite"])) != as_written(deployment)) is chooses


def test_it_learns_nothing_of_where_a_person_chose_to_start_nor_they_of_it():
    chosen = []
    for cell in (0, 0), (2, 3):
        match = Match.seated(field(), 1, [HUMAN, "elite"])
        assert not match.view(0).enemies
        match.play(Place(2, cell))
        match.play(EndTurn(2))
        chosen.append(starts(match))
    assert chosen[0] == chosen[1] != as_written(field())


def test_it_goes_on_from_a_save_and_can_say_why(tmp_path):
    match = Match.seated(field(), 1, ["greedy", "elite:no-aim"])
    match.play(match.think())
    reasons = match.last_reasons()
    write_save(tmp_path / "placing.json", match.saved)
    assert starts(Match(read_save(tmp_path / "placing.json"))) == (chosen := starts(match))
    told = [line.rpartition(": ")[0].partition(" at ")[2] for line in reasons[1::2]]
    assert told == [f"{at.cell[0]},{at.cell[1]}{', down' * at.down}" for at in chosen]


def test_a_swordsman_who_stands_in_its_zone_is_no_trouble():
    sides = [{"fighter": [{"at": [14, 0], "weapons": ["sword"]}]}, {"placing": True, "fighter": [{}]}]
    (chosen,) = starts(Match.seated(field(rules="d20", side=sides), 1, ["greedy", "elite"]))
    assert steps_apart(chosen.cell, (14, 0)) > 1


@pytest.mark.parametrize("players", [(HUMAN, "elite"), ("elite", HUMAN)])
async def test_on_screen_the_fight_begins_once_both_have_chosen(players):
    match = Match.seated(field("holdout", "standard"), 1, players)
    async with playing(match) as player:
        await player.press("e")
        assert (match.round, match.awaits_human) == (1, True)
