"""The AI levels by name."""

from collections.abc import Callable
from functools import partial

from gunfight.ai.player import Memory, Mind
from gunfight.ai.skill import skills
from gunfight.ai.tactics import tactician
from gunfight.ai.yardsticks import greedy, random_play
from gunfight.data.errors import Mistake
from gunfight.data.names import slug, unknown
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import BEATS, Command, Draw, EndTurn
from gunfight.engine.state.components import Turn
from gunfight.engine.state.world import Id, Opening

DEFAULT_LEVEL = "veteran"
DIFFICULTIES = tuple(skills())
IDLE = "idle"
"""The tutorial's targets, who do nothing."""

LEVELS: dict[str, Callable[[View, Mind], Command]] = {
    **{level: partial(tactician.choose, skill) for level, skill in skills().items()},
    "greedy": greedy.choose,
    "random": random_play.choose,
}


def choose(view: View, mind: Mind) -> Command:
    if view.world.get(view.ready[0], Turn).opening is Opening.DUEL:
        # The picks beat each other in a ring, so any habit could be exploited.
        return Draw(view.ready[0], list(BEATS)[mind.pick(len(BEATS))])
    if mind.memory.level == IDLE:
        return EndTurn(view.ready[0])
    return LEVELS[mind.memory.level](view, mind)


def advice(view: View, fighter: Id) -> tuple[str, ...]:
    """What the best level makes of a player's position, knowing only what the player does."""
    mind = Mind(Memory(DIFFICULTIES[-1]), 0, view.side)
    tactician.choose(skills()[mind.memory.level], view, mind, fighter)
    return mind.take_reasons()


def parse_levels(written: str) -> tuple[str, ...]:
    levels = tuple(slug(level) for level in written.split(","))
    for level in levels:
        if level not in LEVELS:
            raise Mistake(unknown("AI level", level, LEVELS))
    return levels
