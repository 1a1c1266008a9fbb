"""What the others have just done, as far as a side perceived it: where they walked, and where they fired."""

from collections import Counter
from collections.abc import Callable, Sequence

from gunfight.data.record import Record
from gunfight.engine.state import events as e
from gunfight.engine.state.world import Id
from gunfight.grid.lines import steps_apart
from gunfight.grid.terrain import Cell

_LONGEST_STRIDE = 2
"""Over a low wall or through a window."""


class Stride(Record):
    fighter: Id
    start: Cell
    end: Cell

    @property
    def arrow(self) -> str:
        (x, y), (to_x, to_y) = self.start, self.end
        return "→" if to_x > x else "←" if to_x < x else "↓" if to_y > y else "↑"


class Traces(Record):
    strides: tuple[Stride, ...] = ()
    attacks: tuple[e.Attacked, ...] = ()
    wounds: tuple[tuple[Id, int], ...] = ()
    """The damage that each fighter took, whoever dealt it."""


def traces_of(events: Sequence[e.Event], since: int, is_traced: Callable[[Id], bool]) -> Traces:
    """Of the events from `since` on. The earlier ones say where each walk began."""
    last_seen: dict[Id, Cell] = {}
    strides, attacks, wounds = [], [], Counter[Id]()
    for index, event in enumerate(events):
        match event:
            case e.Stepped():
                start = last_seen.get(event.fighter, event.cell)
                is_a_stride = 0 < steps_apart(start, event.cell) <= _LONGEST_STRIDE
                if is_a_stride and index >= since and is_traced(event.fighter):
                    strides.append(Stride(event.fighter, start, event.cell))
                last_seen[event.fighter] = event.cell
            case e.Sighted():
                last_seen[event.fighter] = event.cell
            case e.LostSight():
                last_seen.pop(event.fighter, None)
            case e.Attacked() if index >= since and is_traced(event.fighter):
                attacks.append(event)
            case e.Harmed() if index >= since:
                wounds[event.fighter] += event.amount
    return Traces(tuple(strides), tuple(attacks), tuple(wounds.items()))
