"""What each name in a formula stands for."""

from pathlib import Path

import pytest
from arena import armed, only
from written.generating import BASES
from written.writing import asked, fight, rule, written

from gunfight.data.errors import FileMistake
from gunfight.engine.state import events as e
from gunfight.files.checking import check_file
from gunfight.files.content.house_rules import load_rules

FIGURES = """
[stats]
seen = 0
grit = "pluck + level / 2"
pluck = 2
[weapon_stats]
misfire = 1
[armor_stats]
soak = 0
[armors.vest]
soak = 3
tags = ["soft"]
[weapons.pistol]
damage = "2d6+1"
tags = ["Quiet One"]
[modes.double]
shots = 2
rounds = 3
"""


def reading(formula, when, *more, **arena):
    """A fight in which a rule writes the formula's value down."""
    return fight(FIGURES, *more, rule(when, f'set."shooter.seen" = "{formula}"'), **arena)


def seen(events):
    return [event.value for event in only(e.Assigned, events) if event.figure == "seen"]


def test_the_names_of_a_hit():
    values = {
        "feet": 20, "cover == 'none'": 1, "aim": 0, "mode == 'single'": 1, "shot": 1, "rounds": 1, "loaded": 15,
        "round": 1, "speed": 30, "moved": 0, "in_melee": 0, "bystanders": 2,
        "shooter.level": 5, "shooter.str": 12, "shooter.dex": 14, "shooter.con": 7, "shooter.grit": 4,
        "target.hp": 10, "target.max_hp": 10, "target.down": 0, "target.unaware": 0, "who.grit": 9,
        "'shaken' in target.conditions": 0,
        "weapon.name == 'pistol'": 1, "weapon.capacity": 15, "weapon.misfire": 4, "'quiet one' in weapon.tags": 1,
        "'gun' in weapon.tags": 1, "armor.name == 'vest'": 1, "armor.soak": 3, "'soft' in armor.tags": 1,
        "face": 14, "total": 16, "margin": 6, "face.dice[0]": 3, "face.dice[1]": 14, "face.dice[2]": 0,
        "damage": 8, "count(damage.dice, 5)": 1, "min(damage.dice)": 2, "max(damage.dice)": 5, "2 in damage.dice": 1,
    }  # fmt: skip
    rules = [rule("hit", f'set."shooter.seen" = "{name}"', name=f"r{n}") for n, name in enumerate(values)]
    shooter = armed({"name": "pistol", "misfire": 4}, level=5, str=12, dex=14, con=7)
    arena = fight(
        FIGURES,
        rule("attack", "die = '2d20kh1'", "to_hit = 2"),
        *rules,
        grid="....Y. A...ZK",
        A=shooter,
        Z={"armor": "vest", "grit": 9},
    )
    assert dict(zip(values, seen(arena.attack("A", "Z", dice=[3, 14, 2, 5])), strict=True)) == values


@pytest.mark.parametrize(
    ("formula", "values"),
    [("shot", [1, 2]), ("rounds", [3, 3]), ("loaded", [15, 12]), ("target.hp", [10, 7]), ("shooter.seen + 1", [1, 2])],
)
def test_a_later_shot_sees_what_the_earlier_one_did(formula, values):
    assert seen(reading(formula, "attack").attack("A", "Z", "double", dice=[10, 1, 1, 2])) == values


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        ("target.hp", [-3, -16]),
        ("target.hp <= -16", [0, 1]),
        ("target.hp == 0", [0, 0]),
        ("target.hp < -target.con", [0, 1]),
    ],
)
def test_hit_points_go_on_down_below_0(formula, values):
    assert seen(reading(formula, "hurt").attack("A", "Z", "double", dice=[10, 6, 6] * 2)) == values


def test_margin_is_negative_on_a_miss():
    assert seen(reading("margin", "miss").attack("A", "Z", dice=[4])) == [-6]


def test_under_a_number_the_total_is_the_face_and_to_hit_moves_the_number():
    system = "[attack]\ndie = 'd%'\nunder = 'shooter.grit * 10'", rule("attack", "to_hit = 15", name="easy")
    assert seen(reading("total * 100 + margin", "roll", *system).attack("A", "Z", dice=[42, 1, 1])) == [4203]
    assert asked(FIGURES, *system, shooter={"grit": 4}).odds.hit == pytest.approx(0.55)


