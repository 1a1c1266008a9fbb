"""What the player has chosen so far: a fighter, a cell, a mode. It turns choices into commands."""

from functools import cached_property
from typing import Any, TypeAlias

from gunfight.engine.queries.fighters import combatant_of, fighter_at, is_pinned, sees, victim_of, within_reach
from gunfight.engine.queries.first_aid import bleeding, rounds_to_live
from gunfight.engine.queries.legality import check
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
    Place,
    SetStance,
    Shape,
    ThrowSmoke,
    Watch,
    WorkDoor,
)
from gunfight.engine.state.components import Aim, Out, Position, Turn
from gunfight.engine.state.world import Id, Opening
from gunfight.grid.lines import steps_apart
from gunfight.grid.terrain import NEIGHBORS, Cell
from gunfight.tui.battle.march import March, has_walked
from gunfight.tui.battle.previews import (
    Aid,
    Choose,
    Finish,
    Preview,
    Smoke,
    Try,
    Walk,
    finish_the_march,
    go_to_aid,
    try_attack,
    try_smoke,
    walk_toward,
)

Choice: TypeAlias = Command | tuple[Command, ...] | list[Action] | None
"""A command, several to give in turn, actions to choose from, or nothing if only the selection has changed."""

_LACKING = {
    Shape.SHOT: "This fighter has no gun.",
    Shape.CONE: "This gun cannot suppress.",
    Shape.THROW: "This fighter has no grenades.",
}
_NOTHING_TO = {
    ActionKind.SWITCH: "There is no other gun to draw.",
    ActionKind.RELOAD: "There is nothing to reload.",
    ActionKind.CLEAR: "There is no fault that can be cleared.",
    ActionKind.SPLIT: "There is no volley to declare.",
    ActionKind.AIM: "There is no aiming this, under these rules.",
    ActionKind.RUN: "These rules offer no run.",
    ActionKind.DEFEND: "These rules offer no way to defend.",
    ActionKind.OTHER: "These rules offer no special action here.",
}


