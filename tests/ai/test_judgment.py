"""What the levels believe, plan and leave undone. Each set piece has a neighbor where the same move would be wrong."""

from random import Random

import pytest
import train
from arena import FIXED, Arena, armed, deployment, only, with_goal
from critic import FIRST_WEIGHTS, Critic
from playing import watched

from gunfight.ai import levels
from gunfight.ai.beliefs.enemies import beliefs_of
from gunfight.ai.player import Memory, Mind
from gunfight.ai.skill import skills
from gunfight.ai.terms import HEADINGS, Term
from gunfight.data.record import replace
from gunfight.dice.source import SeededDice
from gunfight.engine import loop
from gunfight.engine.queries.fighters import eyes_of
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Act, Attack, Move, SetStance, Shape, Watch
from gunfight.engine.state.components import Aim, Arms, Control, Goal, Overwatch, Position, Side, Turn
from gunfight.grid.rooms import rooms_at
from gunfight.match.match import Match

RIFLE = armed("assault-rifle")


def side_turn(arena, level="veteran", mind=None, seed=0):
    side, commands = arena.world.clock.side, []
    mind, arena.fight.dice = mind or Mind(Memory(level), 0, side), SeededDice(seed)
    while arena.world.clock.side == side and not arena.world.clock.ending:
        commands.append(levels.choose(arena.fight.view(side), mind))
        loop.play(arena.fight, commands[-1])
    return commands


def actions(commands):
    return [command.action for command in commands if isinstance(command, Act)]


def with_gun(arena, who, **changes):
    arms = arena.get(who, Arms)
    arena.world.put(arena.ids[who], arms.replacing(0, replace(arms.held, **changes)))


class TestBeliefs:
    def gone_round_the_corner(self):
        arena = Arena("A.......Z...... ########.###### ............... ............... ...............", FIXED)
        arena.until("Z")
        arena.move("Z", (6, 3))
        arena.until("A")
        return arena

    @pytest.mark.parametrize(("level", "spreads"), [("elite", True), ("veteran", False)])
    def test_an_enemy_out_of_sight_is_spread_over_cells_that_cannot_be_seen(self, level, spreads):
        arena = self.gone_round_the_corner()
        view = arena.view("A")
        spread = beliefs_of(view, arena.ids["A"], skills()[level], Memory(level)).enemies[arena.ids["Z"]]
        assert (len(spread) > 1) is spreads
        assert 0 < sum(spread.values()) <= 1
        assert not any(view.would_see(Position(cell, down=True)) for cell in spread)

    def test_a_guess_that_proved_wrong_is_not_made_again(self):
        arena, memory = self.gone_round_the_corner(), Memory("veteran")

        def guess_from(cell):
            arena.world.put(arena.ids["A"], Position(cell))
            beliefs = beliefs_of(arena.view("A"), arena.ids["A"], skills()["veteran"], memory)
            return next(iter(beliefs.enemies[arena.ids["Z"]].items()))

        (first, sure), _, (later, less_sure) = guess_from((0, 0)), guess_from((8, 0)), guess_from((0, 0))
        assert later != first
        assert less_sure < sure


