"""Collateral damage, over osr. A fighter has 11 hp, attack +2 and AC 10."""

from arena import Arena, armed, at_risk

MISS = 2
COLLATERAL = ["collateral.enabled=true"]
STRAYS = [*COLLATERAL, "collateral.percent_per_bullet=0", "collateral.misses_fly_on=true"]
SMG = armed("smg")


def test_a_system_that_is_off_rolls_no_dice():
    arena = Arena("####### #A.K.Z# #######", A=SMG)
    arena.attack("A", "Z", "auto", dice=[MISS, MISS])
    assert arena.wounds("K") == 0


def test_n_bullets_give_an_n_percent_chance_of_up_to_three_unaimed_attacks():
    arena = Arena("A...Z ...K.", settings=COLLATERAL, A=SMG)
    arena.attack("A", "Z", "auto", 1, dice=[MISS, 10, 3, 8, 6, 7, 8, 1])
    assert arena.wounds("K") == 7, "two of three hit at +2, and a 6 does not explode"
    arena.attack("A", "Z", "auto", dice=[MISS, 11])
    assert arena.wounds("K") == 7


def test_never_more_attacks_than_bullets():
    arena = Arena("A...Z ...K.", settings=COLLATERAL)
    arena.attack("A", "Z", shots=1, dice=[MISS, 1, 15, 4])
    assert "Wild fire hits K for 4." in arena.text()


def test_single_shots_risk_those_by_the_line_and_automatic_fire_the_whole_arc():
    arena = Arena("A....Z..K ......... ....L.... ......... .M.......", settings=COLLATERAL, A=SMG)
    assert at_risk(arena, "A", "Z", "burst") == "K"
    assert at_risk(arena, "A", "Z", "auto") == "KL"


def test_an_smg_sweeps_a_wider_arc_than_a_rifle():
    grid = "A....Z ...... ...... ..K..."
    assert at_risk(Arena(grid, settings=COLLATERAL, A=SMG), "A", "Z", "auto") == "K"
    assert at_risk(Arena(grid, settings=COLLATERAL, A=armed("assault-rifle")), "A", "Z", "auto") == ""


def test_what_stops_the_bullet_ends_the_risk():
    assert at_risk(Arena("A..Z#K .....B", settings=COLLATERAL), "A", "Z") == ""


def test_a_miss_attacks_the_first_other_fighter_on_its_line():
    arena = Arena("A.K.Z.L", settings=STRAYS)
    arena.attack("A", "Z", dice=[MISS, 8, 5, 15, 1])
    assert [arena.wounds(name) for name in "KZL"] == [5, 1, 0]


def test_a_miss_flies_over_someone_down_behind_cover():
    Arena("A.oK.Z", settings=STRAYS, K={"down": True}).attack("A", "Z", dice=[MISS, MISS])
    assert at_risk(Arena("A.oK.Z", settings=STRAYS), "A", "Z") == "K"