class Selection:
    """Methods that give a command raise `Illegal` when there is none to give."""

    def __init__(self, view: View, *, passive: bool = False, march: March | None = None) -> None:
        """A passive one only looks: no fighter is ever chosen."""
        self.view, self._passive, self.march = view, passive, march or March()
        self.fighter: Id | None = None
        self.cursor: Cell = view.world.board.width // 2, view.world.board.height // 2
        self.armed: Shape | None = None
        """Set by the fire, suppress and grenade keys: the cursor is then a mark, whatever is under it."""
        self.holds_smoke = False
        """Set by the smoke key: the cursor is then where the cloud would be."""
        self._parked: Cell | None = None
        """Where the cursor was, while the mouse has borrowed it."""
        self._modes: dict[Id, str] = {}
        self._shots: int | None = None
        self.update(view)

    def update(self, view: View) -> None:
        was = None if self.fighter is None else self.view.world.find(self.fighter, Position)
        self.view = view
        self._disarm()
        self.march.halt_unless_quiet(view)
        if self.fighter not in view.ready and not self._passive:
            self.choose(next(iter(self._in_turn()), None))
        elif was and was.cell != self.here.cell:
            to_walk = [fighter for fighter in self._in_turn() if not has_walked(view, fighter)]
            self.choose(to_walk[0] if to_walk and self.march.last_walker == self.fighter else self.fighter)
        self._point_ahead()

    def _in_turn(self) -> list[Id]:
        """Those who may act, from the one after this fighter. The pinned, who have least to do, come last."""
        world, last = self.view.world, self.fighter or 0
        return sorted(self.view.ready, key=lambda fighter: (is_pinned(world, fighter), fighter <= last))

    def choose(self, fighter: Id | None) -> None:
        self.fighter = fighter
        self._disarm()
        if fighter is not None:
            self.point_at(self.here.cell)
            self._point_ahead()

    def _point_ahead(self) -> None:
        """At whomever the fighter is aiming at, or else at where they are bound."""
        if self.fighter is None:
            return
        aim, goal = self.view.world.find(self.fighter, Aim), self.march.goal_of(self.view, self.fighter)
        if aim and (target := self.view.world.find(aim.target, Position)):
            self.point_at(target.cell)
        elif goal and not has_walked(self.view, self.fighter):
            self.point_at(goal)

    def go_to(self, fighter: Id) -> None:
        if fighter in self.view.ready:
            self.choose(fighter)
        elif place := self.view.world.find(fighter, Position) or self.view.world.find(fighter, Out):
            self.point_at(place.cell)

    def back(self) -> None:
        if self.armed or self.holds_smoke:
            self._disarm()
        elif self.fighter is not None:
            self.march.forget(self.fighter)
            self.point_at(self.here.cell)

    def point_at(self, cell: Cell) -> None:
        self.cursor, self._parked = self.view.world.board.nearest(cell), None
        self._changed()

    def nudge(self, step: Cell) -> None:
        self.point_at((self.cursor[0] + step[0], self.cursor[1] + step[1]))

    @property
    def resting_place(self) -> Cell:
        """Where the cursor is, or will go back to once the mouse has left the map."""
        return self._parked or self.cursor

    def glance_at(self, cell: Cell | None) -> None:
        """Lend the cursor to the mouse, or with no cell, take it back."""
        parked = self.resting_place
        self.point_at(cell or parked)
        self._parked = parked if cell else None

    def stay_there(self) -> None:
        """A key acts on what the screen shows, so the cursor stays wherever the mouse has taken it."""
        self._parked = None

    @property
    def actor(self) -> Id:
        if self.fighter is None:
            raise Illegal("Nobody of yours can act just now.")
        return self.fighter

    @property
    def is_duel(self) -> bool:
        return self.fighter is not None and self.view.world.get(self.fighter, Turn).opening is Opening.DUEL

    @property
    def is_placing(self) -> bool:
        return self.fighter is not None and self.view.world.get(self.fighter, Turn).opening is Opening.PLACING

    @property
    def here(self) -> Position:
        return self.view.world.get(self.actor, Position)

    @cached_property
    def combatant(self) -> Combatant[Any]:
        return combatant_of(self.view.rules, self.view.world, self.actor, fighter_at(self.view.world, self.cursor))

    @cached_property
    def direct_modes(self) -> list[Mode]:
        """Those that the mode key goes through. A blow is among them only where it could land."""
        rules, world, there = self.view.rules, self.view.world, fighter_at(self.view.world, self.cursor)
        victim = None if there is None else victim_of(rules, world, there)
        modes = [mode for mode in rules.modes(self.combatant) if mode.is_for(victim)]
        near = within_reach(rules, world, self.here.cell, self.cursor)
        shots = [mode for mode in modes if mode.shape is Shape.SHOT]
        near &= self.cursor != self.here.cell
        feet, far = world.board.feet(self.here.cell, self.cursor), there in self.view.enemies and not near
        runs = [mode for mode in modes if mode.run_up and far and feet <= mode.reach and not mode.refusal]
        blows = [mode for mode in modes if mode.shape is Shape.MELEE and not mode.run_up]
        return shots + runs + (blows if near or not shots else [])

    @cached_property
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
        if self.is_placing:
            return None if there == self.fighter else Place(self.fighter, self.cursor)
        if self.holds_smoke:
            return try_smoke(view, self.fighter, self.cursor)
        if (self.armed or there in view.enemies) and (mode := self.mode_shaped(self.armed)):
            return try_attack(view, self.fighter, mode, self.cursor, self._shots and min(self._shots, mode.most))
        if self.cursor in self._bleeding and there in (None, self.fighter):
            return go_to_aid(view, self.fighter, self._bleeding[self.cursor])
        if there == self.fighter:
            return self._finish()
        if there is not None:
            return Choose(there) if there in view.ready else None
        terrain = world.board[self.cursor]
        if terrain.worked and terrain.opaque and steps_apart(self.cursor, self.here.cell) == 1:
            return WorkDoor(self.fighter, self.cursor)
        return walk_toward(view, self.fighter, self.cursor)

    @property
    def _bleeding(self) -> dict[Cell, Id]:
        """The one with the least time left is last, and so is the first that going backward finds."""
        world = self.view.world
        friends = sorted(bleeding(world, self.view.side), key=lambda friend: rounds_to_live(world, friend))
        return {world.get(friend, Out).cell: friend for friend in reversed(friends)}

    def _finish(self) -> Finish | None:
        """What Enter does on the fighter's own cell: the pinned all stay down, or a march's turn ends."""
        view = self.view
        if is_pinned(view.world, self.actor):
            pinned = [fighter for fighter in view.ready if is_pinned(view.world, fighter)]
            return Finish("stay down", tuple(map(EndTurn, pinned if pinned == view.ready else [self.actor])))
        if self.march.last_walker is not None and all(has_walked(view, fighter) for fighter in view.ready):
            return finish_the_march(view, self._modes)
        return None

    def next_fighter(self) -> None:
        ready = self.view.ready
        self.choose(ready[(ready.index(self.actor) + 1) % len(ready)])

    def next_target(self, step: int = 1) -> None:
        """Those in this fighter's sight, nearest first; then the rest, last-known positions and bleeding friends."""
        view, world = self.view, self.view.world
        eye = Position(self.cursor) if self.fighter is None else self.here
        seen = [world.get(enemy, Position) for enemy in view.enemies]
        if self.fighter is not None:
            seen.sort(key=lambda there: (not sees(world, eye, there), world.board.feet(eye.cell, there.cell)))
        remembered = [c.position for c in view.knowledge.contacts if view.is_enemy(c.fighter) and not c.cold]
        if not (cells := list(dict.fromkeys([*(there.cell for there in seen + remembered), *self._bleeding]))):
            raise Illegal("No enemy is in sight.")
        first = -1 if step < 0 else 0
        self.point_at(cells[(cells.index(self.cursor) + step) % len(cells) if self.cursor in cells else first])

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
        self._modes[self.actor], self._shots, self.holds_smoke = name, None, False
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
        if self.is_placing:
            raise Illegal("The fight has not begun. Choose where to start first.")
        mode = self.mode_shaped(shape)
        if isinstance(self.preview, Try) and self.preview.mode == mode:
            return self.preview.command
        if not mode or mode.shape is not shape:
            raise Illegal(_LACKING[shape])
        if mode.refusal:
            raise Illegal(mode.refusal)
        self._disarm()
        self.armed = shape
        return None

    def arm_smoke(self) -> Command | None:
        """Like `arm`."""
        if self.holds_smoke:
            return ThrowSmoke(self.actor, self.cursor)
        check(self.view, ThrowSmoke(self.actor, self.here.cell))
        self._disarm()
        self.holds_smoke = True
        return None

    def obvious(self) -> Choice:
        match preview := self.preview:
            case Walk():
                self.march.note(self.view, self.actor, self.cursor, arrives=not preview.beyond)
                return preview.command
            case Try() | Smoke():
                return preview.command
            case Aid() if not preview.commands:
                raise Illegal(preview.refusal)
            case Aid() | Finish():
                return preview.commands
            case Choose():
                self.choose(preview.fighter)
                return None
            case WorkDoor() | Place():
                return preview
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

    def door(self) -> WorkDoor:
        """The door beside the fighter that is nearest the cursor."""
        if not (doors := self.doors()):
            raise Illegal("There is no door next to this fighter.")
        return min(doors, key=lambda work: self.view.world.board.feet(work.door, self.cursor))

    def doors(self) -> list[WorkDoor]:
        board, (x, y) = self.view.world.board, self.here.cell
        beside = [(x + dx, y + dy) for dx, dy in NEIGHBORS]
        return [WorkDoor(self.actor, cell) for cell in beside if cell in board and board[cell].worked]

    def end_turn(self) -> Command:
        return EndTurn(self.actor)

    def end_every_turn(self) -> Choice:
        """While placing, one fighter speaks for all."""
        return self.end_turn() if self.is_placing else tuple(map(EndTurn, self.view.ready or [self.actor]))

    def _disarm(self) -> None:
        self.armed, self.holds_smoke, self._shots = None, False, None
        self._changed()

    def _changed(self) -> None:
        for worked_out in "preview", "combatant", "direct_modes", "mode":
            self.__dict__.pop(worked_out, None)
