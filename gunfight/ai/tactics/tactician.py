"""The `rookie`, `veteran` and `elite` levels, which choose by the true odds and what their side knows."""

from collections.abc import Callable
from functools import partial

from gunfight.ai.beliefs.enemies import Beliefs, Guesser
from gunfight.ai.beliefs.searching import hunches
from gunfight.ai.player import Mind
from gunfight.ai.scoring.intent import intent_of
from gunfight.ai.scoring.option import Option
from gunfight.ai.scoring.places import WHIMS, Thinker
from gunfight.ai.skill import Skill
from gunfight.ai.tactics import preparation
from gunfight.ai.tactics.order import next_to_act
from gunfight.ai.tactics.reasons import explain
from gunfight.ai.tactics.screening import smoke_worth_throwing
from gunfight.ai.tactics.search import Options
from gunfight.data.names import coordinates
from gunfight.data.record import replace
from gunfight.engine.queries.attacks.suppression import cone_cells
from gunfight.engine.queries.fighters import combatant_of, is_pinned
from gunfight.engine.queries.goals import goal_of
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.offers import Action
from gunfight.engine.state.commands import Act, ActionKind, Command, EndTurn, Move, SetStance, ThrowSmoke
from gunfight.engine.state.components import Cone, Position, Turn
from gunfight.engine.state.world import Id
from gunfight.engine.systems import smoke
from gunfight.engine.systems.movement import set_stance

_WORTH_RUNNING = 0.02


def choose(skill: Skill, view: View, mind: Mind, actor: Id | None = None) -> Command:
    memory = mind.memory
    if ducked := next((fighter for fighter in memory.ducked if fighter in view.ready), None):
        memory.ducked.remove(ducked)
        return EndTurn(ducked)
    actor = actor or (next_to_act(view, skill) if skill.leads else view.ready[0])
    weights = skill.weights(memory.personality)
    beliefs = _beliefs(skill, view, mind, actor)
    if preparations := preparation.defense(beliefs, actor, weights) or preparation.better_gun(beliefs, actor, weights):
        mind.reasons = partial(explain, view, actor, preparations)
        return preparations[0].deed

    # Having walked to the place that it chose, it thinks again only if someone new has come into sight.
    here, turn = view.world.get(actor, Position), view.world.get(actor, Turn)
    cell, actions, enemies = memory.placed.get(actor, (None, 0, 0))
    settled = bool(turn.walked) and (cell, actions) == (here.cell, turn.actions) and enemies >= len(view.enemies)
    intent = intent_of(beliefs, actor, weights)
    committed = actor in memory.risen and (bool(view.enemies) or intent.restless) and not turn.attacks
    is_approaching = goal_of(view.world, view.side).hold and not view.knowledge.met and not settled
    whim = mind.pick(WHIMS) if is_approaching else 0
    thinker = Thinker(actor, skill, weights, intent, may_hide=not committed, whim=whim)
    may_move = not settled and (not here.down or _must_crawl(view, actor))
    options = Options(view, beliefs, thinker, may_move=may_move).weighed()
    best = options[0]
    mind.reasons = partial(explain, view, actor, options)
    get_up = SetStance(actor, down=False)
    if here.down and not refusal(view, get_up):
        risen = _after("get up", partial(_get_up, actor), view, beliefs, replace(thinker, rising=True))
        options += risen
        if risen[0].rank > best.rank and not (risen[0].hide and risen[0].cell == here.cell):
            if actor not in memory.risen:
                memory.risen.append(actor)
            return get_up
    if not settled and (throw := smoke_worth_throwing(view, beliefs, thinker, best)):
        screened = _after(f"smoke at {coordinates(throw.at)}", partial(_lay, throw), view, beliefs, thinker)
        screened = [option.plus({"the smoke grenade": -weights.smoke}) for option in screened]
        options += screened
        if screened[0].rank > best.rank:
            return throw
    if isinstance(best.deed, EndTurn) and not settled and not here.down:
        for run in _runs(view, actor):
            farther = _after("run", partial(_run, actor, run), view, beliefs, thinker)
            farther = [option.plus({"giving up the action": -_WORTH_RUNNING}) for option in farther]
            options += farther
            if farther[0].rank > best.rank:
                return Act(actor, run.name)
    memory.placed[actor] = best.cell, turn.actions, len(view.enemies)
    if best.cell != here.cell:
        return Move(actor, best.cell)
    memory.risen = [fighter for fighter in memory.risen if fighter != actor]
    if best.hide and not here.down:
        if turn.actions or turn.inches:
            memory.ducked.append(actor)
        return SetStance(actor, down=True)
    return best.deed


def _must_crawl(view: View, actor: Id) -> bool:
    """Crawling is slow, so it is weighed only where getting up is forbidden, or would mean being pinned again."""
    if not view.rules.shared.suppression.takes_action:
        return False
    world, (x, y) = view.world, view.world.get(actor, Position).cell
    return is_pinned(world, actor) or any(cone_cells(world.board, cone)[y, x] for _, cone in world.all(Cone))


def _beliefs(skill: Skill, view: View, mind: Mind, actor: Id) -> Beliefs:
    guesser = Guesser(view, actor)
    beliefs = guesser.from_memory(skill.remembers, listens=skill.listens)
    if not beliefs.enemies:
        for cell in hunches(view, mind, actor, guesser.hidden, skill.approaches):
            guesser.suspect(cell)
    return beliefs


def _after(first: str, do: Callable[[View], None], view: View, beliefs: Beliefs, thinker: Thinker) -> list[Option]:
    """Weigh the options that the fighter would have after `do`, which is tried on copies. `first` names it."""
    seen, believed = view.copy(), beliefs.view.copy()
    do(seen)
    do(believed)
    is_up = not seen.world.get(thinker.actor, Position).down
    options = Options(seen, replace(beliefs, view=believed), thinker, may_move=is_up).weighed()
    return [replace(option, first=first) for option in options]


def _get_up(actor: Id, view: View) -> None:
    set_stance(view.rules, view.world, actor, down=False)


def _lay(throw: ThrowSmoke, view: View) -> None:
    smoke.lay(view.rules, view.world, throw)


def _runs(view: View, actor: Id) -> list[Action]:
    offered = view.rules.actions(combatant_of(view.rules, view.world, actor))
    return [action for action in offered if action.kind is ActionKind.RUN and not action.refusal]


def _run(actor: Id, run: Action, view: View) -> None:
    view.world.put(actor, run.after.turn)
