"""The keys that any rule may have."""

import pytest
from arena import armed, conditions, named, only
from written.writing import applied, asked, fight, harms, rule

from gunfight.engine.queries.fighters import victim_of
from gunfight.engine.state import events as e
from gunfight.engine.state.components import Position

TRIPLE = "[modes.triple]\nshots = 3\n"
CROWD = "....Y. A...ZK"


def test_to_hit_is_shown_under_the_rules_name_unless_it_is_0():
    arena = fight(rule("attack", "to_hit = 2", name="steady-hand"), rule("attack", "to_hit = 'aim'", name="aimed"))
    assert arena.modifiers("A", "Z") == [{"steady hand": 2}]
    assert applied(arena.attack("A", "Z", dice=[8, 1])) == ["steady hand"]


def test_a_rolled_modifier_counts_in_the_odds_and_the_log():
    bane = rule("attack", "to_hit = '-1d4'")
    assert asked(bane).odds.hit == pytest.approx(0.55 - 2.5 / 20)
    penalty, shot = only(e.Rolled, fight(bane).attack("A", "Z", dice=[3, 12]))
    assert (str(penalty.dice), named(shot.modifiers), shot.success) == ("-1d4", {"test": -3}, False)


@pytest.mark.parametrize(("key", "chance"), [("against", 8 / 12), ("under", 5 / 12)])
def test_a_roll_succeeds_on_its_number(key, chance):
    answer = asked(rule("miss", "roll = 'd12'", f"{key} = 5", "success.pin = true", "failure.drop = true"))
    assert (answer.odds.pin, answer.effects["test: drop"]) == pytest.approx((0.45 * chance, 0.45 * (1 - chance)))


def test_a_table_takes_the_row_whose_span_holds_the_result():
    rows = """table = { "<=0".harm = 1, 1-2.harm = 2, 3.harm = 3, 4-5 = {}, "6+".harm = 4 }"""
    damage = asked(rule("attack", "roll = 'd10 - 3'", rows), rule("roll", "becomes = 'miss'", name="b")).odds.damage
    assert list(damage) == pytest.approx([0.2, 0.3, 0.2, 0.1, 0.2])


@pytest.mark.parametrize(
    ("who", "pick", "hurt"),
    [("target", [], "Z"), ("shooter", [], "A"), ("bystanders", [], "YK"), ("bystander", [2], "K")],
)
def test_who_says_whom_effects_happen_to_and_results_inherit_it(who, pick, hurt):
    arena = fight(rule("miss", f"who = '{who}'", "roll = 1", "against = 1", "success.harm = 2"), grid=CROWD)
    odds = arena.forecast("A", "Z").odds_for(arena.ids[hurt[0]])
    assert odds.mean_damage == pytest.approx(0.45 * (1 if pick else 2) + 0.55 * 3.5 * (who == "target"))
    arena.attack("A", "Z", dice=[1, *pick])
    assert "".join(name for name in "AZYK" if arena.wounds(name)) == hurt


def test_a_bystander_is_never_the_shooter_and_with_none_nothing_happens():
    assert not harms(fight(rule("miss", "who = 'bystander'", "harm = 'd6'"), grid="AZ").attack("A", "Z", dice=[1]))


def test_a_rule_that_acts_on_the_target_is_told_of_the_target():
    arena = fight(rule("miss", "pin = true"), rule("miss", "says = 'Wide.'", name="b"))
    assert [event.fighter for event in only(e.Applied, arena.attack("A", "Z", dice=[1]))] == [
        arena.ids[n] for n in "ZA"
    ]


def test_harm_ignores_armor_and_is_no_hit():
    odds = asked(
        rule("attack", "harm = 3"),
        rule("roll", "becomes = 'miss'", name="b"),
        base="classic",
        target={"armor": "plate"},
    ).odds
    assert (odds.hit, odds.mean_damage) == (0, pytest.approx(3))


def test_huge_harm_is_solved_without_a_huge_array():
    odds = asked(rule("miss", "harm = 1000000000"), base="osr", target={"ac": 11}, shooter={"attack": 0}).odds
    assert (odds.mean_damage, len(odds.damage) < 10_000) == (pytest.approx(5e8), True)


def test_each_of_several_hits_has_its_own_damage_and_rules_and_starts_no_more():
    rules = rule("hit", "damage = 'damage - 1'", name="soak"), rule("hurt", "hits = 2")
    assert harms(fight(*rules).attack("A", "Z", dice=[10, 2, 3, 4])) == [1, 2, 3]


def test_hits_at_roll_is_the_count_in_all_and_only_on_a_hit():
    spray = rule("roll", "hits = '1 + abs(margin) / 5'")
    assert harms(fight(spray).attack("A", "Z", dice=[20, 1, 2, 3])) == [1, 2, 3]
    answer = asked(spray)
    assert (answer.odds.mean_damage, answer.effects) == (pytest.approx((5 + 10 + 3) / 20 * 3.5), {})


def test_a_fresh_attack_starts_no_other():
    again = rule("miss", "attack = true")
    assert applied(fight(again).attack("A", "Z", dice=[1, 1])) == ["test", "test"]
    assert asked(again).odds.hit == pytest.approx(1 - 0.45**2)


