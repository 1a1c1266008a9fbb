"""A control: a binding, with the one function that it calls and what the footer and the help say of it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from textual.binding import Binding, BindingType

S = TypeVar("S")

KeyNames = Mapping[str, str]
"""By the name of each control, its key as the player has it: "Enter" for "go", unless they have changed that."""


@dataclass(frozen=True)
class Control(Generic[S]):
    """`S` is the screen that it belongs to."""

    id: str
    """Such as "battle.aim". The settings change its keys by this."""
    keys: str
    """With commas between. The first is the one that is shown."""
    help: str
    handler: Callable[[S], object]
    offer: Callable[[S], str] = lambda screen: ""
    """What the footer calls it just now, or nothing to leave it off."""
    applies: Callable[[S], bool] = lambda screen: True
    """Whether it is of any use in this fight, and so is listed in the help and the palette."""
    any_time: bool = False
    """It works while an animation or the AI is running, and does not interrupt them."""
    kept_in_view: bool = False
    """It goes at the right of the footer, where nothing crowds it out."""
    opposite: str = ""
    """The name of a control that shares this one's place in the footer."""

    @property
    def name(self) -> str:
        return self.id.partition(".")[2]


@dataclass(frozen=True)
class Link(Generic[S]):
    """What a click on some words does, such as on a fire mode or a line of the log. It is told which."""

    handler: Callable[[S, str], object]
    like: str = ""
    """The name of a control. The link works whenever that does, and without one, while the fight is at rest."""


def bindings_of(controls: Iterable[Control[S]]) -> list[BindingType]:
    return [Binding(one.keys, f"use({one.name!r})", one.name, tooltip=one.help, id=one.id) for one in controls]
