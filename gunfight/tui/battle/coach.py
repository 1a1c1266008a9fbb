"""Following the player through a lesson of the tutorial."""

from collections.abc import Callable

from gunfight.engine.state import events as e
from gunfight.engine.state.commands import ActionKind, Shape
from gunfight.engine.state.components import Position
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.terrain import OBJECTIVE, Cover
from gunfight.match.tutorial import lessons
from gunfight.tui.battle.previews import Try, Walk
from gunfight.tui.battle.selection import Selection

Check = Callable[[Selection, list[e.Event]], bool]


def _happened(wanted: Callable[[e.Event], bool]) -> Check:
    return lambda selection, events: any(map(wanted, events))


def _showing(wanted: Callable[[Try], bool]) -> Check:
    return lambda selection, events: isinstance(selection.preview, Try) and wanted(selection.preview)


def _in_cover(selection: Selection, events: list[e.Event]) -> bool:
    world = selection.view.world
    eyes = [world.get(enemy, Position).cell for enemy in selection.view.enemies]
    return any(field_of_view(world.board, eye).cover(selection.here.cell) >= Cover.HALF for eye in eyes)


_CHECKS: dict[str, Check] = {
    "pointing": lambda selection, events: isinstance(selection.preview, Walk),
    "walked": _happened(lambda event: isinstance(event, e.Stepped)),
    "new round": _happened(lambda event: event == e.RoundBegan(2)),
    "arrived": lambda selection, events: selection.here.cell in selection.view.world.board.marked(OBJECTIVE),
    "covered": _in_cover,
    "hidden": lambda selection, events: selection.here.down and not selection.view.enemies,
    "targeting": _showing(lambda shot: True),
    "burst": _showing(lambda shot: shot.mode.name != "single"),
    "fired": _happened(lambda event: isinstance(event, e.Attacked)),
    "aimed": _happened(lambda event: isinstance(event, e.Acted) and event.kind is ActionKind.AIM),
    "fired aimed": _happened(
        lambda event: isinstance(event, e.Rolled) and any(m.name == "aim" for m in event.modifiers)
    ),
    "cone": _showing(lambda shot: shot.mode.shape is Shape.CONE),
    "pinned": _happened(lambda event: isinstance(event, e.Pinned)),
    "hard room": _showing(
        lambda shot: bool(shot.forecast and shot.forecast.plan.room and shot.forecast.plan.room.ricochets > 1)
    ),
    "ricochet": _happened(lambda event: isinstance(event, e.Rolled) and event.rule == "ricochet"),
}


class Coach:
    def __init__(self, number: int = 0) -> None:
        self.number, self.lesson, self._done = number, lessons()[number], 0

    @property
    def finished(self) -> bool:
        return self._done == len(self.lesson.steps)

    @property
    def advice(self) -> str:
        if not self.finished:
            return self.lesson.steps[self._done].say
        return (
            "Well done. Press Enter for the next lesson."
            if self.next()
            else "That is all you need. Press Enter for the menu."
        )

    def next(self) -> "Coach | None":
        return Coach(self.number + 1) if self.number + 1 < len(lessons()) else None

    def observe(self, selection: Selection, events: list[e.Event]) -> None:
        """Doing a later step's work counts for those before it."""
        for index, step in enumerate(self.lesson.steps if selection.fighter is not None else ()):
            if index >= self._done and _CHECKS[step.until](selection, events):
                self._done = index + 1
