"""Choosing a ruleset, with a few words about each."""

from collections.abc import Iterable
from contextlib import suppress

from gunfight.data.errors import Mistake
from gunfight.files.content.house_rules import load_rules
from gunfight.files.disk.folders import named_files
from gunfight.tui.parts.fields import Choice
from gunfight.tui.parts.text import one_line

_LONGEST = 300


class RulesChoice(Choice):
    """The words are looked up only when the list is opened, since that takes building every base ruleset."""

    def listed(self) -> list[tuple[str, str]]:
        return described(self.choices)


def described(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, _about(name)) for name in names]


def _about(name: str) -> str:
    """The comment that a house-rules file opens with, or a base ruleset's credit."""
    with suppress(Mistake, OSError):
        if not (path := named_files("rules").get(name)):
            return load_rules(name).build().book.credit
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            first = file.readline(_LONGEST)
        return one_line(first).strip("# ") if first.startswith("#") else ""
    return ""
