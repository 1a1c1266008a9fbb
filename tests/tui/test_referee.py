import pytest
from arena import FIXED, armed, deployment, only
from playing import deployed
from screens import playing

from gunfight.engine import rulings
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Attack
from gunfight.engine.state.components import Arms, Identity, Position, Wounds
from gunfight.files.content.house_rules import builtin_rules
from gunfight.match.autosave import last_unfinished
from gunfight.match.dice_by_hand import HandRolled
from gunfight.match.match import Match

A, Z = 2, 3


def table(rules=FIXED, grid="A...Z ..#.. .....", **fighters):
    match = Match.refereed(deployment(grid, rules, ["morale.enabled=false"], **fighters), 0)
    match.rule(lambda fight: rulings.give_turn(fight, A))
    return match


def shot(match):
    return HandRolled(match.saved.fight, Attack(A, "single", (4, 0), 1))


def world_of(match):
    return match.saved.fight.world


@pytest.mark.parametrize("rules", builtin_rules())
def test_stepping_through_without_typing_is_the_fight_of_its_seed(rules):
    by_hand, automatic = (Match.refereed(deployed("high-noon", rules), 3) for _ in range(2))
    dice = 0
    for _ in range(25):
        if not automatic.ending:
            rolled = HandRolled(by_hand.saved.fight, command := automatic.think())
            while not rolled.finished:
                rolled.roll()
                dice += 1
            assert rolled.so_far == e.perceived_by(e.REFEREE, by_hand.play(command, rolled.faces))
            automatic.play(command)
    assert dice >= 2
    assert by_hand.events() == automatic.events()


@pytest.mark.parametrize(
    ("rules", "force", "outcomes"),
    [
        ("d20", "force_critical", ["threat", "hit"]),
        ("dcc", "force_critical", ["critical hit"]),
        ("dcc", "force_fumble", ["fumble"]),
        ("osr", "force_fumble", ["natural 1"]),
    ],
)
def test_a_critical_or_a_fumble_can_be_forced(rules, force, outcomes):
    rolled = shot(table(rules))
    getattr(rolled, force)()
    assert [roll.outcome for roll in only(e.Rolled, rolled.so_far)] == outcomes


async def test_real_dice_are_typed_in_one_at_a_time_with_the_rule_shown():
    async with playing(table()) as player:
        await player.press("!", "1", "tab", "-", "enter")
        assert all(words in text for text in [await player.text()] for words in ("Next, ", "against 12", "the d20"))
        await player.press("2", "1", "enter")
        assert "A d20 shows 1 to 20" in await player.text()
        await player.press("1", "z", "7")
        assert "just roll:  17 " in await player.text()
        await player.press("enter")
        assert all(words in text for text in [await player.text()] for words in ("Next, damage to Z", "so far: 17"))
        assert world_of(player.match).get(Z, Wounds).taken == 0
        await player.press("4", "enter", "enter")
        assert world_of(player.match).get(Z, Wounds).taken == 4


async def test_several_dice_can_be_pasted_at_once():
    async with playing(table()) as player:
        await player.press("!", "1", "tab", "-", "enter")
        await player.paste("seventeen")
        await player.press("enter")
        assert "Give each die as a number" in await player.text()
        await player.paste("17,\n3")
        await player.press("enter")
        assert "so far: 17, 3" in await player.text()
        await player.press("enter")
        assert world_of(player.match).get(Z, Wounds).taken == 3


async def test_fighters_are_moved_rearmed_added_and_given_the_turn():
    async with playing(table()) as player:
        await player.press("tab", "!", "3", "j", "h", "h", "enter")
        assert "Nobody can be put there" in await player.text()
        await player.press("j", "enter", "!", "5", "ctrl+u", *"Shotgun", "enter", "!", "2")
        world = world_of(player.match)
        assert (world.get(Z, Position).cell, world.get(Z, Arms).held.name) == ((2, 2), "shotgun")
        assert player.selection.fighter == Z
        await player.press("l", "!", "6", "1", "enter", "E", "E", "E")
        assert world.get(4, Identity) == Identity("Us 2", 0)
        assert e.TurnBegan(4) in player.match.events()
    assert last_unfinished()[0].saved.refereed


async def test_the_fallen_can_be_healed():
    match = table(grid="A...Z ....Y", A=armed("pistol"), Z={"osr": {"hp": 1}})
    match.play(Attack(A, "single", (4, 0), 1), {0: 18, 1: 4})
    assert not world_of(match).find(Z, Position)
    async with playing(match) as player:
        await player.point_at((4, 0))
        await player.press("!", "4")
        assert Z in player.selection.view.enemies


async def test_rewinding_takes_back_a_roll_and_the_new_line_has_new_dice():
    async with playing(table(Z={"osr": {"hp": 99}})) as player:
        before = world_of(player.match).copy()
        await player.press("tab", "enter")
        first = player.match.events()
        await player.press("u")
        assert world_of(player.match) == before
        await player.press("tab", "enter")
        assert player.match.events() != first
        await player.press("!", "7", "E", "E", "!", "8", "3")
        assert len(player.match.saved.moments) == len(last_unfinished()[0].saved.moments) == 1