class TestTheSquadsPlan:
    @pytest.mark.parametrize(("level", "pins_first"), [("elite", True), ("rookie", False)])
    def test_the_gunner_pins_before_a_friend_who_is_listed_first_fires_from_the_side(self, level, pins_first):
        grid = "Bx......xZ. ........... ........... ........... ........... .........A."
        arena = Arena(grid, "standard", A=armed("rifle"), B=armed("machine-gun"), Z=RIFLE)
        attacks = [(one.actor, one.mode) for one in side_turn(arena, f"{level}:no-aim") if isinstance(one, Attack)]
        assert (attacks == [(arena.ids["B"], "suppress"), (arena.ids["A"], "single")]) is pins_first

    @pytest.mark.parametrize(("grid", "one_at_a_time"), [("Z..A..Y", True), ("Z..A...", False)])
    def test_elite_keeps_shots_back_for_a_second_enemy_when_the_first_may_drop(self, grid, one_at_a_time):
        arena = Arena(grid, FIXED, A=armed("pistol"), Z={"osr": {"hp": 2}}, Y={"osr": {"hp": 2}})
        first = next(command for command in side_turn(arena, "elite") if isinstance(command, Attack))
        assert (first.shots == 1) is one_at_a_time

    @pytest.mark.parametrize(("level", "pinned"), [("elite", 2), ("veteran", 1)])
    def test_elite_lays_a_cone_between_two_enemies_to_pin_them_both(self, level, pinned):
        rows = ["..........xZ", *["..........x."] * 2, "A.........x.", *["..........x."] * 2, "..........xY"]
        arena = Arena(" ".join(rows), "standard", A=armed("machine-gun"), Z=RIFLE, Y=RIFLE)
        arena.world.put(arena.ids["A"], replace(arena.get("A", Turn), inches=0))
        for name in "ZY":
            arena.world.put(arena.ids[name], Overwatch("single", 5))
        cone = next(one for one in side_turn(arena, f"{level}:no-aim:no-smoke") if isinstance(one, Attack))
        assert cone.mode == "suppress"
        assert (
            sum(isinstance(entry.event, e.Pinned) and e.REFEREE in entry.audience for entry in arena.fight.log)
            == pinned
        )

    @pytest.mark.parametrize(("hp", "draws"), [(3, True), (40, False)])
    def test_elite_draws_a_quick_pistol_for_someone_whom_any_hit_would_drop(self, hp, draws):
        arena = Arena("A....Z", "standard", A=armed("rifle", "pistol"), Z={"osr": {"hp": hp, "dr": 2 * (hp > 3)}})
        assert ("draw pistol (2)" in actions(side_turn(arena, "elite:no-aim"))) is draws

    def test_a_plan_is_dropped_when_someone_new_comes_into_sight(self):
        arena = Arena("A....#Z.... .....#..... ........... ...........", FIXED, A=RIFLE)
        assert not arena.view("A").enemies
        mind, fired = Mind(Memory("veteran"), 0, 0), []
        while not arena.view("A").knowledge.met:
            arena.until("A")
            fired = [command for command in side_turn(arena, mind=mind) if isinstance(command, Attack)]
        assert fired