@pytest.mark.parametrize("key", ["pin", "knock_down"])
def test_a_later_shot_sees_that_the_target_is_down(key):
    arena = fight(TRIPLE, rule("miss", f"{key} = true"), rule("attack", "to_hit = '8 * target.down'", name="b"))
    assert harms(arena.attack("A", "Z", "triple", 2, dice=[2, 2, 5])) == [5]
    assert arena.get("Z", Position).down


def test_a_condition_lasts_the_victims_turns_or_the_fight_or_until_cured():
    rules = rule("hit", "inflict = 'shaken'", "turns = 'damage'"), rule("hit", "inflict = 'lame'", name="b")
    arena = fight(*rules, rule("miss", "cure = 'lame'", name="c"))
    arena.attack("A", "Z", dice=[10, 2])
    for held in {"shaken": 1, "lame": None}, {"lame": None}:
        arena.pass_to("A")
        assert conditions(arena, "Z") == held
    arena.attack("A", "Z", dice=[1])
    assert conditions(arena, "Z") == {}


def test_a_rulesets_own_condition_is_the_one_that_is_given():
    arena = fight(rule("attack", "inflict = 'Limping'"), rule("roll", "becomes = 'miss'", name="b"), base="dcc")
    healthy = arena.rules.speed(victim_of(arena.rules, arena.world, arena.ids["Z"]))
    arena.attack("A", "Z", shots=1, dice=[20])
    assert arena.rules.speed(victim_of(arena.rules, arena.world, arena.ids["Z"])) < healthy


@pytest.mark.parametrize(
    ("key", "loaded", "fault"),
    [("jam = true", 13, "jammed"), ("jam = 'broken'", 13, "broken"), ("unload = true", 0, "")],
)
def test_with_a_jam_the_shot_stands_and_the_string_ends(key, loaded, fault):
    rules = TRIPLE, rule("roll", "if = 'face == 20'", key), rule("fired", "harm = 'rounds'", name="kick")
    arena = fight(*rules)
    assert arena.forecast("A", "Z", "triple").odds.mean_damage == pytest.approx(0.55 * 3.5 * (1 + 0.95 + 0.95**2))
    arena.attack("A", "Z", "triple", dice=[1, 20, 4])
    assert (arena.wounds("Z"), arena.wounds("A"), arena.gun("A").loaded, arena.gun("A").fault) == (4, 2, loaded, fault)


@pytest.mark.parametrize("base", ["blank", "osr", "d20", "dcc", "classic"])
def test_a_jam_takes_its_turns_to_clear_under_any_ruleset(base):
    arena = fight(rule("attack", "jam = { turns = 'd4' }"), rule("roll", "becomes = 'miss'", name="b"), base=base)
    arena.attack("A", "Z", shots=1, dice=[2, 10])
    for fault in "jammed", "":
        arena.pass_to("A")
        arena.act("A", "clear")
        assert arena.gun("A").fault == fault


def test_set_changes_that_fighter_gun_or_armor_for_good():
    figures = "[stats]\nstress = 0\n[weapon_stats]\nheat = 0\n[armor_stats]\nsoak = 3\n"
    changes = (
        """set = { stress = "target.stress + 1", "armor.soak" = "armor.soak - 1", weapon.heat = "weapon.heat + 2" }"""
    )
    arena = fight(
        figures,
        TRIPLE,
        rule("hit", "damage = 'damage - armor.soak'", changes),
        Z={"blank": {"hp": 50}},
        A=armed("pistol", "rifle"),
    )
    assert harms(arena.attack("A", "Z", "triple", 2, dice=[10, 4, 10, 4])) == [1, 2]
    arena.pass_to("A")
    assert arena.forecast("A", "Z").odds.mean_damage == pytest.approx(0.55 * 2.5)
    assert (arena.gun("A").counts, arena.gun("A", 1).counts) == ((("heat", 4),), ())


def test_every_effect_has_its_chance_however_many_there_are():
    rules = [rule("roll", f"if = 'face <= {n}'", f"inflict = 'c{n}'", name=f"r{n}") for n in range(1, 16)]
    counter = "[stats]\nstress = 0", rule("miss", "set.stress = 1"), rule("hit", "cure = 'c1'", name="b")
    expected = {f"r{n}: c{n}": n / 20 for n in range(1, 16)} | {"test: changes stress": 0.45, "b: no longer c1": 0.55}
    assert asked(*counter, *rules).effects == pytest.approx(expected)


def test_shots_with_different_chances_to_hit_each_get_their_own_odds_from_a_shared_wound():
    high = rule("hit", "if = 'face >= 18'", "damage = 'damage + 10'", name="high")
    for bonus in 0, 4, -9:
        answer = asked(rule("attack", f"to_hit = {bonus}"), high)
        hits, high_hits = (11 + bonus) / 20, min(3, 11 + bonus) / 20
        assert answer.odds.mean_damage == pytest.approx(3.5 * hits + 10 * high_hits)
        assert answer.effects == pytest.approx({"high: damage": high_hits})


def test_a_wound_divides_by_the_face_only_where_its_rule_lets_it():
    row = "{ if = '20 / (face - 12) == 10', pin = true }"
    guarded = rule("hit", "if = 'face != 12'", "roll = 'd2'", f"table.1 = {row}", "table.2.damage = 0")
    assert asked(guarded).odds.pin == pytest.approx(1 / 20 / 2)
