"""Handing a planned attack to the written rules of a house-rules file, with all that they may read."""

from gunfight.data.record import replace
from gunfight.engine.attack.tree import SHOOTER, TARGET, Step, subjects
from gunfight.engine.queries.attacks.plan import DeclaredAttack
from gunfight.engine.queries.fighters import opponents
from gunfight.engine.ruleset.offers import Scene
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Position
from gunfight.engine.state.world import Id
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.lines import steps_apart
from gunfight.grid.terrain import Cover


def woven(attack: DeclaredAttack, step: Step, target: Id | None) -> Step:
    """The whole tree of an attack, once any written rules are woven into it."""
    written, world = attack.rules.written, attack.world
    if written is None:
        return step
    named = (subjects(step) | {target}) - {SHOOTER, attack.actor}
    present = sorted(fighter for fighter in named if fighter is not None)
    beside = _neighbors(attack, present) if "bystanders" in written.reads else {}
    situation = replace(attack.situation(target), engaged=bool(opponents(attack.rules, world, attack.actor)))
    if attack.mode.shape is Shape.MELEE:
        situation = replace(situation, cover=Cover.NONE)
    others = tuple(attack.bystander(fighter) for fighter in beside or present if fighter != target)
    scene = Scene(situation, attack.actor, TARGET if target is None else target, others, tuple(beside.items()))
    return written.woven_into(step, scene)


def _neighbors(attack: DeclaredAttack, fighters: list[Id]) -> dict[Id, tuple[Id, ...]]:
    """Who is beside each of them, and beside each of those in turn, since a rule may go on from one to the next."""
    world, beside, waiting = attack.world, dict[Id, tuple[Id, ...]](), list(fighters)
    for fighter in waiting:
        if fighter not in beside:
            here = world.get(fighter, Position).cell
            near = [(other, at.cell) for other, at in attack.others if steps_apart(here, at.cell) == 1]
            beside[fighter] = tuple(
                other for other, cell in near if field_of_view(world.board.in_clear_air, here).sees(cell)
            )
            waiting += beside[fighter]
    return beside
