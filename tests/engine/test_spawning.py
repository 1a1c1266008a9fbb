"""Cones of fire and damaged obstacles are entities, whose ids come and go among those of the fighters."""

import pytest
from arena import armed, deployment

from gunfight.data.record import replace
from gunfight.engine import rulings
from gunfight.engine.queries.fighters import fighter_at, standing
from gunfight.engine.state.commands import Attack, EndTurn, Move
from gunfight.engine.state.components import Cone, Identity, Obstacle, Position, Turn
from gunfight.files.saves.format import read_save, write_save
from gunfight.match.match import Match
from gunfight.match.replay import Replay, transcript

FIELD = "A.........Z ........... ........... B.+........ ..........."
DOOR, FREE = (2, 3), (0, 4)
TOUGH = {"d20": {"hp": 500}}


class Table:
    """A refereed fight in which B has shot the door, and A has then laid a cone."""

    def __init__(self):
        settings = ["suppression.enabled=true", "suppression.lingers=true", "objects.hardness=0"]
        self.deployment = deployment(FIELD, "d20", settings, A=armed("assault-rifle"), B=armed("pistol"), Z=TOUGH)
        self.match = Match.refereed(self.deployment, 1)
        self.a, self.b, self.z = (fighter for fighter, _ in self.world.all(Identity))
        self.shoot_the_door_until(lambda: self.world.all(Obstacle))
        self.give_turn(self.a)
        self.match.play(Attack(self.a, "suppress", (10, 0)))
        ((self.obstacle, _),), ((self.cone, _),) = self.world.all(Obstacle), self.world.all(Cone)

    @property
    def world(self):
        return self.match.saved.fight.world

    def give_turn(self, fighter):
        self.match.rule(lambda fight: rulings.give_turn(fight, fighter))

    def shoot_the_door_until(self, done):
        arms = self.deployment.lineup.squads[0].recruits[1].arms
        for _ in range(100):
            self.match.rule(lambda fight: rulings.rearm(fight, self.b, arms))
            self.give_turn(self.b)
            self.match.play(Attack(self.b, "single", DOOR))
            if done():
                return
        raise AssertionError("a hundred shots at the door were not enough")

    def add_a_fighter(self):
        recruit = replace(self.deployment.lineup.squads[0].recruits[1], name="New", position=Position(FREE))
        self.match.rule(lambda fight: rulings.add(fight, 0, recruit))
        return fighter_at(self.world, FREE)

    def kinds_of(self, entity):
        return {kind for kind in self.world.tables if self.world.find(entity, kind) is not None}


@pytest.fixture
def table():
    return Table()


def test_each_is_an_entity_of_its_own_and_no_fighter(table):
    assert table.z < table.obstacle < table.cone
    assert (table.kinds_of(table.obstacle), table.kinds_of(table.cone)) == ({Obstacle}, {Cone})
    assert table.world.get(table.cone, Cone).owner == table.a
    assert list(standing(table.world, 0)) == [table.a, table.b]


def test_a_second_hit_adds_to_the_same_obstacle_and_breaking_it_leaves_nothing(table):
    first = table.world.get(table.obstacle, Obstacle)
    table.shoot_the_door_until(lambda: table.world.find(table.obstacle, Obstacle) != first)
    ((entity, second),) = table.world.all(Obstacle)
    assert entity == table.obstacle
    assert second.damage > first.damage
    table.shoot_the_door_until(lambda: not table.world.all(Obstacle))
    assert table.world.board[DOOR].name != "closed door"
    assert table.kinds_of(table.obstacle) == set()


def test_a_fighter_added_after_them_outlasts_both_and_takes_turns(table):
    new = table.add_a_fighter()
    kinds = table.kinds_of(new)
    assert new > table.cone
    assert not kinds & {Cone, Obstacle}
    table.give_turn(table.a)
    assert not table.world.all(Cone)
    table.shoot_the_door_until(lambda: not table.world.all(Obstacle))
    assert table.kinds_of(new) >= kinds
    for _ in range(8):
        if not table.world.find(new, Turn):
            table.match.play(EndTurn(table.match.view(table.match.acting).ready[0]))
    table.match.play(Move(new, (1, 4)))
    assert "New moves to 1,4." in transcript(table.match.saved)


def test_a_fighter_who_gets_the_id_of_a_lifted_cone_inherits_nothing(table):
    table.give_turn(table.a)
    assert table.add_a_fighter() == table.cone
    assert Cone not in table.kinds_of(table.cone)
    replayed = Replay(table.match.saved).worlds
    assert replayed[-1] == table.world
    assert any(world.find(table.cone, Cone) for world in replayed)
    assert not any(world.find(table.cone, Cone) and world.find(table.cone, Identity) for world in replayed)


def test_undo_keeps_them_and_the_added_fighter(table):
    new = table.add_a_fighter()
    table.give_turn(new)
    before = table.world.copy()
    table.match.play(Move(new, (1, 4)))
    assert table.match.undo() == new
    assert table.world == before
    assert (table.kinds_of(table.obstacle), table.kinds_of(table.cone)) == ({Obstacle}, {Cone})


def test_a_save_and_its_replay_hold_them_as_they_come_and_go(table, tmp_path):
    worlds = {}

    def save_and_load():
        worlds[len(table.match.saved.moments) - 1] = table.world.copy()
        write_save(tmp_path / "save.json", table.match.saved)
        before, table.match = table.world, Match(read_save(tmp_path / "save.json"))
        assert table.world == before

    save_and_load()
    assert table.add_a_fighter() == table.cone + 1
    save_and_load()
    table.give_turn(table.a)
    table.shoot_the_door_until(lambda: not table.world.all(Obstacle))
    save_and_load()
    replayed = Replay(table.match.saved).worlds
    assert {moment: replayed[moment] for moment in worlds} == worlds
    assert [(len(world.all(Cone)), len(world.all(Obstacle))) for world in worlds.values()] == [(1, 1), (1, 1), (0, 0)]


def test_rewinding_to_before_them_takes_them_away(table):
    table.add_a_fighter()
    table.match.rewind(0)
    assert [table.kinds_of(entity) for entity in (table.obstacle, table.cone, table.cone + 1)] == [set()] * 3
    assert table.add_a_fighter() == table.z + 1
