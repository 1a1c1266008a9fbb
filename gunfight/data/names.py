"""Names, as they are typed and as they are said."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 14


def slug(name: str, joiner: str = "-") -> str:
    """Names match in any letter case, with spaces, hyphens or underscores."""
    return re.sub(r"[\s_-]+", joiner, unicodedata.normalize("NFKC", name).strip().casefold())


def one_slip_apart(first: str, second: str) -> bool:
    """Whether one letter added, dropped or changed, or two neighbors swapped, would make two names the same.

    Spaces, hyphens and underscores do not count.
    """
    first, second = slug(first, ""), slug(second, "")
    while first and second and first[0] == second[0]:
        first, second = first[1:], second[1:]
    changed = first[1:] == second[1:]
    added_or_dropped = first[1:] == second or first == second[1:]
    swapped = first[:2] == second[:2][::-1] and first[2:] == second[2:]
    return changed or added_or_dropped or swapped


def spoken(name: str) -> str:
    return name.replace("-", " ")


def coordinates(cell: tuple[int, int]) -> str:
    return f"{cell[0]},{cell[1]}"


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}" if count == 1 else f"{count} {thing}s"


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no known `what`, and point to the nearest one."""
    choices = list(known)
    complaint = f"unknown {what} {name!r}"
    if not choices:
        return complaint
    if close := get_close_matches(name, choices, n=1):
        return f"{complaint}; did you mean {close[0]!r}?"
    if len(choices) <= _MOST_LISTED:
        return f"{complaint}; expected one of: {', '.join(choices)}"
    return f"{complaint}; the nearest is {get_close_matches(name, choices, n=1, cutoff=0)[0]!r}"
