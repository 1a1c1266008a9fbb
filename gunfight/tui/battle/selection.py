"""What the player has chosen so far: a fighter, a cell, a mode. It turns choices into commands."""

from functools import cached_property
from typing import Any

from gunfight.engine.queries.fighters import combatant_of, fighter_at, sees, within_reach
from gunfight.engine.queries.routes import route
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.offers import Action, Combatant, Mode
from gunfight.engine.state.commands import (
    Act,
    ActionKind,
    Command,
    EndTurn,
    Illegal,
    Move,
    SetStance,
    Shape,
    Watch,
    WorkDoor,
)
from gunfight.engine.state.components import Aim, Position, Turn
from gunfight.engine.state.world import Id, Opening
from gunfight.grid.lines import steps_apart
from gunfight.grid.terrain import NEIGHBORS, Cell
from gunfight.tui.battle.previews import Choose, Preview, Try, Walk, try_attack, walk_toward

_LACKING = {
    Shape.SHOT: "This fighter has no gun.",
    Shape.CONE: "This gun cannot suppress.",
    Shape.THROW: "This fighter has no grenades.",
}
_NOTHING_TO = {
    ActionKind.SWITCH: "There is no other gun to draw.",
    ActionKind.RELOAD: "There is nothing to reload.",
    ActionKind.CLEAR: "There is no fault that can be cleared.",
    ActionKind.AIM: "There is no aiming this, under these rules.",
}


