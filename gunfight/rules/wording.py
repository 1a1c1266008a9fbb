"""Putting the figures in play into the sentences of a `book.toml`.

Braces name a figure, and what follows a colon says how it is worded:

    {aim.bonus:+}               +2
    {aim.turns:turn}            1 turn, 2 turns
    {auto.dice:a die|# dice}    the first wording for 1 or true, and otherwise the second, with # for the figure
    {fighter.hp}                4, 6, 8

A `when` is a figure that must be true or not zero, or a comparison such as `turns.order = side` or
`fan.feet < 100`. Several are joined with `and`.
"""

import operator
from functools import reduce
from string import Formatter
from typing import Any

from gunfight.rules.figures import Figures

Sentence = str | dict[str, str]
"""Plain text, or a table with `when`, what to `say` if that holds, and perhaps what to say `otherwise`."""

_COMPARISONS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt}


def worded(text: str | list[Sentence], figures: Figures, **more: object) -> str:
    """`more` gives other things that the braces may name."""
    sentences = [text] if isinstance(text, str) else [_chosen(sentence, figures) for sentence in text]
    return _Wording().vformat(" ".join(filter(None, sentences)), (), dict(figures) | more)


def holds(when: str, figures: Figures) -> bool:
    return all(_is_true(condition, figures) for condition in when.split(" and "))


def _chosen(sentence: Sentence, figures: Figures) -> str:
    if isinstance(sentence, str):
        return sentence
    return sentence["say"] if holds(sentence["when"], figures) else sentence.get("otherwise", "")


def _is_true(condition: str, figures: Figures) -> bool:
    key, *comparison = condition.split()
    figure: Any = reduce(getattr, key.split("."), figures)
    if not comparison:
        return bool(figure)
    sign, other = comparison
    return bool(_COMPARISONS[sign](figure, other if isinstance(figure, str) else int(other)))


class _Wording(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, tuple):
            return ", ".join(self.format_field(part, format_spec) for part in value)
        if "|" in format_spec:
            one, other = format_spec.split("|")
        elif format_spec[:1].isalpha():
            one, other = f"# {format_spec}", f"# {format_spec}s"
        else:
            return format(value, format_spec)
        # Dice that are always 1 are worded as the number is.
        return (one if str(value) in ("1", "True") else other).replace("#", str(value))
