"""Every scene of every demonstration is played, and must show what its captions say that it does."""

import re
from functools import cache

import pytest

from gunfight.engine.state import events as e
from gunfight.engine.state.components import Position, Wounds
from gunfight.match.demos.facts import Facts
from gunfight.match.demos.script import demos
from gunfight.match.demos.showing import Showing
from gunfight.match.demos.staging import Staging
from gunfight.tui.battle.demo.narration import narration, rules_card

SCENES = {(demo.rules, scene.name): scene for demo in demos() for scene in demo.scene}


class Shown(Facts):
    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def hits(self):
        return [roll.success for roll in self.attacks]

    @property
    def amounts(self):
        return [harm.amount for harm in self.harms]

    @property
    def dice(self):
        return [str(dice) for harm in self.harms for dice in harm.dice]

    @property
    def attack_dice(self):
        return [roll.dice.sides for roll in self.attacks]

    @property
    def falls(self):
        return [fall.how for fall in self.all(e.Dropped)]

    def each(self, modifier):
        return [sum(part.value for part in roll.modifiers if part.name == modifier) for roll in self.attacks]

    def saves(self, rule):
        return [roll.success for roll in self.rolls if roll.rule == rule and roll.kind is e.RollKind.SAVE]


# For each step: what to read from its events, and what that must be. The figures are the articles'.
EXPECTED = {
    ("classic", "Arthur and the goblin"): [
        lambda s: (s.bonus, s.dice, s.attacks[0].against) == (-2, ["1d8+1"], 19 - 5)
    ],
    ("classic", "Cut, bruise or bullet"): [
        lambda s: (s.attacks[0].against, s.hits) == (19 - 2, [False]),
        lambda s: (s.attacks[0].against, s.hits) == (19 - 4, [True]),
        lambda s: (s.attacks[0].against, s.hits) == (19 - 8, [True]),
    ],
    ("classic", "Armor-piercing rounds"): [
        lambda s: (s.modifier["rifled"], s.modifier["smokeless"], s.hits) == (-1, -1, [False]),
        lambda s: (s.modifier["armor-piercing"], s.harms[0].faces, s.damage) == (-1, (8,), 4),
    ],
    ("classic", "A zeroed scope"): [
        lambda s: (s.each("aim"), s.each("scope"), s.hits) == ([2], [2], [True]),
        lambda s: (s.each("aim"), s.each("scope"), s.hits) == ([2], [0], [False]),
    ],
    ("classic", "The burst"): [
        lambda s: (s.bullets, len(s.harms)) == (3, 3),
        lambda s: (len(s.harms), [late.condition for late in s.all(e.Afflicted)]) == (1, ["last to act"]),
    ],
    ("classic", "Full auto"): [
        lambda s: (s.saves("suppression"), s.amounts, len(s.all(e.Pinned))) == ([True, False], [4, 8], 2)
    ],
    ("classic", "A grenade"): [lambda s: (s.modifier["near miss"], s.saves("blast"), s.damage) == (4, [True], 6)],
    ("d20", "Recoil"): [
        lambda s: (s.bonus, s.hits) == (17, [True]),
        lambda s: (s.bonus, s.hits) == (-12, [False] * 30),
        lambda s: s.modifier["recoil"] + s.modifier["untrained"] == -34,
    ],
    ("d20", "Suppression"): [lambda s: (s.roll["suppression"].against, s.bonus, s.dice) == (65, 6, ["2d8"])],
    ("d20", "A friend in the way"): [
        lambda s: (s.roll["collateral"].against, s.roll["collateral"].success, s.dice) == (30, True, ["2d8"])
    ],
    ("d20", "Ricochets"): [lambda s: (s.bullets, s.each("ricochet"), set(s.dice)) == (30, [4] * 6, {"1d4+4"})],
    ("d20", "Ball, dumdum and Glaser"): [
        lambda s: (s.dice, s.damage) == (["2d5"], 4),
        lambda s: (s.dice, s.damage) == (["1d5+5"], 8),
        lambda s: (s.harms[0].faces, s.damage) == ((), 10),
    ],
    ("d20", "Piercing, explosive, poisoned"): [
        lambda s: s.attacks[0].against == 18 - 5 <= s.attacks[0].total < 18,
        lambda s: s.dice == ["1d4+4", "2d4"],
        lambda s: (s.saves("poison"), s.harms[-1].rule) == ([False], "poison"),
    ],
    ("d20", "Tracers through a wall"): [
        lambda s: (s.all(e.Heard), s.all(e.Attacked), s.damage) == ([e.Heard((0, 3))], [], 9)
    ],
    ("d20", "Buckshot and birdshot"): [
        lambda s: s.dice == ["2d6+6"],
        lambda s: (s.dice, s.each("attack"), s.each("cartridge")) == (["2d6"], [0], [6]),
        lambda s: s.amounts == [1],
    ],
    ("d20", "The hidden sniper"): [
        lambda s: (s.each("range"), s.dice, s.saves("snipe"), s.falls) == ([0], ["3d3+9"], [False], ["dead"])
    ],
    ("d20", "Gun against sword"): [
        lambda s: (s.all(e.Attacked)[0].rules, s.hits) == (("overwatch",), [True]),
        lambda s: [attack.weapon for attack in s.all(e.Attacked)] == ["sword", "revolver"] and all(s.hits),
    ],
    ("d20", "The werewolf"): [lambda s: (s.harms[0].soak, s.amounts) == (15, [0]), lambda s: s.amounts == [12]],
    ("d20", "Ammunition cooks off"): [lambda s: s.dice[1:] == ["20d8", "20d2"]],
    ("dcc", "Down the dice chain"): [lambda s: s.attack_dice == [20, 16], lambda s: s.attack_dice == [16, 14]],
    ("dcc", "Aiming at cover"): [lambda s: (s.attack_dice, s.dice, s.modifier["half cover"]) == ([24], ["1d10"], 4)],
    ("dcc", "An ambush"): [lambda s: (s.attacks[0].faces, s.roll["critical"].total, s.dice[1]) == ((18,), 12, "2d6")],
    ("dcc", "Autofire"): [lambda s: (s.bullets, s.saves("autofire"), s.amounts) == (10, [False, True], [16, 8])],
    ("dcc", "A fumble"): [lambda s: (s.roll["fumble"].total, s.all(e.Faulted)[0].fault) == (12, "ruined")],
    ("dcc", "The duel"): [lambda s: (s.modifier["weapon speed"], s.dice, len(s.falls)) == (-2, ["3d8"], 1)],
    ("dcc", "Weapons of the ancients"): [
        lambda s: (s.bullets, s.roll["disintegrate"].against, s.falls) == (6, 18, ["dead"])
    ],
    ("fengshui", "One shot"): [lambda s: (s.attacks[0].total, s.damage) == (21, 12)],
    ("fengshui", "Autofire"): [
        lambda s: (s.bullets, s.each("autofire"), s.damage) == (6, [0], 13 + 2 + 2 - 8),
        lambda s: (s.bullets, s.each("autofire"), s.damage) == (24, [-2], 13 + 8 + 0 - 8),
    ],
    ("fengshui", "Fast Draw"): [
        lambda s: s.all(e.Attacked)[0].weapon == "pistol",
        lambda s: s.all(e.Attacked)[0].weapon == "shotgun",
    ],
    ("fengshui", "Aiming"): [lambda s: (s.each("aim"), s.attacks[0].total) == ([3], s.attacks[0].against)],
    ("fengshui", "A jam"): [
        lambda s: (s.bullets, s.all(e.Faulted)[0].fault) == (1, "jammed"),
        lambda s: (s.roll["clear"].against, s.all(e.Faulted)[0].fault) == (10, "damaged"),
    ],
    ("fengshui", "A signature weapon"): [lambda s: s.damage == 10 + 3 + 2 + 1 - 6],
    ("fengshui", "Carnival of Carnage"): [lambda s: (len(s.attacks), len(s.falls)) == (1, 2)],
    ("osr", "Damage that explodes"): [
        lambda s: s.harms[0].faces == (6, 6, 2),
        lambda s: (s.harms[0].faces, s.each("burst"), s.bullets) == ((5, 3), [1], 3),
        lambda s: (s.harms[0].faces, s.each("auto"), s.bullets) == ((4, 5, 1), [2], 10),
    ],
    ("osr", "The concealed draw"): [
        lambda s: (s.rolls[0].faces, s.rolls[0].total) == (s.rolls[1].faces, s.rolls[1].total + 1),
        lambda s: (s.each("concealed draw"), s.attacks[0].total) == ([1], s.attacks[0].against),
    ],
    ("osr", "Fanning the hammer"): [lambda s: s.each("fanning") == [0, -1, -2, -3, -4, -5]],
    ("osr", "A gun in each hand"): [
        lambda s: (
            (s.each("main hand"), s.each("off hand"), s.hits)
            == ([-2, -2, 0, 0], [0, 0, -4, -4], [True, True, False, False])
        )
    ],
    ("osr", "Aiming with a scope"): [lambda s: (s.each("aim"), s.hits) == ([6], [True])],
    ("osr", "Firing into a melee"): [lambda s: (s.hits, s.harms[0].rule) == ([False, True], "into melee")],
    ("osr", "Suppressive fire"): [lambda s: (s.bullets, s.saves("suppression"), s.amounts) == (20, [True, False], [5])],
    ("standard", "Cover, and aim"): [lambda s: s.hits == [False], lambda s: (s.each("aim"), s.hits) == ([10], [True])],
    ("standard", "Pin and flank"): [
        lambda s: (len(s.all(e.Pinned)), s.damage) == (1, 0),
        lambda s: (s.each("flanked"), s.hits) == ([6], [True]),
    ],
    ("standard", "Ricochets"): [lambda s: {harm.rule for harm in s.harms} == {"ricochet"}],
    ("standard", "Overwatch"): [lambda s: (s.all(e.Attacked)[0].rules, s.hits) == (("overwatch",), [True])],
}


