"""Written rules show on the cards, in the log, the book and the lab, are kept by saves, and steer the AI."""

import asyncio

import pytest
from arena import Arena, armed, deployment, only
from commands import as_json, gunfight
from screens import playing

from gunfight.engine import rulings
from gunfight.engine.attack.flow import RuleMistake
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import ActionKind, Attack, EndTurn
from gunfight.engine.state.components import Counters, Identity
from gunfight.files.content.house_rules import load_rules
from gunfight.files.saves.format import read_save, write_save
from gunfight.lab.firing_range import Question
from gunfight.match.autosave import last_unfinished
from gunfight.match.log.story import story
from gunfight.match.match import HUMAN, Match
from gunfight.match.replay import Replay
from gunfight.tui.lab.trigger_page import TriggerPage

HOUSE = """
[stats]
stress = 0

[rule.steady]
says = "Close is [b]easy[/b] {x}."
when = "attack"
if = "feet <= 30"
to_hit = 2

[rule.where-it-lands]
when = "hit"
roll = "d4"
table.1-3 = { says = "in the [red]{0} leg", inflict = "limping", turns = 2 }
table.4 = { says = "in the head", drop = true }

[rule.misfire]
when = "roll"
if = "face == 1"
jam = { turns = 3 }

[rule.nerves]
when = "miss"
set = { stress = "target.stress + 1" }

[modes.hose]
shots = 2
rounds = [2, 4]
"""
BLESSED = "[rule.blessed]\nwhen = 'attack'\nto_hit = '1d4'\n"
TOUGH = {"osr": {"hp": 90}, "blank": {"hp": 90}}
OVER_BOTH = pytest.mark.parametrize("base", ["osr", "blank"])


@pytest.fixture
def house(tmp_path):
    def write(text=HOUSE, base="blank"):
        (path := tmp_path / "house.toml").write_text(f"extends = '{base}'\n{text}")
        return str(path)

    return write


def world_of(match):
    return match.saved.fight.world


def id_of(match, name):
    return next(fighter for fighter, who in world_of(match).all(Identity) if who.name == name)


def a_first(match):
    match.rule(lambda fight: rulings.give_turn(fight, id_of(match, "A")))
    return match


def refereed(rules, grid="A...Z", **fighters):
    return a_first(Match.refereed(deployment(grid, rules, **fighters), 0))


def a_miss(match):
    """A fires once at Z, and rolls a 2."""
    match.play(Attack(id_of(match, "A"), "single", (4, 0), 1), {0: 2})
    return match


def told(match):
    return [line.text for line in story(match.view(e.REFEREE), match.events())]


@OVER_BOTH
@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_the_shot_card_names_a_modifier_and_gives_the_chance_of_an_effect(house, base, size):
    async with playing(refereed(house(HOUSE + BLESSED, base)), size) as player:
        await player.press("tab", *"-" * (base == "osr"))
        rows = [" ".join(part.split()) for row in (await player.text()).splitlines() for part in row.split("│")]
        assert {"steady +2", "blessed +d4", "rolls d20 against 10"} <= set(rows)
        leg = player.selection.preview.forecast.odds.hit * 3 / 4
        assert any(row.startswith(f"{leg:.0%} ") and row.endswith("in the [red]{0} leg") for row in rows)


async def test_the_cards_show_counters_conditions_and_the_turns_that_a_jam_takes(house):
    match = refereed(house())
    match.play(Attack(id_of(match, "A"), "hose-2", (4, 0), 2), dict(enumerate([15, 1, 1, 1])))
    async with playing(match) as player:
        assert "limping, stress 1" in " ".join((await player.text()).replace("│", "").split())
        await player.press("e")
        while player.selection.fighter != id_of(match, "A"):
            await player.press("e")
        assert "jammed, 3 turns" in await player.text()


