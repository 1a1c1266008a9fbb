"""A run of a campaign as it stands: the squad, what it owns, and what has happened to it."""

from gunfight.data.record import Record, replace
from gunfight.data.schema import saved_as

MOST_WOUNDS = 2
"""One who falls with this many dies."""
WON, LOST, RETREATED = "won", "lost", "retreated"


@saved_as("campaign gun", "name fittings marks")
class Gun(Record):
    name: str
    fittings: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    """By the ruleset's own rules for the time between fights."""


@saved_as("campaign member", "name role level gun armor traits wounds marks joined kills")
class Member(Record):
    name: str
    role: str
    level: int
    gun: Gun
    armor: str = "none"
    traits: tuple[str, ...] = ()
    wounds: int = 0
    marks: tuple[str, ...] = ()
    joined: int = 0
    """The stop at which they were hired."""
    kills: int = 0


@saved_as("campaign death", "member stop how")
class Death(Record):
    member: Member
    stop: int
    how: str
    """Words that follow the name, such as "was left behind"."""


@saved_as("campaign chapter", "title outcome pay goodwill fired civilians best wounded found")
class Chapter(Record):
    """How one job went."""

    title: str
    outcome: str
    pay: int
    goodwill: int
    """What was gained or lost."""
    fired: int
    civilians: int
    best: str
    """Who did the most damage, if anyone did any."""
    wounded: tuple[str, ...]
    found: tuple[str, ...]


@saved_as("campaign run", "seed enemy money rounds goodwill squad spares dead chapters promotions cases bought")
class Run(Record):
    seed: int
    enemy: str
    """The level of the AI that plays the foes."""
    money: int
    rounds: int
    goodwill: int
    squad: tuple[Member, ...]
    spares: tuple[Gun, ...] = ()
    dead: tuple[Death, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    promotions: int = 0
    """Those that are earned, and not yet chosen."""
    cases: int = 0
    """The rounds that were fired at the last job, if it was won."""
    bought: tuple[str, ...] = ()
    """The deals that have been made at this stop."""

    @property
    def stop(self) -> int:
        """From 0."""
        return len(self.chapters)

    def member(self, name: str) -> Member:
        return next(member for member in self.squad if member.name == name)

    def with_member(self, changed: Member) -> "Run":
        return replace(self, squad=tuple(changed if one.name == changed.name else one for one in self.squad))
