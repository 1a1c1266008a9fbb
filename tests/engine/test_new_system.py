"""A new rule needs no edit to the engine. The top of this file is the whole of one: a wound that bleeds."""

import pytest
from arena import Arena, deployment, only

from gunfight.data.record import Record
from gunfight.data.tables import overlay, packaged_table
from gunfight.dice.expression import Dice
from gunfight.engine import loop
from gunfight.engine.attack.tree import Harm
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import EndTurn
from gunfight.engine.state.components import Wounds
from gunfight.engine.state.world import Seen, Until, component
from gunfight.engine.systems import effects
from gunfight.files.saves.format import read_save, write_save
from gunfight.lab.result import result_of
from gunfight.match.match import HUMAN, Match
from gunfight.match.replay import Replay
from gunfight.match.tally import tallies
from gunfight.rules import book, registry
from gunfight.rules.rolls import save


@component("test open wound", "sides", seen=Seen.IN_SIGHT, until=[Until.FALLEN])
class OpenWound(Record):
    sides: int
    """Of the die that it bleeds for."""


def bleed(fight, fighter):
    """At the start of a turn, save against 15 or lose blood."""
    if wound := fight.world.find(fighter, OpenWound):
        fight.emit(e.CheckBegan(fighter, "open wound"))
        loss = Harm("open wound", (Dice(1, wound.sides),), strikes=False)
        effects.resolve(fight, save("open wound", 15, loss), fighter, fighter)


BOOK = {
    "open_wound": {"text": "An open wound bleeds each turn, unless a save is made.", "origin": "ours"},
    "log": {"open_wound": {"hurts": "{} loses blood", "spares": "{} holds on", "tags": ["counted", "nobody's doing"]}},
}


@pytest.fixture(autouse=True)
def added(monkeypatch):
    """Stands for a line in one of the loop's lists, and for the rule's lines in the shared book."""

    def with_the_rule(package, name):
        return overlay(packaged_table(package, name), BOOK if package == "gunfight.rules" else {})

    monkeypatch.setattr(loop, "TURN_BEGINS", [*loop.TURN_BEGINS, bleed])
    monkeypatch.setattr(book, "packaged_table", with_the_rule)
    # These caches must neither hide the rule, nor keep it for other tests.
    monkeypatch.setattr(book, "_read", book._read.__wrapped__)
    monkeypatch.setattr(registry, "_built", registry._built.__wrapped__)


FAILS, SAVES = 14, 15


def z_bleeding(grid="A...Z", **fighters):
    arena = Arena(grid, **fighters)
    arena.world.put(arena.ids["Z"], OpenWound(4))
    return arena


def match_with_z_bleeding(*players):
    match = Match.seated(deployment("A...Z", Z={"osr": {"hp": 12}}), 1, players)
    z = match.saved.fight.world.all(Wounds)[-1][0]
    match.rule(lambda fight: fight.world.put(z, OpenWound(6)))
    return match, z


def end_turns(match, count):
    for _ in range(count):
        match.play(EndTurn(match.view(match.acting).ready[0]))


@pytest.mark.parametrize(("dice", "wounds", "line"), [([FAILS, 3], 3, "Z loses blood."), ([SAVES], 0, "Z holds on.")])
def test_it_is_run_and_told_in_its_own_words(dice, wounds, line):
    arena = z_bleeding()
    arena.play(arena.end("A"), dice)
    assert (arena.wounds("Z"), arena.wounds("A")) == (wounds, 0)
    assert arena.text("A")[-1] == line
    assert [entry.text for entry in arena.log("A")[-1].rules] == [BOOK["open_wound"]["text"]]


@pytest.mark.parametrize(("grid", "seen"), [("A...Z", True), ("A.#.Z", False)])
def test_only_those_who_see_the_fighter_know_of_it(grid, seen):
    arena = z_bleeding(grid)
    arena.play(arena.end("A"), [FAILS, 3])
    for who, knows in ("A", seen), ("Z", True):
        assert bool(arena.view(who).world.all(OpenWound)) == knows
        assert ("Z loses blood." in arena.text(who)) == knows


def test_a_fall_to_a_bullet_ends_it():
    arena = z_bleeding("A...Z ....Y", Z={"osr": {"hp": 1}})
    arena.attack("A", "Z", shots=1, dice=[15, 1])
    assert arena.out("Z")
    assert not arena.get("Z", OpenWound)


def test_someone_who_bleeds_out_loses_the_turn_and_the_fight_goes_on():
    arena = z_bleeding("A...Z ....Y", Z={"osr": {"hp": 2}})
    arena.play(arena.end("A"), [FAILS, 2])
    assert arena.out("Z")
    assert not arena.get("Z", OpenWound)
    assert list(arena.ready()) == [arena.ids["Y"]]


def test_it_is_saved_replayed_and_goes_on_after_loading(tmp_path):
    match, z = match_with_z_bleeding(HUMAN, HUMAN)
    write_save(tmp_path / "save.json", match.saved)
    loaded = Match(read_save(tmp_path / "save.json"))
    assert [world.find(z, OpenWound) for world in Replay(loaded.saved).worlds] == [None, OpenWound(6)]
    end_turns(match, 4)
    end_turns(loaded, 4)
    assert e.CheckBegan(z, "open wound") in loaded.events()
    assert (loaded.events(), loaded.saved.fight.world) == (match.events(), match.saved.fight.world)


def test_the_lab_counts_its_checks_and_blames_nobody_for_the_damage():
    match, z = match_with_z_bleeding("idle", "idle")
    match.play_out()
    fight, events = match.saved.fight, match.events()
    result = result_of(1, fight)
    assert sum(harm.amount for harm in only(e.Harmed, events)) >= 12
    assert result.fired["open wound"] == len(only(e.CheckBegan, events))
    assert (result.casualties, result.friendly_damage) == ({"Us": 0, "Them": 1}, 0)
    assert tallies(fight.rules.book, fight.world, events)[z].friendly == 0