class TestWhatWouldLookFoolish:
    @pytest.mark.parametrize("level", ["veteran", "elite"])
    @pytest.mark.parametrize("aimed_at", [False, True])
    def test_it_does_not_walk_out_of_hiding_into_a_held_aim(self, level, aimed_at):
        arena = Arena("A#........Z ...*....... B..........", "standard", A=armed("smg"), Z=armed("rifle"))
        if aimed_at:
            arena.world.put(arena.ids["Z"], Aim(arena.ids["A"], 1))
        orders = [one for one in side_turn(arena, f"{level}:no-smoke:no-suppress") if one.actor == arena.ids["A"]]
        assert any(isinstance(one, Move) for one in orders) is not aimed_at

    @pytest.mark.parametrize("level", ["veteran", "elite"])
    @pytest.mark.parametrize(("aimed_at", "moves"), [(False, True), (True, False)])
    def test_it_does_not_make_for_the_objective_under_a_held_aim_that_would_drop_it(self, level, aimed_at, moves):
        arena = Arena("Ax.*.x.....Z", "standard", A=armed("smg", osr={"hp": 6}), Z=armed("rifle"))
        if aimed_at:
            arena.world.put(arena.ids["Z"], Aim(arena.ids["A"], 1))
        assert isinstance(side_turn(arena, f"{level}:no-smoke")[0], Move) is moves

    @pytest.mark.parametrize(("gun", "steps_apart"), [("smg", 2), ("sword", 1)])
    def test_however_hurried_it_stops_short_of_arms_length_unless_it_has_to_strike(self, gun, steps_apart):
        grid = "A....Z"
        scenario = with_goal(grid, {"survive": 2}, 1, A=armed(gun), Z={"osr": {"hp": 200}})
        arena = Arena(grid, "standard", scenario=scenario)
        side_turn(arena, "rookie")
        assert arena.cell("Z")[0] - arena.cell("A")[0] == steps_apart

    @pytest.mark.parametrize(("fired", "reloads"), [(1, False), (45, True)])
    def test_it_reloads_a_belt_only_when_much_of_it_is_gone(self, fired, reloads):
        arena = Arena(
            "A#Z", FIXED, ["overwatch.enabled=false", "weapons.machine-gun.capacity=50"], A=armed("machine-gun")
        )
        with_gun(arena, "A", loaded=50 - fired)
        assert ("reload" in actions(side_turn(arena))) is reloads

    def test_it_takes_up_an_empty_rifle_only_to_reload_it(self):
        arena = Arena("A#Z", FIXED, A=armed("assault-rifle", "holdout"))
        with_gun(arena, "A", loaded=0)
        arena.act("A", "draw holdout (2)")
        assert actions(side_turn(arena)) == ["draw assault-rifle (1)", "reload"]

    @pytest.mark.parametrize(("feet", "removes"), [(30, True), (900, False)])
    def test_it_takes_a_silencer_off_to_reach_someone_who_is_beyond_its_range(self, feet, removes):
        rifle = armed({"name": "rifle", "fittings": ["silencer"]})
        arena = Arena("A" + "." * 40 + "Z", "d20", [f"range.silenced_feet={feet}"], A=rifle)
        assert ("remove silencer" in actions(side_turn(arena))) is removes

    @pytest.mark.parametrize(("shots_have_been_fired", "fits"), [(False, True), (True, False)])
    def test_it_fits_a_silencer_while_the_fight_is_still_quiet(self, shots_have_been_fired, fits):
        arena = Arena("A#Z", "d20", A=armed({"name": "pistol", "fittings": ["silencer"]}))
        with_gun(arena, "A", fittings=("stowed-silencer",))
        if shots_have_been_fired:
            arena.world.clock = replace(arena.world.clock, last_violence=1)
        assert ("fit silencer" in actions(side_turn(arena))) is fits

    @pytest.mark.parametrize("level", levels.DIFFICULTIES)
    def test_nobody_gets_up_only_to_go_straight_down_again(self, level):
        match, last, risen = watched("the-ditch", None, 0, level), {}, 0
        while not match.ending:
            command = match.think()
            risen += command == SetStance(command.actor, down=False)
            assert (last.get(command.actor), command) != (
                SetStance(command.actor, False),
                SetStance(command.actor, True),
            )
            last[command.actor] = command
            loop.play(match.saved.fight, command)
        assert risen

    @pytest.mark.parametrize("level", ["veteran", "elite"])
    def test_the_gunner_keeps_heads_down_in_the_ditch(self, level):
        match = watched("the-ditch", None, 0, level)
        while match.round <= 2:
            match.play(match.think())
        assert [attack.at[0] for attack in only(e.Attacked, match.events()) if attack.shape is Shape.CONE][:1] == [21]


def test_the_opening_varies_with_the_seed_and_takes_more_than_one_route():
    plans = set()
    for seed in range(16):
        match = watched("crossroads", None, seed, "elite", "idle")
        while match.round == 1:
            match.play(match.think())
        plans.add(tuple(position.cell for position in eyes_of(match.saved.fight.world, 0)))
    rows = {y for plan in plans for _, y in plan}
    assert len(plans) >= 5
    assert min(rows) <= 5
    assert max(rows) >= 13


@pytest.mark.parametrize("level", levels.DIFFICULTIES)
@pytest.mark.parametrize(
    "goal",
    [{"survive": 10}, {"survive": 10, "protect": "B"}, {"escape": 1, "at": [[19, 0]]}, {"hold": 3, "at": [[19, 0]]}],
)
def test_someone_who_only_ends_turns_is_found_and_beaten_whatever_their_goal(goal, level):
    grid = "A.#......#........ZY B.#..#...#..#....W.. .....#......#......."
    match = Match.seated(deployment(grid, "standard", scenario=with_goal(grid, goal)), 0, ("idle", level))
    match.play_out(recorded=False)
    assert match.ending.winner == 1


