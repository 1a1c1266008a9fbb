"""Another fight like the one that has just ended."""

from secrets import randbelow

from gunfight.files.content.deployment import deploy
from gunfight.files.saves.format import Series
from gunfight.match.match import Match
from gunfight.rules.registry import RulesSpec


def fresh_seed() -> int:
    return randbelow(1_000_000)


def rematch(match: Match, *, swapped: bool = False, spec: RulesSpec | None = None) -> Match:
    """Start the same scenario again, with a new seed, or with the same seed if `spec` gives other rules.

    With `swapped`, each side passes to the next player.
    """
    saved, players = match.saved, match.players
    if swapped:
        players = [*players[1:], players[0]]
    deployment = deploy(saved.scenario, spec or saved.spec)
    fog = saved.fight.world.setup.fog
    again = Match.seated(deployment, saved.seed if spec else fresh_seed(), players, fog=fog)
    again.saved.refereed = saved.refereed
    if series := score(match):
        goes_on = not series.is_decided and not swapped and not spec
        again.saved.series = series if goes_on else Series(series.wins_needed, (0,) * len(series.wins))
    return again


def next_bout(match: Match) -> Match | None:
    """The fight after this one, in a series that nobody has won yet."""
    series = score(match)
    return rematch(match) if series and not series.is_decided else None


def score(match: Match) -> Series | None:
    """The series, counting this fight if it is over."""
    series = match.saved.series
    if not series:
        return None
    winner = match.ending.winner if match.ending else None
    wins = tuple(won + 1 if side == winner else won for side, won in enumerate(series.wins))
    return Series(series.wins_needed, wins)
