"""What a replay of an unfinished fight gives away, and who may read a briefing."""

import shutil

import pytest
from arena import deployment
from commands import gunfight
from screens import playing

from gunfight.engine.state.commands import EndTurn
from gunfight.files.saves.format import write_save
from gunfight.match.autosave import Autosave
from gunfight.match.match import HUMAN, Match
from gunfight.tui.battle.replay_screen import ReplayScreen
from gunfight.tui.menus.main import Menu

BRIEFING = "Swordfish"


def walled(**scenario):
    """Alice and Zebedee cannot meet."""
    grid = "A...#...Z ....#.... ....#...."
    return deployment(grid, scenario=scenario, control="ai", A={"name": "Alice"}, Z={"name": "Zebedee"})


def a_round_in(match):
    while match.round < 2:
        match.play(EndTurn(match.view(match.acting).ready[0]) if match.awaits_human else match.think())
    return match


def unfinished(*players, fog=True):
    return a_round_in(Match.seated(walled(), 1, players, fog=fog))


def transcript_of(match, folder, *options):
    write_save(folder / "fight.json", match.saved)
    return gunfight("replay --transcript", folder / "fight.json", *options)


@pytest.mark.parametrize(("players", "hidden"), [((HUMAN, "veteran"), "Zebedee"), (("veteran", HUMAN), "Alice")])
def test_an_unfinished_fights_transcript_has_only_what_its_player_saw_unless_they_ask(players, hidden, tmp_path):
    match = unfinished(*players)
    unasked = transcript_of(match, tmp_path)
    assert "Round 2" in unasked.out
    assert hidden not in unasked.out
    assert "--reveal" in unasked.err
    assert hidden in transcript_of(match, tmp_path, "--reveal").out


def test_two_players_in_fog_get_no_transcript_unless_they_ask(tmp_path):
    match = unfinished(HUMAN, HUMAN)
    unasked = transcript_of(match, tmp_path)
    assert (bool(unasked.status), unasked.out) == (True, "")
    assert "--reveal" in unasked.err
    assert "Round 2" in transcript_of(match, tmp_path, "--reveal").out
    assert "Round 2" in transcript_of(unfinished(HUMAN, HUMAN, fog=False), tmp_path).out


def test_a_fight_that_is_finished_refereed_or_only_watched_has_no_secrets(tmp_path):
    finished = a_round_in(Match.start(walled(round_limit=2), 1))
    while not finished.ending:
        finished.play(finished.think())
    for match in finished, a_round_in(Match.refereed(walled(), 1)), unfinished("veteran", "veteran"):
        assert transcript_of(match, tmp_path) == transcript_of(match, tmp_path, "--reveal")


async def test_the_replay_of_an_unfinished_fight_asks_before_it_shows_the_enemy_or_their_reasons(home):
    (autosave := Autosave()).keep(match := unfinished(HUMAN, "veteran"))
    shutil.copytree(autosave.path.parent, home / "replays")
    async with playing(size=(120, 36)) as player:
        await player.choose("Replays")
        await player.press("enter")
        screen = player.app.screen
        screen.replay.seek(next(at for at, moment in enumerate(match.saved.moments) if moment.why))
        for keys in ["y"], ["y"], ["v", "n"], ["end"], ["t"]:
            await player.press(*keys)
            assert player.app.screen is screen
            assert "Zebedee" not in await player.text()
        assert "Zebedee" not in next((home / "exports").iterdir()).read_text("utf-8")
        await player.press("v", "y")
        assert "Zebedee" in await player.text()
        await player.press("y")
        assert "Why the AI did that" in await player.text()


async def test_the_replay_of_two_players_in_fog_shows_nothing_until_they_say_so():
    saved = unfinished(HUMAN, HUMAN).saved
    async with playing(size=(120, 36)) as player:
        await player.app.push_screen(ReplayScreen(saved))
        await player.settle()
        assert "Reveal" in (text := await player.text())
        assert not any(secret in text for secret in ("Alice", "Zebedee", "▴"))
        await player.press("n")
        assert isinstance(player.app.screen, Menu)
        for screen, keys in (ReplayScreen(saved), ["y"]), (ReplayScreen(saved, reveal=True), []):
            await player.app.push_screen(screen)
            await player.settle()
            await player.press(*keys)
            assert all([name in await player.text() for name in ("Alice", "Zebedee")])


async def briefing_shown(player):
    """On the card, and in the help."""
    card = BRIEFING in await player.text()
    await player.press("?", "end")
    in_help = BRIEFING in await player.text()
    await player.press("escape")
    return card, in_help


@pytest.mark.parametrize("first", [0, 1])
async def test_in_hot_seat_only_the_first_side_reads_the_briefing_whoever_moves_first(first):
    matches = (Match.seated(walled(briefing=BRIEFING), seed, [HUMAN, HUMAN]) for seed in range(50))
    match = next(match for match in matches if match.acting == first)
    async with playing(match) as player:
        for side in first, 1 - first:
            await player.press("y", "escape")
            assert await briefing_shown(player) == (side == 0, side == 0)
            await player.press("E")


async def test_a_player_who_takes_the_second_side_does_not_read_the_ais_briefing():
    async with playing(Match.seated(walled(briefing=BRIEFING), 1, ["veteran", HUMAN])) as player:
        assert await briefing_shown(player) == (False, False)


def test_the_briefing_goes_to_the_side_that_the_scenario_gives_to_the_player():
    us, them = walled().scenario.table["side"]
    match = Match.start(walled(briefing=BRIEFING, side=[them, us]), 1)
    assert (match.briefing(0), match.briefing(1)) == ("", BRIEFING)


async def test_the_menu_stops_showing_the_briefing_once_a_person_takes_the_other_side():
    async with playing() as player:
        await player.choose("Scenarios")
        assert "toll house" in await player.text()
        await player.set("Gang", HUMAN)
        await player.go_to("Start")
        assert "toll house" not in await player.text()
