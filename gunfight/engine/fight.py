"""The true state of a fight, and the one place where events are sorted by who perceives them."""

from typing import get_args

from gunfight.data.record import replace
from gunfight.dice.source import DiceSource
from gunfight.engine.queries.fighters import side_of
from gunfight.engine.queries.view import View, view_of
from gunfight.engine.ruleset.offers import Unaimed
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state import events as e
from gunfight.engine.state.components import Knowledge
from gunfight.engine.state.events import RollKind
from gunfight.engine.state.world import Id, World

_PUBLIC = e.RoundBegan, e.Exploded, e.Broken, e.Ended, e.Heard, e.Ruled, e.SmokeCleared, e.Held
_PUBLIC_BUT_FOR_WHO = e.DoorWorked, e.Smoked


class Fight:
    """Changed only by `loop.play` and by `rulings`. `log` holds every event so far."""

    def __init__(self, rules: Rules, world: World, dice: DiceSource) -> None:
        self.rules, self.world, self.dice = rules, world, dice
        self.log: list[e.LogEntry] = []

    def view(self, side: Id) -> View:
        return view_of(self.rules, self.world, side)

    def in_sight(self, side: Id, fighter: Id | None) -> bool:
        if fighter is None:
            return False
        return side_of(self.world, fighter) == side or fighter in self.world.get(side, Knowledge).cells_in_sight

    def emit(self, event: e.Event) -> None:
        whole = [e.REFEREE]
        partial = []
        for side in self.world.tables.get(Knowledge, ()):
            perceived = self._as_perceived(event, side)
            if perceived is event:
                whole.append(side)
            elif perceived:
                partial.append(e.LogEntry(perceived, (side,)))
        self.log += [e.LogEntry(event, tuple(whole)), *partial]

    def emit_to(self, side: Id, event: e.Event) -> None:
        self.log.append(e.LogEntry(event, (side,)))

    def _as_perceived(self, event: e.Event, side: Id) -> e.Event | None:
        if isinstance(event, _PUBLIC):
            return event
        if isinstance(event, _PUBLIC_BUT_FOR_WHO):
            return event if self.in_sight(side, event.by) else replace(event, by=None)
        if not self.in_sight(side, event.fighter):
            return None
        match event:
            case e.Attacked() | e.Acted() if event.target is not None and not self.in_sight(side, event.target):
                return replace(event, target=None)
            case e.Rolled() | e.Harmed() | e.Dropped() | e.Applied() | e.PatchedUp():
                if not self.in_sight(side, event.by):
                    return None if _betrays_the_shooter(event) else replace(event, by=None)
        return event


def _betrays_the_shooter(event: e.Event) -> bool:
    """An aimed roll's modifiers tell of the shooter's skill, range and aim."""
    return isinstance(event, e.Rolled) and event.kind is RollKind.ATTACK and event.rule not in get_args(Unaimed)