def test_the_log_tells_a_rule_in_the_designers_words_and_counts_its_repeats(house):
    arena = Arena("A...Z", house())
    arena.attack("A", "Z", "hose-2", 2, dice=[15, 1, 1, 15, 2, 3])
    attack, where, *_ = (line for line in arena.log() if "Z" in line.text and "sight" not in line.text)
    assert where.text == "Where it lands (Z, twice): in the [red]{0} leg."
    assert arena.text().count("Z is limping for 2 turns.") == 1
    assert attack.dice[1:6] == (
        "steady, A: Close is [b]easy[/b] {x}.",
        "shot at Z: d20 rolls 15, steady +2 = 17, against 10: hit",
        "damage rolled for Z: d6 rolls 1",
        "where it lands: d4 rolls 1: row 1-3",
        "damage to Z: 1, as rolled",
    )


def test_the_log_tells_what_a_rule_did_to_someone_in_a_blast_after_their_wound(house):
    rules = "[rule.ringing]\nsays = 'Ears ring.'\nwhen = 'hurt'\npin = true"
    arena = Arena("A......ZY", house(rules), A=armed("grenade"))
    arena.attack("A", (6, 0), "throw", dice=[20, 1, 1, 1, 1, 1, 2])
    assert [text for text in arena.text() if "blast" in text or "Ears" in text] == [
        "The blast hits Z for 3.",
        "Ringing (Z): Ears ring.",
        "The blast hits Y for 4.",
        "Ringing (Y): Ears ring.",
    ]


def test_the_log_gives_a_counter_once_for_an_attack(house):
    arena = Arena("A...Z", house())
    arena.attack("A", "Z", "hose-2", 2, dice=[2, 3])
    assert [text for text in arena.text() if "stress" in text] == ["Z's stress is now 2."]


def test_the_log_tells_the_rules_at_fall_and_at_turn(house):
    rules = """
        [rule.last-gasp]
        when = "fall"
        roll = "d6"
        against = 4
        success = { says = "Not yet", hp = 2 }
        [rule.dazed]
        says = "Reeling"
        when = "turn"
        if = "shooter.hp == 2"
        speed = 5
    """
    arena = Arena("A...Z", house(rules), Z={"blank": {"hp": 3}})
    arena.attack("A", "Z", dice=[15, 6, 4])
    arena.until("Z")
    assert arena.text()[-3:] == ["Last gasp (Z): Not yet.", "Z stays up, with 2 hp.", "Dazed (Z): Reeling."]


async def test_a_refusal_is_shown_in_the_designers_words_and_costs_nothing(house):
    match = refereed(house("[rule.far]\nwhen = 'attack'\nif = 'feet > 10'\nrefuse = 'Too [b]far {0}.'"))
    async with playing(match) as player:
        await player.press("tab", "enter")
        assert (await player.text()).count("Too [b]far {0}.") == 2
        assert not only(e.Attacked, match.events())


async def test_typed_dice_step_through_a_rule(house):
    async with playing(refereed(house(HOUSE + BLESSED))) as player:
        await player.press("!", "1", "tab", "enter")
        assert "Next, blessed (A): d4" in await player.text()
        await player.press("3", "enter", "5", "enter", "1", "enter")
        assert "Next, where it lands (Z): d4" in await player.text()
        await player.press("4", "enter", "enter")
        assert {"Where it lands (Z): in the head.", "Z is out of the fight."} <= set(told(player.match))


@OVER_BOTH
def test_the_book_prints_the_designers_words_and_the_procedure(house, base):
    book = " ".join(gunfight("rules", house(base=base)).out.split())
    assert "Close is [b]easy[/b] {x}. Before the roll of a direct shot, if feet <= 30: add 2 to hit." in book
    assert "Rounds a shot: 2 or 4." in book


def test_odds_gives_the_effects_and_the_modifiers_that_are_rolled(house):
    (answer,) = as_json("odds pistol --rules", path := house(HOUSE + BLESSED))
    assert answer["varying"] == {"blessed": "+d4"}
    assert answer["effects"]["where it lands: in the head"] == pytest.approx((11 + 2 + 2.5) / 20 / 4)
    assert "d20+2+d4 vs 10" in gunfight("odds pistol --rules", path).out


