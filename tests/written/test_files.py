"""Extending and overriding written rules, modes, `blank`, and the mistakes that `check` finds."""

import pytest
from arena import armed, ask, deployment
from commands import as_json, gunfight
from written.writing import asked, fight, harms, rule, written

from gunfight.data.record import replace
from gunfight.engine import rulings
from gunfight.engine.queries.fighters import combatant_of
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.components import Identity, Position

DOUBLE, PLUS_ONE = (
    rule("hit", "damage = 'damage * 2'", name="double"),
    rule("hit", "damage = 'damage + 1'", name="more"),
)
TABLE = rule("hit", "roll = 'd6'", "table.1-3.damage = 1", "table.4-6.damage = 3")


def mean_hit(path, *settings):
    return ask(path, "pistol", settings=settings).odds.mean_damage / 0.55


def modes(arena):
    return {one.name: one for one in arena.rules.modes(combatant_of(arena.rules, arena.world, arena.ids["A"]))}


def test_an_extended_files_rules_come_first_and_a_changed_rule_keeps_its_place():
    written(DOUBLE + PLUS_ONE, name="parent")
    child = rule("hit", "damage = 'damage * 10'") + "[rule.double]\ndamage = 'damage * 3'"
    assert mean_hit(written(child, "parent.toml")) == pytest.approx((3.5 * 3 + 1) * 10)
    assert mean_hit(written("[rule.double]\nenabled = false", "parent.toml")) == pytest.approx(4.5)


def test_a_new_table_replaces_the_old_whole():
    written(TABLE, name="parent")
    assert mean_hit(written("[rule.test]\ntable.1-6.damage = 7", "parent.toml")) == pytest.approx(7)


@pytest.mark.parametrize(
    ("setting", "mean"),
    [("rule.test.enabled=false", 3.5), ("rule.test.table.4-6.damage=max(4, 5)", 3), ("Rule.Test.ROLL=d3", 1)],
)
def test_set_changes_a_rule(setting, mean):
    (row,) = as_json("odds pistol --rules", written(TABLE), "--set", setting)
    assert row["mean_damage"] == pytest.approx(0.55 * mean)


def test_set_reaches_a_span_that_has_an_equals_sign_in_it():
    file = written(rule("hit", """roll = 'd6'\ntable.">=1".damage = 1"""))
    (row,) = as_json("odds pistol --rules", file, "--set", "rule.test.table.>=1.damage=4")
    assert row["mean_damage"] == pytest.approx(0.55 * 4)


def test_keys_match_in_any_case_and_with_hyphens_or_underscores():
    text = "[Weapon-Stats]\nSteady-Hand = 2\n[RULE.Mine]\nWhen = 'Attack'\nTo-Hit = 'Weapon.Steady_Hand'"
    assert asked(text).odds.hit == pytest.approx(0.65)


def test_a_mode_is_offered_if_its_condition_holds_and_enough_is_loaded():
    tables = (
        "[weapons.smg]\ntags = ['auto']\n[modes.spray]\nif = \"'auto' in weapon.tags\"\nrounds = [5, 'loaded / 2', 40]"
    )
    assert "spray-5" not in modes(fight(tables))
    arena = fight(
        tables, rule("hit", "damage = \"rounds * (mode == 'spray')\""), A=armed("smg"), Z={"blank": {"hp": 99}}
    )
    with pytest.raises(Illegal):
        arena.attack("A", "Z", "spray-40")
    assert harms(arena.attack("A", "Z", "spray-15", dice=[10, 1])) == [15]
    assert arena.gun("A").loaded == 15


@pytest.mark.parametrize("base", ["osr", "d20", "dcc", "classic", "fengshui"])
def test_an_added_mode_starts_as_the_rulesets_single_shot(base):
    tables = "[modes.pair]\nshots = 2\nrounds = 3"
    single, added = asked(tables, base=base), asked(tables, base=base, mode="pair")
    assert (added.odds.hit, added.odds.mean_damage) == pytest.approx((single.odds.hit, single.odds.mean_damage))
    assert asked(tables, base=base, mode="pair", shots=2).bullets == 6


def test_a_band_of_range_ends_wherever_a_rule_changes_for_that_shooter():
    close = rule("attack", "if = 'shooter.level == 3 and feet <= weapon.capacity'", "to_hit = 2")
    assert [band.feet for band in modes(fight(close))["single"].bands[:-1]] == [15]
    assert len(modes(fight(close, A={"level": 4}))["single"].bands) == 1


