"""Mistakes that a user can mend, as opposed to faults in the program."""

import re
from collections.abc import Iterable

# Control characters but the line feed, and the marks that turn the direction of text around.
_TERMINAL_CODES = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """The text with anything that a terminal would obey spelled out, as in `\\x1b`."""
    return _TERMINAL_CODES.sub(lambda code: code[0].encode("unicode_escape").decode(), text)


class Mistake(Exception):
    """Shown as one plain message, with no traceback. It may quote anything that a user wrote."""

    def __str__(self) -> str:
        return harmless(super().__str__())


class FileMistake(Mistake):
    """Everything wrong with one file: a line for each (place, problem) pair."""

    def __init__(self, source: str, problems: Iterable[tuple[str, str]]) -> None:
        self.source, self.problems = source, list(problems)
        lines = (": ".join(filter(None, (source, place, problem))) for place, problem in self.problems)
        super().__init__("\n".join(lines))

    def __reduce__(self) -> tuple[type["FileMistake"], tuple[object, ...]]:
        """So that a worker process can send one back."""
        return FileMistake, (self.source, self.problems)
