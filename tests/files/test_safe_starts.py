"""In every bundled scenario, the player can choose a start from which nobody is hurt before their first turn."""

import pytest
from playing import deployed

from gunfight.engine.queries.fighters import enemies_of, next_turn, side_of, standing, victim_of
from gunfight.engine.state.commands import EndTurn, Place, SetStance
from gunfight.engine.state.components import Placing, Position
from gunfight.engine.state.events import Harmed
from gunfight.files.disk.folders import named_files
from gunfight.grid.board import cells_of
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.paths import walking_inches
from gunfight.match.match import Match

PLAYER = 0
# A duel's first key is its draw, which comes before any shot.
PLACED = [name for name in named_files("scenarios") if name != "high-noon"]


def hiding_places(fight):
    """Starting cells where someone who is down cannot be seen, wherever an enemy moves to."""
    world, board = fight.world, fight.world.board
    cells = world.get(PLAYER, Placing).zone
    for enemy in enemies_of(world, PLAYER):
        move = next_turn(fight.rules, victim_of(fight.rules, world, enemy)).inches
        reached = walking_inches(board, (world.get(enemy, Position).cell,)) <= move
        for eye in cells_of(reached & board.layer("standable") & ~board.layer("opaque")):
            cells = [cell for cell in cells if not field_of_view(board, eye).sees(cell, down_there=True)]
    return cells


@pytest.mark.parametrize("name", PLACED)
def test_everyone_can_start_hidden_and_come_to_no_harm(name):
    for seed in range(3):
        match = Match.start(deployed(name, placing=True), seed)
        world = match.saved.fight.world
        squad, cells = standing(world, PLAYER), hiding_places(match.saved.fight)
        assert len(cells) >= len(squad)
        for fighter, cell in zip(squad, cells, strict=False):
            if world.get(fighter, Position).cell != cell:
                match.play(Place(fighter, cell))
            if not world.get(fighter, Position).down:
                match.play(SetStance(fighter, True))
        match.play(EndTurn(squad[0]))
        match.play_out()
        hurt = [event.fighter for event in match.events() if isinstance(event, Harmed)]
        assert PLAYER not in [side_of(world, fighter) for fighter in hurt]
