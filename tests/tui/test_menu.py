"""From the menu to the end of each kind of game."""

import pytest
from playing import deployed, watched
from screens import playing

from gunfight.files.disk.naming import newest_first
from gunfight.files.preferences import load_preferences
from gunfight.files.saves.format import read_save
from gunfight.match.autosave import Autosave, last_unfinished
from gunfight.match.match import HUMAN
from gunfight.match.replay import transcript
from gunfight.tui.menus.scenarios import ScenariosForm

MENUS = "Scenarios", "Quick skirmish", "Duel", "Lab", "Saved fights", "Replays", "Settings"


async def test_enter_enter_starts_a_fight():
    async with playing() as player:
        await player.press("enter", "enter")
        assert (player.match.saved.title, player.match.players) == ("Crossroads", [HUMAN, "veteran"])


async def test_the_menu_is_there_after_a_fight_that_was_started_without_it():
    async with playing(deployed("high-noon", "osr")) as player:
        await player.press("escape", "M", "down", "enter")
        assert player.battle.coach


async def test_a_scenario_is_played_to_its_report_and_then_again_under_other_rules():
    async with playing() as player:
        await player.choose("Scenarios")
        await player.search("noon")
        await player.set("Rules", "osr")
        await player.press("enter")
        await player.play_to_the_end()
        report, seed = await player.text(), player.match.saved.seed
        assert all(words in report for words in ("under osr", "luck", "friendly", "Who hit whom"))
        for key in "op":
            await player.press(key, "escape")
            assert "Who hit whom" in await player.text()
        await player.press("o", "enter")
        assert (player.match.saved.spec.name, player.match.saved.seed) == ("standard", seed)


async def test_a_rematch_offers_every_house_rules_file_however_many_there_are(home):
    (home / "rules").mkdir(parents=True)
    for number in range(6):
        (home / "rules" / f"club-{number}.toml").write_text('extends = "osr"')
    match = watched("high-noon", None, 1, "greedy")
    match.play_out()
    async with playing(match) as player:
        await player.press("o", *"b 5", "enter")
        assert player.match.saved.spec.name == "club-5"


async def test_a_skirmish_of_three_sides_is_played_to_its_end():
    async with playing() as player:
        await player.choose("Quick skirmish")
        for label, value in ("Sides", "3"), ("Blue ×", "1"), ("Red ×", "1"), ("Green ×", "1"):
            await player.set(label, value)
        await player.choose("Start")
        assert player.match.players == [HUMAN, "veteran", "veteran"]
        await player.play_to_the_end()
        await player.press("s")
        assert player.match.players == ["veteran", "veteran", HUMAN]


async def test_a_hot_seat_duel_goes_on_until_someone_has_two_wins():
    async with playing() as player:
        await player.choose("Duel")
        await player.set("East", HUMAN)
        await player.set("West gun", "shotgun")
        await player.press("enter")
        for _ in range(9):
            await player.play_to_the_end()
            if "The match is decided" in await player.text():
                break
            assert "First to 2" in await player.text()
            await player.press("r")
        assert 2 <= len(newest_first("replays")) < 9
        assert not newest_first("autosaves")


async def test_a_duel_that_is_left_between_bouts_goes_on_with_its_score():
    async with playing() as player:
        await player.choose("Duel")
        await player.press("enter")
        await player.play_to_the_end()
        assert "First to 2" in await player.text()
    (first,), (match, _) = newest_first("replays"), last_unfinished()
    winner = read_save(first).fight.world.clock.ending.winner
    assert not match.ending
    assert match.saved.series.wins == (winner == 0, winner == 1)


async def test_a_hot_seat_scenario_with_fog_is_played_to_its_end():
    async with playing() as player:
        await player.choose("Scenarios")
        await player.set("Gang", HUMAN)
        await player.press("enter")
        assert "Pass the keyboard" in await player.text()
        await player.play_to_the_end()
        assert "The fight is over" in await player.text()


