"""A squad's long walk while no enemy is about: where each fighter is bound, so that Enter alone keeps them going."""

from gunfight.engine.queries.fighters import fighter_at, standing
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Position, Turn
from gunfight.engine.state.world import Id
from gunfight.grid.lines import steps_apart
from gunfight.grid.terrain import NEIGHBORS, Cell


class March:
    """It only suggests where the cursor starts. Nobody takes a step until the player says so."""

    def __init__(self) -> None:
        self._goals: dict[Id, Cell] = {}
        self.last_walker: Id | None = None
        """Whoever made the latest walk, if that walk was part of the march."""

    def note(self, view: View, walker: Id, goal: Cell, *, arrives: bool) -> None:
        """A walk too long for one turn starts a march. Friends who have yet to walk follow, unless bound elsewhere."""
        was = self._goals.get(walker)
        is_marching = not arrives or goal == self.goal_of(view, walker)
        self.last_walker = walker if is_marching and _is_quiet(view) else None
        self.forget(walker)
        if self.last_walker is None or arrives:
            return
        for friend in standing(view.world, view.side):
            if self._goals.get(friend) == was and not has_walked(view, friend):
                self._goals[friend] = goal
        self._goals[walker] = goal

    def forget(self, fighter: Id) -> None:
        self._goals.pop(fighter, None)

    def halt_unless_quiet(self, view: View) -> None:
        if not _is_quiet(view):
            self._goals, self.last_walker = {}, None

    def goal_of(self, view: View, fighter: Id) -> Cell | None:
        """Where the fighter is bound, or a cell beside it if someone has got there first."""
        world = view.world
        if fighter not in self._goals:
            return None
        (x, y), here = self._goals[fighter], world.get(fighter, Position).cell
        if fighter_at(world, (x, y)) is None:
            return x, y
        if steps_apart(here, (x, y)) <= 1:
            return None
        beside = [(x + dx, y + dy) for dx, dy in NEIGHBORS if (x + dx, y + dy) in world.board]
        free = [cell for cell in beside if world.board[cell].standable and fighter_at(world, cell) is None]
        return min(free, key=lambda cell: world.board.feet(here, cell), default=None)


def has_walked(view: View, fighter: Id) -> bool:
    turn = view.world.find(fighter, Turn)
    return turn is not None and turn.walked > 0


def _is_quiet(view: View) -> bool:
    """No enemy is in sight, and none has been seen or heard firing in this round or the last."""
    signs = [contact.round for contact in view.knowledge.contacts if view.is_enemy(contact.fighter)]
    signs += [noise.round for noise in view.knowledge.noises]
    return not view.enemies and all(when < view.world.clock.round - 1 for when in signs)
