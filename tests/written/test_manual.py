"""The examples in docs/rule-language.md work as it says."""

import re
from pathlib import Path

import pytest
from commands import as_json, gunfight

PAGE = (Path(__file__).parents[2] / "docs" / "rule-language.md").read_text(encoding="utf-8")
FILES = {name: text for text, name in re.findall(r"```toml\n(# (\S+)\n.*?)```", PAGE, re.DOTALL)}


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)


def test_every_example_is_a_whole_file_with_no_mistake_or_warning():
    assert len(FILES) == PAGE.count("```toml")
    ran = gunfight("check", *FILES)
    assert (ran.status, ran.err, len(ran.out.splitlines())) == (0, "", len(FILES))


def test_the_first_rule_comes_to_half_of_the_hits():
    (answer,) = as_json("odds pistol --rules rattled.toml")
    assert answer["effects"] == {"rattled: Swept off their feet": pytest.approx(answer["hit"] / 2)}


@pytest.mark.parametrize(("formula", "mean"), [("7 / 2 * 2", 6), ("0 + -1 / 2", -1), ("[4, 5][2]", 0), ("(0)d6", 0)])
def test_the_edges_of_arithmetic_are_as_stated(formula, mean):
    assert as_json("dice", formula)[0]["mean"] == mean