async def test_the_firing_range_shows_a_rule_and_rolls_it(house, home):
    (home / "rules").mkdir(parents=True)
    (home / "rules" / "house.toml").write_text(f"extends = 'blank'\n{HOUSE}")
    async with playing(size=(120, 36)) as player:
        await player.choose("Lab")
        await player.choose("Firing range")
        await player.set("Also", "house")
        assert all(words in text for text in [await player.text()] for words in ("steady", "misfire"))
        await player.app.push_screen(TriggerPage([load_rules("house").build()], Question("pistol", "single")))
        assert "Close is [b]easy[/b] {x}." in await player.text()


@pytest.mark.parametrize(
    ("setting", "counted"),
    [("rule.nerves.enabled=true,false", [True, False]), ("rule.nerves.if=min(0,1),max(0,1)", [False, True])],
)
def test_sim_counts_a_rule_and_switches_or_sweeps_it(house, setting, counted):
    results = as_json("sim high-noon -n 3 --jobs 1 --ai greedy --set", setting, "--rules", house())
    assert [result["fired"].get("nerves", 0) > 0 for result in results] == counted


async def test_h_reloads_a_rule_and_a_mistake_leaves_the_old_one_in_play(house):
    async with playing(a_miss(refereed(house()))) as player:
        house(HOUSE.replace("feet <=", "fete <="))
        await player.press("H")
        assert all(words in text for text in [await player.text()] for words in (" house.toml: rule.steady", "'feet'"))
        house(HOUSE.replace("to_hit = 2", "to_hit = 7"))
        await player.press("H", "tab")
        assert "+7" in await player.text()
        assert world_of(player.match).get(id_of(player.match, "Z"), Counters).counts == (("stress", 1),)


async def test_h_can_take_away_a_counter_that_has_been_set_and_every_rule(house):
    async with playing(a_miss(refereed(house()))) as player:
        assert "stress 1" in await player.text()
        house("")
        await player.press("H", "tab")
        assert "stress 1" not in (await player.text()).partition("─ ")[0]
        await player.press("enter")
        assert len(only(e.Attacked, last_unfinished()[0].events())) == 2


def test_a_save_and_its_replay_keep_the_rules_and_the_counters(house, tmp_path):
    match = a_miss(refereed(house()))
    write_save(tmp_path / "kept.json", match.saved)
    (tmp_path / "house.toml").unlink()
    again, z = Match(read_save(tmp_path / "kept.json")), id_of(match, "Z")
    counters = [world.find(z, Counters) for world in Replay(again.saved).worlds]
    assert (counters[0], counters[-1].counts) == (None, (("stress", 1),))
    a_miss(a_first(again))
    assert "Z's stress is now 2." in told(again)


def test_an_unseen_enemys_counter_stays_as_it_was_last_seen(house):
    rules = "[stats]\nturns_had = 0\n[rule.clock]\nwhen = 'turn'\nset = { turns_had = 'shooter.turns_had + 1' }"
    arena = Arena("A...Z ####. .....", house(rules))
    arena.until("Z")
    arena.move("Z", (2, 2))
    arena.pass_to("Z")
    assert arena.get("Z", Counters).counts == (("turns_had", 2),)
    assert arena.view("A").world.get(arena.ids["Z"], Counters).counts == (("turns_had", 1),)
    assert [text for text in arena.text("A") if text.startswith("Z's")] == ["Z's turns had is now 1."]


def dividing(when, by, key="harm"):
    """The luckiest fighter goes first."""
    figures = "[stats]\nluck = 1\n[turns]\ninitiative = 'd2 + 9 * shooter.luck'"
    return f"{figures}\n[rule.oops]\nwhen = '{when}'\n{key} = '1 / ({by})'\n"


