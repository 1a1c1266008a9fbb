import asyncio
import copy
import dataclasses
import pkgutil
import threading
import time

import pytest
from arena import FIXED, armed, deployment, only
from playing import deployed, watched, with_the_hidden_moved
from rich.cells import cell_len
from screens import playing
from textual import events

from gunfight.ai.levels import choose
from gunfight.engine import loop
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import EndTurn, SetStance
from gunfight.engine.state.components import Position
from gunfight.files.preferences import load_preferences
from gunfight.match.autosave import Autosave, last_unfinished
from gunfight.match.match import Match


def scene(grid, rules=FIXED, opening="surprise", title="arena", **more):
    """A moves first, in a surprise round."""
    return deployment(grid, rules, ["morale.enabled=false"], {"opening": opening, "name": title}, control="ai", **more)


def fired(player):
    return [(attack.mode, attack.at) for attack in only(e.Attacked, player.match.events(0))]


async def test_crossroads_can_be_played_to_its_end_with_plain_keys():
    async with playing(deployed("crossroads"), seed=4) as player:
        for _ in range(200):
            if player.match.ending:
                break
            footer = (await player.text()).splitlines()[-1]
            if "fire anyway" in await player.text():
                await player.press("y")
            elif "Enter fire" in footer:
                await player.press("m", "enter")
            else:
                await player.press("tab")
                if "Enter fire" not in await player.text():
                    await player.press("r", "escape", *"llllk", "enter", "tab")
                    await player.press(*([] if "Enter fire" in await player.text() else ["e"]))
        assert any(attack.fighter in (2, 3, 4, 5) for attack in only(e.Attacked, player.match.events()))
        report = await player.text()
        assert "Victory to" in report
        assert all(name in report for name in ("Ruth", "Otis", "Lookout", "Cricket"))
        assert not player.battle.client.autosave.path.exists()
        assert not load_preferences().hints, "hints are for a first fight"


async def test_the_shot_card_shows_each_modifier_the_roll_and_the_modes_side_by_side():
    async with playing(scene("A.......xZ", A=armed("assault-rifle"))) as player:
        await player.press("tab", "m")
        text = await player.text()
        for shown in (
            "at 1 Z",
            "45 ft",
            "each needs 14+ against 12",
            "half cover",
            "-4",
            "damage 1d8, explodes 7+",
            "mean 4.2",
        ):
            assert shown in text
        assert "▸burst ×2    58%   6%    6" in text
        assert " auto ×2     51%   8%   20" in text
        await player.press("-", "enter")
        assert only(e.Spent, player.match.events(0)) == [e.Spent(2, 3)]


async def test_a_reachable_cell_shows_the_best_shot_from_there_and_what_comes_back():
    async with playing(scene("A.x......Z")) as player:
        await player.press("l")
        text = await player.text()
        for shown in "walk 5 ft", "best: single", "fired back", "you have half cover":
            assert shown in text


async def test_a_click_points_and_a_second_click_walks_and_undo_takes_it_back():
    async with playing(scene("A........Z")) as player:
        field = player.battle.field.map
        x, y = field.region.offset + field.place_of((3, 0))
        await player.click(x, y)
        assert player.selection.here.cell == (0, 0)
        await player.click(x, y)
        assert player.selection.here.cell == (3, 0)
        await player.press("u")
        assert player.selection.here.cell == (0, 0)
        await player.press("u")
        assert "Nothing to undo" in await player.text()


async def test_it_asks_before_putting_a_civilian_at_real_risk():
    async with playing(scene("A...K....Z")) as player:
        await player.press("tab")
        assert "! K" in await player.text()
        await player.press("enter", "enter", "n")
        assert not fired(player)
        await player.press("enter", "y")
        assert fired(player)[0] == ("single", (9, 0))


