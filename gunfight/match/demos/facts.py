"""The figures that a caption may quote from what really happened, as in `{this.bonus:+}`."""

from gunfight.dice.modifiers import total
from gunfight.engine.state.events import Attacked, Event, Harmed, Rolled, RollKind, Spent


class Facts:
    def __init__(self, events: list[Event]) -> None:
        self.events = events
        self.rolls = [event for event in events if isinstance(event, Rolled)]
        self.attacks = [roll for roll in self.rolls if roll.kind is RollKind.ATTACK]
        self.harms = [event for event in events if isinstance(event, Harmed)]

    @property
    def roll(self) -> dict[str, Rolled]:
        """The first roll of each rule, by the rule's name."""
        return {roll.rule: roll for roll in reversed(self.rolls)}

    @property
    def bonus(self) -> int:
        """All that is added to the first attack roll."""
        return total(self.attacks[0].modifiers)

    @property
    def attacks_made(self) -> int:
        return len(self.attacks)

    @property
    def modifier(self) -> dict[str, int]:
        """Each modifier or defense by its name, as it was on the last roll that had it."""
        return {part.name: part.value for roll in self.rolls for part in (*roll.modifiers, *roll.defenses)}

    @property
    def damage(self) -> int:
        return sum(harm.amount for harm in self.harms)

    @property
    def shots(self) -> int:
        return sum(event.shots for event in self.events if isinstance(event, Attacked))

    @property
    def bullets(self) -> int:
        return sum(event.bullets for event in self.events if isinstance(event, Spent))
