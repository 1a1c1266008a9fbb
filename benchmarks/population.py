"""Fights made from a seed: a generated map of any kind, two equal squads of mixed kits, and something to fight for."""

import random
from functools import cache

from gunfight.files.content.deployment import Deployment, deploy
from gunfight.files.content.house_rules import load_rules
from gunfight.files.content.maps import Map
from gunfight.files.content.scenarios import scenario_from
from gunfight.files.content.skirmish import eras, skirmish, squad
from gunfight.grid.board import board_of
from gunfight.grid.generate import generate
from gunfight.grid.terrain import OBJECTIVE

ROTATION = "town", "compound", "open ground", "indoors"
"""The kinds of map that are measured on. The list is fixed, so that a seed keeps its map."""

EVEN_GOALS = "objective", "objective", "last standing"
"""Neither side is favored by these."""
GOALS = "objective", "last standing", "hold", "escape", "survive", "protect"
"""The last four are the first side's alone."""

_SIZES = (26, 18), (26, 18), (22, 16), (32, 20)
_SQUADS = 3, 4, 4, 5
_KITS = [kit for era in ("modern", "modern", "gangland", "western") for kit in eras()[era]]
_ROUNDS_TO_LAST = 10


def generated(seed: int, rules: str = "standard", goal: str = "", kind: str = "") -> Deployment:
    """Unless they are given, the goal is one of the even ones, and the kinds of map come in turn."""
    chance = random.Random(seed)
    kind = kind or ROTATION[seed % len(ROTATION)]
    board = generate(kind, seed, *chance.choice(_SIZES))
    kits = chance.choices(_KITS, k=chance.choice(_SQUADS))
    goal = goal or chance.choice(EVEN_GOALS)
    if goal == "last standing":
        board = board_of(tuple(row.replace(OBJECTIVE, ".") for row in board.rows))
    squads = [
        [
            {"name": one["name"], "level": one["level"]} | kit
            for one, kit in zip(squad(side, len(kits)), kits, strict=True)
        ]
        for side in range(2)
    ]
    scenario = skirmish(Map(kind, board), squads)
    goals = {
        "hold": {"hold": 3},
        "escape": {"escape": 2, "at": [list(cell) for cell in board.marked("3")]},
        "survive": {"survive": _ROUNDS_TO_LAST},
        "protect": {"protect": squads[0][-1]["name"], "survive": _ROUNDS_TO_LAST},
    }
    if goal in goals:
        first, second = scenario.table["side"]
        table = scenario.table | {"side": [first | {"goal": goals[goal]}, second]}
        scenario = scenario_from(table, scenario.path, scenario.rules)
    return deploy(scenario, _rules(rules))


_rules = cache(load_rules)