@pytest.mark.parametrize(
    ("kit", "keys", "shown", "told"),
    [
        (armed("smg"), "tab s", "they save on 15+", "A lays suppressing fire"),
        (armed("grenade"), "tab g", "damage 3d6", "A throws a grenade"),
        (armed("revolver"), "tab m", "▸fan ×6", "A fans the hammer"),
        (armed("pistol", "pistol"), "tab m", "main hand", "A fires both guns"),
        (armed("smg"), "l l l f m m", "hard room: 4 ricochets", "Ricochets"),
    ],
)
async def test_each_kind_of_attack_is_shown_before_it_is_made(kit, keys, shown, told):
    async with playing(scene("..###### A.:...Z# ..######", A=kit)) as player:
        await player.press(*keys.split())
        assert shown in await player.text()
        assert not fired(player)
        await player.press("enter")
        assert any(told in line.text for line in player.battle.client.lines)


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ("tab a", "A takes aim at Z."),
        ("o", "A goes on overwatch (single)."),
        ("d", "A goes down."),
        ("w", "A draws the rifle."),
        ("j enter", "A opens the door at 0,1."),
        ("c c", "A shuts the door at 0,1."),
        (": r i f l e enter", "A draws the rifle."),
    ],
)
async def test_the_other_actions_have_keys(keys, told):
    async with playing(scene("A....Z +.....", A=armed("pistol", "rifle"))) as player:
        for key in keys.split():
            await player.press(key)
            await player.pilot.pause(0.3 if key in "e" and ":" in keys else 0)
        await player.pilot.pause(0.1)
        assert told in [line.text for line in player.battle.client.lines]


async def test_a_log_line_opens_to_its_dice_and_its_rule():
    async with playing(scene("A....Z")) as player:
        await player.press("tab", "-", "enter", "L")
        text = await player.text()
        assert "single at Z: d20 rolls" in text
        assert "against AC" in text


async def test_help_is_about_what_is_on_the_screen():
    async with playing(scene("A...!Z", A=armed("smg"))) as player:
        await player.press("tab", "m", "?")
        assert "A burst is +0 to hit" in await player.text()
        await player.press("end")
        assert "fuel drum" in await player.text()
        assert "sandbags" not in await player.text()


@pytest.mark.parametrize("key", ["q", "ctrl+c"])
async def test_quitting_keeps_the_fight(key):
    async with playing(deployed("crossroads")) as player:
        await player.press("k", "enter")
        world = player.match.saved.fight.world
        await player.pilot.press(key)
    assert player.app.return_code == 0
    assert last_unfinished()[0].saved.fight.world == world


@pytest.mark.parametrize("animation", [False, True])
async def test_a_sighting_stops_the_move_and_drops_the_keys_typed_ahead(animation):
    async with playing(scene("A...... ###.### ###Z###"), animation=animation) as player:
        await player.press(*"llllll")
        for key in "enter", "tab", "enter":
            player.app.post_message(events.Key(key, None))
        await player.pilot.pause()
        await player.settle()
        assert (player.selection.here.cell, fired(player)) == ((3, 0), [])


async def test_keys_typed_ahead_of_the_enemys_turn_do_not_end_the_next_one():
    async with playing(scene("A.#.....Z"), ai="greedy") as player:
        for _ in range(3):
            player.app.post_message(events.Key("e", "e"))
        await player.pilot.pause()
        await player.settle()
        assert player.selection.view.world.clock.round == 1


async def test_worlds_that_differ_only_in_the_hidden_give_the_same_screens():
    match = Match.start(deployed("crossroads"), 3)
    match.play_out()
    other = Match(dataclasses.replace(match.saved, fight=with_the_hidden_moved(match.saved.fight, 0, 3)))
    other.saved.fight.log = list(match.saved.fight.log)
    assert other.saved.fight.world.all(Position) != match.saved.fight.world.all(Position)
    frames = []
    for fight in match, other:
        async with playing(fight, (120, 36)) as player:
            frames.append([])
            for key in [
                "l",
                "l",
                "shift+right",
                "f",
                "shift+right",
                "m",
                "m",
                "s",
                "tab",
                "v",
                "v",
                "v",
                "n",
                "g",
            ]:
                await player.press(key)
                await player.pilot.pause()
                frames[-1].append(player.strips())
    assert frames[0] == frames[1]


async def test_every_screen_survives_any_size_and_comes_back():
    async with playing(deployed("bunker"), seed=3) as player:
        for keys in ["tab"], ["?"], ["escape", "L"], ["escape", ":"]:
            await player.press(*keys)
            for size in (1, 1), (300, 100), (20, 5), (80, 24):
                await player.pilot.resize_terminal(*size)
                await player.pilot.pause()
        await player.press("escape")
        lines = (await player.text()).splitlines()
        assert (len(lines), {cell_len(line) for line in lines}) == (24, {80})
        assert "The Bunker" in lines[0]


