"""Short scripted fights, for the figures that the engine reads rather than a ruleset.

Each takes a ruleset's spec, and gives something that differs when the figures of its table do.
"""

from arena import armed, deployment

from gunfight.data.record import replace
from gunfight.dice.expression import fixed
from gunfight.dice.source import SeededDice
from gunfight.engine import loop
from gunfight.engine.attack.tree import Drop, Harm
from gunfight.engine.loop import open_fight
from gunfight.engine.queries.attacks.light_cover import bullets_left, is_light
from gunfight.engine.queries.attacks.planner import plan_attack
from gunfight.engine.queries.fighters import endurance_left
from gunfight.engine.queries.goals import holders, quiet_rounds_left
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.smoke import smoke_left
from gunfight.engine.state.commands import (
    DIVE,
    QUICK,
    STEADY,
    Act,
    Attack,
    Draw,
    EndTurn,
    Move,
    PatchUp,
    SetStance,
    ThrowSmoke,
    Watch,
    WorkDoor,
)
from gunfight.engine.state.components import (
    Aim,
    Arms,
    Bleeding,
    Cloud,
    Conditions,
    Goal,
    Identity,
    Position,
    Turn,
    Unready,
    Wounds,
)
from gunfight.engine.systems.effects import resolve
from gunfight.engine.systems.morale import check_if_due
from gunfight.files.content.deployment import deploy

_ROOM = """
    ##########
    #A....Z..#
    #.....Y..#
    #........#
    #.....W..#
    ##########
"""


class _Script:
    def __init__(self, spec, grid, **more):
        scenario = deployment(grid, spec.lineage[0], **more).scenario
        self.fight = open_fight(deploy(scenario, spec).lineup, SeededDice(1))
        self.world, self.rules = self.fight.world, self.fight.rules
        self.ids = {who.name: fighter for fighter, who in self.world.all(Identity)}

    def until(self, who):
        while self.ids[who] not in (ready := self.fight.view(self.world.clock.side).ready):
            loop.play(self.fight, EndTurn(ready[0]))
        return self.ids[who]

    def play(self, kind, who, *more):
        return loop.play(self.fight, kind(self.until(who), *more))

    def refusal(self, kind, who, *more):
        command = kind(self.until(who), *more)
        return refusal(self.fight.view(self.world.clock.side), command)

    def tree(self, mode, at, shots=None):
        """That of an attack by A, or why there is none."""
        why = self.refusal(Attack, "A", mode, at, shots)
        return why or plan_attack(self.rules, self.world, Attack(self.ids["A"], mode, at, shots)).step


def three_rounds(spec):
    script = _Script(spec, "A.B*Z.Y")
    script.world.clock = replace(script.world.clock, last_violence=1)
    left = quiet_rounds_left(script.rules, script.world)
    while script.world.clock.round < 3 and not script.world.clock.ending:
        loop.play(script.fight, EndTurn(script.fight.view(script.world.clock.side).ready[0]))
    return left, script.fight.log


def hit_while_reloading(spec):
    script = _Script(spec, "A...Z", A=armed("musket"))
    arms = script.world.get(script.ids["A"], Arms)
    script.world.put(script.ids["A"], arms.replacing(0, replace(arms.held, loaded=0)))
    script.play(Act, "A", "reload")
    resolve(script.fight, Harm("shot", (fixed(1),)), script.ids["Z"], script.ids["A"])
    return script.world.get(script.ids["A"], Arms)


def firing_after_aiming(spec):
    script = _Script(spec, "A...Z", Z={"level": 20})
    if why := script.refusal(Act, "A", "aim", script.ids["Z"]):
        return why
    script.world.put(script.ids["A"], Aim(script.ids["Z"], 1, fresh=False))
    script.play(Attack, "A", "single", (4, 0), 1)
    return script.world.all(Aim)


def opening_a_door(spec):
    script = _Script(spec, "A+..Z")
    if why := script.refusal(WorkDoor, "A", (1, 0)):
        return why
    script.play(WorkDoor, "A", (1, 0))
    return script.world.find(script.ids["A"], Turn)


def going_down_under_aim(spec):
    script = _Script(spec, "A...Z")
    script.world.put(script.until("A"), Aim(script.ids["Z"], 1))
    script.play(SetStance, "A", True)
    return script.world.all(Aim)


def fire_in_a_room(spec):
    script = _Script(spec, _ROOM, A=armed("machine-gun"))
    return script.tree("auto", (6, 1)), script.tree("auto", (3, 1))


def fire_in_a_hall(spec):
    return _Script(spec, _ROOM, A=armed("machine-gun"), cell_feet=10).tree("auto", (6, 1))


def a_pistol_past_bystanders(spec):
    return _Script(spec, _ROOM).tree("single", (6, 1), 1)


def under_a_cone(spec):
    script = _Script(spec, "A....Z", A=armed("machine-gun"))
    script.world.put(script.ids["Z"], Wounds(-1000))  # So as to live through it.
    # Some rules must acquire the area first.
    if script.refusal(Attack, "A", "suppress", (5, 0)) and not script.refusal(Attack, "A", "auto", (4, 0)):
        script.play(Attack, "A", "auto", (4, 0))
        script.until("Z")
    if why := script.refusal(Attack, "A", "suppress", (5, 0)):
        return why
    events = script.play(Attack, "A", "suppress", (5, 0))
    return events, script.refusal(SetStance, "Z", False), script.world.find(script.ids["Z"], Conditions)


