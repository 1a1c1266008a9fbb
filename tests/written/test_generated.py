"""Rule files made at random. `trying.py` says how to run many more."""

from collections import Counter

import pytest
import tomlkit
from arena import Arena, conditions
from written.generating import Author
from written.interpreter import MOST_HP, Interpreter, LoadedDice, fighter
from written.trying import try_file

from gunfight.engine.queries.attacks.planner import plan_attack
from gunfight.engine.state.commands import Attack
from gunfight.engine.state.components import Counters
from gunfight.engine.systems.effects import resolve


def test_a_generated_file_gives_odds_that_agree_with_rolling_or_a_clear_message(tmp_path):
    results = Counter(try_file(seed, tmp_path, most_rules=2, commands=6 * (seed % 5 == 0)) for seed in range(20))
    assert results["agreed"] >= 12
    assert results["refused"] >= 3


def plays_as_the_interpreter_does(seed, folder):
    table = Author(seed, plain=True).file("blank")
    table["rule"] = {name: rule for name, rule in table["rule"].items() if rule["when"] != "turn"}
    (folder / "plain.toml").write_text(tomlkit.dumps(table), encoding="utf-8")
    arena = Arena("A...Z", str(folder / "plain.toml"))
    start, actor = arena.world, arena.ids["A"]
    step = plan_attack(arena.rules, start, Attack(actor, "flurry", arena.cell("Z"))).step
    for trial in range(8):
        arena.world = arena.fight.world = start.copy()
        arena.fight.dice = LoadedDice(trial)
        resolve(arena.fight, step, actor, arena.ids["Z"])
        shooter, target = fighter("A"), fighter("Z")
        interpreter = Interpreter(table, LoadedDice(trial), shooter, feet=20)
        interpreter.string(target)
        gun = arena.gun("A")
        assert vars(interpreter.gun) == {
            "heat": dict(gun.counts).get("heat", 1),
            "loaded": gun.loaded,
            "fault": gun.fault,
        }
        for one in shooter, target:
            assert (MOST_HP - arena.wounds(one.name), bool(arena.out(one.name))) == (one.hp, bool(one.out))
            if not one.out:
                counts = {"grit": 2, "stress": 0, "armor.wear": 2} | dict(
                    (arena.get(one.name, Counters) or Counters()).counts
                )
                assert counts == {"grit": one.grit, "stress": one.stress, "armor.wear": one.wear}
                assert set(conditions(arena, one.name)) == one.conditions


@pytest.mark.parametrize("first", [0, 20])
def test_woven_rules_do_what_a_plain_interpreter_of_them_does(first, tmp_path):
    for seed in range(first, first + 20):
        plays_as_the_interpreter_does(seed, tmp_path)
