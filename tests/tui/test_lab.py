"""The firing range and batches, on screen."""

import os

from commands import as_json
from screens import playing

from gunfight.lab.findings import Findings
from gunfight.tui.lab.batch_form import MonstersForm
from gunfight.tui.lab.gun_form import GunForm


async def test_the_firing_range_shows_every_ruleset_in_every_view_and_rolls_the_dice():
    (osr,) = as_json("odds assault-rifle --rules osr")
    async with playing() as player:
        await player.choose("Lab")
        await player.choose("Firing range")
        assert f"{osr['mean_damage']:.1f}" in await player.text()
        for _ in range(6):
            assert all(name in text for text in [await player.text()] for name in ("osr", "dcc", "fengshui"))
            await player.press("right")
        await player.press("enter")
        assert "d20 rolls" in await player.text()


async def test_a_batch_on_screen_stops_keeps_its_results_opens_a_fight_and_exports(home, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    async with playing() as player:
        await player.choose("Lab")
        await player.choose("Rule or AI?")
        await player.set("Players", "greedy")
        await player.set("Fights", "5000")
        await player.go_to("Change")
        await player.paste("cover.half=0")
        await player.press("enter")
        page = player.app.screen
        await player.until("So far")
        await player.press("escape")
        await player.until("Esc back")
        assert 0 < page.findings.fights < 5000
        await player.press("x", "m")
        assert "Where fighters fell" in await player.text()
        await player.press("l")
        await player.until("Replay")
        assert player.app.screen.replay.worlds[-1].clock.round == max(page.findings.totals[0].lengths)
    assert sorted(path.suffix for path in (home / "exports").iterdir()) == [".csv", ".html", ".json", ".md"]


async def test_which_gun_shows_the_figures_of_odds():
    (pistol, _) = as_json("odds pistol rifle --rules standard --range 10")
    async with playing(ascii_only=True) as player:
        await player.app.push_screen(GunForm())
        player.field("Weapons").box.value, player.field("Feet").box.value = "Pistol, rifle", "10"
        await player.press("enter")
        await player.until("Quickest to drop the target")
        await player.until(f"{pistol['quickest']['turns_to_drop']:.2f}")


async def test_my_monsters_are_set_on_a_scenarios_first_side(home):
    (home / "bestiary").mkdir(parents=True)
    (home / "bestiary" / "cellar.toml").write_text("fighter.rat = { weapons = [], speed = 45, morale = 5 }")
    async with playing() as player:
        await player.app.push_screen(form := MonstersForm())
        await player.until("morale 5")
        assert [squad.recruits[3].name for squad in Findings(form.order().batch()).totals[0].squads][1] == "Rat 4"
