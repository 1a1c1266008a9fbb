"""No shared code knows a ruleset by its name, or by the names of its rules."""

import ast
from functools import cache
from pathlib import Path

import pytest

from gunfight.data.names import slug
from gunfight.data.tables import packaged_table
from gunfight.files.content.house_rules import builtin_rules
from gunfight.rules.registry import BASES

PACKAGE = Path(__file__).parents[2] / "gunfight"
SHARED_CODE = "engine", "match", "lab", "ai", "tui"

EXCEPTIONS = {
    ("snipe", "lab/firing_range.py"),  # `odds --mode snipe` is documented.
    ("jam", "lab/odds_exports.py"),  # A documented key of `odds --json`.
    ("critical", "tui/battle/pages/dice.py"),  # The labels of the referee's keys for the best and the worst face.
    ("fumble", "tui/battle/pages/dice.py"),
    ("stable", "ai/tactics/search.py"),  # numpy's name for a kind of sort.
    ("stable", "engine/attack/tallies.py"),
}


@cache
def strings_in(folder):
    """Each string in a folder's code, with the file that it is in."""
    found = set()
    for file in (PACKAGE / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                found.add((slug(node.value), file.relative_to(PACKAGE).as_posix()))
    assert len(found) > 20
    return found


def logged_by(package):
    return {slug(word) for word in packaged_table(package, "book.toml").get("log", {})}


def test_no_word_of_a_rulesets_own_log_is_a_string_in_shared_code():
    own = {word for package in BASES.values() for word in logged_by(package)} - logged_by("gunfight.rules")
    assert {"akimbo", "cook-off", "death-check"} <= own
    found = {(word, file) for folder in SHARED_CODE for word, file in strings_in(folder) if word in own}
    assert found - EXCEPTIONS == set()


@pytest.mark.parametrize("folder", ["ai", "tui"])
def test_neither_the_ai_nor_the_screens_name_a_ruleset(folder):
    names = builtin_rules()
    assert {(word, file) for word, file in strings_in(folder) if word in names} == set()