def through_a_door(spec):
    return _Script(spec, "A.+.Z", A=armed("rifle")).tree("single", (4, 0), 1)


def off_a_wall(spec):
    return _Script(spec, "######### ......... A...#...Z").tree("single", (4, 0), 1)


def on_overwatch(spec):
    return _Script(spec, "A...Z").refusal(Watch, "A", "single")


def a_loss(spec):
    """Several times over, so that someone is sure to break."""
    logs = []
    for seed in range(4):
        script = _Script(spec, "A..ZYW....V", control="ai", **{name: {"level": 0} for name in "ZYWV"})
        script.fight.dice = SeededDice(seed)
        resolve(script.fight, Drop("dead"), script.ids["A"], script.ids["Z"])
        check_if_due(script.fight)
        logs.append(script.fight.log)
    return logs


def a_grenade_by_a_drum(spec):
    return _Script(spec, "A........!.Z....", A=armed("grenade")).tree("throw", (8, 0))


def a_duel(spec):
    """Each way round, since the winner of the pick may have been about to fire first anyway."""
    logs = []
    for picks in (QUICK, STEADY), (STEADY, DIVE), (DIVE, STEADY):
        script = _Script(spec, "A....Z", scenario={"opening": "duel"})
        if why := script.refusal(Draw, "A", picks[0]):
            return why
        script.play(Draw, "A", picks[0])
        logs.append(script.play(Draw, "Z", picks[1]))
    return logs


def a_silenced_shot(spec):
    silenced = armed({"name": "pistol", "fittings": ["silencer"]})
    script = _Script(spec, "Y.......A....Z", A=silenced, scenario={"opening": "surprise"})
    script.play(Attack, "A", "single", (9, 0), 1)
    return script.fight.log, script.world.all(Unready)


def standing_about(spec):
    script = _Script(spec, "A.#.Z")
    script.play(EndTurn, "A")
    script.play(EndTurn, "Z")
    return script.world.all(Unready)


def stepping_back(spec):
    """From someone with a sword, who has had a turn."""
    script = _Script(spec, "..AZ", Z=armed("sword"))
    script.play(EndTurn, "Z")
    return script.play(Move, "A", (1, 0)), script.world.find(script.ids["A"], Turn)


def a_cone_at_cover(spec):
    script = _Script(spec, "A...xZ", A=armed("machine-gun"))
    if script.refusal(Attack, "A", "suppress", (5, 0)) and not script.refusal(Attack, "A", "auto", (3, 0)):
        script.play(Attack, "A", "auto", (3, 0))
        script.until("Z")
    script.world.put(script.ids["Z"], Aim(script.until("A"), 1))
    return script.tree("suppress", (5, 0))


def fire_through_a_doorway(spec):
    script = _Script(spec, "......#### A...../.Z# ......####", A=armed("machine-gun"))
    script.world.put(script.ids["Z"], Position((8, 1), down=True))
    from_afar = script.tree("auto", (8, 1))
    script.world.put(script.ids["A"], Position((5, 1)))
    return from_afar, script.tree("auto", (8, 1))


def walking_under_aim(spec):
    script = _Script(spec, "A...Z.")
    script.until("Z")
    script.world.put(script.ids["A"], Aim(script.ids["Z"], 1))
    return script.play(Move, "Z", (5, 0))


def throwing_smoke(spec):
    script = _Script(spec, "A.............Z")
    if why := script.refusal(ThrowSmoke, "A", (7, 0)):
        return why
    script.play(ThrowSmoke, "A", (7, 0))
    return script.world.all(Cloud), smoke_left(script.rules, script.world, script.ids["A"])


def light_things(spec):
    script = _Script(spec, "A.t.c.o.Z")
    return [
        (is_light(script.rules, script.world.board[x, 0]), bullets_left(script.rules, script.world, (x, 0)))
        for x in (2, 6)
    ]


def a_friend_falls(spec):
    script = _Script(spec, "AB...Z")
    friend = script.ids["B"]
    damage = endurance_left(script.rules, script.world, friend) + 4
    resolve(script.fight, Harm("shot", (fixed(damage),)), script.ids["Z"], friend)
    return script.world.all(Bleeding), script.refusal(PatchUp, "A", friend) or script.play(PatchUp, "A", friend)


def the_goals(spec):
    script = _Script(spec, "A*..Z")
    script.world.put(script.ids["A"], Position((0, 0), down=True))
    return [(goal, holders(script.rules, script.world, goal)) for _, goal in script.world.all(Goal)]


SCENES = {
    "turns": (three_rounds, hit_while_reloading, firing_after_aiming),
    "movement": (opening_a_door, going_down_under_aim),
    "collateral": (a_pistol_past_bystanders, fire_in_a_room),
    "suppression": (under_a_cone, a_cone_at_cover),
    "ricochet": (fire_in_a_room, fire_in_a_hall, fire_through_a_doorway),
    "penetration": (through_a_door,),
    "bank_shot": (off_a_wall,),
    "overwatch": (on_overwatch, walking_under_aim),
    "smoke": (throwing_smoke,),
    "light_cover": (light_things,),
    "first_aid": (a_friend_falls,),
    "objective": (the_goals,),
    "morale": (a_loss,),
    "throwing": (a_grenade_by_a_drum,),
    "duel": (a_duel,),
    "awareness": (a_silenced_shot, standing_about),
    "opportunity": (stepping_back,),
}
"""By the table whose figures they use."""