async def test_a_named_save_and_an_unfinished_fight_both_come_back():
    async with playing() as player:
        await player.press("enter", "enter", "K", *"../[b]", "enter", "d", "M")
        assert sorted(path.parent.name for path in newest_first("saves", "autosaves")) == ["autosaves", "saves"]
        await player.choose("Continue")
        assert player.selection.view.world.get(player.selection.view.ready[0], type(player.selection.here)).down
        await player.press("M")
        await player.choose("Saved fights")
        await player.press("down", "enter")
        assert not player.selection.here.down


async def test_a_replay_steps_seeks_changes_eyes_and_exports(home):
    match = watched("crossroads", None, 2, "greedy")
    match.play_out()
    Autosave().keep(match)
    async with playing() as player:
        await player.choose("Replays")
        await player.press("enter")
        replay, start = player.app.screen.replay, await player.text()
        assert "everything" in start
        await player.press("right", "right", "left", "left")
        assert replay.at == 0
        await player.press("v")
        assert "what Deputies saw" in await player.text()
        assert not replay.view.enemies
        await player.press("down", "down")
        assert "round 3" in await player.text()
        await player.press("9", "v", "v", "t")
        assert replay.view.world.clock.ending == match.ending
    assert (home / "exports" / "Crossroads.txt").read_text("utf-8") == transcript(match.saved)


async def test_settings_apply_at_once_and_are_kept():
    async with playing() as player:
        await player.choose("Settings")
        await player.set("Theme", "color-blind")
        await player.go_to("ASCII")
        await player.press("right")
        assert player.app.theme == "color-blind"
        assert (await player.text()).isascii()
    assert (load_preferences().theme, load_preferences().ascii) == ("color-blind", True)


@pytest.mark.parametrize("no_color", ["1", None])
async def test_no_color_leaves_only_grays(no_color, monkeypatch):
    if no_color:
        monkeypatch.setenv("NO_COLOR", no_color)
    async with playing() as player:
        await player.press("enter", "enter")
        styles = [segment.style for strip in player.strips() for segment in strip if segment.style]
        colors = {color.get_truecolor() for style in styles for color in (style.color, style.bgcolor) if color}
        assert all(len(set(color)) == 1 for color in colors) == bool(no_color)


async def test_without_color_the_line_that_has_the_focus_is_marked(monkeypatch):
    def marked():
        return [
            segment.text.strip()
            for strip in player.strips()
            for segment in strip
            if segment.style.reverse or segment.style.underline
        ]

    monkeypatch.setenv("NO_COLOR", "1")
    async with playing() as player:
        assert "Scenarios" in marked()
        await player.press("enter")
        assert ("Crossroads" in marked(), "Rules" in marked()) == (True, False)
        await player.press("tab")
        assert ("Crossroads" in marked(), "Rules" in marked()) == (False, True)


async def test_the_mouse_alone_chooses_a_scenario_and_its_players_and_starts_it():
    async with playing() as player:
        for words in "Scenarios", "High noon", "veteran", "elite", "High noon":
            await player.click_on(words)
        assert (player.match.saved.title, player.match.players) == ("High Noon", [HUMAN, "elite"])


@pytest.mark.parametrize("menu", MENUS)
async def test_every_menu_survives_any_size_in_ascii_and_comes_back(menu):
    async with playing(ascii_only=True) as player:
        await player.choose(menu)
        before = await player.text()
        for size in (1, 1), (300, 100), (20, 5), (80, 24):
            await player.pilot.resize_terminal(*size)
            await player.settle()
        assert await player.text() == before
        assert before.isascii()


async def test_a_users_standard_and_the_bundled_one_can_each_be_chosen(home):
    (home / "rules").mkdir(parents=True)
    (home / "rules" / "standard.toml").write_text('extends = "standard"\n[aim]\nbonus = 9')
    async with playing() as player:
        await player.app.push_screen(form := ScenariosForm())
        assert "bundled:standard" in await player.text()
        await player.press("tab", "right")
        assert form.deployment().spec.table["aim"]["bonus"] == 9
