"""Another fight like the one that has just ended."""

from secrets import randbelow

from gunfight.files.content.deployment import deploy
from gunfight.files.saves.format import Series
from gunfight.match.match import Match
from gunfight.rules.registry import RulesSpec


def fresh_seed() -> int:
    return randbelow(1_000_000)


def rematch(match: Match, *, swapped: bool = False, spec: RulesSpec | None = None) -> Match:
    """With new dice, unless it is the same fight under other rules. Swapping passes each side to the next player."""
    saved, players = match.saved, match.players
    players = [*players[1:], players[0]] if swapped else players
    deployment, fog = deploy(saved.scenario, spec or saved.spec), saved.fight.world.setup.fog
    again = Match.seated(deployment, saved.seed if spec else fresh_seed(), players, fog=fog)
    again.saved.refereed = saved.refereed
    if series := score(match):
        goes_on = max(series.wins) < series.wins_needed and not swapped and not spec
        again.saved.series = series if goes_on else Series(series.wins_needed, (0,) * len(series.wins))
    return again


def score(match: Match) -> Series | None:
    """The series, counting this fight if it is over."""
    series, winner = match.saved.series, match.ending.winner if match.ending else None
    return series and Series(
        series.wins_needed, tuple(wins + (side == winner) for side, wins in enumerate(series.wins))
    )
