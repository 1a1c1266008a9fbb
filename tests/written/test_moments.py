"""When each rule comes, in what order, and for which attacks, under every ruleset."""

import pytest
from arena import armed, only
from playing import twin
from written.generating import MOMENTS
from written.writing import applied, asked, fight, harms, rule

from gunfight.engine import loop
from gunfight.engine.queries.fighters import combatant_of
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Attack, Illegal
from gunfight.engine.state.components import Turn

RULESETS = "blank", "osr", "d20", "dcc", "classic", "fengshui"
TRIPLE = "[modes.triple]\nshots = 3\n"


def at_every_moment(*keys):
    return "".join(rule(when, *keys, name=f"at-{when}") for when in reversed(MOMENTS) if when != "turn")


def moments(events):
    return [name.removeprefix("at ") for name in applied(events) if name.startswith("at ")]


def attempts(arena, at, mode, count=40):
    """The events of the same attack under many seeds."""
    for seed in range(count):
        entries = loop.play(twin(arena.fight, seed), Attack(arena.ids["A"], mode, arena.cell(at), 1))
        yield e.perceived_by(e.REFEREE, entries)


def first_mode(arena):
    return arena.rules.modes(combatant_of(arena.rules, arena.world, arena.ids["A"]))[0].name


def test_the_moments_come_in_order_and_a_string_goes_on_at_the_fallen():
    events = fight(TRIPLE, at_every_moment(), Z={"blank": {"hp": 4}}).attack("A", "Z", "triple", dice=[9, 10, 4, 20, 1])
    shots = "attack roll miss", "attack roll hit hurt fall", "attack roll hit hurt", "fired"
    assert moments(events) == " ".join(shots).split()


@pytest.mark.parametrize("base", RULESETS)
def test_under_any_ruleset_a_shot_has_one_roll_and_one_hit_or_miss(base):
    arena = fight(at_every_moment("for = 'shot'"), base=base, grid="A......Z")
    seen = {
        tuple(one for one in moments(events) if one not in ("hurt", "fall"))
        for events in attempts(arena, "Z", first_mode(arena), 150)
    }
    assert seen == {("attack", "roll", "hit", "fired"), ("attack", "roll", "miss", "fired")}


@pytest.mark.parametrize("base", RULESETS)
def test_rules_are_for_aimed_gunfire_unless_they_say_otherwise(base):
    rules = [rule(when, name=f"plain-{when}") for when in ("attack", "hit")]
    rules += [
        rule(when, f"for = ['{kind}']", name=f"{kind}-{when}")
        for kind in ("strike", "throw")
        for when in ("attack", "hit")
    ]
    blows = fight(*rules, base=base, grid="AZ", A=armed("sword"))
    assert {name for events in attempts(blows, "Z", first_mode(blows)) for name in applied(events)} == {
        "strike attack",
        "strike hit",
    }
    throws = fight(*rules, base=base, grid="A.......Z", A=armed("pistol", "grenade"))
    assert {name for events in attempts(throws, "Z", "throw") for name in applied(events)} - {"throw attack"} == {
        "throw hit"
    }


@pytest.mark.parametrize("mode", ["suppress", "ricochet"])
@pytest.mark.parametrize(("kind", "share"), [("shot", 1), ("unaimed", 1 / 3.5)])
def test_a_cone_and_a_ricochet_are_unaimed(mode, kind, share):
    systems = "[suppression]\nenabled = true\n[ricochet]\nenabled = true\n[modes.long]\nrounds = 20"
    usual = asked(systems, weapon="smg", mode=mode).odds.mean_damage
    changed = asked(systems, rule("hit", f"for = '{kind}'", "damage = 1"), weapon="smg", mode=mode).odds.mean_damage
    assert changed / usual == pytest.approx(share)


def test_a_cone_on_the_map_has_its_rules_and_then_those_at_fired():
    rules = rule("hit", "for = 'unaimed'", "damage = 7"), rule("fired", "harm = 'rounds / 5'", name="kick")
    arena = fight("[suppression]\nenabled = true", *rules, A=armed("smg"))
    arena.attack("A", "Z", "suppress", dice=[10, 1])
    assert (arena.wounds("Z"), arena.wounds("A")) == (7, 2)


def test_overwatch_is_aimed_gunfire():
    arena = fight(
        "[overwatch]\nenabled = true",
        rule("attack", "to_hit = 5"),
        rule("hit", "damage = 2", name="b"),
        grid="A......Z",
    )
    arena.watch("A")
    arena.until("Z")
    assert harms(arena.move("Z", (6, 0), dice=[9, 6])) == [2]


def test_overwatch_that_a_rule_refuses_is_not_fired():
    arena = fight(
        "[overwatch]\nenabled = true", rule("attack", "if = 'feet > 10'", "refuse = 'Too far.'"), grid="A......Z"
    )
    arena.watch("A")
    arena.until("Z")
    assert not only(e.Rolled, arena.move("Z", (6, 0)))


