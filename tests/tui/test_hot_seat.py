import pytest
from arena import deployment
from playing import deployed, with_the_hidden_moved
from screens import playing
from textual import events

from gunfight.engine.state.events import perceived_by
from gunfight.files.content.house_rules import builtin_rules
from gunfight.match.log.story import story
from gunfight.match.match import HUMAN, Match
from gunfight.tui.battle.pages.hand_over import Curtain, Recap

WALLED = """
    A...#...Z
    ....#....
    ....#....
    .........
"""


def hot_seat(fight, seed=0, fog=True):
    return Match.seated(fight, seed, [HUMAN, HUMAN], fog=fog)


def three_sides(rules):
    """Two people and the AI, none in sight of another."""
    grid = "\n".join(["....#....#....", "....#....#....", "....#....#....", "....+....+...."])
    names = [("Alpha", "Alice", [0, 0]), ("Robot", "Rex", [6, 0]), ("Zulu", "Zed", [13, 0])]
    sides = [{"name": side, "fighter": [{"name": name, "at": at, "level": 9}]} for side, name, at in names]
    return deployment("AZ", rules, scenario={"map": {"grid": grid}, "side": sides})


@pytest.fixture
def frames(monkeypatch):
    """Every frame that the application paints, with the screen that was on top."""
    painted = []

    def display(app, screen, renderable):
        if renderable is not None and screen is app.screen:
            painted.append((screen, "\n".join(strip.text for strip in screen._compositor.render_strips())))

    monkeypatch.setattr("gunfight.tui.app.GunfightApp._display", display)
    return painted


@pytest.mark.parametrize("rules", builtin_rules())
async def test_no_frame_between_two_turns_holds_a_secret_though_the_ai_moves_in_between(rules, frames):
    match = Match.seated(three_sides(rules), 1, [HUMAN, "veteran", HUMAN])
    curtains = 0
    async with playing(match, animation=True) as player:
        while curtains < 4 and not match.ending:
            await player.until("I have the keyboard")
            drawn = next(index for index, (screen, _) in enumerate(frames) if screen is player.app.screen)
            between = [text for _, text in frames[drawn if curtains else 0 :]]
            assert between
            for text in between:
                assert not any(secret in text for secret in ("Alice", "Zed", "Rex", "▴", "·"))
            curtains += 1
            await player.press("y")
            await player.press(*["enter"] * isinstance(player.app.screen, Recap))
            assert ("Alice" if match.acting == 0 else "Zed") in await player.text()
            while not match.ending and not isinstance(player.app.screen, Curtain):
                await player.press("enter" if isinstance(player.app.screen, Recap) else "E")
    assert curtains == 4 or (match.ending and curtains >= 2)


@pytest.mark.parametrize("rules", builtin_rules())
def test_the_news_is_exactly_what_a_side_perceived_since_its_last_command(rules):
    match = Match.start(deployed("crossroads", rules), 3, ["greedy"], watch=True)
    perceived, last, withheld = {side: match.events(side) for side in (0, 1)}, None, 0
    with_news = 0
    for _ in range(120):
        if match.ending:
            break
        side = match.acting
        if side != last:
            assert match.news(side) == perceived[side]
            with_news += bool(perceived[side])
        entries = match.play(match.think())
        perceived[side], last = [], side
        perceived[1 - side] += perceived_by(1 - side, entries)
        withheld += perceived_by(1 - side, entries) != perceived_by(side, entries)
    assert withheld
    assert with_news >= 4


@pytest.mark.parametrize("rules", builtin_rules())
async def test_a_turn_opens_with_a_recap_of_what_was_heard_and_not_of_what_was_hidden(rules):
    match = hot_seat(deployment(WALLED, rules, scenario={"opening": "surprise"}))
    async with playing(match) as player:
        await player.press("y", "j", "enter", "f", "j", "enter")
        while match.acting == 0:
            await player.press("enter" if player.battle.turns.leaving else "E")
        await player.press(*["enter"] * bool(player.battle.turns.leaving), "y")
        recap = player.app.screen
        assert isinstance(recap, Recap)
        assert recap.lines == story(match.view(1), match.news(1))
        assert "A " not in " ".join(line.text for line in recap.lines if "Gunfire" not in line.text)
        assert "Gunfire" in await player.text()


async def test_the_last_players_keys_cannot_lift_the_curtain():
    async with playing(hot_seat(deployment(WALLED))) as player:
        await player.press("y", "e", "enter", "enter", "escape", "space")
        assert isinstance(player.app.screen, Curtain)


async def test_a_key_that_was_pressed_before_the_curtain_was_ready_does_not_lift_it():
    too_soon = events.Key("y", "y")
    async with playing(hot_seat(deployment(WALLED))) as player:
        player.app.post_message(too_soon)
        await player.settle()
        await player.click_on("I have the keyboard")
        assert not isinstance(player.app.screen, Curtain)


@pytest.mark.parametrize(("grid", "fog"), [("A...Z", True), (WALLED, False)])
async def test_there_is_no_curtain_when_there_is_nothing_to_hide(grid, fog, frames):
    match = hot_seat(deployment(grid), fog=fog)
    async with playing(match) as player:
        await player.press(*["escape", "e"] * 4)
        assert match.view(0).world.clock.round > 1
        assert match.view(0).enemies
    assert frames
    assert not any(isinstance(screen, Curtain) for screen, _ in frames)


def test_there_are_secrets_only_while_two_people_play_and_someone_is_hidden():
    match = hot_seat(deployed("crossroads"))
    assert match.has_secrets
    assert with_the_hidden_moved(match.saved.fight, 0, 1)
    assert not Match.start(deployed("crossroads"), 0).has_secrets
