"""`veteran`: weighs places and deeds by the true odds, knowing only what its side has seen and heard."""

from dataclasses import replace
from typing import Any

import numpy as np

from gunfight.ai.beliefs import Beliefs, Guesser
from gunfight.ai.gunnery import Gunnery
from gunfight.ai.options import Intent, Options
from gunfight.ai.personality import Personality, personality
from gunfight.ai.player import Mind
from gunfight.ai.searching import waypoint
from gunfight.engine import movement
from gunfight.engine.choices import refusal
from gunfight.engine.commands import Act, Command, EndTurn, Move, SetStance
from gunfight.engine.components import Position
from gunfight.engine.ending import quiet_rounds_left
from gunfight.engine.fighters import figure_of
from gunfight.engine.ruleset import ActionKind, Figure, can_fire
from gunfight.engine.view import View
from gunfight.engine.world import Id
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.terrain import DEPLOYMENT, OBJECTIVE

_RACE_ROUNDS = 3
_LEAST_CAUTION = 0.1
_WORTH_DRAWING = 1.25


def choose(view: View, mind: Mind) -> Command:
    weights, actor, world = personality(), view.ready[0], view.world
    here = world.get(actor, Position)
    if mind.memory.ducked.get(actor) == world.clock.round:
        return EndTurn(actor)
    guesser = Guesser(view, actor)
    beliefs = guesser.from_memory()
    if not beliefs.enemies:
        starts = [cell for glyph in DEPLOYMENT + OBJECTIVE for cell in world.board.marked(glyph)]
        guesser.suspect(waypoint(view, mind, actor, starts))
    if draw := _better_gun(beliefs, actor, weights):
        return draw

    intent = _intent(beliefs, actor, weights)
    # Having walked to the place that it chose, it thinks again only if someone new has come into sight.
    placed = mind.memory.placed.get(actor)
    settled = (
        placed is not None and placed[:2] == (world.clock.round, here.cell) and placed[2] >= len(view.enemies)
    )
    best = Options(view, beliefs, actor, intent, weights, may_move=not settled and not here.down).best()
    get_up = SetStance(actor, down=False)
    if here.down and not refusal(view, get_up):
        risen = replace(beliefs, view=_up(beliefs.view, actor))
        standing = Options(_up(view, actor), risen, actor, intent, weights, may_move=True).best()
        if round(standing.score - best.score, 6) > 0 and not (standing.hide and standing.cell == here.cell):
            return get_up
    mind.memory.placed[actor] = world.clock.round, best.cell, len(view.enemies)
    if best.cell != here.cell:
        return Move(actor, best.cell)
    if best.hide and not here.down:
        mind.memory.ducked[actor] = world.clock.round
        return SetStance(actor, down=True)
    return best.deed


def _up(view: View, actor: Id) -> View:
    risen = view.copy()
    movement.set_stance(view.rules, risen.world, actor, down=False)
    return risen


def _intent(beliefs: Beliefs, actor: Id, weights: Personality) -> Intent:
    """The longer nobody is hurt the bolder it grows, and it makes for the objective before time runs out."""
    view = beliefs.view
    world, here = view.world, view.world.get(actor, Position).cell
    quiet = max(0, world.clock.round - (world.clock.stirred or 1) - 1)
    left = quiet_rounds_left(view.rules, world)
    known = sorted(
        (world.get(enemy, Position).cell for enemy in beliefs.enemies),
        key=lambda cell: world.board.feet(here, cell),
    )
    racing = left is not None and left <= _RACE_ROUNDS
    inches = walking_inches(world.board, world.board.marked(OBJECTIVE) if racing else tuple(known[:1]))
    unarmed = not any(w.loaded + w.spare for w in figure_of(view.rules, world, actor).arms.weapons)
    boldness = weights.impatience * (quiet + 4 * unarmed)
    return Intent(
        np.where(inches < UNREACHABLE, inches, 0),
        advance=weights.advance * (1 + 2 * boldness),
        caution=weights.caution * max(_LEAST_CAUTION, 1 - boldness),
    )


def _better_gun(beliefs: Beliefs, actor: Id, weights: Personality) -> Command | None:
    view = beliefs.view
    rules, world = view.rules, view.world
    figure, here = figure_of(rules, world, actor), world.get(actor, Position).cell
    draws = [a for a in rules.actions(figure) if a.kind is ActionKind.SWITCH and not a.refusal]
    if not draws or not beliefs.enemies:
        return None
    feet = min(world.board.feet(here, world.get(enemy, Position).cell) for enemy in beliefs.enemies)

    def punch(armed: Figure[Any]) -> float:
        """A gun that must be reloaded first is worth less, and much less with an enemy in sight."""
        gun, delay = armed.arms.held, 1.0
        if not can_fire(rules, armed):
            full = replace(
                gun, loaded=min(gun.loaded + gun.spare, rules.capacity(gun)), loading=0, jammed=False
            )
            armed = replace(armed, arms=armed.arms.replacing(armed.arms.in_hand, full))
            delay = 0.3 if 1.0 in beliefs.enemies.values() else 0.9
        gunnery = Gunnery(rules, replace(armed, turn=figure.turn), figure.as_victim, weights)
        return delay * float(gunnery.best(np.array([max(feet, 15)]), np.array([0]))[0])

    best = max(draws, key=lambda draw: round(punch(draw.after), 6))
    return Act(actor, best.name) if punch(best.after) > _WORTH_DRAWING * punch(figure) else None