class TestStyles:
    KEEP = "A.x..#####....#Z B.x../.*.#....#. .....#####....#."

    def after_two_turns(self, level, **more):
        arena = Arena(self.KEEP, "standard", A=RIFLE, B=RIFLE, **more)
        side_turn(arena, level)
        arena.until("A")
        return arena, side_turn(arena, level)

    def test_the_rusher_goes_to_the_objective_and_the_camper_watches_it_from_outside(self):
        (rushed, _), (camped, commands) = self.after_two_turns("rusher"), self.after_two_turns("camper")
        assert all(rooms_at(rushed.world.board, rushed.cell(name)) for name in "AB")
        assert not rooms_at(camped.world.board, camped.cell("B"))
        assert [type(command) for command in commands if isinstance(command, Watch | Move)] == [Watch, Watch]

    @pytest.mark.parametrize(("level", "sprays"), [("baiter", True), ("camper", False)])
    def test_the_baiter_sprays_the_room_once_an_enemy_has_scored_in_it(self, level, sprays):
        arena, _ = self.after_two_turns(level, Z={"osr": {"hp": 99}})
        arena.world.put(1, replace(arena.world.get(1, Goal), held=1))
        arena.until("A")
        assert any(isinstance(command, Attack) for command in side_turn(arena, level)) is sprays


def test_every_term_has_one_heading_and_elite_has_a_weight_for_each():
    assert sorted(term for terms in HEADINGS.values() for term in terms) == sorted(Term)
    assert set(skills()["elite"].judgment) == set(Term)


def test_training_raises_the_weight_of_a_term_that_pays_more_than_it_was_given():
    lessons = train.play(train.START, FIRST_WEIGHTS, seed=3)
    row = train.TERMS.index(Term.DAMAGE)
    assert lessons.differences[:, row].any()
    paid = replace(lessons, gains=lessons.differences[:, row])
    assert train.learned([[paid]])[row].sum() > train.START[row].sum()


@pytest.mark.parametrize(("dice", "sign"), [([19, 5], 1), ([2], -1)], ids=["a hit", "a miss"])
def test_the_critic_puts_a_hit_down_to_good_luck_and_a_miss_to_bad(dice, sign):
    arena = Arena("A.Z B.Y", A={"level": 9})
    judge, arena.dice.left = Critic(FIRST_WEIGHTS, None, Random(0)), dice
    assert sign * judge.play(arena.fight, Attack(arena.ids["A"], "single", arena.cell("Z"), 1)) > 0


def test_with_a_bystander_in_the_line_it_goes_wide_and_fires():
    grid = " ".join(["." * 10] * 5 + ["A......K.Z"] + ["." * 10] * 5)
    arena = Arena(grid, "standard", A=armed("rifle"), Z={"osr": {"hp": 1}})
    move, attack = side_turn(arena, "veteran:no-aim")[:2]
    assert abs(move.to[1] - 5) >= 2
    assert attack.at == (9, 5)


@pytest.mark.parametrize(("settings", "counts"), [([], True), (["morale.enabled=false"], False)])
def test_elite_counts_the_enemies_who_would_break_only_where_morale_is_checked(settings, counts):
    arena = Arena("A....Z .....Y .....X", "dcc", A=RIFLE, settings=settings)
    arena.world.put(1, replace(arena.world.get(1, Side), control=Control.AI))
    advice = "\n".join(levels.advice(arena.view("A"), arena.ids["A"]))
    assert ("breaking their nerve" in advice) is counts


@pytest.mark.parametrize(("hp", "unmet"), [(10, 2), (30, 0)])
def test_it_expects_fewer_enemies_when_the_one_it_has_met_is_tough(hp, unmet):
    ours = {name: {"osr": {"hp": 10}} for name in "ABD"}
    arena = Arena("A....Z B..... D.....", "standard", **ours, Z={"osr": {"hp": hp}})
    assert beliefs_of(arena.view("A"), arena.ids["A"], skills()["elite"], Memory("elite")).unmet == unmet
