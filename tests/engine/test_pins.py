"""Pins that take the action, and aim that is held, over osr. A fighter has 11 hp, attack +2 and AC 10."""

import pytest
from arena import Arena, armed, conditions, only

from gunfight.engine.queries.fighters import is_pinned
from gunfight.engine.queries.legality import refusal
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Act, Attack, Move, SetStance, ThrowSmoke, Watch
from gunfight.engine.state.components import Aim, Position

SAVE, MISS = 20, 2
PINS = ["suppression.pins=true", "suppression.takes_action=true", "overwatch.enabled=true", "smoke.enabled=true"]
HELD_AIM = ["overwatch.enabled=true", "overwatch.follows_aim=true"]
SMG = armed("smg")


def refused(arena, who):
    """Whether each of attacking, aiming, watching, smoke and getting up is refused."""
    actor, enemy = arena.ids[who], arena.ids["A"]
    tries = (
        Attack(actor, "single", arena.cell("A")),
        Act(actor, "aim", enemy),
        Watch(actor, "single"),
        ThrowSmoke(actor, arena.cell("A")),
        SetStance(actor, False),
    )
    return {bool(refusal(arena.view(who), command)) for command in tries}


class TestPins:
    def test_the_pinned_can_only_crawl_in_their_next_turn_and_are_free_in_the_one_after(self):
        arena = Arena("A......Z.", settings=PINS, A=SMG)
        arena.attack("A", "Z", "suppress", dice=[SAVE])
        arena.until("Z")
        assert refused(arena, "Z") == {True}
        arena.move("Z", (8, 0))
        arena.pass_to("Z")
        assert refused(arena, "Z") == {False}

    def test_a_plain_pin_leaves_the_next_turn_whole(self):
        arena = Arena("A......Z.", settings=[*PINS, "suppression.takes_action=false"], A=SMG)
        arena.attack("A", "Z", "suppress", dice=[SAVE])
        arena.until("Z")
        assert refused(arena, "Z") == {False}

    def test_one_who_walks_into_a_cone_loses_this_turn_and_not_the_next(self):
        arena = Arena(
            "A....... ........ ........ ........ .......Z", settings=[*PINS, "suppression.lingers=true"], A=SMG
        )
        arena.attack("A", (7, 0), "suppress")
        arena.until("Z")
        arena.move("Z", (7, 1), dice=[SAVE])
        assert refused(arena, "Z") == {True}
        arena.pass_to("Z")
        assert refused(arena, "Z") == {False}

    def test_a_pin_stops_the_victims_own_cone(self):
        arena = Arena(
            "A......Z ........ ........ ........ .......Y", settings=[*PINS, "suppression.lingers=true"], A=SMG, Y=SMG
        )
        arena.attack("A", "Z", "suppress", dice=[SAVE])
        arena.until("Y")
        assert arena.cones("A")
        arena.attack("Y", "A", "suppress", dice=[SAVE])
        assert not arena.cones("A")

    def test_one_who_is_down_already_can_be_hit_but_is_not_pinned(self):
        arena = Arena("A......Z", settings=PINS, A=SMG, Z={"down": True})
        arena.attack("A", "Z", "suppress", dice=[MISS, 3])
        assert (arena.wounds("Z"), conditions(arena, "Z")) == (3, {})

    @pytest.mark.parametrize(("grid", "dice", "wounds"), [("A.....xZ", [], 0), ("A.....&Z", [MISS, 3], 3)])
    def test_half_cover_spares_the_wound_but_not_the_pin(self, grid, dice, wounds):
        arena = Arena(grid, settings=[*PINS, "suppression.spares_cover=true"], A=SMG)
        arena.attack("A", "Z", "suppress", dice=dice)
        assert (arena.wounds("Z"), is_pinned(arena.world, arena.ids["Z"])) == (wounds, True)

    @pytest.mark.parametrize(("grid", "pinned"), [("Ax.....Z", False), ("A......Z", True)])
    def test_one_who_aims_from_half_cover_holds_steady(self, grid, pinned):
        arena = Arena(grid, settings=[*PINS, "suppression.spares_aim=true"], Z=SMG)
        arena.act("A", "aim", "Z")
        arena.attack("Z", "A", "suppress", dice=[SAVE])
        assert (is_pinned(arena.world, arena.ids["A"]), arena.get("A", Aim) is None) == (pinned, pinned)

    def test_a_civilian_goes_down_but_does_not_stay_pinned_for_ever(self):
        arena = Arena("A.....K#Z", settings=PINS, A=SMG, K={"frozen": True})
        arena.attack("A", "K", "suppress", dice=[SAVE])
        arena.until("A")
        assert (arena.get("K", Position).down, conditions(arena, "K")) == (True, {})

    @pytest.mark.parametrize("hp", [1, 30], ids=["fallen unseen", "alive"])
    def test_a_pin_is_remembered_out_of_sight_until_that_side_has_had_its_turn(self, hp):
        settings = [*PINS, "turns.order=side", "penetration.enabled=true", "penetration.miss_percent=0"]
        arena = Arena("A.....tZ#Y B.......#.", settings=settings, A=SMG, Z={"osr": {"hp": hp}})
        arena.attack("A", "Z", "suppress", dice=[SAVE])
        arena.attack("B", "Z", shots=1, dice=[1, 19, 3])
        assert bool(arena.out("Z")) == (hp == 1)
        assert arena.view("A").contact(arena.ids["Z"]).pinned
        arena.pass_to("A")
        assert not arena.view("A").contact(arena.ids["Z"]).pinned


