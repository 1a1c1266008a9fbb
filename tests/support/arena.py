"""A small fight drawn in ASCII, with scripted dice.

A, B, D and E are the first side, Z, Y, W and V the second, and K, L and M are civilians. The first side acts
first. Everyone is level 3 with a pistol unless told otherwise, and nobody chooses where to start.
"""

from pathlib import Path

from scripted import ScriptedDice

from gunfight.engine import loop
from gunfight.engine.loop import open_fight
from gunfight.engine.queries.forecast import forecast_blind
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Act, Attack, EndTurn, Move, PatchUp, SetStance, ThrowSmoke, Watch
from gunfight.engine.state.components import Arms, Conditions, Cone, Identity, Out, Position, Wounds
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import load_rules, with_settings
from gunfight.files.content.scenarios import scenario_from
from gunfight.lab.firing_range import Question, answer
from gunfight.match.log.story import story

SIDES = {"Us": "ABDE", "Them": "ZYWV", "Town": "KLM"}
FIXED = str(Path(__file__).with_name("fixed.toml"))
"""Rules with the sides taking turns and most shared systems on, whose figures are never retuned."""


def deployment(grid, rules="osr", settings=(), scenario=None, control="human", cell_feet=5, **fighters):
    rows = grid.split()
    cells = {glyph: [x, y] for y, row in enumerate(rows) for x, glyph in enumerate(row) if glyph.isupper()}
    floor = "\n".join("".join("." if glyph.isupper() else glyph for glyph in row) for row in rows)
    sides = []
    for name, letters in SIDES.items():
        squad = [{"name": n, "at": cells[n], "level": 3} | fighters.get(n, {}) for n in letters if n in cells]
        if squad:
            kind = {"Us": "human", "Them": control, "Town": "civilian"}[name]
            sides.append({"name": name, "control": kind, "fighter": squad})
    table = {"map": {"grid": floor, "cell_feet": cell_feet}, "side": sides, "placing": False} | (scenario or {})
    return deploy(scenario_from(table, Path("arena.toml")), with_settings(load_rules(rules), settings))


def with_goal(grid, goal, of=0, rules="osr", **fighters):
    """The scenario's table, with a goal for one side."""
    sides = deployment(grid, rules, **fighters).scenario.table["side"]
    return {"side": [side | {"goal": goal} if index == of else side for index, side in enumerate(sides)]}


class _Opening(ScriptedDice):
    """Each initiative roll is well below the last, whatever the die and the modifiers."""

    def __init__(self):
        super().__init__(range(400, 0, -10))

    def face(self, sides):
        return self.left.pop(0)


class Arena:
    def __init__(self, grid, rules="osr", settings=(), initiative=None, **more):
        """Unless `initiative` gives the faces, fighters act in the order in which they are listed above."""
        fixed = () if initiative else ("turns.reroll=false",)
        self.dice = _Opening() if initiative is None else ScriptedDice(initiative)
        self.fight = open_fight(deployment(grid, rules, (*fixed, *settings), **more).lineup, self.dice)
        self.fight.dice = self.dice = ScriptedDice()
        self.world, self.rules = self.fight.world, self.fight.rules
        self.ids = {who.name: fighter for fighter, who in self.world.all(Identity)}

    def play(self, command, dice=()):
        """Every scripted face must be used, and no more may be asked for."""
        self.dice.left = list(dice)
        entries = loop.play(self.fight, command)
        assert not self.dice.left, f"unused faces: {self.dice.left}"
        return e.perceived_by(e.REFEREE, entries)

    def attack(self, who, at, mode="single", shots=None, dice=()):
        return self.play(Attack(self.ids[who], mode, self.cell(at), shots), dice)

    def move(self, who, to, dice=()):
        return self.play(Move(self.ids[who], to), dice)

    def act(self, who, action, target=None, dice=()):
        return self.play(Act(self.ids[who], action, self.ids.get(target)), dice)

    def stance(self, who, down, dice=()):
        return self.play(SetStance(self.ids[who], down), dice)

    def watch(self, who, mode="single"):
        return self.play(Watch(self.ids[who], mode))

    def smoke(self, who, at):
        return self.play(ThrowSmoke(self.ids[who], at))

    def patch(self, who, friend, dice=()):
        return self.play(PatchUp(self.ids[who], self.ids[friend]), dice)

    def end(self, who):
        return EndTurn(self.ids[who])

    def pass_to(self, who, dice=()):
        """End turns, the present one included if it is theirs, until their next begins."""
        self.dice.left = list(dice)
        began = False
        while not began and not self.world.clock.ending:
            entries = loop.play(self.fight, EndTurn(self.ready()[0]))
            began = e.TurnBegan(self.ids[who]) in e.perceived_by(e.REFEREE, entries) and self.ids[who] in self.ready()

    def until(self, who, dice=()):
        """End turns, unless it is theirs already."""
        if self.ids[who] not in self.ready():
            self.pass_to(who, dice)

    def ready(self):
        return self.fight.view(self.world.clock.side).ready

    def forecast(self, who, at, mode="single", shots=None):
        return forecast_blind(self.view(who), Attack(self.ids[who], mode, self.cell(at), shots))

    def modifiers(self, who, at, mode="single", shots=None):
        """Those of each shot, by name."""
        rolls = self.forecast(who, at, mode, shots).headline.rolls
        return [{modifier.name: modifier.value for modifier in roll.modifiers} for roll in rolls]

    def view(self, who):
        return self.fight.view(self.world.get(self.ids[who], Identity).side)

    def log(self, who=None):
        view = self.view(who) if who else self.fight.view(e.REFEREE)
        return story(view, e.perceived_by(view.side, self.fight.log))

    def text(self, who=None):
        return [line.text for line in self.log(who)]

    def cell(self, who):
        return self.world.get(self.ids[who], Position).cell if isinstance(who, str) else who

    def get(self, who, kind):
        return self.world.find(self.ids[who], kind)

    def cones(self, who):
        return self.world.owned_by(self.ids[who], Cone)

    def wounds(self, who):
        return self.get(who, Wounds).taken

    def gun(self, who, slot=0):
        return self.get(who, Arms).weapons[slot]

    def out(self, who):
        return self.get(who, Out) and self.get(who, Out).how


def armed(*weapons, **more):
    return {"weapons": list(weapons)} | more


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def at_risk(arena, *attack):
    """The names of the friends and civilians whom the attack might hurt."""
    names = {fighter: name for name, fighter in arena.ids.items()}
    return "".join(sorted(names[fighter] for fighter in arena.forecast(*attack).friends_at_risk))


def ask(rules, weapon, mode="single", settings=(), **question):
    """On the firing range."""
    return answer(with_settings(load_rules(rules), settings).build(), Question(weapon, mode, **question))


def named(parts):
    return {part.name: part.value for part in parts}


def conditions(arena, who):
    return {condition.name: condition.turns for condition in (arena.get(who, Conditions) or Conditions(())).held}
