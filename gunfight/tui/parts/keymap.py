"""The player's own keys: which bindings they can change, and whether a choice of keys will work."""

import pkgutil
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from itertools import combinations

from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

from gunfight.data.errors import FileMistake, Mistake
from gunfight.data.names import slug, unknown
from gunfight.data.record import Record
from gunfight.tui.parts.keys import key_in_words, keys_written

_PACKAGE = "gunfight.tui"

Keymap = dict[str, tuple[str, ...]]
"""Keys by the id of a binding. Both are spelled as Textual has them."""


class Bindable(Record):
    """Something that keys do. Without an id, they cannot be changed."""

    id: str
    does: str
    usual: tuple[str, ...]


class Clash(Record):
    key: str
    changed: Bindable
    other: Bindable

    def __str__(self) -> str:
        other = f'"{self.other.does}"' + (f" ({self.other.id})" if self.other.id else ", which cannot be changed")
        return f"{key_in_words(self.key)} is also the key for {other}"


@cache
def bindables() -> dict[str, Bindable]:
    """Every binding that has an id, as the screen with the most keys describes it."""
    found: dict[str, Bindable] = {}
    for bindable in (bindable for place in _places() for bindable in place if bindable.id):
        found.setdefault(bindable.id, bindable)
    return found


def keymap_from(written: Mapping[str, str], source: str) -> Keymap:
    """From the `[keys]` table of the settings. Raises a `FileMistake` that lists everything wrong with it."""
    if not written:
        return {}  # Finding the bindings imports every screen, which a usual start has no need of.
    ids, keymap, problems = {slug(known): known for known in bindables()}, Keymap(), []
    for name, keys in written.items():
        try:
            if slug(name) not in ids:
                raise Mistake(unknown("binding", name, bindables()))
            keymap[ids[slug(name)]] = keys_written(keys)
        except Mistake as mistake:
            problems.append((f"keys.{name}", str(mistake)))
    problems += [(f"keys.{clash.changed.id}", f"{clash}; give one of them another") for clash in clashes(keymap)]
    if problems:
        raise FileMistake(source, problems)
    return keymap


def clashes(keymap: Keymap) -> list[Clash]:
    """Keys that would do two things on one screen. Two bindings that usually share a key may go on doing so."""
    found: dict[tuple[str, frozenset[str]], Clash] = {}
    for place in _places():
        for pair in combinations(place, 2):
            changed, other = sorted(pair, key=lambda bindable: bindable.id not in keymap)
            if changed.id not in keymap or changed.id == other.id:
                continue
            taken = set(keymap.get(other.id, other.usual)) - (set(changed.usual) & set(other.usual))
            for key in filter(taken.__contains__, keymap[changed.id]):
                found.setdefault((key, frozenset((changed.id, other.id))), Clash(key, changed, other))
    return list(found.values())


@cache
def _places() -> list[list[Bindable]]:
    """For each screen, all that a key may do there. On a form, that includes the keys of its fields."""
    classes = list(_classes())
    everywhere = [bindable for kind in classes if issubclass(kind, App) for bindable in _declared_by(kind)]
    fields = [bindable for kind in classes if not issubclass(kind, App | Screen) for bindable in _declared_by(kind)]
    from gunfight.tui.parts.form import Form  # It imports the application, which imports this.

    screens = (kind for kind in classes if issubclass(kind, Screen))
    places = [[*_declared_by(kind), *everywhere, *(fields if issubclass(kind, Form) else ())] for kind in screens]
    return sorted((list(dict.fromkeys(place)) for place in places), key=len, reverse=True)


def _classes() -> Iterator[type[DOMNode]]:
    """The application, its screens and its widgets. They are searched for, so that a new one cannot be left out."""
    for found in pkgutil.walk_packages(import_module(_PACKAGE).__path__, f"{_PACKAGE}."):
        for member in vars(import_module(found.name)).values():
            if isinstance(member, type) and issubclass(member, DOMNode) and member.__module__ == found.name:
                yield member


def _declared_by(kind: type[DOMNode]) -> Iterator[Bindable]:
    """With those that it inherits from classes of ours, and Textual's own key to quit."""
    for base in kind.__mro__:
        if base is not App and not base.__module__.startswith(_PACKAGE):
            continue
        for declared in vars(base).get("BINDINGS", ()):
            each = list(Binding.make_bindings([declared]))
            does = each[0].tooltip or each[0].description or each[0].action.partition("(")[0].replace("_", " ")
            yield Bindable(each[0].id or "", does, tuple(binding.key for binding in each))