class TestHeldAim:
    def aiming(self, grid="A......Z. ......Y..", settings=HELD_AIM, **fighters):
        arena = Arena(grid, settings=settings, **fighters)
        arena.act("A", "aim", "Z")
        return arena

    def test_it_fires_aimed_before_its_target_takes_a_step_and_is_then_used_up(self):
        arena = self.aiming()
        events = arena.move("Z", (8, 0), dice=[8, 4, MISS])
        assert only(e.Attacked, events)[0].rules == ("held aim",)
        assert (arena.wounds("Z"), arena.cell("Z"), arena.get("A", Aim)) == (4, (7, 0), None)
        assert not only(e.Attacked, arena.move("Z", (8, 0)))

    def test_it_fires_when_its_target_gets_up_but_not_when_they_go_down(self):
        arena = self.aiming()
        assert not only(e.Attacked, arena.stance("Z", down=True))
        assert only(e.Attacked, arena.stance("Z", down=False, dice=[MISS, MISS]))

    def test_it_fires_before_its_target_can_fire_and_the_target_then_does(self):
        arena = self.aiming()
        first, second = only(e.Attacked, arena.attack("Z", "A", shots=1, dice=[8, 4, MISS, MISS]))
        assert (first.fighter, first.rules, second.fighter) == (arena.ids["A"], ("held aim",), arena.ids["Z"])
        assert (arena.wounds("Z"), arena.get("A", Aim)) == (4, None)

    def test_a_target_whom_it_drops_never_fires(self):
        arena = self.aiming(Z={"osr": {"hp": 4}})
        (shot,) = only(e.Attacked, arena.attack("Z", "A", shots=1, dice=[8, 4, MISS]))
        assert shot.fighter == arena.ids["A"]
        assert arena.out("Z")

    @pytest.mark.parametrize(
        ("kind", "details", "done"),
        [(Act, ("aim", 2), e.Acted), (Watch, ("single",), e.Watching), (ThrowSmoke, ((3, 0),), e.Smoked)],
    )
    def test_it_fires_before_any_other_deed(self, kind, details, done):
        arena = self.aiming(settings=[*HELD_AIM, "smoke.enabled=true"])
        events = arena.play(kind(arena.ids["Z"], *details), dice=[MISS, MISS])
        assert [type(event) for event in events if isinstance(event, e.Attacked | done)] == [e.Attacked, done]

    def test_a_target_who_goes_down_behind_cover_can_act_unseen(self):
        arena = self.aiming("A.....xZ. ........Y", [*HELD_AIM, "smoke.enabled=true"])
        arena.stance("Z", down=True)
        assert not only(e.Attacked, arena.smoke("Z", (8, 0)))

    def test_a_friends_smoke_does_not_draw_it_and_then_blocks_it(self):
        arena = self.aiming(settings=[*HELD_AIM, "smoke.enabled=true", 'turns.order="side"'])
        arena.until("Y")
        assert not only(e.Attacked, arena.smoke("Y", (3, 0)) + arena.move("Z", (8, 0)))

    def test_of_two_who_are_aiming_one_fires_each_time(self):
        arena = Arena("A......Z. B........", settings=HELD_AIM)
        for name in "AB":
            arena.until(name)
            arena.act(name, "aim", "Z")
        volleys = [only(e.Attacked, arena.move("Z", (8, 0), dice=[MISS, MISS])) for _ in "AB"]
        assert [[one.fighter for one in volley] for volley in volleys] == [[arena.ids["A"]], [arena.ids["B"]]]

    def test_it_lets_anyone_else_move(self):
        arena = self.aiming()
        arena.until("Y")
        assert not only(e.Attacked, arena.move("Y", (5, 1)))

    @pytest.mark.parametrize("off", ["overwatch.follows_aim=false", "overwatch.enabled=false"])
    def test_it_needs_both_of_its_switches(self, off):
        arena = self.aiming(settings=[*HELD_AIM, off])
        assert not only(e.Attacked, arena.play(Move(arena.ids["Z"], (8, 0))))

    @pytest.mark.parametrize("allowed", [True, False])
    def test_aim_follows_a_move_only_where_the_rules_allow(self, allowed):
        arena = Arena("A......Z", settings=[f"aim.after_moving={str(allowed).lower()}"])
        arena.move("A", (1, 0))
        assert bool(refusal(arena.view("A"), Act(arena.ids["A"], "aim", arena.ids["Z"]))) != allowed
