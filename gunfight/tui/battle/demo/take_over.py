"""The refereed fight that comes of taking over from a demonstration."""

from dataclasses import replace

from gunfight.engine.queries.fighters import fighter_at
from gunfight.engine.state.commands import Attack, Command, Move, Shape
from gunfight.match.match import Match
from gunfight.tui.battle import controls
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.battle.selection import Selection

_GO_BACK = replace(
    controls.CONTROLS["menu"],
    help="back to the demonstration",
    handler=lambda battle: battle.dismiss(),
    offer=lambda battle: "back to demo",
    kept_in_view=True,
)


class TakeOver(BattleScreen):
    """It leaves no autosave and no replay, and the menu's key goes back to the demonstration."""

    CONTROLS = controls.CONTROLS | {"menu": _GO_BACK, "quit": replace(controls.CONTROLS["quit"], help="quit")}

    def __init__(self, match: Match, command: Command | None = None) -> None:
        """`command` is the one that the demonstration was about to give."""
        super().__init__(match)
        self.client.autosave = None
        self._command = command

    def turn_opened(self) -> None:
        if self._command:
            line_up(self.selection, self._command)
            self._command = None
            self.redraw()
        super().turn_opened()


def line_up(selection: Selection, command: Command) -> None:
    """Choose the fighter, the mode and the cell, as a player would before giving this command."""
    selection.choose(command.actor)
    if isinstance(command, Move):
        selection.point_at(command.to)
    elif isinstance(command, Attack):
        if fighter_at(selection.view.world, command.at) not in selection.view.enemies:
            selection.armed = Shape.SHOT
        selection.point_at(command.at)
        selection.set_mode(command.mode)
        if command.shots:
            selection.set_shots(command.shots)
