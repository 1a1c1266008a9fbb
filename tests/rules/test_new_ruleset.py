"""A ruleset from outside `rules/` gets the engine, the AI, the lab, saves and the screen, with no change to them."""

import pytest
from arena import Arena, ask, deployment, only
from screens import playing
from soak import fights

from gunfight.engine.state.events import Harmed
from gunfight.grid.terrain import Cover
from gunfight.rules.registry import BASES


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(BASES, "tiny", "tiny")


@pytest.mark.parametrize(("face", "wounds"), [(3, 0), (4, 1)])
def test_its_own_roll_decides_a_shot(face, wounds):
    arena = Arena("A...Z", "tiny")
    arena.attack("A", "Z", dice=[face])
    assert arena.wounds("Z") == wounds


def test_the_lab_works_out_its_odds_under_house_rules():
    assert ask("tiny", "pistol", cover=Cover.HALF).odds.hit == pytest.approx(2 / 6)
    assert ask("tiny", "pistol", settings=["attack.needs=2"]).odds.hit == pytest.approx(5 / 6)


@pytest.mark.parametrize("levels", [("elite", "greedy"), ("veteran", "rookie")])
def test_the_ai_plays_it_to_a_win_and_the_fight_is_saved_whole(levels):
    match, _ = fights.fight(1, "crossroads", "tiny", levels)
    assert match.ending.winner is not None
    assert any(match.view(0).is_own(harm.by) for harm in only(Harmed, match.events()))


async def test_the_screen_shows_its_shot_card_and_its_book():
    async with playing(deployment("A...Z", "tiny", control="ai"), ai="idle") as player:
        await player.press("tab")
        assert "needs 4+ on d6" in await player.text()
        await player.press("b")
        assert "4 or more hits" in await player.words(player.app.screen.query_one("Scroller"))
