"""Mistakes that a user can mend, as opposed to faults in the program."""

from collections.abc import Iterable


class Mistake(Exception):
    """Shown as one plain message, with no traceback."""


class FileMistake(Mistake):
    """Everything wrong with one file: a line for each (place, problem) pair."""

    def __init__(self, source: str, problems: Iterable[tuple[str, str]]) -> None:
        self.source, self.problems = source, list(problems)
        lines = (": ".join(filter(None, (source, place, problem))) for place, problem in self.problems)
        super().__init__("\n".join(lines))
