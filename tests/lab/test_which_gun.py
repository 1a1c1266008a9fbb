"""Several weapons at several ranges, and the turns that each takes to drop a target."""

import csv
from statistics import mean, stdev

import pytest
from arena import Arena
from commands import as_json, gunfight

from gunfight.dice.source import SeededDice
from gunfight.engine import loop
from gunfight.engine.fight import Fight
from gunfight.engine.state.commands import Act, Attack, EndTurn, Illegal
from gunfight.files.content.house_rules import load_rules, with_settings
from gunfight.lab.firing_range import Question
from gunfight.lab.turns_to_drop import turns_to_drop

# Every shot hits, for 1 damage.
SURE = "odds pistol --rules blank --set attack.against=1 --set weapons.pistol.damage=1 --set weapons.pistol.capacity=3"


def test_each_weapon_range_number_of_shots_and_value_has_an_object_and_a_row(tmp_path):
    line = "odds pistol,smg --rules osr --range 200,20 --shots 1,2 --set aim.bonus=1,5 --aim 1"
    records = as_json(line, "--csv", tmp_path / "odds.csv")
    assert len({(one["set"], one["weapon"], one["feet"], one["shots"]) for one in records}) == len(records) == 16
    (alone,) = as_json("odds smg --rules osr --range 200 --shots 2 --set aim.bonus=5 --aim 1")
    assert records[-1] == alone | {"set": "aim.bonus=5"}
    with (tmp_path / "odds.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["weapon"], int(row["feet"]), float(row["hit"])) for row in csv.DictReader(file)]
    assert rows == [(one["weapon"], one["feet"], one["hit"]) for one in records]


def test_it_says_which_weapons_and_modes_are_never_the_best():
    line = "odds shotgun rifle holdout smg --rules osr --range 10,250 --set weapons.shotgun.damage=9d6"
    line += " --set weapons.shotgun.range=[10,20] --set range.beyond=-30"
    said = " ".join(gunfight(line, "--set", "burst.bonus=-9", "--set", "auto.bonus=-9").out.split())
    assert "the shotgun at 10 ft; the rifle at 250 ft. Never the quickest at these ranges: the holdout and smg." in said
    assert "For the smg, the quickest mode is never burst or auto." in said
    assert "Shooter: level 1. Target: level 1, no armor (6 hp, AC 10)." in said


def test_a_sword_is_no_rival_out_of_its_reach():
    near, far = as_json("odds sword --rules osr --range 5,60")
    assert (near["quickest"]["mode"], far["quickest"]) == ("strike", None)


@pytest.mark.parametrize(
    ("options", "turns"),
    [
        ("--target hp=3", 3),
        ("--target hp=4", 5),
        ("--target hp=7", 9),
        ("--target hp=4 --aim 1", 9),
        ("--target hp=90", None),
    ],
)
def test_reloads_and_aiming_take_turns(options, turns):
    assert as_json(f"{SURE} {options}")[0]["turns_to_drop"] == pytest.approx(turns)


def test_misses_make_a_geometric_series():
    """Half the shots hit, and each after the first needs a reload: 1 + 2 * (1/2 + 1/4 + ...)."""
    line = "odds musket --rules blank --set attack.die=1d2 --set attack.against=2 --set weapons.musket.capacity=1"
    assert as_json(f"{line} --target hp=1")[0]["turns_to_drop"] == pytest.approx(3, abs=1e-9)


def test_a_rule_that_reads_the_targets_wounds_is_followed():
    rule = "--set rule.finish.when=hit --set 'rule.finish.if=target.hp <= 4' --set rule.finish.damage=2"
    assert as_json(f"{SURE} --target hp=5 {rule}")[0]["turns_to_drop"] == pytest.approx(3)


@pytest.mark.parametrize(
    ("rules", "weapon", "mode", "shots"),
    [("osr", "revolver", "single", 2), ("osr", "smg", "auto", 2), ("classic", "musket", "single", 1)],
)
def test_it_is_the_mean_of_rolled_fights(rules, weapon, mode, shots):
    stats, armed = {"hp": 24}, {"name": weapon, "reloads": 100}
    settings = ["turns.quiet_rounds=100", "morale.enabled=false"]
    arena = Arena("A.....Z", rules, settings, scenario={"round_limit": 999}, A={"weapons": [armed]}, Z={rules: stats})
    shooter, target, dice = arena.ids["A"], arena.ids["Z"], SeededDice(5)

    def turns_taken():
        fight, turns = Fight(arena.rules, arena.world.copy(), dice), 0
        while not fight.world.clock.ending:
            if fight.view(fight.world.clock.side).ready[0] == target:
                loop.play(fight, EndTurn(target))
                continue
            turns, began = turns + 1, fight.world.clock.round
            try:
                loop.play(fight, Attack(shooter, mode, (6, 0), None))
            except Illegal:
                loop.play(fight, Act(shooter, "reload", None))
            if not fight.world.clock.ending and fight.world.clock.round == began and fight.view(0).ready:
                loop.play(fight, EndTurn(shooter))
        return turns

    rolled = [turns_taken() for _ in range(100)]
    question = Question(weapon, shooter={"level": 3}, target={"level": 3} | stats)
    exact = turns_to_drop(with_settings(load_rules(rules), settings).build(), question, mode, shots)
    assert mean(rolled) == pytest.approx(exact, abs=3 * stdev(rolled) / len(rolled) ** 0.5)


def test_a_bow_never_runs_out_of_arrows():
    (bow,) = as_json("odds longbow --rules dcc --target hp=1")
    assert bow["turns_to_drop"] == pytest.approx(1 / bow["drop"])


def test_it_names_the_weapons_whose_turns_leave_out_jams():
    said = " ".join(gunfight("odds musket pistol --rules d20 --rules osr --range 30").out.split())
    assert said.count("can jam") == 1
    assert "Under d20, the musket can jam. The turns leave out the time that this costs." in said


def test_a_jam_in_the_quickest_mode_is_named_though_another_mode_was_asked_about():
    rule = "--set rule.stuck.when=hit --set 'rule.stuck.if=shot == 2' --set rule.stuck.jam=true"
    line = f"odds pistol --rules osr --range 10,20 {rule}"
    assert [(one["jam"], one["quickest"]["shots"]) for one in as_json(line)] == [(0, 2)] * 2
    assert "the pistol can jam" in " ".join(gunfight(line).out.split())
