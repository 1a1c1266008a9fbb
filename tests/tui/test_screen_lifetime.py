"""Screens that are opened and closed at awkward moments, and what they leave behind."""

import asyncio
import gc
import subprocess
import sys
import weakref

import pytest
from arena import deployment
from screens import playing
from textual import events

from gunfight.files.content.house_rules import load_rules
from gunfight.files.editing.draft import Draft
from gunfight.files.editing.kit import Kit
from gunfight.match.match import Match
from gunfight.tui.battle.replay_screen import ReplayScreen
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.editor.screen import Editor
from gunfight.tui.lab.range_form import RangeForm
from gunfight.tui.menus.duel import DuelForm
from gunfight.tui.menus.kit import KitScreen
from gunfight.tui.menus.main import Menu
from gunfight.tui.parts.questions import Notice

SCREENS = {
    "page": lambda: Notice("A hint", ["Duck."]),
    "form": DuelForm,
    "range": RangeForm,
    "kit": lambda: KitScreen({"": [Kit({}, spec := load_rules("osr"), spec.build())]}),
    "battle": lambda: BattleScreen(Match.start(deployment("A...Z", control="ai"), 1)),
    "hot-seat": lambda: BattleScreen(Match.start(deployment("A...Z"), 1)),
    "replay": lambda: ReplayScreen(Match.start(deployment("A...Z", control="ai"), 1).saved),
    "editor": lambda: Editor(Draft()),
}


async def let_the_loop_turn(times):
    for _ in range(times):
        await asyncio.sleep(0)


@pytest.mark.parametrize("name", ["page", "form", "kit", "battle", "replay", "editor"])
async def test_a_screen_can_be_closed_at_any_point_while_it_is_being_mounted(name):
    async with playing() as player:
        for turns in range(6):
            player.app.push_screen(screen := SCREENS[name]())
            screen.post_message(events.Resize(player.app.size, player.app.size))
            await let_the_loop_turn(turns)
            await player.app.pop_screen()
        assert "Quick skirmish" in await player.text()


async def test_a_fight_that_was_left_opens_no_page():
    async with playing() as player:
        player.app.push_screen(SCREENS["hot-seat"]())
        await player.app.pop_screen()
        assert "Quick skirmish" in await player.text()


async def test_the_game_can_end_just_as_a_page_opens():
    async with playing() as player:
        player.app.push_screen(page := SCREENS["page"]())
        page.post_message(events.Resize(player.app.size, player.app.size))
    assert not player.app.return_code


@pytest.mark.parametrize("name", ["editor", "battle", "replay"])
async def test_a_screen_draws_only_while_it_is_open(name, monkeypatch):
    async with playing() as player:
        screen, drawn = SCREENS[name](), []
        monkeypatch.setattr("gunfight.tui.parts.panel.Panel.show", lambda panel, rows: drawn.append(panel))
        screen.redraw()
        assert not drawn
        await player.app.push_screen(screen)
        drawn.clear()
        screen.redraw()
        assert drawn
        closing = player.app.pop_screen()
        drawn.clear()
        screen.redraw()
        assert not drawn
        await closing
        screen.redraw()


@pytest.mark.parametrize("name", ["page", "form", "replay"])
async def test_a_key_pressed_twice_in_haste_does_not_close_a_screen_twice(name):
    async with playing() as player:
        await player.app.push_screen(screen := SCREENS[name]())
        await player.settle()
        for _ in range(2):
            screen.post_message(events.Key("escape", None))
        await player.settle()
        assert isinstance(player.app.screen, Menu)


@pytest.mark.parametrize("name", ["form", "range", "kit", "battle", "replay", "editor"])
async def test_closed_screens_do_not_stay_in_memory(name):
    async with playing() as player:
        opened = weakref.WeakSet()
        for _ in range(2):
            await player.app.push_screen(SCREENS[name]())
            await player.settle()
            opened.add(player.app.screen)
            await player.app.pop_screen()
        await player.settle()
        gc.collect()
        assert not list(opened)


def test_a_fight_starts_without_the_ai_the_menu_or_any_page():
    program = "import sys, gunfight.tui.app, gunfight.tui.battle.screen; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    later = "ai.levels", "tui.menus", "tui.battle.pages", "tui.parts.widgets"
    assert [name for name in later if f"gunfight.{name}" in imported] == []
