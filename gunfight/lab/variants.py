"""The sets of rules that a question compares."""

import tomllib
from collections.abc import Sequence

from gunfight.data.errors import Mistake
from gunfight.data.record import Record
from gunfight.data.tables import key_and_value
from gunfight.files.content.house_rules import with_settings, with_settings_where_known
from gunfight.rules.registry import RulesSpec

_MOST_COMPARED = 24


class Variant(Record):
    spec: RulesSpec
    swept: str = ""
    """The setting that it has in a sweep."""
    without: str = ""
    """The tactic or the written rule that it leaves out, to find what that is worth."""
    level: tuple[str, ...] = ()
    """The AI that plays it, where a comparison is being repeated under another."""

    @property
    def label(self) -> str:
        if self.without:
            return f"{self.spec.name} without {self.without}"
        return f"{self.spec.name} with {self.swept}" if self.swept else self.spec.name


def variants_of(specs: Sequence[RulesSpec], settings: Sequence[str], *, strict: bool = True) -> tuple[Variant, ...]:
    """A setting with several values, such as `aim.bonus=1,2,3`, gives a variant for each.

    Unless `strict`, rulesets that lack a key are left out.
    """
    sweeps = [values for values in map(values_of, settings) if values[1:]]
    if sweeps[1:]:
        raise Mistake("only one setting at a time can have several values")
    fixed = [setting for setting in settings if not values_of(setting)[1:]]
    swept = sweeps[0] if sweeps else [""]
    if not strict:
        names = [spec.name for spec in with_settings_where_known(list(specs), [*fixed, *filter(None, swept[:1])])]
        specs = [spec for spec in specs if spec.name in names]
    if len(specs) * len(swept) > _MOST_COMPARED:
        raise Mistake(f"that is {len(specs) * len(swept)} sets of rules to compare; the limit is {_MOST_COMPARED}")
    return tuple(Variant(with_settings(spec, [*fixed, one] if one else fixed), one) for spec in specs for one in swept)


def short_labels(variants: Sequence[Variant]) -> list[str]:
    """In a sweep under one ruleset, the setting alone tells them apart."""
    is_one_ruleset = len({variant.spec.name for variant in variants}) == 1
    return [(is_one_ruleset and variant.swept) or variant.label for variant in variants]


def values_of(setting: str) -> list[str]:
    """The commas of a list, a table, quoted text or a formula's brackets belong to one value."""
    key, text = key_and_value(setting)
    try:
        tomllib.loads(f"value = {text}")
    except ValueError:
        return [f"{key.strip()}={value.strip()}" for value in _split_outside_brackets(text)] if text else [setting]
    return [setting]


def _split_outside_brackets(text: str) -> list[str]:
    values, depth = [""], 0
    for char in text:
        depth += (char in "([{") - (char in ")]}")
        if char == "," and depth <= 0:
            values.append("")
        else:
            values[-1] += char
    return values
