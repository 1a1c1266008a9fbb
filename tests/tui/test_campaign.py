from campaigning import begun, road, win
from playing import deployed
from screens import playing

from gunfight.campaign.saving import SavedRun
from gunfight.data.record import replace
from gunfight.match.autosave import Autosave
from gunfight.match.match import Match
from gunfight.tui.campaign.flow import screen_for
from gunfight.tui.menus.scenarios import ScenariosForm


async def test_a_run_from_the_menu_through_the_market_and_a_retreat_to_its_ending():
    saved = SavedRun.begin(road(), 1, "idle")
    saved.change(begun(goodwill=1))
    async with playing() as player:
        await player.choose("Campaign")
        await player.press("enter", "enter", "enter")
        assert "Market · $40 · 90 bullets" in await player.text()
        await player.press("escape", "down")
        assert "With 1 goodwill, losing" in " ".join((await player.text()).split())
        await player.press("enter", "e", "X")
        assert "The run ends here." in await player.text()
        await player.press("y")
        await player.until("Enter go on")
        assert "rematch" not in await player.text()
        await player.press("enter")
        assert "no town would hire them" in await player.text()
    assert SavedRun.read(saved.file).is_over


async def test_no_job_is_taken_while_a_promotion_is_due():
    saved = SavedRun.begin(road(), 1, "idle")
    saved.change(begun(stop=1, promotions=1))
    async with playing() as player:
        await player.app.push_screen(screen_for(saved))
        await player.until("A promotion")
        await player.press("escape", "down", "enter", "1")
    stored = SavedRun.read(saved.file)
    assert (stored.match, sorted(member.level for member in stored.run.squad)) == (None, [2, 2, 2, 3])


async def test_a_seasoned_squad_is_all_in_view_on_a_small_screen():
    saved, run = SavedRun.begin(road(), 1, "idle"), begun(stop=6)
    *others, last = (replace(member, traits=("wary", "tough", "planted")) for member in run.squad)
    saved.change(replace(run, squad=(*others, replace(last, traits=("fleet",), wounds=2))))
    async with playing() as player:
        await player.app.push_screen(screen_for(saved))
        await player.until("2 wounds, so a fall kills")
        assert "fleet" in await player.text()


async def test_the_scenario_list_shows_the_best_result_at_each_level():
    win(match := Match.start(deployed("crossroads"), 1, ["elite"]))
    Autosave().keep(match)
    async with playing() as player:
        await player.app.push_screen(ScenariosForm())
        await player.until("elite   won in")
