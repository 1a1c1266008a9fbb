"""The shared systems, each switched on by itself over osr. A fighter has 11 hp, attack +2 and AC 10."""

import pytest
from arena import Arena, armed

from gunfight.engine.state.commands import Illegal, Watch
from gunfight.engine.state.components import Aim, Overwatch, Position

MISS = 2
COLLATERAL = ["collateral.enabled=true"]
STRAYS = [*COLLATERAL, "collateral.percent_per_bullet=0", "collateral.misses_fly_on=true"]
RICOCHET = ["ricochet.enabled=true"]
PENETRATION = ["penetration.enabled=true"]
LINGERING = ["suppression.lingers=true", "suppression.pins=true"]
OVERWATCH = ["overwatch.enabled=true"]
BANK = ["bank_shot.enabled=true"]
SMG = armed("smg")


def at_risk(arena, *attack):
    names = {fighter: name for name, fighter in arena.ids.items()}
    return "".join(sorted(names[fighter] for fighter in arena.forecast(*attack).friends_at_risk))


def test_a_system_that_is_off_rolls_no_dice():
    arena = Arena("####### #A.K.Z# #######", A=SMG)
    arena.attack("A", "Z", "auto", dice=[MISS, MISS])
    assert arena.wounds("K") == 0


class TestCollateral:
    def test_n_bullets_give_an_n_percent_chance_of_up_to_three_unaimed_attacks(self):
        arena = Arena("A...Z ...K.", settings=COLLATERAL, A=SMG)
        arena.attack("A", "Z", "auto", 1, dice=[MISS, 10, 3, 8, 6, 7, 8, 1])
        assert arena.wounds("K") == 7, "two of three hit at +2, and a 6 does not explode"
        arena.attack("A", "Z", "auto", dice=[MISS, 11])
        assert arena.wounds("K") == 7

    def test_never_more_attacks_than_bullets(self):
        arena = Arena("A...Z ...K.", settings=COLLATERAL)
        arena.attack("A", "Z", shots=1, dice=[MISS, 1, 15, 4])
        assert "Wild fire hits K for 4." in arena.text()

    def test_single_shots_risk_those_by_the_line_and_automatic_fire_the_whole_arc(self):
        arena = Arena("A....Z..K ......... ....L.... ......... .M.......", settings=COLLATERAL, A=SMG)
        assert at_risk(arena, "A", "Z", "burst") == "K"
        assert at_risk(arena, "A", "Z", "auto") == "KL"

    def test_an_smg_sweeps_a_wider_arc_than_a_rifle(self):
        grid = "A....Z ...... ...... ..K..."
        assert at_risk(Arena(grid, settings=COLLATERAL, A=SMG), "A", "Z", "auto") == "K"
        assert at_risk(Arena(grid, settings=COLLATERAL, A=armed("assault-rifle")), "A", "Z", "auto") == ""

    def test_what_stops_the_bullet_ends_the_risk(self):
        assert at_risk(Arena("A..Z#K .....B", settings=COLLATERAL), "A", "Z") == ""

    def test_a_miss_attacks_the_first_other_fighter_on_its_line(self):
        arena = Arena("A.K.Z.L", settings=STRAYS)
        arena.attack("A", "Z", dice=[MISS, 8, 5, 15, 1])
        assert [arena.wounds(name) for name in "KZL"] == [5, 1, 0]

    def test_a_miss_flies_over_someone_down_behind_cover(self):
        Arena("A.oK.Z", settings=STRAYS, K={"down": True}).attack("A", "Z", dice=[MISS, MISS])
        assert at_risk(Arena("A.oK.Z", settings=STRAYS), "A", "Z") == "K"


