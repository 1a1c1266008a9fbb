"""What a user names to fight on: a scenario, or a map, which gets the usual squads."""

from itertools import combinations
from pathlib import Path

import numpy as np

from gunfight.data.errors import FileMistake, Mistake
from gunfight.data.tables import read_table
from gunfight.files.content.deployment import Deployment, deploy
from gunfight.files.content.maps import map_from
from gunfight.files.content.scenarios import Scenario, scenario_from
from gunfight.files.content.skirmish import skirmish
from gunfight.files.disk.folders import bundled_files, locate, names_own_file, plain_name
from gunfight.files.disk.kinds import expect_kind, kind_of
from gunfight.grid.board import Board, Mask, cells_of
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.paths import UNREACHABLE, walking_inches

_MOST_SLITS = 200


def locate_battlefield(name: str) -> Path:
    """The user's file comes before a bundled one, and after that a scenario before a map."""
    if names_own_file("scenarios", name):
        is_a_map = False
    elif names_own_file("maps", name):
        is_a_map = True
    else:
        is_a_map = plain_name(name) in bundled_files("maps") and plain_name(name) not in bundled_files("scenarios")
    return locate("maps" if is_a_map else "scenarios", name)


def open_battlefield(name: str) -> Scenario:
    return deploy_battlefield(name).scenario


def deploy_battlefield(name: str) -> Deployment:
    """Under its own rules."""
    path = locate_battlefield(name)
    table = read_table(path)
    if kind_of(table) != "map":
        return _checked_deployment(scenario_from(expect_kind("scenario", table, path), path))
    field = map_from(table, path)
    try:
        scenario = skirmish(field)
    except Mistake as cramped:
        raise FileMistake(str(path), [("grid", str(cramped))]) from cramped
    return deploy(scenario)


def checked(scenario: Scenario) -> Scenario:
    """Raises a `FileMistake` if it cannot be deployed, or has a side that no enemy could ever meet."""
    return _checked_deployment(scenario).scenario


def _checked_deployment(scenario: Scenario) -> Deployment:
    deployment = deploy(scenario)
    lineup, board = deployment.lineup, deployment.lineup.board
    squads = [squad for squad in lineup.squads if squad.side.fights]
    grounds = [walking_inches(board, tuple(r.position.cell for r in squad.recruits)) < UNREACHABLE for squad in squads]
    met: set[int] = set()
    for one, other in combinations(range(len(squads)), 2):
        if _can_meet(board, grounds[one], grounds[other]):
            met.update((one, other))
    advice = "can never meet an enemy; open a door, a window or a gap in the walls between them"
    if lonely := [squad.side.name for side, squad in enumerate(squads) if side not in met]:
        raise FileMistake(str(scenario.path), [("side", f"{lonely[0]} {advice}")])
    return deployment


def _can_meet(board: Board, ours: Mask, theirs: Mask) -> bool:
    """Say whether two sides' ground is joined, on foot or by sight through something like a slit."""
    slits = cells_of((board.layer("walk") == "no") & ~board.layer("opaque"))[:_MOST_SLITS]
    views = (field_of_view(board, slit).clear for slit in slits)
    return bool(np.any(ours & theirs)) or any((seen & ours).any() and (seen & theirs).any() for seen in views)
