"""The rule book is made from a ruleset's data, and covers what its fights use."""

import re
from pathlib import Path

import pytest
from arena import only
from commands import gunfight
from playing import watched

from gunfight.engine import events as e
from gunfight.files.house_rules import builtin_rules, load_rules, with_settings
from gunfight.rules.kit import KIT_WEAPONS

every_ruleset = pytest.mark.parametrize("rules", builtin_rules())


@every_ruleset
def test_every_entry_and_row_says_whose_it_is(rules):
    built = load_rules(rules).build()
    origins = {entry.origin for entry in built.book.entries} | {row[-1] for t in built.book.tables for row in t.rows}
    assert ("house" in origins or "a house rule" in origins) == (rules == "standard")
    assert set(KIT_WEAPONS) <= set(built.stand_ins)
    assert set(built.stand_ins.values()) <= set(KIT_WEAPONS)
    assert {"none", "padded", "chain", "plate", "vest", "plate-carrier"} <= set(built.armors)


@every_ruleset
def test_every_roll_of_a_fight_has_its_entry(rules):
    match = watched("glass-flats", rules, 0, "random")
    match.play_out()
    book = match.view(0).rules.book
    assert {roll.rule for roll in only(e.Rolled, match.events()) if not book.about([roll.rule])} == set()


def test_the_book_follows_house_rules_and_marks_them():
    book = with_settings(load_rules("osr"), ["aim.bonus=7", "weapons.pistol.damage=1d12"]).build().book
    (aim,) = book.about(["aim"])
    assert ("+7 to hit" in aim.text, aim.origin) == (True, "house")
    rows = {row[0]: row for row in book.tables[0].rows}
    assert (rows["pistol"][1], rows["pistol"][-1], rows["rifle"][-1]) == ("1d12", "a house rule", "ours")


@every_ruleset
def test_the_toml_of_a_ruleset_is_a_house_rules_file_that_changes_nothing(rules, tmp_path):
    (tmp_path / "copy.toml").write_text(gunfight(f"rules {rules} --toml").out, encoding="utf-8")
    assert load_rules(str(tmp_path / "copy.toml")).table == load_rules(rules).table
    assert "Weapons" in gunfight(f"rules {rules}").out


def test_neither_the_ai_nor_the_screens_name_a_ruleset():
    package = Path(__file__).parents[1] / "gunfight"
    name = re.compile(r"""["'](%s)["']""" % "|".join(builtin_rules()))  # noqa: UP031
    files = [*package.glob("ai/*.py"), *package.glob("tui/**/*.py")]
    assert [file.name for file in files if name.search(file.read_text(encoding="utf-8"))] == []