class TestRicochet:
    BUNKER = "...##### A..:.Z.# ...#.Y.# ...#####"

    def test_everyone_in_a_hard_room_takes_one_attack_for_five_bullets_seen_or_not(self):
        arena = Arena(self.BUNKER, settings=RICOCHET, A=SMG)
        assert arena.ids["Y"] not in arena.view("A").enemies
        arena.attack("A", (4, 1), "auto", 1, dice=[6, 6, 5, 6, 3, 6, 2])
        assert (arena.wounds("Z"), arena.wounds("Y")) == (6, 5)

    def test_bullets_add_up_over_the_turn(self):
        arena = Arena(self.BUNKER, settings=RICOCHET, A=armed("assault-rifle"))
        arena.attack("A", (4, 1), "burst", 1)
        arena.attack("A", (4, 1), "burst", 1, dice=[15, 2, MISS])
        assert arena.wounds("Z") == 2

    def test_the_shooter_is_at_risk_inside(self):
        assert at_risk(Arena("###### #A..Z# ######", settings=RICOCHET, A=SMG), "A", "Z", "burst") == "A"

    @pytest.mark.parametrize(
        ("grid", "kit", "more", "reason"),
        [
            ("====== =A..Z= ======", SMG, [], "0 of 10 walls bounce it"),
            ("%%%%%% %A..Z% %%%%%%", armed("assault-rifle"), [], "0 of 10 walls bounce it"),
            (
                "###### #A..Z# ######",
                armed({"name": "smg", "ammo": "glaser"}),
                [],
                "these rounds never bounce",
            ),
            ("###### #A..Z# ######", SMG, ["ricochet.room_square_feet=99"], "over 99 sq ft"),
        ],
    )
    def test_the_card_says_why_a_room_is_not_hard(self, grid, kit, more, reason):
        arena = Arena(grid, settings=RICOCHET + more, A=kit)
        room = arena.forecast("A", "Z", "auto").plan.room
        assert (room.hard, room.reason) == (False, reason)
        arena.attack("A", "Z", "auto", dice=[MISS, MISS])

    def test_firing_out_of_a_hard_room_is_safe(self):
        assert at_risk(Arena("####... #.A:..Z ####...", settings=RICOCHET, A=SMG), "A", "Z", "auto") == ""


class TestPenetration:
    def test_a_shot_through_a_wall_may_go_wide_and_counts_as_a_slit_for_full_damage(self):
        arena = Arena("A.=.Z", settings=PENETRATION)
        arena.attack("A", "Z", shots=1, dice=[51])
        arena.attack("A", "Z", dice=[50, 12, 5])
        assert arena.wounds("Z") == 5
        assert Arena("A.=.Z", settings=PENETRATION).forecast("A", "Z", shots=1).odds.hit == pytest.approx(0.5 * 0.45)

    def test_blind_fire_is_shown_as_if_someone_is_there_and_tells_nothing(self):
        there, elsewhere = Arena("A.=.Z.", settings=PENETRATION), Arena("A.=..Z", settings=PENETRATION)
        assert there.forecast("A", (4, 0)).supposed is not None
        there.attack("A", (4, 0), shots=1, dice=[1, 19, 2])
        elsewhere.attack("A", (4, 0), shots=1)
        assert there.log("A") == elsewhere.log("A")
        assert "Gunfire from near 1,0 hits Z for 2." in there.text("Z")

    @pytest.mark.parametrize(
        ("walls", "weapon", "passes"),
        [
            ("==", "pistol", True),
            ("===", "pistol", False),
            ("%", "pistol", False),
            ("%", "assault-rifle", True),
            ("%=", "assault-rifle", False),
            ("%", {"name": "assault-rifle", "ammo": "dumdum"}, False),
            ("=", {"name": "rifle", "ammo": "glaser"}, False),
            ("]", "rifle", True),
            ("r", "anti-materiel-rifle", True),
            ("#", "anti-materiel-rifle", False),
        ],
    )
    def test_each_obstacle_uses_up_what_it_stops(self, walls, weapon, passes):
        arena = Arena(f"A{walls}.Z", settings=PENETRATION, A=armed(weapon))
        if passes:
            assert arena.forecast("A", "Z").odds.hit > 0
        else:
            with pytest.raises(Illegal, match="Blocked by"):
                arena.attack("A", "Z")

    @pytest.mark.parametrize(("cover", "hit"), [("o", 0.225), ("x", 0)])
    def test_a_rifle_reaches_someone_down_behind_a_crate_but_not_sandbags(self, cover, hit):
        arena = Arena(f"A..{cover}Z", settings=PENETRATION, A=armed("rifle"), Z={"down": True})
        assert arena.forecast("A", "Z").odds.hit == pytest.approx(hit)

    def test_nothing_is_pierced_when_it_is_off(self):
        with pytest.raises(Illegal, match="Blocked by the wooden wall"):
            Arena("A.=.Z", A=armed("rifle")).attack("A", "Z")


