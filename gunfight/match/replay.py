"""A recorded fight, at any moment and through any side's eyes. No rule is run again."""

from gunfight.engine.queries.fighters import fighting_sides
from gunfight.engine.queries.view import View, view_of
from gunfight.engine.state.components import Control, Side
from gunfight.engine.state.events import REFEREE, Event, perceived_by
from gunfight.engine.state.world import Id, World
from gunfight.files.saves.format import SavedFight
from gunfight.match.log.lines import Tone
from gunfight.match.log.story import story


class Replay:
    def __init__(self, saved: SavedFight) -> None:
        self.saved = saved
        self.at = 0
        self.side = REFEREE
        self.worlds: list[World] = []
        world = World(saved.scenario.map.board, saved.fight.world.setup)
        for moment in saved.moments:
            moment.changes.apply_to(world)
            self.worlds.append(world.copy())

    @property
    def view(self) -> View:
        return view_of(self.saved.fight.rules, self.worlds[self.at], self.side)

    @property
    def why(self) -> tuple[str, ...]:
        """The AI plans several commands at once, and its reasons are recorded with the first of them."""
        for at in range(self.at, 0, -1):
            if self._side_that_gave(at) != self._side_that_gave(self.at):
                break
            if why := self.saved.moments[at].why:
                return why
        return ()

    def events(self, since: int = -1) -> list[Event]:
        """Return the events that this side perceived after the moment `since`, up to the one being shown."""
        moments = self.saved.moments
        start = moments[since].entries if since >= 0 else 0
        return perceived_by(self.side, self.saved.fight.log[start : moments[self.at].entries])

    def seek(self, moment: int) -> None:
        self.at = max(0, min(moment, len(self.worlds) - 1))

    def step(self, direction: int) -> None:
        """Go forward (1) or back (-1) to the next moment that adds something to this side's log."""
        self.seek(self.at + direction)
        while 0 < self.at < len(self.worlds) - 1 and not story(self.view, self.events(self.at - 1)):
            self.seek(self.at + direction)

    def skip_round(self, direction: int) -> None:
        wanted = self.worlds[self.at].clock.round + direction
        self.seek(next((at for at, world in enumerate(self.worlds) if world.clock.round >= wanted), len(self.worlds)))

    def next_side(self) -> None:
        sides = [REFEREE, *fighting_sides(self.worlds[0])]
        self.side = sides[(sides.index(self.side) + 1) % len(sides)]

    def _side_that_gave(self, moment: int) -> Id:
        return self.worlds[moment - 1].clock.side


def safe_eyes(saved: SavedFight) -> Id | None:
    """Return the side whose view can be shown without spoiling the fight, or None if two humans play it in fog."""
    world = saved.fight.world
    humans = [side for side, about in world.all(Side) if about.control is Control.HUMAN]
    if world.clock.ending or saved.refereed or not humans:
        return REFEREE
    return None if len(humans) > 1 and world.setup.fog else humans[0]


def transcript(saved: SavedFight, side: Id = REFEREE) -> str:
    """The whole log as plain text, with every die."""
    fight = saved.fight
    lines = [f"{saved.title}, under {saved.spec.name}, seed {saved.seed}"]
    for line in story(fight.view(side), perceived_by(side, fight.log)):
        lines += [
            f"\n{line.text}" if line.tone is Tone.HEADING else f"  {line.text}",
            *(f"      {dice}" for dice in line.dice),
        ]
    return "\n".join(lines) + "\n"
