"""Campaign files: the jobs, the pay, the traits and the names, apart from any run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from gunfight.ai.personality import USUAL_PERSONALITY, personalities
from gunfight.data.errors import FileMistake
from gunfight.data.model import AnyCase, Count, Model, Name, Percent, Positive, Prose, Title, check
from gunfight.data.names import slug, unknown
from gunfight.data.tables import Table, read_table
from gunfight.engine.ruleset.protocol import Rules
from gunfight.files.content.house_rules import DEFAULT_RULES, load_rules, rules_named_in
from gunfight.files.content.maps import map_from
from gunfight.files.disk.folders import own_files, plain_name
from gunfight.files.disk.kinds import expect_kind, title_of
from gunfight.grid.generate import KINDS
from gunfight.rules.between import BetweenFights, between_fights
from gunfight.rules.kit import Ammo, Fitting
from gunfight.rules.registry import RulesSpec

DEFAULT_CAMPAIGN = "long-road"
MARKS = {"corner": "1", "far": "2", "flanks": "34", "middle": "*"}
"""The glyphs of each place where a side can start."""
MOST_IN_A_SQUAD = 6
WOUNDS = "wounds"
"""The stat that holds a fighter's wounds, and the rule that reads it."""

Key = Annotated[str, AfterValidator(lambda name: slug(name, "_"))]
"""The name of one of the file's own tables, spelled as its keys are read."""
Level = Annotated[int, Field(ge=0, le=20)]
Few = Annotated[int, Field(ge=0, le=12)]
Change = Annotated[int, Field(ge=-12, le=12)]
Place = Annotated[Literal["corner", "far", "flanks", "middle"], AnyCase]
NotEmpty = Field(min_length=1)


class Start(Model):
    squad: Annotated[int, Field(ge=1, le=MOST_IN_A_SQUAD)]
    level: Level
    money: Count
    rounds: Count
    goodwill: Positive
    sidearm: Name


class Prices(Model):
    box: Count
    box_rounds: Positive
    surgeon: Count
    recruit: Count
    civilian: Count
    resale: Percent
    guns: dict[Name, Count]
    armor: dict[Name, Count] = Field(default_factory=dict)


class Kit(Model):
    role: Name
    gun: Name
    fittings: tuple[Annotated[Fitting, AnyCase], ...] = ()


class Leader(Model):
    gun: Name
    level: Level
    armor: Name = "none"
    role: Name | None = None
    ammo: Annotated[Ammo, AnyCase] | None = None


class Job(Model):
    name: Title
    briefing: Prose
    goal: Annotated[Literal["showdown", "hold", "survive", "escape", "leader"], AnyCase]
    rounds: Annotated[int, Field(ge=1, le=100)] = 12
    grounds: Annotated[tuple[Key, ...], NotEmpty]
    start: Place = "corner"
    foes_start: Place = "far"
    foes: Change = 0
    personality: Name = USUAL_PERSONALITY
    leader: Leader | None = None
    civilians: Few = 0
    pay: Count = 100
    goodwill: Change = 0
    volunteer: Positive | None = None


class Risk(Model):
    foes: Change = 0
    levels: Change = 0
    pay: Count = 100
    promotions: Few = 1
    ammo: Annotated[Ammo, AnyCase] | None = None


class Stop(Model):
    jobs: Annotated[tuple[Key, ...], NotEmpty]
    risks: Annotated[tuple[Key, ...], Field(min_length=1, max_length=3)]
    foes: Few
    level: Level
    pay: Count
    guns: Annotated[tuple[Name, ...], NotEmpty]


class Names(Model):
    fighters: Annotated[tuple[Title, ...], NotEmpty]
    foes: Annotated[tuple[Title, ...], NotEmpty]
    gangs: Annotated[tuple[Title, ...], NotEmpty]
    places: Annotated[tuple[Title, ...], NotEmpty]
    leaders: Annotated[tuple[Title, ...], NotEmpty]


class CampaignFile(Model):
    name: Title | None = None
    rules: str = DEFAULT_RULES
    opening: Prose = ""
    victory: Prose = ""
    start: Start
    prices: Prices
    kits: Annotated[tuple[Kit, ...], NotEmpty]
    wounds: Table
    traits: dict[str, Table] = Field(default_factory=dict)
    risks: dict[str, Risk]
    jobs: dict[str, Job]
    stop: Annotated[tuple[Stop, ...], Field(min_length=1, max_length=30)]
    maps: dict[str, Table] = Field(default_factory=dict)
    names: Names