def test_a_rule_that_does_not_apply_leaves_the_rulesets_own_tree():
    sleeping = rule("hit", "if = \"shooter.level == 7 or 'shaken' in target.conditions\"", "damage = 'damage + 2'")
    assert asked(sleeping, base="osr").step == ask("osr", "pistol").step
    woken = asked(sleeping, base="osr", shooter={"level": 7}).odds
    usual = ask("osr", "pistol", shooter={"level": 7}).odds
    assert woken.mean_damage == pytest.approx(usual.mean_damage + 2 * usual.hit)


def test_a_thrown_knife_gets_no_added_mode():
    assert "pair" not in modes(fight("[modes.pair]\nrounds = 0", base="dcc", A=armed("knife")))


def test_blank_has_no_sure_hit_or_miss_no_armor_and_no_longest_range():
    assert asked("[attack]\nagainst = 21").odds.hit == 0
    odds = asked("[attack]\nagainst = 1", feet=5000, target={"armor": "plate"}).odds
    assert (odds.hit, odds.mean_damage) == (1, pytest.approx(3.5))


@pytest.mark.parametrize("action", ["aim", "reload"])
def test_under_blank_an_action_takes_the_place_of_the_one_shot(action):
    arena = fight("[fighter]\nhp = 'con + str'")
    arena.attack("A", "Z", dice=[1])
    arena.pass_to("A")
    arena.act("A", action, "Z" if action == "aim" else None)
    with pytest.raises(Illegal):
        arena.attack("A", "Z")


def test_a_fighter_whom_the_referee_adds_plays_by_the_written_rules():
    tables = (
        "[stats]\ngrit = 'level * 2'\n[fighter]\nhp = 'grit + 1'",
        rule("hit", "damage = 'target.grit'", "set.grit = 1"),
    )
    arena = fight(*tables, grid="A...Z ..... .....")
    recruit = deployment("A.Y", written("\n".join(tables)), Y={"level": 8}).lineup.squads[1].recruits[0]
    rulings.add(arena.fight, arena.get("Z", Identity).side, replace(recruit, position=Position((4, 2))))
    assert harms(arena.attack("A", (4, 2), dice=[10, 1])) == [16]
    arena.pass_to("A", dice=[1])
    assert arena.forecast("A", (4, 2)).odds.drop == pytest.approx(0.55)


MISTAKES = [
    (rule("hit", "damage = 'damage + dammage'"), "rule.test.damage", "at character 10", "'damage'"),
    (rule("attack", "if = 'face > 3'"), "rule.test.if", "not known at 'attack'", "'roll'"),
    (rule("miss", "harm = 'damage'"), "rule.test.harm", "not known at 'miss'", "'hit'"),
    (rule("turn", "if = 'feet > 3'"), "rule.test.if", "not known at 'turn'", "'attack'"),
    (rule("hit", "harm = 'result'"), "rule.test.harm", "'result'", "inside the success"),
    (rule("hit", "if = 'x > 1'", "let.x = 1"), "rule.test.if", "'x'", "before the 'let'"),
    (rule("hit", "harm = 'level'"), "rule.test.harm", "a fighter's", "shooter.level"),
    (rule("hit", "harm = 'target.save'"), "rule.test.harm", "these rules have no target.save", "level"),
    (rule("hit", "harm = 'target.__class__'"), "rule.test.harm", "these rules have no", "level"),
    (rule("hit", "to_hit = 1"), "rule.test.to_hit", "at 'hit'", "when = 'attack'"),
    (rule("hit", "failure.becomes = 'miss'"), "rule.test.failure.becomes", "'hit'", "'roll'"),
    (rule("hitt"), "rule.test.when", "hitt", "hit"),
    (rule("hit", "dammage = 1"), "rule.test", "dammage", "'damage'"),
    (rule("hit", "roll = 'd6'", "table = { 1-2 = {}, 4-6 = {} }"), "rule.test.table", "gap", "result of 3"),
    (rule("hit", "roll = 'd6!'", "table = { 1-9 = {} }"), "rule.test.table", "gap", "result of 10"),
    (rule("hit", "roll = 'damage'", "table = { 1 = {}, 3 = {} }"), "rule.test.table", "gap", "result of 2"),
    (rule("hit", "roll = 'd6'", "table = { 1-3 = {}, '3+' = {} }"), "rule.test.table", "overlap", "at 3"),
    (rule("hit", "roll = 'd6'", "table = { 6-1 = {} }"), "rule.test.table", "no span", "lower number first"),
    (rule("hit", "roll = 'd6'", "success = {}"), "rule.test.roll", "needs one of", "'against'"),
    (rule("hit", "turns = 2"), "rule.test.turns", "needs", "'inflict'"),
    (rule("hit", "set.hp = 2"), "rule.test.set.hp", "'hp'", "[stats]"),
    (rule("hit", "if = \"cover == 'halv'\""), "rule.test.if", "halv", "'half'"),
    (rule("hit", "harm = 'cover + 1'"), "rule.test.harm", "is text", "a number"),
    (rule("hit", "let.feet = 1"), "rule.test.let.feet", "in use", "another"),
    (rule("hit", "damage = '6 / (damage - 1)'"), "rule.test", "divides by zero", "guard it"),
    (rule("hit", "hits = 'damage * 30'"), "rule.test", "limit of 100", "min()"),
    (rule("hit", "damage = '(damage * d1000 + d1000) * d1000'"), "rule.test", "more cases", "limit of 2,000,000"),
    (rule("hit", "success." * 7 + "pin = true"), "rule.test", "rolls inside rolls", "limit of 6"),
    ("".join(rule("hit", name=f"r{n}") for n in range(201)), "rule", "200", "200"),
    ("[stats]\nlevel = 1", "stats.level", "in use", "another"),
    ("[stats]\ngrit = 'd6'", "stats.grit", "no dice", "no dice"),
    ("[stats]\na = 'b'\nb = 'a + 1'", "stats.a", "loop", "a -> b -> a"),
    ("[weapon_stats]\nheat = 0\n[weapons.smg]\nhaet = 1", "weapons.smg", "haet", "'heat'"),
    ("[modes.single]\nshots = 2", "modes.single", "already", "another"),
    ("[attack]\nagainst = 'target.dodge'", "attack.against", "no target.dodge", "level"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "place", "fault", "fix"), MISTAKES, ids=[f"{one[1]} {one[2]}" for one in MISTAKES])
