"""Morale, over osr. A fighter has 11 hp, attack +2 and AC 10."""

from arena import Arena


def shot_down(control, dice):
    frail = {"osr": {"hp": 1}}
    arena = Arena(
        "A...Z........W .............V ....Y.........",
        settings=["morale.enabled=true"],
        control=control,
        Z=frail,
        Y=frail,
    )
    arena.attack("A", "Z", shots=1, dice=[15, 1, *dice])
    return arena


def test_it_is_checked_at_the_first_loss_and_again_at_half_strength():
    arena = shot_down("ai", [4, 4] * 3)
    arena.attack("A", "Y", dice=[15, 1, 4, 4, 4, 5])
    assert (arena.out("W"), arena.out("V")) == (None, "fled")


def test_those_who_break_near_an_enemy_surrender_and_bring_on_the_second_check():
    arena = shot_down("ai", [6, 6, 1, 1, 1, 1, 1, 1, 1, 1])
    assert arena.out("Y") == "surrendered"


def test_it_never_takes_a_fighter_from_a_human():
    assert not shot_down("human", []).out("Y")
