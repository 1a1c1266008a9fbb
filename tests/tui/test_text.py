"""What people type, paste and name things stays just as they wrote it, on every screen."""

import random

import pytest
from rich.cells import cell_len
from screens import playing
from textual import events

from gunfight.files.content.battlefields import open_battlefield
from gunfight.files.content.deployment import deploy
from gunfight.files.editing.draft import Draft
from gunfight.lab.batch import Batch
from gunfight.lab.findings import Findings
from gunfight.lab.variants import Variant
from gunfight.match.autosave import Autosave
from gunfight.match.log.story import story
from gunfight.match.match import Match
from gunfight.tui.battle.pages.hand_over import Curtain, Recap
from gunfight.tui.battle.pages.log import LogPage
from gunfight.tui.battle.pages.report import ReportPage
from gunfight.tui.editor.goals_form import GoalsForm
from gunfight.tui.editor.opening import OpenForm
from gunfight.tui.editor.screen import Editor
from gunfight.tui.lab.batch_page import BatchPage
from gunfight.tui.lab.house_rules import HouseRulesForm
from gunfight.tui.menus.duel import DuelForm
from gunfight.tui.menus.scenarios import ScenariosForm
from gunfight.tui.menus.shelf import Replays
from gunfight.tui.parts.book_page import BookPage
from gunfight.tui.parts.questions import Ask, Confirm, Notice, Pick
from gunfight.tui.parts.rules_choice import described
from gunfight.tui.parts.text import wrapped

ODD = "[b][/"
"""Read as markup, it would lose its first half or be an error."""
BRIEFING = "".join(f"第{n}条街上没有人。" for n in range(10, 22))
RULES = f"""
extends = "osr"
roles = {{ "{ODD}" = "{ODD}role." }}
weapons."{ODD}" = {{ damage = "9d6", range = [50, 99], capacity = 9, stand_in = "pistol" }}
rule."{ODD}" = {{ says = "{ODD}says.", when = "attack", to_hit = 9 }}
"""
SCENARIO = f"""
name = "{ODD}town"
briefing = "{ODD}{BRIEFING}"
rules = "{ODD[:3]}"
map.grid = "1.2"
side = [
  {{ name = "{ODD}1", fighter = [{{ name = "{ODD}A", weapons = ["{ODD}"], role = "{ODD}" }}] }},
  {{ name = "{ODD}2", fighter = [{{ name = "{ODD}Z", weapons = ["{ODD}"] }}] }},
]
"""


@pytest.fixture
def town(home):
    for kind, text in ("rules", RULES), ("scenarios", SCENARIO):
        (home / kind).mkdir(parents=True)
        (path := home / kind / f"{ODD[:3]}.toml").write_text(text, "utf-8")
    return path


async def test_no_screen_reads_a_name_as_markup_or_loses_a_wide_character(town):
    match = Match.start(deploy(scenario := open_battlefield(str(town))), 1, ["greedy"], watch=True)
    match.play_out()
    Autosave().keep(match)
    rules, lines = match.saved.fight.rules, story(match.view(0), match.events())
    batch = Findings(Batch(scenario, (Variant(scenario.rules),), range(1), ("greedy",)))
    async with playing() as player:
        shown = [
            (ScenariosForm(), ["end"], [f"{ODD}town", f"{ODD}1", "[b] "]),
            (DuelForm(), ["left"], ["[b] "]),
            (OpenForm(), ["down"], ["[b] ", "[b].toml"]),
            (Editor(Draft(town)), ["h"], [f"{ODD}town", f"{ODD}A: "]),
            (Editor(Draft(town)), ["h", "e", "down"], ["under [b]", f"{ODD}A ", f" {ODD} "]),
            (Editor(Draft(town)), ["h", "e", "right", "down", "down", "enter"], [f"2 {ODD}", f"{ODD}role."]),
            (GoalsForm(Draft(town)), [], [f"{ODD}town", f"{ODD}第10", f"{ODD}1"]),
            (Replays(), [], [f"{ODD}town, under [b]"]),
            (HouseRulesForm(), ["enter", "["], ["House rules: [b]", f"{ODD}role."]),
            (BatchPage(batch), [], [f"{ODD}town"]),
            (ReportPage(match, 0), [], [f"{ODD}town", f"{ODD}1", f"{ODD}A", f"{ODD}Z"]),
            (LogPage(lines, rules), [], [f"{ODD}A", f"{ODD}says."]),
            (BookPage(rules.name, rules.book, ODD), [], ["of [b]", f"{ODD}says."]),
            (Recap(ODD, lines), [], [f" {ODD} ", f"{ODD}Z"]),
            (Curtain(), [], [f"{ODD} to move"]),
            (Confirm(f"{ODD}1", [f"{ODD}2"], f"{ODD}3", f"{ODD}4"), [], [f"{ODD}{n}" for n in "1234"]),
            (Pick(f"{ODD}1", [(f"{ODD}2", f"{ODD}3")] * 10, f"{ODD}4"), [], [f"{ODD}{n}" for n in "1234"]),
            (Ask(f"{ODD}1", f"{ODD}2", f"{ODD}3"), [], [f"{ODD}{n}" for n in "123"]),
            (Notice(ODD, [BRIEFING]), [], [f" {ODD} "]),
        ]
        for screen, keys, words in shown:
            await player.app.push_screen(screen)
            if isinstance(screen, Curtain):
                screen.hand_to(ODD)
            await player.settle()
            await player.press(*keys)
            text = await player.text()
            unbroken = text.replace(" \n ", "")  # Where a path wraps depends on the temporary folder's name.
            assert [word for word in words if word not in text and word not in unbroken] == [], text
            if isinstance(screen, ScenariosForm | Notice):
                assert BRIEFING in "".join(filter(set(BRIEFING).__contains__, text))
            while player.app.screen_stack[2:]:
                await player.app.pop_screen()


