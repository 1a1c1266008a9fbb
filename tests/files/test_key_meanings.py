"""Every key of a house-rules file is explained, in `rules --toml` and on the House rules screen."""

import re
from importlib import import_module
from typing import get_args, get_origin

import pytest
from commands import gunfight
from screens import playing

from gunfight.data.tables import packaged_table
from gunfight.files.content.house_rules import load_rules, rules_names
from gunfight.files.content.rows import Marks
from gunfight.files.editing.rules_draft import RulesDraft
from gunfight.rules.key_meanings import meaning
from gunfight.rules.registry import BASES, base_spec
from gunfight.rules.written.model import AddedMode, Rule

WRITTEN = """extends = "osr"

[weapon_stats]
misfire = 0

[stats]
nerve = "level + 1"

[weapons.musket]
misfire = 3

[modes.double-tap]
rounds = 2

# Where it lands.
[rule.placed]
when = "hit"
roll = "d8 - 2"
table."<=0" = { says = "a graze", damage = 1 }  # rare
table."1..3" = { says = "in the arm", set = { nerve = "target.nerve - 1" } }
table.4-6 = { roll = "d6", against = 4, failure = { drop = true } }

[rule.steady-hand]
when = "attack"
if = "aim > 0"  # only then
to_hit = 1
"""


def keys_of(model):
    return [field.alias or name for name, field in model.model_fields.items()]


def every_key(base):
    """As pairs of a table and a key, with those that no bundled file sets."""
    keys = {("rule", key) for key in keys_of(Rule)} | {("modes", key) for key in keys_of(AddedMode)}
    keys |= {("weapons", "tags"), ("armors", "tags")} | {("row", key) for key in ("origin", *keys_of(Marks))}
    for title, field in import_module(f"{BASES[base]}.ruleset").FIGURES.model_fields.items():
        model = get_args(field.annotation)[1] if get_origin(field.annotation) else field.annotation
        keys |= {(title, key) for key in keys_of(model)}
    return keys


def explained_in(package):
    tables = packaged_table(package, "keys.toml")
    return {(title, key) for title in tables.keys() - {"extends", "own"} for key in tables[title]}


@pytest.mark.parametrize("base", BASES)
def test_every_key_has_a_line_in_a_keys_toml(base):
    assert sorted(key for key in every_key(base) if not meaning(base_spec(base), *key)) == []


def test_no_keys_toml_explains_a_key_that_is_gone():
    assert explained_in("gunfight.rules") - set().union(*map(every_key, BASES)) == set()
    for base, package in BASES.items():
        assert explained_in(package) - every_key(base) == set()


@pytest.fixture
def mine(home):
    (home / "rules").mkdir(parents=True)
    (path := home / "rules" / "mine.toml").write_text(WRITTEN)
    return path


@pytest.mark.parametrize("rules", [*rules_names(), "mine"])
def test_every_printed_key_has_a_comment_and_loads_back(rules, mine, tmp_path):
    printed, in_a_row, explained = gunfight(f"rules {rules} --toml").out, False, set()
    for line in filter(None, printed.splitlines()):
        if line.startswith("# The keys of each"):
            explained = set()
        elif legend := re.fullmatch(r"# (\w+)  +\S.+", line):
            assert legend[1] not in explained
            explained.add(legend[1])
        elif line.startswith("["):
            in_a_row = "." in line
        elif in_a_row and line[0] not in " ]":
            assert re.match(r"\w+", line)[0] in explained, line
        elif not in_a_row:
            assert re.search(r"  # \S.+\.$", line), line
    (copy := tmp_path / "copy.toml").write_text(printed, "utf-8")
    assert load_rules(str(copy)).table == load_rules(rules).table
    assert list(load_rules(str(copy)).table.get("rule", ())) == list(load_rules(rules).table.get("rule", ()))