class TestBankShot:
    CORNER = "####### ....... A..#..Z"

    def test_each_bullet_has_a_one_in_five_chance_of_a_ricochet_attack(self):
        arena = Arena(self.CORNER, settings=BANK, A=armed("assault-rifle"))
        arena.attack("A", (3, 0), "burst", 1, dice=[21, 20, 6, 8, 100])
        assert arena.wounds("Z") == 8
        assert "A fires a burst off the wall at Z and hits for 8." in arena.text()

    def test_only_the_first_fighter_on_the_line_is_attacked(self):
        arena = Arena("####### ....Y.. A..#..Z", settings=BANK)
        arena.attack("A", (3, 0), shots=1, dice=[1, 15, 3])
        assert (arena.wounds("Y"), arena.wounds("Z")) == (3, 0)

    def test_there_is_none_when_it_is_off(self):
        with pytest.raises(Illegal, match="Blocked"):
            Arena(self.CORNER).attack("A", (3, 0))


class TestLingeringSuppression:
    FIELD = "A......oZ ......... ......... ......... ........Y"

    def suppressed(self):
        arena = Arena(self.FIELD, settings=LINGERING, A=SMG, Z={"down": True})
        arena.attack("A", (6, 0), "suppress")
        return arena

    def test_getting_up_in_it_is_checked_once_and_pins(self):
        arena = self.suppressed()
        arena.stance("Z", down=False, dice=[14, 3])
        assert (arena.wounds("Z"), arena.get("Z", Position).down) == (3, True)
        arena.stance("Z", down=False)

    def test_entering_it_stops_the_move_even_on_a_save(self):
        arena = self.suppressed()
        arena.until("Y")
        arena.move("Y", (8, 1), dice=[15])
        assert (arena.wounds("Y"), arena.get("Y", Position)) == (0, Position((8, 3), down=True))

    def test_it_lifts_at_the_shooters_next_turn(self):
        arena = self.suppressed()
        assert arena.cones("A")
        arena.until("A")
        assert not arena.cones("A")

    def test_it_lifts_when_the_shooter_drops(self):
        arena = Arena(
            "A......Z ........ B......Y",
            settings=[*LINGERING, "suppression.degrees=5"],
            A=SMG | {"osr": {"hp": 1}},
        )
        arena.attack("A", "Z", "suppress", dice=[20])
        arena.until("Y")
        arena.attack("Y", "A", shots=1, dice=[19, 1])
        assert not arena.cones("A")

    def test_a_pin_costs_aim_and_overwatch(self):
        arena = Arena("A.......Z B........", settings=LINGERING + OVERWATCH, Z=SMG)
        arena.act("A", "aim", "Z")
        arena.watch("B")
        arena.attack("Z", "A", "suppress", dice=[20, 20])
        assert (arena.get("A", Aim), arena.get("B", Overwatch)) == (None, None)


