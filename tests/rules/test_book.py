"""The rule book is made from a ruleset's data, and covers what its fights use."""

import re

import pytest
from arena import only
from changes import changed, everything_on, keys_of
from commands import gunfight
from playing import watched

from gunfight.dice.expression import Dice
from gunfight.engine.state import events as e
from gunfight.files.content.house_rules import builtin_rules, load_rules, with_settings
from gunfight.rules.ignored import ignored_keys
from gunfight.rules.kit import KIT_WEAPONS
from gunfight.rules.registry import BASES, base_spec

NOUNS = "(attack|bullet|burst|degree|face|increment|point|round|shot|step|turn|wound)"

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
    rolled = {roll.rule for roll in only(e.Rolled, match.events())}
    assert len(rolled) >= 2
    assert {rule for rule in rolled if not book.about([rule])} == set()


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


def lines_of(book):
    """Each entry and row by its name, as its words and whether it is marked as a house rule."""
    lines = {entry.name: (entry.text, entry.origin == "house") for entry in book.entries}
    for table in book.tables:
        lines |= {(table.title, row[0]): (" ".join(row[1:-1]), row[-1] == "a house rule") for row in table.rows}
    return lines


@pytest.mark.parametrize("name", BASES)
def test_every_figure_that_is_changed_changes_the_book_and_is_marked_unless_it_is_ignored(name):
    base, usual = lines_of(base_spec(name).build().book), lines_of(everything_on(name).build().book)
    wrong, keys = [], list(keys_of(name))
    assert len(keys) >= 50
    for key in keys:
        value, _, rules = next(changed(name, key))
        lines = lines_of(rules.book)
        news = {place: line for place, line in lines.items() if line != usual.get(place)}
        if str(key) in dict(ignored_keys(rules)):
            if any(set(words.split()) - set(usual[place][0].split()) for place, (words, _) in news.items()):
                wrong.append(f"{key} is ignored, but printed")
        elif lines == usual:
            wrong.append(f"{key} is not in the book")
        elif type(value) is int and value not in (0, 1) and not any(str(value) in words for words, _ in news.values()):
            wrong.append(f"{key} is not printed as {value}")
        unmarked = [place for place, (words, marked) in news.items() if not marked and words != base[place][0]]
        wrong += [f"{key} leaves {place} unmarked" for place in unmarked]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("name", BASES)
@pytest.mark.parametrize(
    ("number", "slip"),
    [
        (0, rf"top 0|\b0 (more )?{NOUNS}\b"),
        (1, rf"(?<![\dd])1 (more |unaimed )?({NOUNS}s|dice)\b"),
        (2, rf"(?<![\dd])2 (more |unaimed )?({NOUNS}|die)\b"),
    ],
    ids=["zero", "one", "two"],
)
def test_the_book_is_grammatical_when_every_figure_is_zero_or_one_or_two(name, number, slip):
    keys = [key for key in keys_of(name) if not key.row and type(key.value) in (int, Dice)]
    accepted = [f"{key}={number}" for key in keys if any(changed(name, key, [number]))]
    text = " ".join(entry.text for entry in with_settings(everything_on(name), accepted).build().book.entries)
    assert not re.search(rf"{slip}|\(s\)|True|False|[{{}}#|]", text)


@pytest.mark.parametrize(
    ("rules", "settings", "entry", "says", "no_longer"),
    [
        ("osr", ["single.explodes=0"], "single", "does not explode", "rolled again"),
        ("osr", ["single.explodes=0"], "blast", "does not explode", "rolled again"),
        ("osr", ["single.explodes=2"], "single", "top 2 faces", "its top face"),
        ("osr", ["auto.explodes=1"], "auto", "its top face", "faces"),
        ("osr", ["suppression.after_moving=true"], "suppression", "can follow a move", "cannot"),
        ("d20", ["attack.every_20_hits=true"], "natural 20", "Every bullet", "Only"),
        ("d20", ["objects.halved=false"], "objects", "full damage", "half"),
        ("d20", ["shock.enabled=false"], "shock", "switched off", "Fortitude"),
        ("dcc", ["optional.fast=false"], "initiative", "two-handed", "firearm"),
        ("dcc", ["optional.cover=false"], "cover", "any kind is -2", "AC"),
        ("dcc", ["turns.reroll=true"], "turn order", "anew every round", "whole fight"),
        ("classic", ["turns.order=individual"], "turn order", "Each fighter", "Each side"),
        ("classic", ["suppression.holds=false"], "lingering fire", "next turn", "cannot get up"),
        ("fengshui", ["wounds.impaired=[]"], "death check", "From 35 wounds", "-1"),
    ],
)
def test_an_entry_says_what_a_house_rule_has_made_true(rules, settings, entry, says, no_longer):
    (found,) = with_settings(load_rules(rules), settings).build().book.about([entry])
    assert (says in found.text, no_longer in found.text, found.origin) == (True, False, "house")


def test_a_rule_that_needs_a_system_is_not_printed_while_the_system_is_off():
    book = with_settings(load_rules("dcc"), ["collateral.misses_fly_on=true", "suppression.pins=true"]).build().book
    assert book.about(["stray", "pinned"]) == ()
