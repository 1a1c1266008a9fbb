from arena import deployment, with_goal
from screens import playing

from gunfight.match.match import Match
from gunfight.tui.battle.pages.report import ReportPage


async def test_those_who_got_away_keep_their_health_and_count_as_left():
    grid = ".A..#.Z .B..#.. ....+.."
    scenario = with_goal(grid, {"escape": 2, "at": [[0, 0]]})
    match = Match.start(deployment(grid, "standard", scenario=scenario), 0, ("veteran", "idle"), watch=True)
    match.play_out()
    async with playing(size=(120, 36)) as player:
        await player.app.push_screen(ReportPage(match, 0))
        await player.settle()
        lines = (await player.text()).splitlines()
    assert any("2 of 2 left" in line for line in lines)
    assert ["■" in line for line in lines if "escaped" in line] == [True, True]