@dataclass(frozen=True)
class Campaign:
    """All that stays the same through a run. It is whole in itself, and is saved with the run."""

    table: Table
    spec: RulesSpec
    between_table: Table

    @cached_property
    def written(self) -> CampaignFile:
        return check(CampaignFile, self.table, self.name)

    @cached_property
    def between(self) -> BetweenFights:
        return check(BetweenFights, self.between_table, self.spec.name)

    @cached_property
    def rules(self) -> Rules:
        return self.spec.build()

    @property
    def name(self) -> str:
        return str(self.table["name"])

    @property
    def gun_prices(self) -> dict[str, int]:
        own = {slug(name): price for name, price in self.between.prices.items()}
        return {name: own.get(name, price) for name, price in self.written.prices.guns.items()}


def campaign_files() -> dict[str, Path]:
    return {DEFAULT_CAMPAIGN: Path(__file__).with_name(f"{DEFAULT_CAMPAIGN}.toml")} | own_files("campaigns")


def campaign_path(name: str) -> Path:
    """A name from the user's folder, the game's own, or else a path."""
    known = campaign_files()
    if plain_name(name) not in known and not Path(name).suffix:
        raise FileMistake("", [("", unknown("campaign", name, known))])
    return known.get(plain_name(name), Path(name))


def read_campaign(path: Path, rules: str | None = None) -> Campaign:
    """Raises a `FileMistake` for a key that is wrong, or a name that the file does not have."""
    table = expect_kind("campaign", read_table(path), path)
    written = check(CampaignFile, table, str(path))
    if problems := [*_unknown_names(written), *_faulty_rules(written), *_faulty_jobs(written, path)]:
        raise FileMistake(str(path), problems)
    spec = load_rules(rules) if rules else rules_named_in(path, "rules", written.rules)
    return Campaign(table | {"name": written.name or title_of(path)}, spec, between_fights(spec))


def _unknown_names(written: CampaignFile) -> Iterator[tuple[str, str]]:
    for number, stop in enumerate(written.stop, 1):
        for key, known in ("jobs", written.jobs), ("risks", written.risks), ("guns", written.prices.guns):
            for name in getattr(stop, key):
                if name not in known:
                    yield f"stop[{number}].{key}", unknown(key.removesuffix("s"), name, known)
    for number, kit in enumerate(written.kits, 1):
        if kit.gun not in written.prices.guns:
            yield f"kits[{number}].gun", f"{kit.gun!r} needs a price in prices.guns"
    if written.start.sidearm in written.prices.guns:
        yield "start.sidearm", "is free to everyone, so it cannot also be in prices.guns"
    names = [slug(name) for name in written.names.fighters]
    if len(set(names)) < len(names):
        yield "names.fighters", f"has {max(names, key=names.count)!r} twice"
    if len(names) < (needed := written.start.squad + len(written.stop) + 1):
        yield "names.fighters", f"should list at least {needed}: the squad, a recruit for each stop, and a volunteer"


def _faulty_rules(written: CampaignFile) -> Iterator[tuple[str, str]]:
    traits = [(f"traits.{name}", name, rule) for name, rule in written.traits.items()]
    for place, name, rule in (WOUNDS, WOUNDS, written.wounds), *traits:
        if not isinstance(rule.get("says"), str):
            yield f"{place}.says", "is required, as text in quotes"
        if not re.search(rf"\.{re.escape(name)}\b", str(rule.get("if", "")).lower()):
            yield f"{place}.if", f"should test shooter.{name} or target.{name}, or the rule would hold for everyone"


def _faulty_jobs(written: CampaignFile, path: Path) -> Iterator[tuple[str, str]]:
    boards = {name: map_from(table, path, f"maps.{name}").board for name, table in written.maps.items()}
    grounds = [*boards, *(slug(kind, "_") for kind in KINDS)]
    for name, job in written.jobs.items():
        glyphs = MARKS[job.start] + MARKS[job.foes_start] + {"hold": "*", "escape": "2"}.get(job.goal, "")
        for ground in job.grounds:
            if ground not in grounds:
                yield f"jobs.{name}.grounds", unknown("ground", ground, grounds)
            elif ground in boards and (missing := [glyph for glyph in glyphs if not boards[ground].marked(glyph)]):
                yield f"maps.{ground}.grid", f"needs a {missing[0]!r} cell for jobs.{name}"
        if job.personality not in personalities():
            yield f"jobs.{name}.personality", unknown("personality", job.personality, personalities())
        if job.goal == "leader" and not job.leader:
            yield f"jobs.{name}.leader", "is required, since the goal is to bring the leader down"
        if job.start == job.foes_start:
            yield f"jobs.{name}.foes_start", "should differ from start"
        if job.goal == "escape" and job.start == "far":
            yield f"jobs.{name}.start", "cannot be 'far', which is where the squad escapes to"