def test_wrapping_loses_nothing_and_overflows_nothing():
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices(["a", "long-barreled", " ", " ", "街", "。", "e\u0301", "🔫", "\n"], k=30))
        width = chance.randrange(5, 30)
        lines = [spans[0].text for spans in wrapped(text, width, hang="  ")]
        assert "".join("".join(lines).split()) == "".join(text.split())
        assert max(map(cell_len, lines)) <= width


def test_a_line_breaks_between_words_where_it_can():
    assert [spans[0].text for spans in wrapped("a well-aimed shot at -2", 9, hang=" ")] == [
        "a well-",
        " aimed",
        " shot at",
        " -2",
    ]


@pytest.mark.parametrize(
    ("pasted", "answer"), [("high\r\nnoon\t\x1b街\n", "<high noon 街>"), ("x" * 500, "<" + "x" * 198 + ">")]
)
async def test_a_paste_goes_in_at_the_cursor_as_one_line_and_as_far_as_it_fits(pasted, answer):
    async with playing() as player:
        Ask("Name", "<>").ask(player.app, (answers := []).append)
        await player.press("left")
        await player.paste(pasted)
        await player.press("enter")
    assert answers == [answer]


async def test_a_briefing_is_pasted_whole_and_the_arrows_go_through_it_to_the_next_field(town):
    async with playing() as player:
        await player.app.push_screen(GoalsForm(draft := Draft(town)))
        await player.press("down")
        await player.paste("One.\nTwo. ")
        assert draft.table["briefing"] == f"One. Two. {ODD}{BRIEFING}"
        await player.press("pageup", "up", "!")
        assert draft.table["name"] == f"{ODD}town!"


async def test_keys_that_come_all_at_once_are_searched_for_before_enter_chooses():
    async with playing() as player:
        Pick("Which?", [(f"gun {n}", "") for n in range(20)]).ask(player.app, (answers := []).append)
        await player.settle()
        for key in "1", "7", "enter", "enter":
            player.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await player.settle()
        assert (answers, len(player.app.screen_stack)) == ([17], 2)


def test_a_ruleset_is_described_by_its_credit_or_by_the_comment_that_opens_its_file(town):
    about = dict(described(["d20", "gritty", "[b]", "nothing"]))
    assert about["d20"].startswith('After "Firearms for 3rd Ed D&D"')
    assert about["gritty"].startswith("The default game, but short")
    assert about["[b]"] == about["nothing"] == ""


async def test_the_line_that_says_nothing_matches_is_no_entry_even_when_it_is_clicked():
    async with playing() as player:
        await player.app.push_screen(ScenariosForm())
        await player.settle()
        await player.search("zzz")
        await player.click_on("Nothing matches.")
        assert player.app.screen.list.index is None
        assert "No scenario has that in its name." in await player.text()


@pytest.mark.parametrize("key", ["pagedown", "pageup"])
async def test_paging_a_list_that_has_been_squeezed_to_nothing_leaves_it_as_it_is(key):
    async with playing() as player:
        await player.app.push_screen(ScenariosForm())
        await player.settle()
        await player.press("down")
        scenarios = player.app.screen.list
        scenarios.options.styles.width = scenarios.options.styles.max_width = 0
        await player.pilot.pause()
        scenarios.fill(scenarios.entries, 1)
        await player.press(key)
        assert scenarios.index == 1
