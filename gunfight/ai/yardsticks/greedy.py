"""`greedy`: the biggest attack from where it stands, and otherwise straight at the enemy. Never tuned."""

from collections.abc import Sequence

from gunfight.ai.player import Mind
from gunfight.engine.queries.best_shot import best_shot
from gunfight.engine.queries.fighters import combatant_of
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.routes import reachable
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.protocol import can_fire
from gunfight.engine.state.commands import Act, ActionKind, Command, EndTurn, Move, SetStance
from gunfight.engine.state.components import Position, Turn, Weapon
from gunfight.engine.state.world import Id
from gunfight.grid.board import cells_of
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.terrain import OBJECTIVE, Cell


def choose(view: View, mind: Mind) -> Command:
    actor = view.ready[0]
    if shot := best_shot(view, actor, view.enemies):
        return shot.command
    if view.world.get(actor, Turn).attacks:
        return EndTurn(actor)
    return ready_a_gun(view, actor) or _advance(view, mind, actor) or EndTurn(actor)


def ready_a_gun(view: View, actor: Id) -> Command | None:
    combatant = combatant_of(view.rules, view.world, actor)
    if can_fire(view.rules, combatant):
        return None
    for action in view.rules.actions(combatant):
        if action.refusal:
            continue
        # Drawing is free, so two guns that both only lack the time to reload must not be swapped forever.
        better = can_fire(view.rules, action.after) or (
            _is_usable(action.after.arms.held) and not _is_usable(combatant.arms.held)
        )
        if (action.kind is ActionKind.SWITCH and better) or action.kind in (ActionKind.RELOAD, ActionKind.CLEAR):
            return Act(actor, action.name)
    return None


def _is_usable(gun: Weapon) -> bool:
    return bool(gun.rounds) and not gun.fault


def _advance(view: View, mind: Mind, actor: Id) -> Command | None:
    world = view.world
    here = world.get(actor, Position)
    if here.down and not refusal(view, SetStance(actor, down=False)):
        return SetStance(actor, down=False)
    known = [world.get(enemy, Position).cell for enemy in view.enemies]
    known += [c.position.cell for c in view.knowledge.contacts if view.is_enemy(c.fighter) and not c.cold]
    nearest = min(known, key=lambda cell: world.board.feet(here.cell, cell), default=None)
    goal = nearest or _waypoint(view, mind, actor, world.board.marked(OBJECTIVE))
    left = walking_inches(world.board, (goal,))
    cells = reachable(world, actor)
    best = min(cells, key=lambda cell: (left.item(cell[1], cell[0]), cells[cell]))
    return None if best == here.cell else Move(actor, best)


def _waypoint(view: View, mind: Mind, actor: Id, first: Sequence[Cell]) -> Cell:
    """Return the cell that a fighter is searching toward.

    It starts as the farthest of `first`. Whenever it comes into sight, an unseen cell is picked at random instead.
    """
    board = view.world.board
    x, y = here = view.world.get(actor, Position).cell
    goal = mind.memory.waypoints.get(actor) or max(first, key=lambda cell: board.feet(here, cell), default=None)
    if goal is None or view.would_see(Position(goal, down=True)) or walking_inches(board, (goal,))[y, x] == UNREACHABLE:
        walkable = walking_inches(board, (here,)) < UNREACHABLE
        unseen = cells_of(walkable & ~view.lit(down_there=True) & board.layer("standable")) or (here,)
        goal = unseen[mind.pick(len(unseen))]
    mind.memory.waypoints[actor] = goal
    return goal
