"""What the battle and the replay share: a field to draw on, and frames to play on it."""

from textual.app import ComposeResult

from gunfight.engine.queries.view import View
from gunfight.engine.state.events import Event
from gunfight.grid.board import Board
from gunfight.grid.terrain import Cell
from gunfight.tui.battle.field.layout import Field
from gunfight.tui.battle.field.playback import Playback
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.pace import Pace
from gunfight.tui.parts.drawn_screen import DrawnScreen
from gunfight.tui.parts.shell import shell_of

_SLOWNESS = {"off": 0, "fast": 0.45, "normal": 1, "slow": 2}


class FieldScreen(DrawnScreen[None]):
    def __init__(self, board: Board) -> None:
        super().__init__()
        self.field, self.pace = Field((board.width, board.height)), Pace()

    def compose(self) -> ComposeResult:
        yield self.field

    def fit(self) -> None:
        self.field.arrange_for(*self.size)

    async def show_frames(self, before: Scenery, after: View, seen: list[Event]) -> Cell | None:
        """Returns where the action was, if there was any to see."""
        slowness, focus = _SLOWNESS[shell_of(self).preferences.animation], None
        if not slowness or not seen:
            return None
        scenery = before.bare()
        for frame in Playback(scenery, after).frames(seen):
            if self.pace.hurry.is_set() or not self.is_open:
                break
            self.field.map.draw(scenery, (scenery.signs, *frame.layers), focus := frame.focus, frame.banner)
            await self.pace.linger(slowness * frame.seconds)
        return focus