@cache
def slides_of(rules, name):
    return Staging(rules, SCENES[rules, name]).slides


every_scene = pytest.mark.parametrize(("rules", "name"), SCENES)


@every_scene
def test_a_scene_shows_the_rule_that_it_is_about(rules, name):
    results = [slide for slide in slides_of(rules, name) if not slide.command]
    for slide, holds in zip(results, EXPECTED[rules, name], strict=True):
        assert holds(Shown(slide.events)), slide.caption


@every_scene
def test_a_scene_can_be_taken_over_at_every_stop_and_fits_the_smallest_terminal(rules, name):
    for slide in slides_of(rules, name):
        assert not slide.view.world.clock.ending
        assert len(narration(slide, "L", 51, 13)) <= 13, slide.caption
        card = " ".join(span.text for spans in rules_card(slide, 26).rows(22) for span in spans)
        assert all(rule.text.replace(" ", "") in card.replace(" ", "") for rule in slide.rules), card


def test_no_caption_has_a_figure_typed_into_it():
    captions = [text for scene in SCENES.values() for step in scene.step for text in (step.say, step.then)]
    assert [text for text in captions if re.search(r"\d", re.sub(r"\{.*?\}|M16|M60|AK-47", "", text))] == []


def test_fast_draw_leaves_the_clock_where_it_was():
    for slide in slides_of("fengshui", "Fast Draw")[::2]:
        last = slide.events[-1]
        assert isinstance(last, e.Acted)  # No other turn has begun since the draw.
        assert last.fighter == slide.command.actor


