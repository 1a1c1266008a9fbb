"""Checking a hand-written file of any kind."""

from pathlib import Path

from gunfight.data.errors import FileMistake
from gunfight.data.tables import read_table
from gunfight.engine.components import Control
from gunfight.files.deployment import deploy
from gunfight.files.house_rules import load_rules
from gunfight.files.kinds import kind_of
from gunfight.files.maps import load_map
from gunfight.files.scenarios import load_scenario


def check_file(path: Path) -> str:
    """What the file holds, in a few words. Raises a `Mistake` if it could not be played."""
    # With its folder written out, a file is never taken for a bundled one of the same name.
    table, name = (
        read_table(path),
        str(path.absolute() if path.name == str(path) and not path.suffix else path),
    )
    match kind_of(table):
        case "map":
            board = load_map(name).board
            return f"a map of {board.width}x{board.height} cells"
        case "scenario":
            deployment = deploy(load_scenario(name))
            squads = [squad for squad in deployment.muster.squads if squad.side.control is not Control.CIVILIAN]
            sizes = " against ".join(str(len(squad.recruits)) for squad in squads)
            return f"a scenario of {sizes}, under {deployment.spec.name}"
        case "house-rules file":
            return f"house rules over {load_rules(name).lineage[-2]}"
    expected = "'grid' for a map, 'map' and 'side' for a scenario, or 'extends' for house rules"
    found = ", ".join(map(repr, table)) or "nothing"
    raise FileMistake(str(path), [("", f"expected {expected}; found {found}")])
