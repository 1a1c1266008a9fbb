"""The AI levels by name."""

from collections.abc import Callable
from functools import cache, partial

from gunfight.ai.player import Memory, Mind
from gunfight.ai.skill import Tactic, skill_of, skills
from gunfight.ai.tactics import starting, tactician
from gunfight.ai.terms import Term
from gunfight.ai.yardsticks import greedy, random_play, styles
from gunfight.data.errors import Mistake
from gunfight.data.names import slug, unknown
from gunfight.data.record import replace
from gunfight.engine.queries.legality import duel_picks
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Command, Draw, EndTurn
from gunfight.engine.state.components import Turn
from gunfight.engine.state.world import Id, Opening

DIFFICULTIES = tuple(skills())
IDLE = "idle"
HANDICAPS = {f"no-{tactic}": tactic for tactic in Tactic}

Chooser = Callable[[View, Mind], Command]

_YARDSTICKS: dict[str, Chooser] = {
    "greedy": greedy.choose,
    "camper": styles.camper,
    "rusher": styles.rusher,
    "baiter": styles.baiter,
    "random": random_play.choose,
    IDLE: lambda view, mind: EndTurn(view.ready[0]),
}
LEVELS = (*DIFFICULTIES, *_YARDSTICKS)


def choose(view: View, mind: Mind) -> Command:
    first = view.ready[0]
    match view.world.get(first, Turn).opening:
        case Opening.PLACING:
            skill = skill_of(mind.memory.level)
            return starting.choose(skill, view, mind) if skill and skill.places else EndTurn(first)
        case Opening.DUEL:
            # The picks beat each other in a ring, so any habit could be exploited.
            picks = duel_picks(view.rules)
            return Draw(first, picks[mind.pick(len(picks))]) if picks[1:] else Draw(first)
    return _chooser(mind.memory.level)(view, mind)


def advice(view: View, fighter: Id) -> tuple[str, ...]:
    """What the best level makes of a player's position, knowing only what the player does."""
    mind = Mind(Memory(DIFFICULTIES[-1]), 0, view.side)
    skill = skills()[mind.memory.level]
    # Its own route is chosen at random, which is no advice.
    judgment = skill.judgment.copy()
    del judgment[Term.ROUTE]
    tactician.choose(replace(skill, judgment=judgment), view, mind, fighter)
    return mind.take_reasons()


def parse_levels(written: str) -> tuple[str, ...]:
    """Levels are parted by commas. Each may have handicaps after it, as in `veteran:no-aim:no-smoke`."""
    levels = tuple(":".join(map(slug, level.split(":"))) for level in written.split(","))
    for level in levels:
        _chooser(level)
    return levels


@cache
def _chooser(level: str) -> Chooser:
    name, *handicaps = level.split(":")
    if name not in skills() | _YARDSTICKS:
        raise Mistake(unknown("AI level", name, LEVELS))
    for handicap in handicaps:
        if handicap not in HANDICAPS:
            raise Mistake(unknown("handicap", handicap, HANDICAPS))
    if name in skills():
        return partial(
            tactician.choose, replace(skills()[name], forgoes=frozenset(map(HANDICAPS.__getitem__, handicaps)))
        )
    if handicaps:
        raise Mistake(f"{name} is a fixed yardstick, and takes no handicap; give one to {', '.join(DIFFICULTIES)}")
    return _YARDSTICKS[name]
