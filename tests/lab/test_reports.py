"""What a report says, and that its page, its Markdown and its JSON all say the same."""

import re
import shlex
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import pytest
from commands import as_json, gunfight
from markdown_it import MarkdownIt

from gunfight.engine.state.components import Wounds
from gunfight.grid.board import board_of
from gunfight.lab.batch_order import BatchOrder
from gunfight.lab.report.model import HeatMap
from gunfight.lab.report.text import drawn
from gunfight.lab.result import result_of
from gunfight.match.log.wording import percent
from gunfight.tui.lab.report_view import heat_rows

ODD = "_<b>$x^$ & [a](b)|'中'"
YARD = f"""
name = "{ODD}town"
rules = "wild rules.toml"
round_limit = 4
map.grid = "11....o.22"
[[side]]
name = "1. {ODD}"
fighter = [{{ name = "{ODD}A", weapons = ["smg"] }}, {{ name = "Bo", weapons = ["shotgun", "grenade"] }}]
[[side]]
fighter = [{{ name = "Rat", count = 3, weapons = ["knife"], speed = 40, morale = 8 }}]
"""
WILD = """
extends = "d20"
rule.keen = { when = "hit", damage = "damage + 3" }
rule.moot = { when = "attack", if = "feet > 900", to_hit = 1 }
"""
QUICK = "sim 'my yard.toml' --ai greedy --jobs 1"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.rows, self.addresses = [], [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name.endswith(("href", "src"))]
        if tag == "tr":
            self.rows.append([])

    def handle_data(self, text):
        if text.strip():
            self.texts.append((self.tags[-1], text.strip()))
            if self.tags[-1] in ("td", "th"):
                self.rows[-1].append(text)

    def figures(self, *labels):
        """Of each row that starts with these, without their intervals."""
        rows = [row[len(labels) :] for row in self.rows if row[: len(labels)] == list(labels)]
        return [[cell.split(" (")[0] for cell in row] for row in rows]

    def repeated(self):
        program, *words = shlex.split([text for tag, text in self.texts if tag == "code"][-1])
        assert program == "gunfight"
        return as_json(words[0], "--json", *words[1:])


@pytest.fixture(autouse=True)
def yard(tmp_path, monkeypatch):
    (tmp_path / "my yard.toml").write_text(YARD, "utf-8")
    (tmp_path / "wild rules.toml").write_text(WILD)
    monkeypatch.chdir(tmp_path)


def read(path):
    text = path.read_text("utf-8")
    return Page(MarkdownIt("commonmark").enable("table").render(text) if path.suffix == ".md" else text)


@pytest.mark.parametrize("name", ["yard.HTML", "yard.md"])
def test_a_batchs_page_has_the_figures_of_its_json_and_keeps_text_as_text(tmp_path, name):
    (record,) = as_json(f"{QUICK} -n 3 --seed 3 --set 'rule.keen.damage=max(2, damage)' --report {name}")
    page, side = read(tmp_path / name), f"1. {ODD}"
    assert page.figures(side) == [[percent(record["wins"][side] / 3)]]
    for fighter in record["fighters"]:
        assert page.figures(f"{fighter['name']} ({fighter['side']})") == [[percent(fighter["fell"] / 3)]]
    damage, falls = record["damage"], record["falls"]
    assert page.figures("smg")[0][1:3] == [f"{by['smg'] / 3:.2f}" for by in (damage["by_weapon"], falls["on_enemies"])]
    assert page.figures("in all")[1] == [f"{by['total'] / 3:.2f}" for by in (damage, falls)]
    assert page.figures("0") == [[percent(losses[0] / 3) for losses in record["losses"].values()]]
    assert page.figures("rule.keen.damage") == [["not set", '"max(2, damage)"']]
    assert ("h1", f"{ODD}town under wild-rules: 3 fights") in page.texts
    assert not {"b", "a", "ol", "script", "link"} & {*page.tags}
    assert all(address.startswith(("#", "data:")) for address in page.addresses)
    assert name == "yard.md" or any("<b>$x^$" in text for tag, text in page.texts if tag == "text")
    assert page.repeated()[0] | {"seconds": 0} == record | {"seconds": 0}


def test_the_page_of_odds_has_the_figures_of_its_json(tmp_path):
    line = "odds knife smg --rules 'wild rules.toml' --range 5,40 --shooter level=4,feats=pistol-use+rifle-use"
    records = as_json(f"{line} --cover soft --report odds.html")
    page = read(tmp_path / "odds.html")
    for one in records:
        chances = [percent(one[key], 1) for key in ("hit", "drop", "jam")]
        assert page.figures(one["weapon"], str(one["feet"]))[0][1:5] == [*chances, f"{one['mean_damage']:.2f}"]
    quickest = [f"{one['quickest']['turns_to_drop']:.2f}" for one in records[2:]]
    assert [cell.lstrip("*") for cell in page.figures("smg")[0]] == quickest
    assert {("text", "range in feet"), ("text", "turns to drop the target")} <= {*page.texts}
    assert page.repeated() == records