def test_a_refusal_gives_its_reason_and_costs_nothing():
    arena = fight(rule("attack", "if = 'feet > 15'", "refuse = 'Too far.'"), grid="..Y.. A...Z")
    with pytest.raises(Illegal, match="Too far"):
        arena.attack("A", "Z")
    assert harms(arena.attack("A", "Y", dice=[10, 2])) == [2]
    assert arena.gun("A").loaded == 14


def test_the_last_die_and_the_last_becomes_stand():
    dice = rule("attack", "die = 'd4'", name="a"), rule("attack", "if = 'd2 == 2'", "die = '3d6'", name="b")
    assert asked(*dice).odds.hit == pytest.approx(135 / 216 / 2)
    turns = rule("roll", "becomes = 'miss'", name="a"), rule("roll", "if = 'face < 4'", "becomes = 'hit'", name="b")
    assert asked(*turns).odds.hit == pytest.approx(0.15)


@pytest.mark.parametrize("base", RULESETS)
@pytest.mark.parametrize(("becomes", "hit"), [("hit", 1), ("miss", 0)])
def test_becomes_beats_any_natural_face(base, becomes, hit):
    assert asked(rule("roll", f"becomes = '{becomes}'"), base=base).odds.hit == hit


def test_becomes_leaves_the_margin():
    target = {"ac": 15}
    rules = rule("roll", "becomes = 'hit'"), rule("hit", "damage = 'margin + 100'", name="b")
    odds = asked(*rules, base="osr", target=target, shooter={"attack": 0}).odds
    assert (odds.hit, odds.mean_damage) == (1, pytest.approx(10.5 - 15 + 100))


def test_damage_is_raised_to_0_only_after_the_last_rule():
    rules = rule("hit", "damage = 'damage - 5'", name="a"), rule("hit", "damage = 'damage + 3'", name="b")
    assert harms(fight(TRIPLE, *rules).attack("A", "Z", "triple", dice=[10, 1, 10, 3, 10, 6])) == [0, 1, 4]


def test_blank_has_no_least_damage_for_rules_to_start_from():
    tables = "[weapons.pistol]\ndamage = '1d4-3'", rule("hit", "damage = 'damage + 2'")
    assert harms(fight(*tables).attack("A", "Z", dice=[10, 1])) == [0]
    assert asked(*tables).odds.mean_damage == pytest.approx(0.55 * 1.5)
    assert asked(tables[0]).odds.mean_damage == pytest.approx(0.55 * 0.25)


def test_hurt_needs_damage_is_not_capped_and_does_not_follow_harm():
    rules = (
        rule("hit", "damage = '(damage - 1) * 10'", name="a"),
        rule("hurt", "who = 'shooter'", "harm = 'damage / 10'"),
    )
    arena = fight(TRIPLE, *rules)
    assert applied(arena.attack("A", "Z", "triple", dice=[10, 1, 10, 6, 1])) == ["a", "a", "test"]
    assert arena.wounds("A") == 5


def test_fall_can_keep_a_fighter_up_and_drop_skips_it():
    rally = rule("fall", "roll = 'd4'", "against = 4", "success = { hp = 2 }")
    arena = fight(rally, Z={"blank": {"hp": 3}})
    arena.attack("A", "Z", dice=[10, 6, 4])
    assert (arena.wounds("Z"), arena.out("Z")) == (1, None)
    assert asked(rally, target={"hp": 3}).odds.drop == pytest.approx(0.55 * 4 / 6 * 0.75)
    assert asked(rally, rule("hurt", "drop = true", name="b"), target={"hp": 3}).odds.drop == pytest.approx(0.55)


def test_a_fighter_who_is_dropped_as_they_rally_does_not_fall_again():
    arena = fight(TRIPLE, rule("fall", "hp = 1", "drop = true"), Z={"blank": {"hp": 3}})
    assert applied(arena.attack("A", "Z", "triple", dice=[10, 6] * 3)) == ["test"]


def test_a_turns_speed_starts_afresh_and_each_rule_reads_what_is_left():
    again = rule("turn", "speed = 'speed - 4'", "roll = 1", "against = 1", "success.speed = 'speed - 1'", name="b")
    arena = fight(rule("turn", "speed = 'speed / 2'"), again)
    for _ in range(2):
        arena.pass_to("A")
        assert arena.get("A", Turn).inches == 12 * 10


def test_a_skipped_turn_goes_by_at_once():
    arena = fight(
        rule("hit", "inflict = 'dazed'", "turns = 1", name="a"),
        rule("turn", """if = "'dazed' in shooter.conditions\"""", "skip = true"),
    )
    arena.attack("A", "Z", dice=[10, 1])
    assert (arena.world.clock.round, list(arena.ready())) == (2, [arena.ids["A"]])
    arena.pass_to("Z")
    assert arena.get("Z", Turn).actions


def test_within_a_rule_formulas_are_read_before_effects_and_the_roll_comes_last():
    keys = "let = { half = 'target.grit / 2' }", "set.grit = 0", "harm = 'target.grit + half'", "roll = 'd6'"
    arena = fight(
        "[stats]\ngrit = 4", rule("miss", *keys, "against = 'target.grit + 1'", "success.harm = 'target.hp - 1'")
    )
    assert harms(arena.attack("A", "Z", dice=[1, 1])) == [6, 3]