class TestOverwatch:
    def test_one_attack_at_the_first_enemy_who_moves_in_sight(self):
        arena = Arena("A...... ####.## ....Z..", settings=OVERWATCH, A=SMG)
        arena.watch("A", "burst")
        arena.move("Z", (6, 0), dice=[15, 4])
        assert (arena.cell("Z"), arena.wounds("Z"), arena.gun("A").loaded) == ((4, 0), 4, 25)
        arena.move("Z", (6, 0))
        assert "A, on overwatch, fires a burst at Z and hits for 4." in arena.text()

    def test_getting_up_draws_it_and_a_friend_does_not(self):
        arena = Arena("A...oZ B.....", settings=OVERWATCH, Z={"down": True})
        arena.watch("A")
        arena.move("B", (1, 1))
        arena.until("Z")
        arena.stance("Z", down=False, dice=[15, 2])
        assert arena.wounds("Z") == 2

    def test_it_lapses_at_the_next_turn(self):
        arena = Arena("A....Z", settings=OVERWATCH)
        arena.watch("A")
        arena.until("A")
        assert not arena.get("A", Overwatch)

    def test_it_holds_fire_for_a_civilian_in_the_line(self):
        arena = Arena("A.K...Z", settings=OVERWATCH + STRAYS)
        arena.watch("A")
        arena.move("Z", (5, 0))
        assert arena.get("A", Overwatch)
        reckless = Arena("A.K...Z", settings=OVERWATCH + STRAYS)
        reckless.play(Watch(reckless.ids["A"], "single", risk_limit=100))
        reckless.move("Z", (5, 0), dice=[15, 1])

    def test_it_is_refused_when_it_is_off(self):
        with pytest.raises(Illegal, match="no overwatch"):
            Arena("A....Z").watch("A")


class TestMorale:
    def shot_down(self, control, dice):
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

    def test_it_is_checked_at_the_first_loss_and_again_at_half_strength(self):
        arena = self.shot_down("ai", [4, 4] * 3)
        arena.attack("A", "Y", dice=[15, 1, 4, 4, 4, 5])
        assert (arena.out("W"), arena.out("V")) == (None, "fled")

    def test_those_who_break_near_an_enemy_surrender_and_bring_on_the_second_check(self):
        arena = self.shot_down("ai", [6, 6, 1, 1, 1, 1, 1, 1, 1, 1])
        assert arena.out("Y") == "surrendered"

    def test_it_never_takes_a_fighter_from_a_human(self):
        assert not self.shot_down("human", []).out("Y")


class TestBlasts:
    def test_a_grenade_explodes_and_a_save_halves_it(self):
        arena = Arena("A.....Z#W ......Y..", A=armed("grenade"), Z={"osr": {"hp": 50}})
        arena.attack("A", "Z", "throw", dice=[8, 14, 6, 1, 1, 1, 15, 3, 3, 3])
        assert [arena.wounds(name) for name in "ZYWA"] == [9, 4, 0, 0]
        arena.until("A")
        with pytest.raises(Illegal, match="No grenades"):
            arena.attack("A", "Z", "throw")

    def test_a_miss_lands_up_to_fifteen_feet_off(self):
        arena = Arena("A.....Z", A=armed("grenade"))
        arena.attack("A", "Z", "throw", dice=[MISS, 3, 3, 20, 1, 1, 2, 20, 1, 1, 2])
        assert "The grenade goes off at 3,0." in arena.text()
        assert arena.wounds("A") == 2

    def test_it_is_thrown_at_most_sixty_feet(self):
        with pytest.raises(Illegal, match="reaches 60 ft"):
            Arena("A" + "." * 12 + "Z", A=armed("grenade")).attack("A", "Z", "throw")

    def test_a_drum_that_is_hit_bursts_and_sets_off_the_next(self):
        arena = Arena("A....!..!..Z")
        arena.attack("A", (5, 0), dice=[15, 2, 2, 2, 2])
        assert arena.wounds("Z") == 6
        assert arena.world.board.rows == (".....~..~...",)
