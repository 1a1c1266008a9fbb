import asyncio
import json
import time

import pytest
from commands import gunfight
from playing import deployed, steps, watched
from screens import playing

from gunfight.data.errors import Mistake
from gunfight.files.content.house_rules import builtin_rules
from gunfight.files.disk.naming import file_stem, newest_first
from gunfight.files.saves.format import read_save
from gunfight.match.autosave import Autosave, last_unfinished
from gunfight.match.replay import Replay
from gunfight.tui.battle.replay_screen import ReplayScreen


def kept(seed=0, commands=3):
    match, autosave = watched("crossroads", None, seed, "greedy"), Autosave()
    list(steps(match, commands))
    autosave.keep(match)
    return match, autosave


def test_another_fight_destroys_no_unfinished_one():
    kept(1), kept(2)
    assert sorted(read_save(path).seed for path in newest_first("autosaves")) == [1, 2]


def test_two_copies_of_the_game_on_one_fight_each_keep_theirs():
    first, first_autosave = kept()
    second, second_autosave = last_unfinished()
    for match, autosave, commands in (second, second_autosave, 1), (first, first_autosave, 2):
        list(steps(match, commands))
        autosave.keep(match)
    assert sorted(len(read_save(path).moments) for path in newest_first("autosaves")) == [5, 6]


def test_a_finished_fight_becomes_a_replay():
    match, autosave = kept()
    match.play_out()
    autosave.keep(match)
    assert (len(newest_first("autosaves")), len(newest_first("replays"))) == (0, 1)
    assert "Round 1" in gunfight("replay --transcript", autosave.replay).out


async def test_every_command_is_on_disk_before_the_next():
    async with playing(deployed("crossroads")) as player:
        for keys in ["d"], ["n", "j", "enter"], ["u"]:
            await player.press(*keys)
            assert last_unfinished()[0].events() == player.match.events()


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda text: text[: len(text) // 2], "is damaged"),
        (lambda text: "", "is damaged"),
        (lambda text: "[]", "is damaged"),
        (lambda text: text.replace('"dice_drawn":', '"dice_drawn":1'), "is damaged"),
        (lambda text: json.dumps(json.loads(text) | {"format": 99}), "newer gunfight"),
    ],
)
def test_a_spoiled_save_is_named_and_left_as_it_is(spoil, said):
    path = kept()[1].path
    path.write_text(spoiled := spoil(path.read_text()))
    with pytest.raises(Mistake, match=said):
        last_unfinished()
    assert path.read_text() == spoiled


async def test_a_disk_that_cannot_be_written_is_reported_and_play_goes_on(home):
    home.write_text("a file where the folder should be")
    async with playing(deployed("crossroads")) as player:
        await player.press("d")
        assert "could not be saved" in await player.text()
        await player.press("K", "enter")
        assert "could not be saved" in await player.text()
        await player.press("E")
        assert player.selection.view.world.clock.round == 2


@pytest.mark.parametrize(("name", "stem"), [("../../x", "x"), ("CON", "CON-"), ("???", "fight"), ("東京 1", "東京-1")])
def test_any_name_makes_a_safe_file_name(name, stem):
    assert file_stem(name) == stem


@pytest.mark.parametrize("rules", builtin_rules())
def test_a_replay_shows_each_side_what_it_saw_at_the_time(rules):
    match, autosave, seen = watched("crossroads", rules, 5, "greedy"), Autosave(), []
    for _ in steps(match, 60):
        seen.append((match.view(0).world.tables, match.events(0)))
    autosave.keep(match)
    replay = Replay(read_save(autosave.replay or autosave.path))
    replay.next_side()
    assert len(seen) >= 20
    assert match.events(0) != match.events(), "something was hidden"
    for moment, then in enumerate(seen):
        replay.seek(moment)
        assert (filled(replay.view.world.tables), replay.events()) == (filled(then[0]), then[1])


def filled(tables):
    return {kind: table for kind, table in tables.items() if table}


async def test_a_replay_can_be_stepped_through_faster_than_it_is_drawn():
    match = watched("crossroads", None, 1, "greedy")
    match.play_out()
    async with playing(animation=True) as player:
        await player.app.push_screen(screen := ReplayScreen(match.saved))
        await player.pilot.press("v")
        while screen.replay.at < len(screen.replay.worlds) - 1:
            screen.press("step", time.monotonic())
            await asyncio.sleep(0.001)
        await player.until("Victory to")
