"""Overwatch, over osr. A fighter has 11 hp, attack +2 and AC 10."""

import pytest
from arena import Arena, armed

from gunfight.engine.state.commands import Illegal, Watch
from gunfight.engine.state.components import Aim, Overwatch
from gunfight.lab.result import result_of

COLLATERAL = ["collateral.enabled=true"]
STRAYS = [*COLLATERAL, "collateral.percent_per_bullet=0", "collateral.misses_fly_on=true"]
OVERWATCH = ["overwatch.enabled=true"]
SMG = armed("smg")


def test_one_attack_at_the_first_enemy_who_moves_in_sight():
    arena = Arena("A...... ####.## ....Z..", settings=OVERWATCH, A=SMG)
    arena.watch("A", "burst")
    arena.move("Z", (6, 0), dice=[15, 4])
    assert (arena.cell("Z"), arena.wounds("Z"), arena.gun("A").loaded) == ((4, 0), 4, 25)
    arena.move("Z", (6, 0))
    assert "A, on overwatch, fires a burst at Z and hits for 4." in arena.text()


def test_getting_up_draws_it_and_a_friend_does_not():
    arena = Arena("A...oZ B.....", settings=OVERWATCH, Z={"down": True})
    arena.watch("A")
    arena.move("B", (1, 1))
    arena.until("Z")
    arena.stance("Z", down=False, dice=[15, 2])
    assert arena.wounds("Z") == 2


def test_it_lapses_at_the_next_turn():
    arena = Arena("A....Z", settings=OVERWATCH)
    arena.watch("A")
    arena.until("A")
    assert not arena.get("A", Overwatch)


def test_it_holds_fire_for_a_civilian_in_the_line():
    arena = Arena("A.K...Z", settings=OVERWATCH + STRAYS)
    arena.watch("A")
    arena.move("Z", (5, 0))
    assert arena.get("A", Overwatch)
    reckless = Arena("A.K...Z", settings=OVERWATCH + STRAYS)
    reckless.play(Watch(reckless.ids["A"], "single", risk_limit=100))
    reckless.move("Z", (5, 0), dice=[15, 1])


def test_it_is_refused_when_it_is_off():
    with pytest.raises(Illegal, match="no overwatch"):
        Arena("A....Z").watch("A")


@pytest.mark.parametrize(
    ("keeps", "at", "dice", "is_kept"),
    [("true", "Z", [2], True), ("false", "Z", [2], False), ("true", "Y", [2], False), ("true", "Z", [19, 1], False)],
    ids=["a miss", "switched off", "another target", "the target falls"],
)
def test_aim_is_kept_by_firing_at_a_target_who_stays_up(keeps, at, dice, is_kept):
    arena = Arena("Y...A...Z", settings=[f"turns.keeps_aim={keeps}"], A=armed("rifle"), Z={"osr": {"hp": 1}})
    arena.act("A", "aim", "Z")
    arena.pass_to("A")
    arena.attack("A", at, shots=1, dice=dice)
    assert ("A keeps aiming at Z." in arena.text()) is is_kept
    arena.pass_to("A")
    assert (arena.get("A", Aim) is not None) is is_kept
    arena.pass_to("A")
    assert arena.get("A", Aim) is None


def test_the_lab_does_not_count_kept_aim_as_another_aim():
    arena = Arena("A...Z", settings=["turns.keeps_aim=true"], A=armed("rifle"), Z={"osr": {"hp": 1}})
    arena.act("A", "aim", "Z")
    for dice in [2], [19, 1]:
        arena.pass_to("A")
        arena.attack("A", "Z", shots=1, dice=dice)
    assert "A keeps aiming at Z." in arena.text()
    assert result_of(0, arena.fight).tactics["aim"] == 1
