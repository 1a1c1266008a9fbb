"""Bleeding and first aid, over osr. A fighter has 11 hp, attack +2 and AC 10."""

import pytest
from arena import Arena, armed, deployment, only, with_goal

from gunfight.dice.source import SeededDice
from gunfight.engine import loop, rulings
from gunfight.engine.attack.tree import Drop
from gunfight.engine.queries.fighters import health_left
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Draw, EndTurn, Illegal, PatchUp
from gunfight.engine.state.components import BLEEDING, DEAD, FLED, OUT, Bleeding, Out, Position, Turn, Wounds
from gunfight.engine.systems.effects import resolve
from gunfight.files.content.house_rules import builtin_rules
from gunfight.lab.result import result_of
from gunfight.match.tally import tallies

AID = ["first_aid.enabled=true", "first_aid.rounds=2", "first_aid.fatal=4", "first_aid.hp=4"]
FIELD = "A....Z# .....Y#"
HIT = 19


def fallen(grid=FIELD, settings=(), damage=5, **more):
    """A has shot Z, who had 5 hp left."""
    arena = Arena(grid, settings=[*AID, *settings], A=armed("rifle"), **more)
    arena.world.put(arena.ids["Z"], Wounds(6))
    arena.attack("A", "Z", dice=[HIT, damage])
    return arena


def patched(*arguments, **more):
    arena = fallen(*arguments, **more)
    arena.until("Y")
    arena.patch("Y", "Z")
    return arena


@pytest.mark.parametrize(("damage", "how"), [(4, None), (5, BLEEDING), (8, BLEEDING), (9, DEAD)])
def test_one_who_falls_is_bleeding_unless_there_was_damage_to_spare(damage, how):
    assert fallen(damage=damage).out("Z") == how


def test_the_bleeding_die_when_their_rounds_have_ended_and_only_their_side_is_told():
    arena = fallen()
    for _ in range(3):
        assert arena.out("Z") == BLEEDING
        assert arena.view("Y").world.find(arena.ids["Z"], Bleeding)
        known = arena.view("A").world
        assert (known.get(arena.ids["Z"], Out).how, known.all(Bleeding)) == (OUT, [])
        arena.pass_to("A")
    assert (arena.out("Z"), arena.view("A").world.get(arena.ids["Z"], Out).how) == (DEAD, OUT)
    assert ["Nobody has reached Z in time." in arena.text(who) for who in "YA"] == [True, False]


def test_a_friend_brings_them_back_down_at_the_cost_of_their_action_and_move():
    arena = patched()
    assert (arena.get("Z", Position), arena.wounds("Z")) == (Position((5, 0), down=True), 7)
    assert (arena.get("Y", Turn).actions, arena.get("Y", Turn).inches) == (0, 0)
    assert arena.ids["Z"] in arena.view("A").enemies


def test_nobody_comes_back_with_more_than_they_began_with():
    assert patched(settings=["first_aid.hp=50"]).wounds("Z") == 0


def test_a_second_fall_is_death():
    arena = patched()
    arena.until("A")
    arena.attack("A", "Z", dice=[HIT, 4])
    assert arena.out("Z") == DEAD


@pytest.mark.parametrize(
    ("grid", "how", "helper", "said"),
    [("A....Z.Y", OUT, "Y", "next to them"), (FIELD, DEAD, "Y", "who is bleeding"), ("A...BZY", OUT, "B", "a friend")],
)
def test_it_takes_a_friend_at_arms_length_and_someone_alive(grid, how, helper, said):
    arena = Arena(grid, settings=AID)
    resolve(arena.fight, Drop(how), arena.ids["A"], arena.ids["Z"])
    arena.until(helper)
    with pytest.raises(Illegal, match=said):
        arena.patch(helper, "Z")


def test_it_cannot_follow_a_shot():
    arena = fallen()
    arena.until("Y")
    arena.attack("Y", "A", shots=1, dice=[2])
    with pytest.raises(Illegal, match="spent"):
        arena.patch("Y", "Z")


def test_someone_unseen_who_stands_over_them_is_found_and_not_shared_a_cell_with():
    arena = fallen("A....Z.Y B.......", ["smoke.enabled=true", "movement.reach_feet=10"])
    arena.until("B")
    arena.smoke("B", (5, 0))
    arena.move("B", (5, 0))
    arena.until("Y")
    assert not arena.view("Y").enemies
    arena.patch("Y", "Z")
    assert (arena.out("Z"), arena.view("Y").enemies) == (BLEEDING, [arena.ids["B"]])


