"""What a gun is good for, before it is known where the fighter will stand."""

from typing import Any

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.scoring.gunnery import Gunnery, Use, gunnery, next_turn
from gunfight.data.record import replace
from gunfight.engine.queries.fighters import victim_of
from gunfight.engine.ruleset.offers import Combatant
from gunfight.engine.state.components import Position
from gunfight.engine.state.world import Id
from gunfight.grid.terrain import Cover

_NEAREST_FEET, _A_MOVE_FEET = 15, 25


def punch(beliefs: Beliefs, actor: Id, combatant: Combatant[Any]) -> float:
    """What a whole turn with the gun in hand would do to the nearest enemy, in the open."""
    rules = beliefs.view.rules
    feet, enemy = by_range(beliefs, actor)[0]
    victim = replace(victim_of(rules, beliefs.view.world, enemy), wounds=0, down=False)
    return in_the_open(gunnery(rules, next_turn(rules, combatant), victim, Use.WITH_THE_GUN_IN_HAND), feet)


def by_range(beliefs: Beliefs, actor: Id) -> list[tuple[int, Id]]:
    """Those in the side's sight, or if there are none, those whom it guesses at."""
    world, enemies = beliefs.view.world, beliefs.in_sight or beliefs.enemies
    here = world.get(actor, Position).cell
    return sorted([(world.board.feet(here, world.get(enemy, Position).cell), enemy) for enemy in enemies])


def in_the_open(guns: Gunnery, feet: int) -> float:
    """A gun is judged at this range and at one move nearer, since either side may close in."""
    return sum(guns.best_at(max(away, _NEAREST_FEET), Cover.NONE) for away in (feet, feet - _A_MOVE_FEET)) / 2