class Selection:
    """Methods that give a command raise `Illegal` when there is none to give."""

    def __init__(self, view: View, *, passive: bool = False) -> None:
        """A passive desk only looks: no fighter is ever chosen."""
        self.view, self._passive = view, passive
        self.fighter: Id | None = None
        self.cursor: Cell = view.world.board.width // 2, view.world.board.height // 2
        self.armed: Shape | None = None
        """Set by the fire, suppress and grenade keys: the cursor is then a mark, whatever is under it."""
        self._modes: dict[Id, str] = {}
        self._shots: int | None = None
        self.update(view)

    def update(self, view: View) -> None:
        was = None if self.fighter is None else self.view.world.find(self.fighter, Position)
        self.view, self.armed, self._shots = view, None, None
        if self.fighter not in view.ready and not self._passive:
            later = [fighter for fighter in view.ready if fighter > (self.fighter or 0)]
            self.choose(next(iter(later or view.ready), None))
        elif was and was.cell != self.here.cell:
            self.cursor = self.here.cell
        self._point_at_the_aim()
        self._changed()

    def choose(self, fighter: Id | None) -> None:
        self.fighter, self.armed, self._shots = fighter, None, None
        self.point_at(self.cursor if fighter is None else self.view.world.get(fighter, Position).cell)

    def _point_at_the_aim(self) -> None:
        aim = None if self.fighter is None else self.view.world.find(self.fighter, Aim)
        if aim and (target := self.view.world.find(aim.target, Position)):
            self.point_at(target.cell)

    def go_to(self, fighter: Id) -> None:
        if fighter in self.view.ready:
            self.choose(fighter)
        elif position := self.view.world.find(fighter, Position):
            self.point_at(position.cell)

    def back(self) -> None:
        if self.armed:
            self.armed = self._shots = None
            self._changed()
        else:
            self.choose(self.fighter)

    def point_at(self, cell: Cell) -> None:
        self.cursor = self.view.world.board.nearest(cell)
        self._changed()

    @property
    def actor(self) -> Id:
        if self.fighter is None:
            raise Illegal("Nobody of yours can act just now.")
        return self.fighter

    @property
    def is_duel(self) -> bool:
        return self.fighter is not None and self.view.world.get(self.fighter, Turn).opening is Opening.DUEL

    @property
    def here(self) -> Position:
        return self.view.world.get(self.actor, Position)

    @property
    def combatant(self) -> Combatant[Any]:
        return combatant_of(self.view.rules, self.view.world, self.actor, fighter_at(self.view.world, self.cursor))

    @property
    def direct_modes(self) -> list[Mode]:
        """Those that the mode key goes through. A blow is among them only where it could land."""
        modes = self.view.rules.modes(self.combatant)
        near = within_reach(self.view.rules, self.view.world, self.here.cell, self.cursor)
        shots = [mode for mode in modes if mode.shape is Shape.SHOT]
        near &= self.cursor != self.here.cell
        return shots + [mode for mode in modes if mode.shape is Shape.MELEE and (near or not shots)]

    @property
    def mode(self) -> Mode:
        usable = [mode for mode in self.direct_modes if not mode.refusal] or self.direct_modes
        return next((mode for mode in usable if mode.name == self._modes.get(self.actor)), usable[0])

    def mode_shaped(self, shape: Shape | None) -> Mode | None:
        if shape in (None, Shape.SHOT):
            return self.mode
        modes = [mode for mode in self.view.rules.modes(self.combatant) if mode.shape is shape]
        return next((mode for mode in modes if mode.name == self._modes.get(self.actor)), next(iter(modes), None))

    @cached_property
    def preview(self) -> Preview:
        if self.fighter is None or self.is_duel:
            return None
        view, world = self.view, self.view.world
        there = fighter_at(world, self.cursor)
        if (self.armed or there in view.enemies) and (mode := self.mode_shaped(self.armed)):
            return try_attack(view, self.fighter, mode, self.cursor, self._shots and min(self._shots, mode.most))
        if there is not None:
            return Choose(there) if there in view.ready and there != self.fighter else None
        terrain = world.board[self.cursor]
        if terrain.worked and terrain.opaque and steps_apart(self.cursor, self.here.cell) == 1:
            return WorkDoor(self.fighter, self.cursor)
        return walk_toward(view, self.fighter, self.cursor)

    def next_fighter(self) -> None:
        ready = self.view.ready
        self.choose(ready[(ready.index(self.actor) + 1) % len(ready)])

    def next_target(self, step: int = 1) -> None:
        """Those in this fighter's sight, nearest first; then the rest, and last-known positions."""
        view, world = self.view, self.view.world
        eye = Position(self.cursor) if self.fighter is None else self.here
        seen = [world.get(enemy, Position) for enemy in view.enemies]
        if self.fighter is not None:
            seen.sort(key=lambda there: (not sees(world, eye, there), world.board.feet(eye.cell, there.cell)))
        remembered = [c.position for c in view.knowledge.contacts if view.is_enemy(c.fighter) and not c.cold]
        if not (cells := list(dict.fromkeys(there.cell for there in seen + remembered))):
            raise Illegal("No enemy is in sight.")
        self.point_at(cells[(cells.index(self.cursor) + step) % len(cells) if self.cursor in cells else 0])

    def next_mode(self) -> None:
        modes = self.direct_modes
        if self.armed in (Shape.CONE, Shape.THROW):
            modes = [mode for mode in self.view.rules.modes(self.combatant) if mode.shape is self.armed]
        usable = [mode for mode in modes if not mode.refusal]
        if len(usable) < 2:
            raise Illegal(next((mode.refusal for mode in modes if mode.refusal), "There is no other mode."))
        now = self.mode_shaped(self.armed)
        self._modes[self.actor] = usable[(usable.index(now) + 1) % len(usable) if now in usable else 0].name
        self._shots = None
        self._changed()

    def set_mode(self, name: str) -> None:
        mode = next(mode for mode in self.view.rules.modes(self.combatant) if mode.name == name)
        self._modes[self.actor], self._shots = name, None
        self.armed = mode.shape if mode.shape in (Shape.CONE, Shape.THROW) else self.armed and Shape.SHOT
        self._changed()

    def set_shots(self, shots: int) -> None:
        self._shots = shots
        self._changed()

    def more_shots(self, step: int) -> None:
        mode = self.mode_shaped(self.armed) or self.mode
        if mode.most == 1:
            raise Illegal("There is only the one shot to fire.")
        self._shots = min(max((self._shots or mode.usual) + step, 1), mode.most)
        self._changed()

    def arm(self, shape: Shape) -> Command | None:
        """The first press shows what would happen. A press with that already showing does it."""
        mode = self.mode_shaped(shape)
        if isinstance(self.preview, Try) and self.preview.mode == mode:
            return self.obvious()
        if not mode or mode.shape is not shape:
            raise Illegal(_LACKING[shape])
        if mode.refusal:
            raise Illegal(mode.refusal)
        self.armed, self._shots = shape, None
        self._changed()
        return None

    def obvious(self) -> Command | None:
        match preview := self.preview:
            case Walk() | Try():
                return preview.command
            case Choose():
                self.choose(preview.fighter)
                return None
            case WorkDoor():
                return preview
        if self.cursor == self.here.cell:
            raise Illegal("Move the cursor to where you want to walk, or press Tab for a target.")
        route(self.view.world, self.actor, self.cursor)
        return Move(self.actor, self.cursor)

    def actions(self, kind: ActionKind, *, takes: bool = False) -> list[Action]:
        offered = self.view.rules.actions(self.combatant)
        return [action for action in offered if action.kind is kind and bool(action.takes) == takes]

    def act(self, kind: ActionKind, *, takes: bool = False) -> Command | list[Action]:
        """Where there is a real choice, the actions to choose from. Guns are simply drawn in turn."""
        if not (actions := self.actions(kind, takes=takes)):
            raise Illegal(
                "No gun is lying within reach." if takes else _NOTHING_TO.get(kind, "There is no such action.")
            )
        usable = [action for action in actions if not action.refusal]
        if usable[1:] and (takes or kind is not ActionKind.SWITCH):
            return usable
        return self.named_action((usable or actions)[0].name)

    def named_action(self, name: str) -> Command:
        return Act(self.actor, name, fighter_at(self.view.world, self.cursor))

    def watch(self) -> Command:
        return Watch(self.actor, self.mode.name)

    def change_stance(self) -> Command:
        return SetStance(self.actor, not self.here.down)

    def door(self) -> WorkDoor | None:
        """The door beside the fighter that is nearest the cursor."""
        board, (x, y) = self.view.world.board, self.here.cell
        beside = [(x + dx, y + dy) for dx, dy in NEIGHBORS]
        doors = [cell for cell in beside if cell in board and board[cell].worked]
        return WorkDoor(self.actor, min(doors, key=lambda door: board.feet(door, self.cursor))) if doors else None

    def end_turn(self) -> Command:
        return EndTurn(self.actor)

    def _changed(self) -> None:
        self.__dict__.pop("preview", None)
