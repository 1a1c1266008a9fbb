"""A batch as it is asked for, by the command line or by a screen."""

from collections.abc import Iterator

from gunfight.ai.levels import HANDICAPS, parse_levels
from gunfight.ai.player import DEFAULT_LEVEL
from gunfight.data.errors import Mistake
from gunfight.data.names import slug, spoken, unknown
from gunfight.data.record import Record, replace
from gunfight.files.content.battlefields import open_battlefield
from gunfight.files.content.house_rules import load_rules, with_settings
from gunfight.files.content.scenarios import with_foes
from gunfight.lab.batch import RULES, TACTICS, Batch
from gunfight.lab.command_line import command_line
from gunfight.lab.estimates import most_fights_for
from gunfight.lab.variants import Variant, values_of, variants_of

USUAL_FIGHTS = 100

_LEAST_MARGIN, _MOST_MARGIN = 0.5, 25
_MOST_VARIANTS = 100


class BatchOrder(Record):
    """Its fields are the options of `sim`, as they were typed."""

    scenario: str
    rules: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    tried: str = ""
    foes: tuple[str, ...] = ()
    worth: str = ""
    ai: str = DEFAULT_LEVEL
    also_ai: tuple[str, ...] = ()
    fights: int | None = None
    margin: float | None = None
    """In points."""
    seed: int = 0

    def command(self, fights: int | None) -> str:
        """With this many fights, or with none, as many as were ordered."""
        options = {
            "--rules": self.rules,
            "--set": self.settings,
            "--try": self.tried,
            "--foes": self.foes,
            "--worth": self.worth,
            "--ai": self.ai,
            "--also-ai": self.also_ai,
            "--margin": not fights and self.margin and f"{self.margin:g}",
            "-n": fights or self.fights,
            "--seed": self.seed,
        }
        return command_line("sim", [self.scenario], options)

    def batch(self) -> Batch:
        if self.margin is not None and not _LEAST_MARGIN <= self.margin <= _MOST_MARGIN:
            raise Mistake(f"--margin should be from {_LEAST_MARGIN} to {_MOST_MARGIN} points, not {self.margin:g}")
        scenario, ai, worth = open_battlefield(self.scenario), parse_levels(self.ai), slug(self.worth)
        if self.foes:
            scenario = with_foes(scenario, self.foes)
        variants = variants_of([*map(load_rules, self.rules)] or [scenario.rules], self.settings)
        if self.tried:
            variants = _with_and_without(variants, self.tried)
        if worth:
            variants = (variants[0], *_each_left_out(variants, worth))
        if self.also_ai and not variants[1:]:
            raise Mistake("--also-ai repeats a comparison; give two --rules, or --try, or a --set with several values")
        levels = [level for level in dict.fromkeys(map(parse_levels, self.also_ai)) if level != ai]
        variants += tuple(replace(variant, level=level) for level in levels for variant in variants)
        if len(variants) > _MOST_VARIANTS:
            raise Mistake(f"that is {len(variants)} ways to play each seed; the limit is {_MOST_VARIANTS}")
        margin, fights = (self.margin or 0) / 100, self.fights or USUAL_FIGHTS
        if margin:
            fights = min(most_fights_for(margin), self.fights or most_fights_for(margin))
        batch = Batch(scenario, variants, range(self.seed, self.seed + fights), ai, worth, margin)
        for variant in variants:
            parse_levels(",".join(batch.players(variant)))  # Not every level can take a handicap.
        return batch


def _with_and_without(variants: tuple[Variant, ...], setting: str) -> tuple[Variant, ...]:
    if any(variant.swept for variant in variants):
        raise Mistake("--try cannot go with a --set that has several values; give those to --try")
    tried = variants_of([variant.spec for variant in variants], [setting])
    return *variants, *(tried if values_of(setting)[1:] else (replace(one, swept=setting) for one in tried))


def _each_left_out(variants: tuple[Variant, ...], worth: str) -> Iterator[Variant]:
    if worth not in (TACTICS, RULES):
        raise Mistake(f"--worth: {unknown('choice', worth, (TACTICS, RULES))}")
    if variants[1:]:
        raise Mistake("--worth is about one set of rules, so it cannot go with a comparison of several")
    spec = variants[0].spec
    if worth == TACTICS:
        yield from (Variant(spec, without=tactic.value) for tactic in HANDICAPS.values())
        return
    if not (keys := [key for key, rule in spec.table.get("rule", {}).items() if rule.get("enabled", True)]):
        raise Mistake(f"{spec.name} has no written rules to switch off")
    for key in keys:
        yield Variant(with_settings(spec, [f"rule.{key}.enabled=false"]), without=spoken(slug(key)))