async def test_a_large_map_scrolls_and_marks_enemies_out_of_frame():
    async with playing(scene("A" + "." * 60 + "Z")) as player:
        assert "1►" in await player.text()
        await player.press("tab")
        assert "1▴" in await player.text()
        assert "A▴" not in await player.text()


async def test_with_ascii_the_terminal_gets_ascii_alone():
    grid = 'A.#%=+/":oxtc!&~*[r .................KZ'
    async with playing(scene(grid, A=armed("smg", name="Zoë 名")), (120, 36), ascii_only=True) as player:
        for keys in ["tab"], ["s"], ["v", "v"], ["?"], ["escape", "L"], ["escape", ":"]:
            await player.press(*keys)
            assert (await player.text()).isascii()


async def test_names_that_look_like_markup_stay_text():
    fight = scene("A....Z", title="[red]x", A={"name": "[/"}, Z={"name": "[b]=1+1", "osr": {"hp": 1, "ac": -20}})
    async with playing(fight, (120, 36), seed=1) as player:
        await player.press("tab")
        assert all([name in await player.text() for name in ("[/", "[b]=1+1", "[red]x")])
        await player.press("enter")
        assert all([name in await player.text() for name in ("You win", "[/", "[b]=1+1", "[red]x")])
        await player.press("L")
        assert "[/ fires at [b]=1+1" in await player.text()


async def test_sides_cover_range_and_a_blocked_line_differ_in_glyphs_alone():
    async with playing(scene("A......x.......Z.. .K.#..............")) as player:
        text = await player.text()
        assert all(token in text for token in ("A▴", "1▴", "c▴"))
        await player.press("v")
        assert all([glyph * 2 in (await player.text()).replace(" ", "").replace("∙", "") for glyph in "•∷"])
        await player.press("v")
        assert all([glyph in (await player.text()).splitlines()[9][:52] for glyph in "○◑"])
        await player.press("v", "v", *"jllll", "f")
        assert "╳╳" in await player.text()


async def test_watching_plays_the_fight_of_its_seed_to_the_report():
    alone = watched("crossroads", None, 7, "greedy")
    alone.play_out()
    async with playing(watched("crossroads", None, 7, "greedy")) as player:
        assert player.match.events() == alone.events()
        assert "The fight is over" in await player.text()


FIRST = {"dex": 30}


@pytest.mark.parametrize(
    ("rules", "kit", "keys", "shown", "told"),
    [
        ("d20", armed("ak-47", level=10), "tab m m - -", "does most", "A fires full auto at Z"),
        ("d20", armed("ak-47"), "tab s m", "% to go on", "A lays suppressing fire"),
        ("d20", armed("shotgun"), "tab m m", "damage 1d2", "A skips shot off the floor"),
        ("d20", armed({"name": "pistol", "other_ammo": {"silver": 1, "ap": 1}}), "r", "reload ap", "with silver"),
        ("d20", armed({"name": "pistol", "fittings": ["silencer"]}), "S", "stowed silencer", "silencer off"),
        ("d20", {}, "R 1", "60 ft left", "A runs"),
        ("d20", {}, "R", "Up to 120 ft, straight on", "A runs"),
        ("dcc", armed("faser-pistol"), "tab", "to stun", "A fires (stun)"),
        ("dcc", armed("pistol"), "tab", "on d16", "A fires at Z"),
        ("dcc", armed("smg", dcc={"class": "warrior"}), "tab m", "deed die", "A fires full auto"),
        ("classic", armed("smg"), "tab m m", "worst of 2d20", "A fires a burst"),
        ("fengshui", armed("smg"), "tab m m +", "autofire +3", "A fires full auto"),
        ("fengshui", {}, "D", "dodging", "A starts to dodge"),
    ],
)
async def test_each_rulesets_own_moves_can_be_made_on_screen(rules, kit, keys, shown, told):
    async with playing(scene("A......Z", rules, "normal", A=kit | FIRST, Z=armed(dex=1)), (120, 36), seed=1) as player:
        await player.press(*keys.split())
        assert shown in await player.text()
        await player.press("1" if keys in ("r", "R") else "enter")
        assert any(told in line.text for line in player.battle.client.lines)


async def test_the_book_opens_from_the_log_and_is_searched_by_typing():
    async with playing(scene("A....Z", "d20")) as player:
        await player.press("tab", "enter", "L", "enter")
        assert "hits an unaware victim" in await player.text()
        await player.press(*["backspace"] * 5, *"quiet?")
        assert "Nothing in the book" in await player.text()
        await player.press(*["backspace"] * 6, *"ak-47")
        assert "damage 2d8" in await player.text()