def test_a_key_means_what_it_does_under_its_own_ruleset():
    assert re.search(r"half = -2 +# Added to hit", gunfight("rules osr --toml").out)
    assert re.search(r"half = 4 +# Added to armor class", gunfight("rules d20 --toml").out)


def test_keys_deep_in_a_rule_and_a_files_own_figures_are_explained(mine):
    printed = gunfight("rules mine --toml").out
    assert all(re.search(rf"^# {key}  +\w", printed, re.MULTILINE) for key in ("drop", "failure", "set", "misfire"))
    draft = RulesDraft(mine)
    assert all(map(draft.meaning_of, draft.figures()))
    assert "out of the fight" in draft.meaning_of("rule.placed.table.4-6.failure.drop")
    assert "own figures" in draft.meaning_of("rule.placed.table.1..3.set.nerve")


class TestChangingWrittenRules:
    def test_every_key_can_be_typed_as_it_is_and_the_file_stays_the_same(self, mine):
        draft = RulesDraft(mine)
        keys = {key: value for key, value in draft.figures().items() if key.startswith("rule.")}
        for key, value in keys.items():
            if not key.endswith("enabled"):
                draft.set(f"{key}={str(value).replace('True', 'true')}")
        assert len(keys) > 12
        assert mine.read_text() == WRITTEN

    @pytest.mark.parametrize(
        ("setting", "old", "new"),
        [
            ("rule.placed.table.<=0.damage=2", "damage = 1 }", "damage = 2 }"),
            ("rule.placed.table.1..3.says=in the hand", "in the arm", "in the hand"),
            ("rule.placed.table.4-6.against=5", "against = 4", "against = 5"),
            ("Rule.Steady Hand.if=aim >= 2", "aim > 0", "aim >= 2"),
            ("rule.steady-hand.enabled=false", "to_hit = 1\n", "to_hit = 1\nenabled = false\n"),
        ],
    )
    def test_a_change_leaves_the_comments_and_the_other_spans(self, mine, setting, old, new):
        RulesDraft(mine).set(setting)
        assert mine.read_text() == WRITTEN.replace(old, new)

    def test_under_takes_the_place_of_against(self, mine):
        (draft := RulesDraft(mine)).set("rule.placed.table.4-6.under=2")
        assert draft.spec.table["rule"]["placed"]["table"]["4-6"].keys() == {"roll", "under", "failure"}

    def test_a_whole_table_can_be_typed(self, mine):
        (draft := RulesDraft(mine)).set("rule.placed.table={ -1-2 = { damage = 1 }, 3-6 = {} }")
        assert draft.spec.table["rule"]["placed"]["table"] == {"-1-2": {"damage": 1}, "3-6": {}}

    def test_a_key_can_be_taken_out_of_a_span(self, mine):
        RulesDraft(mine).reset("rule.placed.table.<=0.damage")
        assert mine.read_text() == WRITTEN.replace(", damage = 1", "")

    def test_one_span_of_an_inherited_table_can_be_changed_and_put_back(self, mine):
        draft, inherited = RulesDraft.start("child", "mine"), load_rules("mine").table["rule"]["placed"]["table"]
        draft.set("rule.placed.table.<=0.damage=2")
        changed = inherited | {"<=0": {"says": "a graze", "damage": 2}}
        assert load_rules("child").table["rule"]["placed"]["table"] == changed
        draft.reset("rule.placed.table.<=0.damage")
        assert draft.path.read_text().strip() == 'extends = "mine"'


async def test_the_screen_explains_a_key_and_switches_a_rule_off(mine):
    async with playing(size=(80, 24)) as player:
        await player.choose("Lab")
        await player.choose("House rules")
        await player.press("enter", *"steady")
        assert "rule.steady_hand.enabled = true  # Whether the rule is in play." in await player.text()
        await player.press("enter", "down", "down")
        assert "It applies only when" in await player.text()
    assert mine.read_text() == WRITTEN + "enabled = false\n"