def test_those_who_saw_the_fall_know_that_they_are_back_but_not_who_helped():
    arena = patched("A...xZ #####Y")
    view, friend = arena.view("A"), arena.ids["Z"]
    assert (view.world.find(friend, Out), view.contact(friend).position.cell) == (None, (5, 0))
    assert "Y" not in " ".join(arena.text("A")).split()


def test_a_civilian_does_not_bleed_and_nor_does_one_who_flees():
    arena = Arena("A..K..ZY", settings=AID)
    resolve(arena.fight, Drop(OUT), arena.ids["A"], arena.ids["K"])
    resolve(arena.fight, Drop(FLED), arena.ids["Z"], arena.ids["Z"])
    assert (arena.out("K"), arena.out("Z")) == (OUT, FLED)


def test_a_ward_is_lost_on_dying_and_not_on_falling():
    arena = fallen(scenario=with_goal(FIELD, {"protect": "Z"}, 1, A=armed("rifle")))
    for _ in range(3):
        assert not arena.world.clock.ending
        arena.pass_to("A")
    assert arena.world.clock.ending.cause == "ward lost"


def test_a_side_has_not_lasted_out_while_its_ward_lies_bleeding():
    arena = fallen(scenario=with_goal(FIELD, {"protect": "Z", "survive": 2}, 1, A=armed("rifle")))
    for _ in range(3):
        arena.pass_to("A")
    assert arena.world.clock.ending.cause == "ward lost"


def test_a_fall_tests_morale_once_however_often_that_fighter_falls():
    arena = Arena("A....Z. .....YW", settings=[*AID, "morale.enabled=true"], control="ai", Z={"osr": {"hp": 1}})
    assert len(only(e.CheckBegan, arena.attack("A", "Z", shots=1, dice=[HIT, 1, 1, 1, 1, 1]))) == 2
    arena.until("Y")
    arena.patch("Y", "Z")
    arena.until("A")
    assert not only(e.CheckBegan, arena.attack("A", "Z", shots=1, dice=[HIT, 1]))


def end_turns_until(fight, fighter):
    while not fight.world.find(fighter, Turn):
        loop.play(fight, EndTurn(fight.view(fight.world.clock.side).ready[0]))


@pytest.mark.parametrize("order", ["individual", "side", "shot-clock"])
def test_one_who_fell_in_a_duel_before_initiative_was_rolled_acts_from_the_round_after_being_patched_up(order):
    settings = [*AID, "first_aid.fatal=99", f"turns.order={order}", "turns.initiative=1d6"]
    lineup = deployment(FIELD, "osr", settings, {"opening": "duel"}, Z={"osr": {"hp": 1, "ac": -20}}).lineup
    fight, (rival, friend, helper) = loop.open_fight(lineup, SeededDice(1)), (2, 3, 4)
    loop.play(fight, Draw(rival))
    loop.play(fight, Draw(friend))
    end_turns_until(fight, helper)
    loop.play(fight, PatchUp(helper, friend))
    end_turns_until(fight, friend)
    assert fight.world.clock.round == 2


def test_the_referees_heal_stops_the_bleeding_and_gives_back_the_one_chance():
    arena = patched()
    rulings.heal(arena.fight, arena.ids["Z"])
    resolve(arena.fight, Drop(OUT), arena.ids["A"], arena.ids["Z"])
    assert arena.out("Z") == BLEEDING
    rulings.heal(arena.fight, arena.ids["Z"])
    for _ in range(4):
        arena.pass_to("A")
    assert arena.out("Z") is None


@pytest.mark.parametrize(("helped", "casualties"), [(True, 0), (False, 1)])
def test_the_report_and_the_lab_count_the_wound_once_and_a_casualty_only_if_nobody_came(helped, casualties):
    arena = (patched if helped else fallen)(scenario={"round_limit": 5})
    while not arena.world.clock.ending:
        arena.pass_to("A")
    result = result_of(0, arena.fight)
    assert (result.casualties["Them"], result.fired.get("first aid", 0)) == (casualties, int(helped))
    counts = tallies(arena.rules.book, arena.world, e.perceived_by(e.REFEREE, arena.fight.log))
    assert (counts[arena.ids["A"]].dealt, counts[arena.ids["Z"]].taken) == (5, 5)


@pytest.mark.parametrize("rules", builtin_rules())
def test_under_any_rules_one_who_is_left_dying_can_be_patched_up_to_the_stated_hit_points(rules):
    arena = Arena(FIELD, rules, AID)
    resolve(arena.fight, Drop("dying"), arena.ids["A"], arena.ids["Z"])
    arena.until("Y")
    arena.patch("Y", "Z")
    assert health_left(arena.rules, arena.world, arena.ids["Z"]) == 4
