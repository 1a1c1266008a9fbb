"""Batches of fights, and what is reported of them."""

import csv
import multiprocessing
import pickle
import re
import tracemalloc
from signal import SIGINT, raise_signal

import pytest
from commands import as_json, gunfight

from gunfight.data.errors import FileMistake, Mistake
from gunfight.data.record import replace
from gunfight.files.content.house_rules import load_rules
from gunfight.files.content.scenarios import load_scenario
from gunfight.lab.batch import Batch, run_batch
from gunfight.lab.estimates import share
from gunfight.lab.findings import Findings
from gunfight.lab.result import result_of
from gunfight.lab.variants import Variant, variants_of

QUICK = "sim crossroads --ai greedy --jobs 1"
DUEL = "sim high-noon --ai greedy --jobs 1"


def batch_of(seeds, *settings):
    return Batch(load_scenario("crossroads"), variants_of([load_rules("standard")], settings), seeds, ("greedy",))


def words(line):
    return " ".join(gunfight(line).out.split())


def test_any_fight_of_a_batch_is_the_fight_of_its_seed_for_any_number_of_jobs():
    batch = batch_of(range(40, 49), "cover.half=-4,0")
    results = list(run_batch(batch, jobs=2))
    assert results == list(run_batch(batch, jobs=1))
    opened = batch.match(batch.variants[1], 43)
    opened.play_out()
    assert result_of(43, opened.saved.fight) == replace(results[3][1], differs=False)


def test_a_ruleset_compared_with_itself_shows_no_difference():
    _, again = as_json(f"{QUICK} -n 10 --rules osr --rules osr")
    assert again["against_first"]["fights_changed"] == 0
    assert again["against_first"]["rounds"] == {"value": 0, "low": 0, "high": 0, "more_than_noise": False}


def test_a_large_change_is_found():
    said = words(f"{DUEL} -n 30 --rules osr --set fighter.ac=10,21")
    assert re.search(r"compared with osr with fighter.ac=10, there are [^.]*more rounds", said)
    assert re.search(r"The AI used [^.]*reload[^.]* more", said)


def test_too_few_fights_are_never_called_a_difference():
    assert "It takes 30 fights" in words(f"{DUEL} -n 4 --rules osr --set fighter.ac=10,21")


def test_it_says_when_the_changed_rule_never_came_into_play():
    said = words(f"{QUICK} -n 3 --set aim.bonus=1,2,3")
    assert "The changed rule never came into play" in said
    assert re.search(r"that Deputies won .* aim.bonus=1 \d+% .* aim.bonus=3 \d+%", said)


def test_a_list_is_one_value_and_not_a_sweep():
    assert len(as_json(f"{QUICK} -n 1 --set throwing.scatter_feet=[5,10]")) == 1
    assert "only one setting" in gunfight(f"{QUICK} --set aim.bonus=1,2 --set aim.damage=1,2").err


def test_a_win_rates_interval_agrees_with_a_worked_example():
    """Wilson's for 81 of 263 is Newcombe's (1998) first example."""
    assert (round(share(81, 263).low, 4), round(share(81, 263).high, 4)) == (0.2553, 0.3662)


def test_the_exports_agree(tmp_path):
    (record,) = as_json(f"{QUICK} -n 5 --csv", tmp_path / "a.csv", "--report", tmp_path / "a.md")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert sum(int(row["bullets"]) for row in rows) / 5 == record["means"]["bullets"]["value"]
    assert sum(int(row["casualties"]) for row in rows) == sum(cell["count"] for cell in record["fell"])
    assert f"| Deputies | {record['wins']['Deputies'] / 5:.0%} (" in (tmp_path / "a.md").read_text("utf-8")


def test_ctrl_c_keeps_the_results_so_far(monkeypatch):
    add = Findings.add

    def add_and_interrupt(findings, results):
        add(findings, results)
        if findings.fights == 3:
            raise_signal(SIGINT)

    monkeypatch.setattr(Findings, "add", add_and_interrupt)
    ran = gunfight(f"{QUICK} -n 500")
    assert (ran.status, "3 fights" in ran.out, ran.err) == (130, True, "Stopped after 3 of 500 fights.\n")


def test_findings_do_not_grow_with_the_number_of_fights():
    batch = batch_of(range(1))
    findings, (results,), held = Findings(batch), run_batch(batch, 1), []
    tracemalloc.start()
    for fights in 500, 4500:
        for seed in range(fights):
            findings.add((replace(results[0], seed=seed),))
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[1] - held[0] < 20_000


def test_a_mistake_in_a_file_comes_back_whole_from_a_worker():
    mistake = FileMistake("mine.toml", [("aim.bonus", "should be a number")])
    assert str(pickle.loads(pickle.dumps(mistake))) == "mine.toml: aim.bonus: should be a number"


def test_a_worker_that_dies_stops_a_batch_with_a_message():
    scenario = load_scenario("crossroads")
    fights = run_batch(Batch(scenario, (Variant(scenario.rules),), range(500), ("greedy",)), jobs=2)
    others = set(multiprocessing.active_children())
    next(fights)
    (set(multiprocessing.active_children()) - others).pop().terminate()
    with pytest.raises(Mistake, match="worker process"):
        list(fights)