@pytest.mark.parametrize("keys", [["e"], ["E"], ["tab", "enter"], ["!", "1", "tab", "enter"], ["tab", "!", "2"]])
async def test_a_division_by_zero_after_a_players_command_gives_a_message_and_loses_nothing(house, keys):
    match = Match.refereed(deployment("A...Z", house(dividing("turn", "shooter.luck")), Z=TOUGH | {"luck": 0}), 3)
    before = match.events(), match.saved.fight.dice.drawn
    async with playing(match) as player:
        await player.press(*keys)
        assert "rule.oops" in await player.text()
        assert (match.events(), match.saved.fight.dice.drawn) == before
        house(dividing("turn", "1 + shooter.luck"))
        await player.press("H", "e")
        assert player.selection.fighter == id_of(match, "Z")


async def test_a_division_by_zero_after_a_question_gives_a_message(house):
    rules = house(dividing("turn", "shooter.luck") + "[rule.wild]\nwhen = 'roll'\nwho = 'bystanders'\nharm = 1")
    match = Match.refereed(deployment("A...ZK", rules, Z=TOUGH | {"luck": 0}), 3)
    async with playing(match) as player:
        await player.press("tab", "enter")
        assert "K: 100% to be hurt" in await player.text()
        await player.press("y")
        assert "rule.oops" in await player.text()


async def test_a_division_by_zero_on_the_card_leaves_every_page_working(house):
    rules = house("[stats]\nluck = 1\n[modes.odd]\nrounds = '1 / shooter.luck'")
    async with playing(refereed(rules, A={"luck": 0}), (120, 36)) as player:
        for keys in ["tab"], ["?", "escape"], [":", "escape"], ["v", "v", "v"], ["m"], ["enter"]:
            await player.press(*keys)
            assert "modes.odd" in await player.text()


async def test_a_division_by_zero_on_the_ais_turn_halts_the_fight_until_it_is_mended(house):
    rules = house(dividing("attack", "2 - round + shooter.luck", "to_hit"))
    async with playing(deployment("A...Z", rules, control="ai", A=TOUGH, Z=TOUGH | {"luck": 0}), seed=0) as player:
        await player.press("e", "e")
        assert "rule.oops" in await player.text()
        assert (player.match.round, player.match.awaits_human) == (2, False)
        assert last_unfinished()[0].events() == player.match.events()
        house(dividing("attack", "1", "to_hit"))
        await player.press("H")
        assert player.match.awaits_human


async def test_a_division_by_zero_behind_the_curtain_ends_the_program_and_resume_reads_the_mended_file(house):
    fighters = [
        {"name": name, "at": [2 * n, 0], "luck": luck} for n, (name, luck) in enumerate([("A", 3), ("Z", 2), ("Y", 0)])
    ]
    sides = {"side": [{"name": fighter["name"], "fighter": [fighter]} for fighter in fighters]}
    lineup = deployment("A#Z#Y", house(dividing("turn", "shooter.luck")), scenario=sides)
    async with playing(match := Match.seated(lineup, 0, [HUMAN, "greedy", HUMAN])) as player:
        await player.press("y")
        player.battle.action_use("end-all")
        await asyncio.gather(*(worker.wait() for worker in player.app.workers), return_exceptions=True)
    assert (player.app.return_code, last_unfinished()[0].events()) == (2, match.events())
    house(dividing("turn", "9"))
    async with playing(last_unfinished()[0]) as player:
        await player.until("Y to move")


def test_a_decision_that_comes_to_a_mistake_leaves_the_ais_memory_alone(house):
    rules = house(dividing("turn", "shooter.luck"))
    match = Match.seated(deployment("A...Z", rules, Z=TOUGH | {"luck": 0}), 3, ["random", HUMAN])
    decision, memory = match.next_thought()(), match.saved.memories[0]
    with pytest.raises(RuleMistake):
        match.follow(type(decision)(EndTurn(id_of(match, "A")), decision.memory, ()))
    assert match.saved.memories[0] is memory


