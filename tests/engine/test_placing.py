"""Choosing where to start."""

import pytest
from arena import deployment, only

from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Attack, EndTurn, Illegal, Move, Place, SetStance
from gunfight.engine.state.components import Placing, Position
from gunfight.files.saves.format import read_save, write_save
from gunfight.match.match import HUMAN, Match
from gunfight.match.replay import Replay

A, B, Z = 2, 3, 4
FIELD = "..A..........Z B............."


def placing(grid=FIELD, players=(HUMAN, "idle"), **scenario):
    return Match.seated(deployment(grid, scenario={"placing": True} | scenario), 1, players)


def zone(match):
    return match.view(match.acting).world.get(match.acting, Placing).zone


def where(match, fighter):
    return match.saved.fight.world.get(fighter, Position)


def test_fighters_are_placed_and_swapped_freely_and_nothing_is_rolled_until_the_side_is_ready():
    match = placing()
    for command in Place(A, (6, 0)), SetStance(A, True), Place(B, (6, 0)):
        match.play(command)
    assert (where(match, A), where(match, B)) == (Position((0, 1), down=True), Position((6, 0)))
    assert (match.round, match.saved.fight.dice.drawn) == (0, 0)
    match.play(EndTurn(A))
    assert match.round == 1
    match.play_out()
    with pytest.raises(Illegal, match="has begun"):
        match.play(Place(match.view(0).ready[0], (1, 0)))


@pytest.mark.parametrize("command", [Place(A, (7, 0)), Move(A, (3, 0)), Attack(A, "single", (13, 0))])
def test_nothing_else_can_be_done_and_the_zone_is_a_short_walk(command):
    with pytest.raises(Illegal):
        placing().play(command)


def test_the_zone_is_no_nearer_to_the_objective_and_not_through_a_wall():
    assert zone(placing(".#..A....*.Z")) == ((2, 0), (3, 0), (4, 0))


def test_a_person_chooses_only_in_a_fogged_fight_that_is_no_duel():
    wanted = deployment(FIELD, scenario={"placing": True})
    others = [placing(players=("idle", "idle")), placing(opening="duel"), placing(placing=False)]
    for match in *others, Match.refereed(wanted, 1):
        assert not match.saved.fight.world.all(Placing)
    assert placing(players=("idle", HUMAN)).acting == 1


def test_a_surprised_side_chooses_too_and_the_surprise_round_follows():
    match = placing(players=("veteran", HUMAN), opening="surprise")
    assert match.awaits_human
    match.play(EndTurn(Z))
    assert (match.round, match.acting, match.awaits_human) == (0, 0, False)


def test_trying_a_cell_shows_nobody_new_and_can_be_undone():
    match = placing("A....... ###.#### ###Z####")
    before = match.saved.fight.world.copy()
    assert not match.play(Place(A, (3, 0)))
    assert not match.view(0).enemies
    match.undo()
    assert match.saved.fight.world == before
    match.play(Place(A, (3, 0)))
    assert only(e.Sighted, e.perceived_by(0, match.play(EndTurn(A))))
    assert not match.can_undo


def test_the_enemy_learns_nothing_of_where_a_fighter_was_before_being_placed():
    match = placing("A......Z .#######")
    match.play(Place(A, (0, 1)))
    match.play(EndTurn(A))
    assert not match.view(1).knowledge.met


def test_the_zone_does_not_show_who_is_hiding_in_it_and_nobody_ends_up_sharing_a_cell():
    match = placing("A+Z.......")
    assert zone(match) == zone(placing("A+.......Z"))
    match.play(Place(A, (2, 0)))
    match.play(EndTurn(A))
    assert (where(match, A).cell, where(match, 3).cell) == ((3, 0), (2, 0))


def test_the_cell_of_someone_in_sight_cannot_be_chosen():
    with pytest.raises(Illegal, match="there already"):
        placing("A.Z").play(Place(A, (2, 0)))


def test_at_one_keyboard_the_second_side_learns_nothing_of_the_firsts_choice():
    views = []
    for commands in [], [Place(A, (4, 1)), SetStance(B, True)]:
        match = placing(players=(HUMAN, HUMAN))
        for command in *commands, EndTurn(A):
            match.play(command)
        assert (match.acting, match.has_secrets, match.can_undo) == (1, True, False)
        views.append((match.view(1).world, match.view(1).knowledge, match.events(1)))
    assert views[0] == views[1]
    match.play(EndTurn(Z))
    assert match.view(1).world.get(A, Position).cell == (4, 1)


def test_it_goes_on_from_a_save(tmp_path):
    match = placing()
    match.play(Place(A, (5, 1)))
    write_save(tmp_path / "placing.json", match.saved)
    resumed = Match(read_save(tmp_path / "placing.json"))
    assert zone(resumed) == zone(match)
    assert resumed.play(EndTurn(A)) == match.play(EndTurn(A))
    assert Replay(resumed.saved).worlds[-1] == match.saved.fight.world
