"""What users stored with an earlier release opens whole, and plays on."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from zlib import crc32

import pytest
from commands import gunfight
from playing import watched

from gunfight.data.errors import Mistake
from gunfight.data.record import Record
from gunfight.data.schema import pack, saved_as, schema, unpack
from gunfight.data.tables import flattened, read_table
from gunfight.engine.state.components import (
    Aim,
    Arms,
    Conditions,
    Cone,
    Identity,
    Obstacle,
    Out,
    Overwatch,
    Position,
    Side,
    Turn,
    Wounds,
)
from gunfight.engine.state.events import REFEREE
from gunfight.engine.systems.morale import MoraleChecks
from gunfight.files.content.house_rules import load_rules, rules_names
from gunfight.files.preferences import load_preferences
from gunfight.files.saves.format import read_save, write_save
from gunfight.match.match import Match
from gunfight.match.rematch import rematch
from gunfight.match.replay import Replay, transcript

STORED = Path(__file__).parents[1] / "stored"
RELEASED = STORED / "0.1.0"
FACTS = json.loads((RELEASED / "facts.json").read_text())


def as_json(value):
    return json.loads(json.dumps(value, default=pack))


def in_a_new_process(*arguments):
    """This one has imported every record already, which would hide one that reading a save leaves out."""
    environment = os.environ | {"PYTHONUTF8": "1"}
    return subprocess.check_output([sys.executable, *arguments], encoding="utf-8", env=environment)


def fighter_facts(rules, world, fighter):
    at, out, arms = world.find(fighter, Position), world.find(fighter, Out), world.get(fighter, Arms)
    aim, watch, turn = (world.find(fighter, kind) for kind in (Aim, Overwatch, Turn))
    cone = next((cone for _, cone in world.all(Cone) if cone.owner == fighter), None)
    facts = {
        "side": world.get(world.get(fighter, Identity).side, Side).name,
        "at": (at or out).cell,
        "down": at and at.down,
        "out": out and out.how,
        "health": rules.health(world.get(fighter, rules.sheet_type)),
        "wounds": world.get(fighter, Wounds).taken,
        "holding": arms.held.name,
        "weapons": [(gun.name, gun.loaded, gun.spare, gun.ammo, gun.fault) for gun in arms.weapons],
        "conditions": [(c.name, c.turns) for c in (world.find(fighter, Conditions) or Conditions(())).held],
        "aim": aim and (world.get(aim.target, Identity).name, aim.steps),
        "overwatch": watch and watch.mode,
        "cone": cone and (cone.toward, cone.degrees, cone.feet),
        "turn": turn and (turn.inches, turn.actions),
    }
    return {name: fact for name, fact in facts.items() if fact}


def facts_of(saved):
    fight, world = saved.fight, saved.fight.world
    ending = world.clock.ending
    return {
        "title": saved.title,
        "rules": saved.spec.name,
        "seed": saved.seed,
        "dice": fight.dice.drawn,
        "round": world.clock.round,
        "ending": ending and (ending.winner, ending.cause),
        "players": Match(saved).players,
        "refereed": saved.refereed,
        "series": saved.series and (saved.series.wins_needed, saved.series.wins),
        "commands": len(saved.moments),
        "events": len(fight.log),
        "damaged": sorted((obstacle.cell, obstacle.damage) for _, obstacle in world.all(Obstacle)),
        "map": world.board.rows,
        "fighters": {who.name: fighter_facts(fight.rules, world, f) for f, who in world.all(Identity)},
    }


def numbers_in(value):
    """Whatever the keys are called, and however they are nested."""
    if isinstance(value, dict | list):
        inside = value.values() if isinstance(value, dict) else value
        return Counter(number for item in inside for number in numbers_in(item).elements())
    return Counter([value] if isinstance(value, int | float) and value else [])


@pytest.mark.parametrize("name", FACTS)
def test_an_old_save_holds_all_that_it_held(name):
    saved, written = read_save(RELEASED / name), json.loads((RELEASED / name).read_text())["fight"]
    assert as_json(facts_of(saved)) == FACTS[name]
    assert written["events"]
    for entry, old in zip(saved.fight.log, written["events"], strict=True):
        assert numbers_in(old) <= numbers_in(as_json([entry.event, entry.audience]))
    components = [list(table.values()) for table in saved.fight.world.tables.values()]
    assert numbers_in(written["world"]["components"]) <= numbers_in(as_json(components))
    for memory in written["ai"].values():
        del memory["placed"], memory["ducked"]  # Notes on the turn in hand, which the AI now plans in another way.
    assert numbers_in(written["ai"]) <= numbers_in(as_json(saved.memories))
    assert Replay(saved).worlds[-1] == saved.fight.world


@pytest.mark.parametrize("name", FACTS)
def test_an_old_save_plays_to_its_end_and_can_be_saved_again_and_fought_again(name, tmp_path):
    before = (RELEASED / name).read_bytes()
    write_save(tmp_path / "again.json", read_save(RELEASED / name))
    match = Match(read_save(tmp_path / "again.json"))
    assert as_json(facts_of(match.saved)) == FACTS[name]
    while not match.ending:
        match.play(match.think())
    assert transcript(match.saved).splitlines()[-1].startswith(("Victory", "A draw"))
    assert rematch(match).saved.spec == match.saved.spec
    assert (RELEASED / name).read_bytes() == before


def test_an_old_fight_keeps_its_figures_even_those_that_would_now_be_refused():
    weapons = read_save(RELEASED / "saves/slips.json").fight.rules.figures.weapons
    damage = {name: str(weapons[name].damage) for name in ("pistol", "revolver", "assault-riffle", "pistl")}
    assert damage == {"pistol": "1d62", "revolver": "1d41", "assault-riffle": "3d8", "pistl": "2d6"}
    figures = read_save(RELEASED / "saves/house-rules.json").fight.rules.figures
    assert (figures.aim.bonus, figures.cover.half, figures.morale.enabled) == (6, -5, False)


@pytest.mark.parametrize("name", FACTS)
def test_an_old_fight_has_none_of_the_systems_that_came_later(name):
    fight = read_save(RELEASED / name).fight
    shared, cone = fight.rules.shared, fight.rules.shared.suppression
    switches = [shared.smoke.enabled, shared.light_cover.enabled, shared.first_aid.enabled, shared.duel.decisive]
    switches += [shared.overwatch.follows_aim, shared.ricochet.within_feet, shared.ricochet.down_halves]
    switches += [shared.ricochet.pins_at, shared.turns.keeps_aim]
    switches += [shared.objective.hold, shared.objective.must_stand, cone.takes_action, cone.spares_cover]
    assert not any([*switches, cone.spares_aim, fight.rules.roles, fight.rules.written, fight.world.setup.placing])


@pytest.mark.parametrize(
    ("ruleset", "figure", "value"),
    [
        ("osr", "duel.picks", True),
        ("classic", "suppression.spread_feet", 0),
        ("dcc", "duel.picks", True),
        ("dcc", "duel.untrained_speed", False),
        ("dcc", "fighter.splits", False),
        ("dcc", "melee.disarmed", False),
        ("osr", "akimbo.splits", False),
        ("fengshui", "movement.going_down_spoils_aim", False),
        ("fengshui", "schticks.fast_draw_limit", False),
    ],
)
def test_an_old_fight_keeps_a_ruling_that_has_changed_since(ruleset, figure, value):
    old, new = read_save(RELEASED / f"saves/{ruleset}.json").fight.rules, load_rules(ruleset).build()
    assert attrgetter(figure)(old.shared) == value != attrgetter(figure)(new.shared)


def test_an_old_d20_fight_has_none_of_the_actions_or_corrections_that_came_later():
    figures = read_save(RELEASED / "saves/d20.json").fight.rules.figures
    tables = "overwatch", "opportunity", "charge", "sprint", "coup_de_grace", "heal", "powder"
    attack, cover, weapons = figures.attack, figures.cover, figures.weapons
    switches = [getattr(figures, table).enabled for table in tables]
    switches += [attack.splits, attack.flanking, attack.sneak_needs_sight, attack.automatic_covers]
    switches += [cover.half_reflex, cover.slit_reflex, cover.slit_evades, cover.is_struck, figures.shot.recoil]
    switches += [figures.awareness.lulls, figures.fighter.strain, figures.classes["rogue"].evasion]
    assert not any([*switches, weapons["musket"].bonus, weapons["ak-74"].tumbles])


def test_every_key_of_the_old_standard_can_be_laid_over_the_new_and_is_kept(tmp_path):
    old = RELEASED / "rules/all-of-standard.toml"
    (mine := tmp_path / "mine.toml").write_text(old.read_text().replace('extends = "osr"', 'extends = "standard"'))
    spec, keys = load_rules(str(mine)), flattened(read_table(old))
    assert (spec.lineage, gunfight("check", mine).status) == (("osr", "standard", "mine"), 0)
    assert [key for key, value in keys.items() if flattened(spec.table).get(key) != value] == ["extends"]


def test_old_settings_maps_scenarios_and_house_rules_open(home):
    shutil.copytree(RELEASED, home)
    settings = load_preferences()
    assert (settings.animation, settings.theme, settings.ascii, settings.hints) == ("fast", "color-blind", True, False)
    files = sorted(home.glob("*/*.toml"))
    checked = gunfight("check", *files)
    assert (checked.status, checked.out.count(": ok,")) == (0, len(files))
    harsh = load_rules("harsh").build().figures
    assert (str(harsh.weapons["pistol"].damage), harsh.armors["kevlar"].dr, harsh.cover.half) == ("1d8+1", 1, -5)
    match = watched("raid", None, 1, "veteran")
    match.play_out()
    assert match.saved.title == "The Raid"


def test_the_save_format_has_not_changed_unnoticed():
    for name in rules_names():
        load_rules(name).build()
    import_module("gunfight.campaign.run")
    ours = {name: keys for name, keys in schema().items() if not name.startswith(("tiny", "test"))}
    lines = [f"{name}: {' '.join(keys)}".strip() for name, keys in ours.items()]
    if os.environ.get("GUNFIGHT_RECORD"):
        (STORED / "schema.txt").write_text("\n".join(lines) + "\n")
    assert lines == (STORED / "schema.txt").read_text().splitlines()


def test_a_process_that_has_played_nothing_prints_a_replay(tmp_path):
    match = watched("crossroads", "standard", 1, "greedy")
    match.play_out()
    assert match.saved.fight.world.all(MoraleChecks)
    write_save(path := tmp_path / "fight.json", match.saved)
    assert in_a_new_process("-m", "gunfight", "replay", path, "--transcript") == transcript(match.saved, REFEREE)


def test_reading_a_save_knows_every_record_that_a_fight_can_hold():
    program = (
        "import sys, pathlib; from gunfight.files.saves.format import read_save; read_save(pathlib.Path(sys.argv[1]));"
        "from gunfight.data.schema import schema; print(*schema(), sep='\\n')"
    )
    known = in_a_new_process("-c", program, RELEASED / "saves" / "osr.json").splitlines()
    every = [line.partition(":")[0] for line in (STORED / "schema.txt").read_text().splitlines()]
    # A sheet comes with its ruleset, and a campaign is read by a module of its own.
    assert [name for name in every if name not in known and "sheet" not in name and "campaign" not in name] == []


def test_a_record_is_saved_under_its_keys_and_not_its_names():
    @saved_as("test wounds", "taken")
    class Injuries(Record):
        suffered: int = 0

    assert pack(Injuries(7)) == {"is": "test wounds", "taken": 7}
    assert unpack({"is": "test wounds", "taken": 7}) == Injuries(7)


def test_fields_cannot_change_places_unnoticed():
    class Swapped(Record):
        spare: int
        loaded: int

    with pytest.raises(TypeError, match="not in the order"):
        saved_as("test swapped", "loaded spare")(Swapped)


def objects_in(value, kind="fight"):
    """Each JSON object with fixed keys, and its kind. Scenarios and figures have checks of their own."""
    if isinstance(value, dict):
        if "is" in value or kind in ("fight", "rules", "own_rules", "world", "events", "moments", "changes"):
            yield value.get("is", kind), value
        for key, inner in value.items():
            if key not in ("scenario", "figures"):
                yield from objects_in(inner, key)
    elif isinstance(value, list):
        for inner in value:
            yield from objects_in(inner, kind)


def test_a_key_that_is_missing_or_unknown_is_an_error_in_every_part_of_a_save(tmp_path):
    path = tmp_path / "save.json"
    write_save(path, read_save(RELEASED / "saves/slips.json"))
    document = json.loads(path.read_text())

    def refused():
        text = json.dumps(document["fight"], separators=(",", ":"))
        path.write_text(json.dumps(document | {"checksum": crc32(text.encode())}))
        with pytest.raises(Mistake, match="is damaged") as mistake:
            read_save(path)
        return str(mistake.value)

    one_of_each = dict(objects_in(document["fight"]))
    assert {"fight", "moments", "wounds", "weapon", "rolled", "memory"} <= one_of_each.keys()
    for part in one_of_each.values():
        part["novel"] = 1
        assert "unknown key 'novel'" in refused()
        del part["novel"]
        for key in list(part):
            value = part.pop(key)
            said = refused()
            assert key == "is" or f"{key!r} is missing" in said
            part[key] = value
