"""Whatever is done to a file, it plays or gets a message."""

import json
import re
from pathlib import Path

import pytest
from commands import gunfight
from drawings import BOX, drawing
from hypothesis import given, settings
from hypothesis import strategies as st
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
ODD = ["0", "-1", "1", "7", "999999", "1e99", "nan", "0.5", '""', '"é"', "[]", "{}", "true", "null", "\n", "#", "x", ""]
EDITS = st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.sampled_from(ODD)), min_size=1, max_size=2)


def mutated(text, edits):
    """Each edit replaces one value or word."""
    for where, odd in edits:
        tokens = list(re.finditer(r'"[^"\n]*"|[\w.]+', text))
        token = tokens[int(where * len(tokens))]
        text = text[: token.start()] + odd + text[token.end() :]
    return text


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
    else:
        assert list(steps(match, 12)) or match.ending


def test_the_manuals_examples_load(folder):
    ran = gunfight("check", *(folder / name for name in EXAMPLES))
    assert (ran.status, len(ran.out.splitlines())) == (0, 3)


@pytest.mark.parametrize("name", EXAMPLES)
@settings(max_examples=120)
@given(edits=EDITS)
def test_mutated_maps_scenarios_and_rules(folder, name, edits):
    (path := folder / f"odd-{name}").write_text(mutated(EXAMPLES[name], edits), "utf-8")
    is_rules = "extends" in EXAMPLES[name]

    def start():
        fight = deploy(open_battlefield("crossroads" if is_rules else str(path)), is_rules and load_rules(str(path)))
        return Match.start(fight, 0, ["random"], watch=True)

    assert gunfight("check", path).status in (0, 2)
    plays_or_says_why(path, start)


@settings(max_examples=60)
@given(edits=EDITS)
def test_mutated_imports(tmp_path, edits):
    text = json.dumps(drawing([BOX, [(5, 1), (5, 6)]], [[(5, 2), (5, 3)]], objects=[[(2, 2), (3, 2), (3, 3)]]))
    (path := tmp_path / "odd.uvtt").write_text(mutated(text, edits), "utf-8")
    plays_or_says_why(path, lambda: Match.start(deploy(skirmish(import_map(path).map)), 0, ["random"], watch=True))


@given(edits=EDITS)
def test_mutated_saves(tmp_path, edits):
    write_save(path := tmp_path / "odd.json", watched("high-noon", None, 0, "random").saved)
    path.write_text(mutated(path.read_text("utf-8"), edits), "utf-8")
    plays_or_says_why(path, lambda: Match(read_save(path)))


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