def showing_at(rules, name):
    showing = Showing(demo := next(demo for demo in demos() if demo.rules == rules))
    showing.open_scene(demo.scene.index(SCENES[rules, name]))
    return showing


def test_taking_over_starts_from_the_slide_with_new_dice_and_leaves_the_demonstration_alone():
    showing = showing_at("osr", "Damage that explodes")
    showing.go_on()
    showing.go_on()
    slide, faces = showing.slide, set()
    for seed in range(4):
        match = showing.take_over(seed)
        assert match.saved.refereed
        assert match.view(e.REFEREE).world.get(4, Wounds).taken == 14
        match.play(slide.command)
        faces.add(Facts(match.events()).attacks[-1].faces)
    assert len(faces) > 1
    assert showing.slide.view.world.get(4, Wounds).taken == 14


def test_a_referee_who_takes_over_a_scene_in_fog_sees_everyone():
    showing = showing_at("d20", "Tracers through a wall")
    assert len(showing.slide.view.world.all(Position)) == 1
    match = showing.take_over(1)
    assert len(match.view(match.acting).world.all(Position)) == 2
    assert not match.has_secrets


def test_going_back_from_a_scenes_start_comes_to_the_end_of_the_one_before():
    showing = showing_at("osr", "The concealed draw")
    showing.go_back()
    assert (showing.scene.name, showing.ends_the_scene) == ("Damage that explodes", True)
