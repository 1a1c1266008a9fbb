"""Every lesson, played by the keys that it names, and the ways in which one can go wrong."""

from contextlib import asynccontextmanager

import pytest
from screens import playing

from gunfight.engine.state.commands import Act, Attack, Move, SetStance, Shape, Watch
from gunfight.files.disk.naming import newest_first
from gunfight.match.tutorial import lessons
from gunfight.tui.battle.coach import Coach
from gunfight.tui.battle.field.layout import notice_rows
from gunfight.tui.battle.hints import worded
from gunfight.tui.battle.screen import BattleScreen

DRILLS = {
    "Moving and cover": ["diamond enter", "d", "e"],
    "Firing and aiming": ["tab", "enter", "tab a", "enter"],
    "Pin and flank": ["tab s", "enter", "diamond enter", "tab enter"],
    "Ricochets": ["diamond enter", "tab m m", "enter"],
    "Smoke and rescue": ["tab t", "enter", "shift+tab enter", "e shift+tab enter"],
}
"""The keys for each step."""


@asynccontextmanager
async def learning(name):
    coach = Coach([lesson.name for lesson in lessons()].index(name))
    async with playing() as player:
        await player.app.push_screen(BattleScreen(coach.lesson.start(), coach=coach))
        await player.settle()
        yield player


async def do(player, keys):
    for key in keys.split():
        if key == "diamond":
            await player.point_at(player.selection.view.world.board.marked("*")[0])
        else:
            await player.press(key)


async def says(player, words):
    words = worded(words, player.battle.keys) if "{" in words else words
    return words in " ".join((await player.text()).split())


async def fight_it_out(player):
    """Press the keys for the AI's moves and shots. The cursor is put in place directly, to save time."""
    for _ in range(300):
        if player.match.ending:
            return
        command, selection = player.match.think(), player.selection
        selection.choose(command.actor)
        match command:
            case Move():
                selection.point_at(command.to)
                await player.press("enter")
            case Attack():
                selection.set_mode(command.mode)
                selection.point_at(command.at)
                selection.armed = selection.armed or Shape.SHOT
                await player.press("enter")
                if player.app.screen is not player.battle:
                    await player.press("y")
            case Act(action="aim"):
                selection.go_to(command.target)
                await player.press("a")
            case Act(action="reload"):
                await player.press("r")
            case SetStance():
                await player.press("d")
            case Watch():
                await player.press("o")
            case _:
                await player.press("e")


async def test_each_step_fits_in_two_lines():
    async with learning("Ricochets") as player:
        steps = [worded(step.say, player.battle.keys) for lesson in lessons() for step in lesson.steps]
    assert [step for step in steps if notice_rows("", None, step, 80)[2:]] == []


async def test_the_tutorial_can_be_finished_by_doing_what_it_says():
    async with playing() as player:
        await player.choose("Tutorial")
        for lesson in lessons()[:-1]:
            for step, keys in zip(lesson.steps, DRILLS[lesson.name], strict=True):
                assert await says(player, step.say)
                await do(player, keys)
            assert await says(player, "Well done. Press Enter for the next lesson.")
            await player.press("enter")
        for _ in range(5):
            assert await says(player, "First choose where to start")
            await do(player, "k enter e")
            assert await says(player, "stands by the diamond scores")
            await fight_it_out(player)
            if await says(player, "Well done"):
                break
            await player.press("enter")
        assert await says(player, "Well done. Press Enter for the menu")
        await player.press("enter")
        assert await says(player, "Quick skirmish")
    assert not newest_first("autosaves", "replays")


async def test_a_step_that_is_undone_is_taught_again():
    async with learning("Firing and aiming") as player:
        await do(player, "tab a")
        assert await says(player, "the aim is lost")
        await do(player, "escape j enter")
        assert await says(player, "Press Tab to put the cursor on the enemy")


async def test_an_empty_gun_is_pointed_out():
    async with learning("Firing and aiming") as player:
        await do(player, "tab m m enter tab enter")
        assert await says(player, "Press r to reload")
        await do(player, "r")
        assert await says(player, "spend this turn aiming")


async def test_the_sentry_stays_on_overwatch():
    async with learning("Smoke and rescue") as player:
        await do(player, "e j enter")
        assert [event.rules[0] for event in player.match.events() if hasattr(event, "rules")] == ["overwatch"]


@pytest.mark.parametrize(
    ("name", "keys", "why"),
    [
        ("Pin and flank", "tab s enter e", "The pin has worn off"),
        ("Smoke and rescue", "e", "Help came too late"),
        ("Moving and cover", "e", "The time for this lesson has run out"),
        ("Moving and cover", "tab a enter", "You won, but not in the way"),
        ("A real fight", "E", "You lost this one"),
    ],
)
async def test_a_lesson_that_cannot_be_finished_can_be_tried_again(name, keys, why):
    async with learning(name) as player:
        for _ in range(30):
            if not player.battle.coach.finished:
                await do(player, keys)
        assert await says(player, why)
        assert await says(player, "Press Enter to try again")
        await player.press("enter")
        assert player.battle.coach.lesson.name == name
        assert await says(player, player.battle.coach.lesson.steps[0].say)