def test_moving_aiming_and_the_round():
    arena = reading("round * 1000 + aim * 100 + moved", "attack", grid="A.....Z")
    arena.move("A", (2, 0))
    assert seen(arena.attack("A", "Z", dice=[1])) == [1010]
    arena.pass_to("A")
    arena.act("A", "aim", "Z")
    arena.pass_to("A")
    assert seen(arena.attack("A", "Z", dice=[1])) == [1000 * arena.world.clock.round + 100]


def test_an_enemy_beside_the_shooter_is_a_melee():
    assert seen(reading("in_melee", "attack", grid="YA..Z").attack("A", "Z", dice=[1])) == [1]


def test_a_weapons_damage_is_rolled_afresh():
    assert seen(reading("weapon.damage", "miss").attack("A", "Z", dice=[1, 6, 3])) == [10]


def test_result_is_the_nearest_roll():
    inner = """success = { roll = "2d4", against = 0, success.set."shooter.seen" = "result * 10 + result.dice[1]" }"""
    arena = fight(FIGURES, rule("miss", "roll = 'd12'", "against = 1", inner))
    assert seen(arena.attack("A", "Z", dice=[1, 12, 4, 1])) == [51]


def test_let_keeps_a_number_and_its_dice_for_later_rules_of_the_shot():
    kept = rule("attack", "let = { luck = '2d4' }", name="a"), rule("roll", "let = { luck = 'luck + d8' }", name="b")
    arena = reading("luck * 10 + luck.dice[2]", "miss", *kept)
    assert seen(arena.attack("A", "Z", "double", dice=[1, 2, 5, 7, 4, 4, 5, 1])) == [107, 91]


def test_the_odds_follow_a_list_of_dice():
    doubles = rule("roll", "if = 'face.dice[0] == face.dice[1]'", "becomes = 'miss'")
    assert asked("[attack]\ndie = '2d6'\nagainst = 8", doubles).odds.hit == pytest.approx(12 / 36)
    sixes = rule("hit", "damage = 'count(damage.dice, 6)'")
    assert asked("[weapons.pistol]\ndamage = '10d6kh1'", sixes).odds.mean_damage == pytest.approx(0.55 * 10 / 6)


@pytest.mark.parametrize("base", BASES)
def test_every_figure_of_a_ruleset_can_be_read_or_is_refused_by_name(base):
    """A figure may be a number, a word or a list, so each is tried in all three ways until one is taken."""
    rules = load_rules(base).build()
    names = [f"shooter.{name}" for name in rules.stat_names]
    names += [f"weapon.{name}" for name in type(rules.shared.weapons["pistol"]).model_fields]
    names += [f"armor.{name}" for name in type(rules.shared.armors["none"]).model_fields]
    ways = "{} + 0", "{0} == {0}", "{0}[1] + count({0}, 1) + max({0})", "'x' in {}"
    formulas = {f"r{n}": way.format(name) for n, (name, way) in enumerate((a, b) for a in names for b in ways)}
    sound = []
    for first in range(0, len(formulas), 150):
        tables = {
            key: rule("attack", f'to_hit = "0 * ({text})"', name=key)
            for key, text in list(formulas.items())[first : first + 150]
        }
        with pytest.raises(FileMistake) as caught:
            load_rules(written("".join(tables.values()), base))
        faulty = {place.split(".")[1] for place, _ in caught.value.problems}
        sound += [table for key, table in tables.items() if key not in faulty]
    assert len(sound) >= len(names)
    assert check_file(Path(written("".join(sound), base))).startswith("house rules")


def test_a_rulesets_own_stats_and_tags_can_be_read():
    bonus = rule("attack", """to_hit = "target.save - 10 + ('auto' in weapon.tags) + ('burst' in weapon.tags)\"""")
    roll = asked(bonus, base="osr", weapon="smg", target={"save": 13}).headline.rolls[0]
    assert ("test", 5) in [(one.name, one.value) for one in roll.modifiers]


def test_a_long_chain_of_stats_is_worked_out():
    chain = "\n".join(f"s{n} = 's{n + 1} + 1'" for n in range(600))
    answer = asked(f"[stats]\n{chain}\ns600 = 'level'\n[fighter]\nhp = 's0'", target={"level": 2})
    assert answer.endurance == 602
