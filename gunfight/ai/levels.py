"""The AI levels by name."""

from collections.abc import Callable

from gunfight.ai import greedy, random_play, veteran
from gunfight.ai.player import Mind
from gunfight.data.errors import Mistake
from gunfight.data.names import slug, unknown
from gunfight.engine.commands import Command
from gunfight.engine.view import View

DEFAULT_LEVEL = "veteran"

LEVELS: dict[str, Callable[[View, Mind], Command]] = {
    "veteran": veteran.choose,
    "greedy": greedy.choose,
    "random": random_play.choose,
}


def choose(view: View, mind: Mind) -> Command:
    return LEVELS[mind.memory.level](view, mind)


def parse_levels(written: str) -> tuple[str, ...]:
    levels = tuple(slug(level) for level in written.split(","))
    for level in levels:
        if level not in LEVELS:
            raise Mistake(unknown("AI level", level, LEVELS))
    return levels