@pytest.mark.parametrize("rules", ["standard", "d20", "fengshui"])
def test_the_harm_by_weapon_and_by_rule_adds_up(rules):
    (record,) = as_json(f"{QUICK} -n 3 --rules {rules}")
    fallen = sum(record["casualties"].values())
    assert sum(fighter["fell"] for fighter in record["fighters"]) == record["falls"]["total"] == fallen > 0
    for side, losses in record["losses"].items():
        assert (sum(losses), sum(n * fights for n, fights in enumerate(losses))) == (3, record["casualties"][side])
    for harm in record["damage"], record["falls"]:
        assert sum(harm["by_weapon"].values()) == sum(harm["by_rule"].values()) == harm["total"]
    weapons, rules = (Counter(record["damage"][by]) for by in ("by_weapon", "by_rule"))
    assert weapons["knife"] + weapons["fists"] == rules["strike"] + rules["hurl"] > 0


def test_the_damage_that_is_shared_out_is_all_the_wounds_that_were_taken():
    batch = BatchOrder("my yard.toml", ("osr",), ai="greedy").batch()
    (match := batch.match(batch.variants[0], 2)).play_out()
    taken = sum(wounds.taken for _, wounds in match.saved.fight.world.all(Wounds))
    assert sum(result_of(2, match.saved.fight).damage.values()) == taken > 0


def test_each_written_rule_is_switched_off_in_turn():
    _, keen, moot = as_json(f"{QUICK} -n 2 --worth rules --report worth.md")
    assert (keen["without"], "keen" in keen["fired"], keen["against_first"]["fights_changed"] > 0) == (
        "keen",
        False,
        True,
    )
    assert (moot["fired"]["keen"] > 0, moot["against_first"]["fights_changed"]) == (True, 0)
    page = read(Path("worth.md"))
    assert page.figures("keen")[0][0] == str(keen["against_first"]["fights_changed"])
    assert page.texts.count(("li", "These never came into play, since every fight went alike without them: moot.")) == 1


@pytest.mark.parametrize(
    ("condition", "verdict"),
    [
        ("feet > 0", "Without feeble there are fewer rounds"),
        ("target.level > 15", "No written rule came into play: every fight went alike without each of them."),
    ],
)
def test_the_verdict_on_a_rules_worth_comes_from_real_fights(condition, verdict):
    Path("duel.toml").write_text('map = { grid = "1..2" }\n' + "[[side]]\nfighter = [{}]\n" * 2)
    Path("weak.toml").write_text(f'extends = "osr"\nrule.feeble = {{ when = "hit", if = "{condition}", damage = "1" }}')
    assert verdict in " ".join(
        gunfight("sim duel.toml --rules weak.toml --worth rules -n 30 --jobs 1 --ai greedy").out.split()
    )


def test_each_tactic_is_forbidden_to_the_first_side_in_turn():
    records = as_json("sim 'my yard.toml' --jobs 1 -n 1 --worth tactics --ai rookie,greedy")
    assert [(one["without"], one["ai"]) for one in records[:2]] == [
        (None, ["rookie", "greedy"]),
        ("aim", ["rookie:no-aim", "greedy"]),
    ]


def test_a_margin_ends_the_batch_as_soon_as_it_is_reached_and_says_if_it_was_not():
    line = f"{QUICK} --margin 15 --ai idle"
    (record,) = as_json(line)
    rate = record["win_rates"][f"1. {ODD}"]
    assert (30 <= record["fights"] < 43, rate["high"] - rate["value"] <= 0.15) == (True, True)
    assert "ended before each win rate was known within 15 points" in " ".join(gunfight(f"{line} -n 2").out.split())


@pytest.mark.parametrize(
    "line", [f"{QUICK} -n 2 --map", "odds smg rifle --rules osr --range 9,99", "odds smg --rules osr"]
)
def test_ascii_is_ascii(line):
    ran = gunfight(f"--ascii {line}")
    assert (ran.status, ran.out.isascii(), "+---" in ran.out) == (0, True, True)


def test_a_heat_maps_legend_gives_the_counts_of_its_marks():
    heat = HeatMap("", board_of(("." * 12,), 60), {(0, 0): 1, (1, 0): 3, (2, 0): 4, (11, 0): 13}, {})
    assert drawn(heat)[::2] == ["112........5", "[1] 1 to 3   [2] 4 to 6   [3] 7 to 9   [4] 10 to 12   [5] 13"]
    # Drawn at half its size, each mark stands for two cells together.
    squeezed = " ".join("".join(span.text for span in spans) for spans in heat_rows(heat, 12))
    assert re.search(r"square of 2x2 .* 2 = 4 to 6 .* 2 2 \W+ 5 $", " ".join([squeezed]))