def test_check_gives_the_place_the_fault_and_the_likely_fix(text, place, fault, fix):
    ran = gunfight("check", written(text))
    said = ran.out + ran.err
    assert ran.status != 0
    assert [words for words in (f": {place}", fault, fix) if words not in said] == [], said


@pytest.mark.parametrize("title", ["rule", "modes", "stats", "weapon_stats", "armor_stats"])
@pytest.mark.parametrize("value", ["false", "3", "[1]", "'a'"])
def test_a_table_that_is_given_as_a_value_is_refused(title, value):
    ran = gunfight("check", written(f"{title} = {value}"))
    assert ran.status != 0
    assert f"{title}: should be a table" in ran.out + ran.err


def test_a_mistake_that_shows_only_in_a_fight_comes_back_from_a_worker_as_a_message():
    path = written(rule("attack", "to_hit = '1 / (round == 1)'"))
    assert gunfight("check", path).status == 0
    ran = gunfight("sim crossroads -n 40 --jobs 2 --rules", path)
    assert ran.status != 0
    assert "rule.test: divides by zero" in ran.err
    assert "Traceback" not in ran.err


def test_as_many_rules_as_the_limit_allows_are_solved():
    rules = [
        rule("attack", f"if = 'luck == {n}'", f"die = 'd{n}'", f"to_hit = {n % 2}", name=f"r{n}") for n in range(1, 199)
    ]
    answer = asked(rule("attack", "let.luck = 'd2 + 9'"), rule("hit", "damage = 'margin'", name="b"), *rules)
    assert answer.odds.hit == pytest.approx((1 / 10 + 3 / 11) / 2)


def test_a_bystanders_hit_points_are_no_part_of_the_targets_odds():
    systems = (
        "[fighter]\nhp = 40\n[collateral]\nenabled = true\nmisses_fly_on = true\n[modes.long]\nshots = 6\nrounds = 5"
    )
    rules = systems, rule("hurt", "if = 'target.hp < 30'", "knock_down = true"), rule("fall", "hp = 1", name="b")
    arena = fight(*rules, grid="....YKV A...ZLM ....WBD", A=armed("smg"))
    assert len(arena.forecast("A", "Z", "long").affected) > 4


def test_exploding_automatic_fire_can_carry_hit_points_from_shot_to_shot():
    shock = rule("hurt", "if = 'damage >= 6'", "roll = 'd20'", "against = 'target.save'", "failure.drop = true")
    rules = (
        rule("attack", "to_hit = '-1d4'", name="a"),
        shock,
        rule("fall", "roll = 'd6'", "against = 6", "success.hp = 1", name="b"),
    )
    rules += (rule("miss", "if = 'target.hp < target.max_hp / 2'", "pin = true", name="c"),)
    question = {"base": "osr", "weapon": "machine-gun", "mode": "auto", "shots": 2}
    with_all, with_one = asked(*rules, **question).odds, asked(rules[0], **question).odds
    assert with_all.mean_damage == pytest.approx(with_one.mean_damage)
    assert with_all.drop != pytest.approx(with_one.drop)
