import numpy as np
import pytest

from gunfight.engine.state.commands import Draw
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import builtin_rules, load_rules
from gunfight.files.content.maps import Map
from gunfight.files.content.skirmish import duel, eras, skirmish, squad
from gunfight.grid.generate import KINDS, generate
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.terrain import DEPLOYMENT, OBJECTIVE
from gunfight.match.match import HUMAN, Match
from gunfight.match.replay import transcript


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("size", [(26, 18), (40, 26)])
def test_every_generated_map_is_connected_and_the_same_from_each_corner(kind, seed, size):
    board = generate(kind, seed, *size)
    inches = walking_inches(board, board.marked(OBJECTIVE))
    assert (inches[board.layer("standable")] < UNREACHABLE).all()
    walks = {tuple(sorted(inches[y, x] for x, y in board.marked(glyph))) for glyph in DEPLOYMENT}
    assert len(walks) == 1
    assert walks != {()}
    opaque = board.layer("opaque")
    assert np.array_equal(opaque, opaque[::-1])
    assert np.array_equal(opaque, opaque[:, ::-1])


@pytest.mark.parametrize("kind", KINDS)
def test_the_seed_decides_the_map(kind):
    first, again, other = (Map("", generate(kind, seed)).table for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("rules", builtin_rules())
def test_every_era_fights_under_every_ruleset_with_four_sides(rules):
    squads = [squad(side, 2, list(eras())[side % len(eras())]) for side in range(4)]
    match = Match.seated(
        deploy(skirmish(Map("Town", generate("town", 1)), squads), load_rules(rules)), 0, ["greedy"] * 4
    )
    match.play_out(recorded=False)
    assert match.ending.cause != "round limit"


def facing_off(rules, seed, *picks):
    pair = [{"name": name, "level": 3, "weapons": ["revolver"]} for name in ("West", "East")]
    match = Match.seated(deploy(duel(pair), load_rules(rules)), seed, [HUMAN, HUMAN])
    for pick in picks:
        match.play(Draw(match.view(match.acting).ready[0], pick))
    return match


def test_a_pick_is_secret_until_both_are_made():
    quick, dive = (facing_off("standard", 0, pick) for pick in ("quick draw", "dive for cover"))
    assert quick.has_secrets
    assert quick.view(1).world.tables == dive.view(1).world.tables
    assert quick.events(1) == dive.events(1)


@pytest.mark.parametrize(
    ("rules", "decided_by"), [("dcc", "speed"), ("fengshui", "stare"), ("osr", "concealed draw"), ("d20", "d20")]
)
def test_the_rulesets_own_draw_decides(rules, decided_by):
    assert decided_by in transcript(facing_off(rules, 0, "draw", "draw").saved).lower()
