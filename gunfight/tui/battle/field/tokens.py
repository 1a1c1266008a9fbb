"""How fighters are marked. Letters are friends, digits are enemies and `c` is a civilian, in any color."""

from string import ascii_uppercase
from unicodedata import normalize

from gunfight.engine.queries.fighters import is_civilian, is_pinned, side_of
from gunfight.engine.queries.first_aid import rounds_to_live
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Aim, Identity, Overwatch, Position, Turn
from gunfight.engine.state.world import Id
from gunfight.tui.parts.text import Span


class Tokens:
    def __init__(self, view: View) -> None:
        self.view, self.world = view, view.world
        self.home = view.home
        self.labels: dict[Id, str] = {}
        for fighter, identity in self.world.all(Identity):
            if identity.side == self.home:
                self.labels[fighter] = self._free_letter(identity.name)
        # Numbered as they were first seen, so a number says nothing of those who have not been.
        enemies = [fighter for fighter in view.knowledge.met if self.role(fighter) == "enemy"]
        self.labels |= {fighter: str(number % 100) for number, fighter in enumerate(enemies, 1)}

    def role(self, fighter: Id) -> str:
        if is_civilian(self.world, fighter):
            return "civilian"
        return "friend" if side_of(self.world, fighter) == self.home else "enemy"

    def label(self, fighter: Id) -> str:
        return self.labels.get(fighter, "c" if self.role(fighter) == "civilian" else "?")

    def name(self, fighter: Id) -> str:
        """With its label, unless that is only its initial."""
        name = self.world.get(fighter, Identity).name
        plain = self.role(fighter) != "enemy" or fighter not in self.labels
        return name if plain else f"{self.label(fighter)} {name}"

    def named(self, fighter: Id) -> Span:
        return Span(self.name(fighter), f"bold {self.role(fighter)}")

    def token(self, fighter: Id, *, chosen: bool = False) -> Span:
        world, role = self.world, self.role(fighter)
        if is_pinned(world, fighter):
            mark = "!"
        elif world.get(fighter, Position).down:
            mark = "▾"
        else:
            mark = "◎" if world.find(fighter, Overwatch) else "+" if world.find(fighter, Aim) else "▴"
        done = role == "friend" and self.view.ready and not world.find(fighter, Turn)
        ink = "friend on friend-done" if done else f"bold token on {role}-paper"
        return Span((self.label(fighter) + mark)[:2], "bold underline on-key on chosen-paper" if chosen else ink)

    def remembered(self, fighter: Id) -> Span:
        mark = "!" if is_pinned(self.world, fighter) else "?"
        return Span((self.label(fighter) + mark)[-2:], f"bold {self.role(fighter)} on bar")

    def bleeding(self, fighter: Id) -> Span:
        """With the rounds that they have left."""
        label = self.label(fighter) if self.role(fighter) == "friend" else "†"
        return Span(f"{label}{min(rounds_to_live(self.world, fighter), 9)}", "bold reverse bad on page")

    def _free_letter(self, name: str) -> str:
        letters = [letter for letter in normalize("NFKD", name).upper() + ascii_uppercase if letter in ascii_uppercase]
        return next((letter for letter in letters if letter not in self.labels.values()), letters[0])
