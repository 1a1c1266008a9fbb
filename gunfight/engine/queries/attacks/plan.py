"""An attack as declared, and the plan that the systems make of it."""

from functools import cached_property
from typing import Any

from gunfight.data.record import Record
from gunfight.engine.attack.tree import Step, bullets_in
from gunfight.engine.queries.fighters import hostile, side_of, victim_of
from gunfight.engine.ruleset.offers import BOUNCED, Bullet, Bystander, Combatant, Mode, Situation, Unaimed
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.components import Cone, Position, Turn, Weapon
from gunfight.engine.state.world import Id, World
from gunfight.grid.board import Mask
from gunfight.grid.field_of_view import FieldOfView, field_of_view
from gunfight.grid.lines import steps_apart
from gunfight.grid.rooms import Room
from gunfight.grid.terrain import Cell, Cover


class DeclaredAttack(Record, dict=True, gc=True):
    """Who attacks what, and how, in a world that is either the true one or a side's view."""

    rules: Rules
    world: World
    actor: Id
    position: Position
    combatant: Combatant[Any]
    mode: Mode
    shots: int
    at: Cell

    @property
    def weapon(self) -> Weapon:
        return self.combatant.arms.weapons[self.mode.weapon]

    @cached_property
    def bullet(self) -> Bullet:
        return self.rules.bullet(self.weapon)

    @cached_property
    def field_of_view(self) -> FieldOfView:
        """Where the bullets can go, which smoke makes no difference to."""
        return field_of_view(self.world.board.in_clear_air, self.position.cell)

    def can_hit(self, position: Position) -> bool:
        """Whether the shooter would see someone there, were it not for smoke."""
        return self.field_of_view.sees(position.cell, down_here=self.position.down, down_there=position.down)

    @property
    def is_through_smoke(self) -> bool:
        """Whether it is smoke alone that hides the cell that is fired at."""
        board, here = self.world.board, self.position.cell
        return bool(board.smoke) and self.field_of_view.sees(self.at) and not field_of_view(board, here).sees(self.at)

    @cached_property
    def others(self) -> list[tuple[Id, Position]]:
        return [(fighter, at) for fighter, at in self.world.all(Position) if fighter != self.actor]

    def situation(self, target: Id | None = None) -> Situation[Any]:
        """Against a fighter in plain sight, or against the cell alone."""
        if target is None:
            feet = self.world.board.feet(self.position.cell, self.at)
            return Situation(self.combatant, self.mode, self.shots, feet, None, ground=self.world.board[self.at].name)
        cell = self.world.get(target, Position).cell
        victim, ground = victim_of(self.rules, self.world, target), self.world.board[cell].name
        feet = self.world.board.feet(self.position.cell, cell)
        return Situation(
            self.combatant, self.mode, self.shots, feet, victim, self.field_of_view.cover(cell), ground=ground
        )

    def bystander(self, fighter: Id) -> Bystander[Any]:
        world, cell = self.world, self.world.get(fighter, Position).cell
        return Bystander(
            fighter,
            victim_of(self.rules, world, fighter),
            world.board.feet(self.position.cell, cell),
            self.field_of_view.cover(cell),
            ally=side_of(world, fighter) == side_of(world, self.actor),
            enemy=hostile(world, self.actor, fighter),
            by_target=steps_apart(cell, self.at) == 1,
        )

    def unaimed(self, rule: Unaimed, fighter: Id) -> Step:
        """A bullet that has bounced comes from no one direction, so cover does not help against it."""
        cell = self.world.get(fighter, Position).cell
        cover = Cover.NONE if rule in BOUNCED else self.field_of_view.cover(cell)
        return self.rules.unaimed(rule, self.weapon, victim_of(self.rules, self.world, fighter), cover)


class RoomFire(Record):
    """Fire into a room: whether it ricochets there, and why or why not."""

    room: Room
    hard: bool
    reason: str
    ricochets: int = 0
    pins: bool = False


class Plan(Record, eq=False):
    declared: DeclaredAttack
    step: Step
    turn: Turn
    """What will be left of the attacker's turn."""
    target: Id | None
    """Whom the aimed rolls are against. A cone, a grenade and a shot at an empty cell have nobody."""
    path: tuple[Cell, ...] = ()
    bounce: tuple[Cell, ...] = ()
    area: Mask | None = None
    """The cone, the blast, or the arc that automatic fire puts at risk."""
    room: RoomFire | None = None
    cone: Cone | None = None
    rules: tuple[str, ...] = ()
    remark: str = ""
    wears: tuple[Cell, ...] = ()
    """The light cover that stops its bullets."""
    run_up: tuple[Cell, ...] = ()
    """The cells that the attacker runs through first. `declared` has them on the last."""

    @property
    def bullets(self) -> int:
        return bullets_in(self.step)
