"""`veteran`: weighs places and deeds by the true odds, knowing only what its side has seen and heard."""

from dataclasses import replace

from gunfight.ai import chores
from gunfight.ai.beliefs import Guesser
from gunfight.ai.intent import intent_of
from gunfight.ai.options import Option, Options
from gunfight.ai.personality import personality
from gunfight.ai.player import Mind
from gunfight.ai.searching import waypoint
from gunfight.engine import movement
from gunfight.engine.choices import refusal
from gunfight.engine.commands import Act, Command, EndTurn, Move, SetStance
from gunfight.engine.components import Position, Turn
from gunfight.engine.fighters import figure_of
from gunfight.engine.offers import ActionKind
from gunfight.engine.view import View
from gunfight.engine.world import Id
from gunfight.grid.terrain import DEPLOYMENT, OBJECTIVE

_WORTH_RUNNING = 0.02


def choose(view: View, mind: Mind) -> Command:
    actor, world, memory = view.ready[0], view.world, mind.memory
    weights = personality(memory.personality)
    here, turn = world.get(actor, Position), world.get(actor, Turn)
    if actor in memory.ducked:
        memory.ducked.remove(actor)
        return EndTurn(actor)
    guesser = Guesser(view, actor)
    beliefs = guesser.from_memory()
    if not beliefs.enemies:
        starts = [cell for glyph in DEPLOYMENT + OBJECTIVE for cell in world.board.marked(glyph)]
        guesser.suspect(waypoint(view, mind, actor, starts))
    if chore := chores.defense(beliefs, actor, weights) or chores.better_gun(beliefs, actor, weights):
        return chore

    intent = intent_of(beliefs, actor, weights)

    def best_after(change: View, believed: View) -> Option:
        return Options(change, replace(beliefs, view=believed), actor, intent, weights, may_move=True).best()

    # Having walked to the place that it chose, it thinks again only if someone new has come into sight.
    cell, actions, enemies = memory.placed.get(actor, (None, 0, 0))
    settled = bool(turn.walked) and (cell, actions) == (here.cell, turn.actions) and enemies >= len(view.enemies)
    best = Options(view, beliefs, actor, intent, weights, may_move=not settled and not here.down).best()
    if here.down and not refusal(view, get_up := SetStance(actor, down=False)):
        standing = best_after(_up(view, actor), _up(beliefs.view, actor))
        if round(standing.score - best.score, 6) > 0 and not (standing.hide and standing.cell == here.cell):
            return get_up
    for run in view.rules.actions(figure_of(view.rules, world, actor)) if isinstance(best.deed, EndTurn) else ():
        if run.kind is ActionKind.RUN and not run.refusal and not settled and not here.down:
            farther = best_after(_with(view, actor, run.after.turn), _with(beliefs.view, actor, run.after.turn))
            if farther.score > best.score + _WORTH_RUNNING:
                return Act(actor, run.name)
    memory.placed[actor] = best.cell, turn.actions, len(view.enemies)
    if best.cell != here.cell:
        return Move(actor, best.cell)
    if best.hide and not here.down:
        memory.ducked += [actor] * bool(turn.actions or turn.inches)
        return SetStance(actor, down=True)
    return best.deed


def _up(view: View, actor: Id) -> View:
    risen = view.copy()
    movement.set_stance(view.rules, risen.world, actor, down=False)
    return risen


def _with(view: View, actor: Id, turn: Turn) -> View:
    changed = view.copy()
    changed.world.put(actor, turn)
    return changed
