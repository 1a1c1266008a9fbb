from screens import playing

from gunfight.engine.state.events import Attacked
from gunfight.tui.battle.demo.screen import DemoScreen


async def test_a_referee_goes_through_a_demonstration_takes_over_and_comes_back(home):
    async with playing() as player:
        for door in "Lab", "Demonstrations", "osr":
            await player.choose(door)
        demo = player.app.screen
        assert isinstance(demo, DemoScreen)
        await player.press("enter")
        await player.until("rolls 6+6+2")
        assert "Scripted dice: 14 6 6 2" in await player.text()
        assert "is rolled again" in (await player.words(demo.field.card)).replace("│ ", "")

        await player.press("s", "3")
        await player.click_on("aimed")
        await player.until("take over first")
        await player.press("s", "3")
        before = await player.text()
        assert "scene 3 of 7" in before
        assert "▸fan ×6" in before

        await player.press("t")
        assert "▸fan ×6" in await player.text()
        await player.press("enter")
        assert [event.mode for event in player.match.events() if isinstance(event, Attacked)] == ["fan"]
        assert player.match.ending  # Any other fight would now be kept as a replay.
        await player.press("escape", "M")
        assert await player.text() == before

        await player.press("s", "7", "enter")
        await player.pilot.resize_terminal(30, 8)  # There is no room even for the caption.
        await player.pilot.resize_terminal(80, 24)
        await player.until("Enter finish")
        await player.press("enter")
        assert "Scenes from" in await player.text()
    assert not list(home.rglob("*.*"))