def turns_of_the_ai(rules, grid="A.......Z", turns=2, faces=None, against="pistol", **fighter):
    """What A does, played by the AI, against a Z who only waits. With `faces`, A has first fired and rolled those."""
    lineup = deployment(grid, rules, ["morale.enabled=false"], A=fighter, Z=armed(against, osr={"hp": 16}))
    match = a_first(Match.seated(lineup, 0, ["veteran", HUMAN], fog=False))
    if faces:
        match.play(Attack(id_of(match, "A"), "single", (grid.index("Z"), 0), 1), faces)
    start = len(match.events())
    for _ in range(turns):
        while match.awaits_human:
            match.play(EndTurn(id_of(match, "Z")))
        match.play_out()
    return match.events()[start:]


def modes_used(events):
    return {attack.mode for attack in only(e.Attacked, events)}


def deeds(events):
    return [act.kind for act in only(e.Acted, events)]


@OVER_BOTH
@pytest.mark.parametrize("rule", ["if = 'aim == 0'\nrefuse = 'Aim first.'", "to_hit = '9 if aim else -9'"])
def test_the_ai_aims_when_a_rule_demands_or_rewards_it(house, base, rule):
    usual = turns_of_the_ai(house("", base))
    events = turns_of_the_ai(house(f"[rule.care]\nwhen = 'attack'\n{rule}", base), turns=3)
    assert ActionKind.AIM not in deeds(usual)
    assert ActionKind.AIM in deeds(events)
    assert modes_used(events)


def test_the_ai_avoids_a_mode_that_a_rule_ruins(house):
    usual = turns_of_the_ai(house("", "osr"), **armed("smg"))
    ruined = "[rule.kick]\nwhen = 'attack'\nif = \"mode == 'auto'\"\nto_hit = -15"
    events = turns_of_the_ai(house(ruined, "osr"), **armed("smg"))
    assert "auto" in modes_used(usual)
    assert modes_used(events) <= {"single", "burst"}
    assert modes_used(events)


@OVER_BOTH
@pytest.mark.parametrize(("bonus", "mode"), [("rounds * 2", "hose-4"), ("-12", "single")])
def test_the_ai_uses_an_added_mode_only_if_it_is_good(house, base, bonus, mode):
    rule = f"[rule.lead]\nwhen = 'attack'\nif = \"mode == 'hose'\"\nto_hit = '{bonus}'"
    events = turns_of_the_ai(house(f"[modes.hose]\nshots = 2\nrounds = [2, 4]\n{rule}", base), turns=1)
    assert modes_used(events) == {mode}


@OVER_BOTH
def test_the_ai_closes_on_a_knife_only_when_a_rule_rewards_it(house, base):
    def cells_gained(rules):
        events = turns_of_the_ai(house(rules, base), turns=1, against="knife")
        assert modes_used(events) == {"single"}
        return max((step.cell[0] for step in only(e.Stepped, events)), default=0)

    assert cells_gained("") <= 2
    assert cells_gained("[rule.close]\nwhen = 'attack'\nto_hit = '8 if feet <= 15 else -8'") >= 5


@OVER_BOTH
def test_the_ai_keeps_its_distance_when_a_rule_rewards_it(house, base):
    def cells_gained(rules):
        return len(only(e.Stepped, turns_of_the_ai(house(rules, base), "A...........Z", turns=1)))

    assert cells_gained("[rule.far]\nwhen = 'attack'\nto_hit = '5 if feet > 40 else -8'") <= 3 < cells_gained("")


@OVER_BOTH
def test_the_ai_clears_a_jam_that_a_rule_caused_and_fires_again(house, base):
    rules = house("[rule.misfire]\nwhen = 'roll'\nif = 'face == 2'\njam = { turns = 2 }", base)
    events = turns_of_the_ai(rules, "A..............Z", turns=5, faces={0: 2})
    assert deeds(events)[:2] == [ActionKind.CLEAR, ActionKind.CLEAR]
    assert "single" in modes_used(events)
