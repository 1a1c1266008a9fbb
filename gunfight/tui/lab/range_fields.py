"""The fields that describe a shooter and a target. They start at the defaults of `odds`."""

from textual.app import ComposeResult

from gunfight.files.content.fighters import ProfileEntry
from gunfight.grid.terrain import Cover
from gunfight.lab.firing_range import Question
from gunfight.tui.parts.fields import Choice

_LEVELS = range(11)


class RangeFields:
    def __init__(self) -> None:
        self._usual = usual = ProfileEntry.model_validate({})
        self.cover = Choice("Cover", [cover.word for cover in Cover])
        self.aim = Choice("Aim", range(4), about="In each ruleset's own units of aiming.")
        self.level = Choice("Level", _LEVELS, usual.level, "The shooter's level.")
        self.dex = Choice("Dex", range(3, 19), usual.dex, "The shooter's Dexterity.")
        self.target = Choice("Target", _LEVELS, usual.level, "The target's level.")
        self.armor = Choice("Armor", [usual.armor], about="The target's armor.")

    def fields(self) -> ComposeResult:
        yield from (self.cover, self.aim, self.level, self.dex, self.target, self.armor)

    def question(self, weapon: str) -> Question:
        shooter = {"level": int(self.level.value), "dex": int(self.dex.value)}
        target = {"level": int(self.target.value), "armor": self.armor.value}
        # What is left at its usual value is not asked for, so no ruleset need say that it cannot use it.
        return Question(
            weapon,
            cover=Cover[self.cover.value.upper()],
            aim=int(self.aim.value),
            shooter={key: value for key, value in shooter.items() if value != getattr(self._usual, key)},
            target={key: value for key, value in target.items() if value != getattr(self._usual, key)},
        )