@pytest.mark.parametrize(
    ("work", "key"),
    [
        ("gunfight.ai.levels.choose", "E"),
        ("gunfight.tui.battle.side_pages.advice", "i"),
    ],
)
async def test_the_screen_answers_while_the_ai_thinks_or_gives_a_hint(work, key, monkeypatch):
    begun, let_go, real = threading.Event(), threading.Event(), pkgutil.resolve_name(work)

    def held_up(*arguments):
        if threading.current_thread() is not threading.main_thread():
            begun.set()
            let_go.wait()
        return real(*arguments)

    async with playing(scene("A....#....Z")) as player:
        await player.press("E", "E")
        monkeypatch.setattr(work, held_up)
        try:
            await player.pilot.press(key)
            assert await asyncio.to_thread(begun.wait, 30)
            await player.pilot.press("?")
            assert "Cover is whatever" in await player.text()
        finally:
            let_go.set()


async def test_the_fight_and_the_ais_memory_are_changed_and_saved_on_the_screens_thread_alone(monkeypatch):
    match, threads, thoughts = Match.start(deployed("crossroads"), 1, ["random"]), set(), []

    def noting_the_thread(real):
        def noted(*arguments):
            threads.add(threading.current_thread())
            return real(*arguments)

        return noted

    def watched_thought(view, mind):
        before = copy.deepcopy(match.saved.memories)
        command = choose(view, mind)
        thoughts.append((threading.current_thread(), match.saved.memories == before))
        return command

    monkeypatch.setattr("gunfight.engine.loop.play", noting_the_thread(loop.play))
    monkeypatch.setattr(Autosave, "keep", noting_the_thread(Autosave.keep))
    monkeypatch.setattr("gunfight.ai.levels.choose", watched_thought)
    async with playing(match) as player:
        await player.press("E")
    assert threads == {threading.main_thread()}
    assert thoughts
    assert all(thread is not threading.main_thread() and unchanged for thread, unchanged in thoughts)
    assert last_unfinished()[0].saved.memories == match.saved.memories
    assert match.saved.memories[1].drawn


@pytest.mark.parametrize("level", ["random", "veteran"])
def test_thoughts_that_are_called_off_leave_the_fight_and_its_reasons_as_they_would_have_been(level):
    plain, interrupted = (watched("crossroads", None, 4, level) for _ in range(2))
    for _ in range(20):
        plain.play(plain.think())
        interrupted.next_thought()()
        interrupted.follow(interrupted.next_thought()())
    assert interrupted.events() == plain.events()
    assert interrupted.saved.memories == plain.saved.memories
    assert [moment.why for moment in interrupted.saved.moments] == [moment.why for moment in plain.saved.moments]


async def test_keys_work_after_a_surprise_where_textual_stamps_them_by_another_clock(monkeypatch):
    started = time.monotonic()
    monkeypatch.setattr("textual._time.get_time", lambda: time.monotonic() - started)
    async with playing(scene("A....#....Z")) as player:
        await player.press("E", "d")
        assert player.selection.here.down


async def test_ending_the_turn_in_the_middle_of_ones_own_animation_lets_the_ai_move_only_once():
    async with playing(deployed("crossroads"), seed=1, animation=True) as player:
        player.app.post_message(events.Key("d", "d"))
        while not player.battle.pace.busy:
            await asyncio.sleep(0.001)
        await asyncio.sleep(0.02)
        player.app.post_message(events.Key("E", "E"))
        await player.until("round 2")
        await player.settle()
        hurried = player.match
    unhurried = Match.start(deployed("crossroads"), 1)
    unhurried.play_out()
    for command in SetStance(ruth := unhurried.view(0).ready[0], True), *map(EndTurn, range(ruth, ruth + 4)):
        unhurried.play(command)
    unhurried.play_out()
    assert hurried.events() == unhurried.events()


@pytest.mark.parametrize("size", [(1, 1), (80, 2), (3, 24)])
async def test_the_palette_can_be_paged_through_in_a_terminal_too_small_to_show_it(size):
    async with playing(scene("A...Z"), size) as player:
        await player.press(":", "down", "pagedown", "pageup", "escape")
        assert player.app.screen is player.battle
