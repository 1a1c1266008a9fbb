"""Whatever is done to a file, it plays or gets a message."""

import json
import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from commands import gunfight
from drawings import BOX, drawing
from playing import steps, watched

from gunfight.data.errors import Mistake
from gunfight.files.content.battlefields import open_battlefield
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import load_rules
from gunfight.files.content.skirmish import skirmish
from gunfight.files.saves.format import read_save, write_save
from gunfight.files.uvtt.importing import import_map
from gunfight.match.match import Match

MANUAL = (Path(__file__).parents[2] / "docs" / "formats.md").read_text("utf-8")
EXAMPLES = dict(re.findall(r"```toml\n# (\S+)\n(.*?)```", MANUAL, re.DOTALL))
ODD_NUMBERS = ["0", "-1", "1", "7", "999999"]
ODD = [*ODD_NUMBERS, "1e99", "nan", "0.5", '""', '"é"', "[]", "{}", "true", "null", "\n", "#", "x", ""]


def mutations(text, count):
    """The same ones every time. Each has one or two of the text's values or words replaced.

    Every third has a number put for a number, since such a file is the likeliest to get as far as being played.
    """
    chance = Random(0)
    for number in range(count):
        pattern, odd = (r"\b\d+\b", ODD_NUMBERS) if number % 3 == 0 else (r'"[^"\n]*"|[\w.]+', ODD)
        mutated = text
        for _ in range(chance.choice([1, 1, 2])):
            token = chance.choice(list(re.finditer(pattern, mutated)))
            mutated = mutated[: token.start()] + chance.choice(odd) + mutated[token.end() :]
        yield mutated


@pytest.fixture
def folder(tmp_path):
    for name, text in EXAMPLES.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def plays_or_says_why(path, start):
    try:
        match = start()
    except Mistake as mistake:
        assert path.stem in str(mistake) or ".toml" in str(mistake)  # noqa: PT017 - it may well not raise
        return "refused"
    assert list(steps(match, 12)) or match.ending
    return "played"


def test_the_manuals_examples_load(folder):
    ran = gunfight("check", *(folder / name for name in EXAMPLES))
    assert (ran.status, len(ran.out.splitlines())) == (0, 3)


@pytest.mark.parametrize("name", EXAMPLES)
def test_mutated_maps_scenarios_and_rules(folder, name):
    path, is_rules, outcomes = folder / f"odd-{name}", "extends" in EXAMPLES[name], Counter()

    def start():
        fight = deploy(open_battlefield("crossroads" if is_rules else str(path)), is_rules and load_rules(str(path)))
        return Match.start(fight, 0, ["random"], watch=True)

    for text in mutations(EXAMPLES[name], 120):
        path.write_text(text, "utf-8")
        assert gunfight("check", path).status in (0, 2), text
        outcomes[plays_or_says_why(path, start)] += 1
    assert min(outcomes["played"], outcomes["refused"]) >= 5


def test_mutated_imports(tmp_path):
    path, outcomes = tmp_path / "odd.uvtt", Counter()
    clean = json.dumps(drawing([BOX, [(5, 1), (5, 6)]], [[(5, 2), (5, 3)]], objects=[[(2, 2), (3, 2), (3, 3)]]))

    def start():
        return Match.start(deploy(skirmish(import_map(path).map)), 0, ["random"], watch=True)

    for text in mutations(clean, 60):
        path.write_text(text, "utf-8")
        outcomes[plays_or_says_why(path, start)] += 1
    assert min(outcomes["played"], outcomes["refused"]) >= 5


def test_mutated_saves(tmp_path):
    """The checksum lets few of them through."""
    write_save(path := tmp_path / "odd.json", watched("high-noon", None, 0, "random").saved)
    clean, outcomes = path.read_text("utf-8"), Counter()
    for text in clean, *mutations(clean, 25):
        path.write_text(text, "utf-8")
        outcomes[plays_or_says_why(path, lambda: Match(read_save(path)))] += 1
    assert outcomes["played"] >= 1
    assert outcomes["refused"] >= 20


def test_check_reports_mistakes_that_hide_behind_others(tmp_path):
    sides = (
        '[[side]]\nfighter = [{ at = [0, 0], levle = 2 }]\n[[side]]\nfighter = [{ at = [1, 0], weapons = ["pistl"] }]'
    )
    (tmp_path / "a.toml").write_text(f'nmae = "x"\nmap = {{ grid = ".#." }}\n{sides}')
    said = gunfight("check", tmp_path / "a.toml").err
    assert [word in said for word in ("nmae", "levle", "is a stone wall", "pistl")] == [True] * 4


@pytest.mark.parametrize(("between", "status"), [("#", 2), (":", 0), ("+", 0)])
def test_sides_that_can_never_meet_are_refused(tmp_path, between, status):
    (tmp_path / "a.toml").write_text(f'map = {{ grid = "1.{between}.2" }}\n' + "[[side]]\nfighter = [{}]\n" * 2)
    ran = gunfight("check", tmp_path / "a.toml")
    assert (ran.status, "can never meet" in ran.err) == (status, bool(status))
