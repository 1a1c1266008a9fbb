"""The things that the AI weighs. An option's score is each of these, measured, times its weight.

Harm is measured in whole endurances, ground in full moves, and the rest in chances and counts.
"""

from enum import StrEnum, auto


class Term(StrEnum):
    DAMAGE = auto()
    DROP = auto()
    """The chance to take an enemy out of the fight."""
    FOCUS = auto()
    """Damage to someone whom friends who have yet to act can finish off."""
    WEAKENED = auto()
    """Damage, times the share of their endurance that its victim has lost already."""
    ROUT = auto()
    """How many more enemies would break, if the one who is attacked were dropped."""
    THREAT_HURT = auto()
    """Damage, times the harm that its victim could do next turn."""
    COVER_SHOT_AWAY = auto()

    THREAT_DROPPED = auto()
    """The harm that a dropped enemy would have done next turn."""
    PIN = auto()
    TURN_DENIED = auto()
    """The harm that a pinned enemy would have done next turn, where a pin takes their action."""
    AIM_BROKEN = auto()
    FRIEND_SCREENED = auto()
    """The aimed attack that smoke would spare a friend."""
    WATCH_BROKEN = auto()
    """It counts once, and again for each friend who has yet to move."""
    COUNT_BROKEN = auto()
    """The share of a win that an enemy loses by being pinned at the objective."""
    HEADS_DOWN = auto()
    """The harm that someone who is hiding will not do, for fear of a lingering cone."""
    GROUND_DENIED = auto()
    """Leaving a cone that lingers."""
    SHOTS_SPOILED = auto()
    """What a pin takes from the shots of friends who have yet to act, by driving their target out of sight."""
    SHOTS_SET_UP = auto()
    """What it adds to them, where the pinned are easier to hit from the side."""

    BYSTANDERS = auto()
    AMMUNITION = auto()
    GRENADE = auto()
    SMOKE_GRENADE = auto()
    JAM = auto()

    AIM = auto()
    """What aiming adds to next turn's attack."""
    AIM_IN_THE_OPEN = auto()
    """The same, from where a cone could pin the aimer."""
    AIMED_SHOT = auto()
    """All of next turn's attack."""
    AIM_DUCKED = auto()
    """The same, at someone who can go down out of sight."""
    AIM_UNDER_FIRE = auto()
    """The same, times the fire that the aimer has to stand first."""
    AMBUSH = auto()
    """One shot at someone who could come into sight."""
    AMBUSH_ON_A_STRANGER = auto()
    READY_GUN = auto()
    RESCUE = auto()
    RESCUE_UNDER_FIRE = auto()

    RETURN_FIRE = auto()
    """Each enemy's best shot from where they are."""
    FLANKED = auto()
    """What they could add to that by moving first."""
    HELD_AIM = auto()
    RICOCHETS = auto()
    LURKERS = auto()
    """The fire of enemies whom it has not met, from where they may be."""
    FIRST_CHOICE = auto()
    """How much better a target it would be than any of its friends."""
    EXPOSED = auto()
    """The part of the return fire that half cover would spare it. It is no reason to hide where it has some."""
    PRONE = auto()
    """The harm that lying down in their sight would spare it. Against a blow, that may be less than nothing."""
    OWN_ROUT = auto()
    """About how likely it is to fall, times how many of its friends would then break."""
    WARD_AT_RISK = auto()
    """All the fire that could come at it, counted again when its fall would lose the fight."""
    PINNABLE = auto()
    """How many could take its next turn away with a cone."""

    COVER = auto()
    """Having something to get behind, whoever may come."""

    UNDER_WATCH = auto()
    INTO_A_CONE = auto()
    CROWDING = auto()
    SHARED_BURST = auto()
    SHARED_ROOM = auto()
    SHARED_CONE = auto()
    """How many friends one cone could pin along with it."""
    SHARED_BLAST = auto()
    """The harm that a grenade could do to friends who are near it."""
    IN_LINE = auto()
    """The fire that could come along a line that it shares with a friend."""
    BY_A_DRUM = auto()
    """The harm that an enemy would gain by shooting a fuel drum beside it, and not at someone."""

    NEXT_SHOT = auto()
    BETTER_RANGE = auto()
    """How much better its gun is than theirs at this range, in the open."""
    SCOUTING = auto()
    """The chance to see someone who is out of sight."""

    ADVANCE = auto()
    TO_THE_PLACE = auto()
    TO_THE_EXIT = auto()
    TO_A_FRIEND = auto()
    SUPPORT = auto()
    """Ground gained toward the place that a friend has been sent to."""
    HOLDING = auto()
    """Being at the place that it has been sent to."""
    SCORING = auto()
    """The share of a win that its side gains by its being the one at the objective."""
    CONTESTING = auto()
    """The share of a win that it keeps from an enemy who is at the objective."""

    AHEAD_OF_THE_SQUAD = auto()
    ROUTE = auto()
    """Ground gained to the side that it has chosen to come in by."""
    STAYING = auto()
    DRAWING = auto()
    RUNNING = auto()
    DOWN = auto()
    LYING_LOW = auto()
    """Being down when nobody has been hurt for some time."""


Terms = dict[Term, float]


def weighed(terms: Terms, weights: Terms) -> float:
    return sum([measure * weights.get(term, 0) for term, measure in terms.items()])


HEADINGS: dict[str, tuple[Term, ...]] = {
    "harm done": (Term.DAMAGE, Term.DROP, Term.FOCUS, Term.WEAKENED, Term.THREAT_HURT),
    "breaking their nerve": (Term.ROUT,),
    "cover shot away": (Term.COVER_SHOT_AWAY,),
    "harm prevented": (
        Term.THREAT_DROPPED, Term.PIN, Term.TURN_DENIED, Term.AIM_BROKEN, Term.WATCH_BROKEN, Term.COUNT_BROKEN,
        Term.HEADS_DOWN, Term.GROUND_DENIED, Term.FRIEND_SCREENED,
    ),
    "its friends' shots": (Term.SHOTS_SPOILED, Term.SHOTS_SET_UP),
    "risk to bystanders": (Term.BYSTANDERS,),
    "ammunition": (Term.AMMUNITION,),
    "a grenade": (Term.GRENADE, Term.SMOKE_GRENADE),
    "a jammed gun": (Term.JAM,),
    "next turn's gain": (Term.AIM, Term.AIM_IN_THE_OPEN, Term.AIMED_SHOT, Term.AIM_DUCKED, Term.AIM_UNDER_FIRE),
    "ambush": (Term.AMBUSH, Term.AMBUSH_ON_A_STRANGER),
    "a ready gun": (Term.READY_GUN,),
    "a friend back in the fight": (Term.RESCUE, Term.RESCUE_UNDER_FIRE),
    "harm expected back": (
        Term.RETURN_FIRE, Term.FLANKED, Term.HELD_AIM, Term.RICOCHETS, Term.LURKERS, Term.FIRST_CHOICE,
        Term.EXPOSED, Term.PRONE, Term.PINNABLE, Term.OWN_ROUT, Term.WARD_AT_RISK,
    ),
    "cover": (Term.COVER,),
    "fire on the way": (Term.UNDER_WATCH, Term.INTO_A_CONE),
    "crowding": (Term.CROWDING, Term.SHARED_BURST, Term.SHARED_ROOM, Term.SHARED_CONE, Term.SHARED_BLAST, Term.IN_LINE),
    "a fuel drum": (Term.BY_A_DRUM,),
    "next turn's shot": (Term.NEXT_SHOT, Term.BETTER_RANGE),
    "scouting": (Term.SCOUTING,),
    "progress": (Term.ADVANCE, Term.TO_THE_PLACE, Term.TO_THE_EXIT, Term.TO_A_FRIEND, Term.SUPPORT),
    "the objective": (Term.HOLDING, Term.SCORING, Term.CONTESTING),
    "leaving the squad": (Term.AHEAD_OF_THE_SQUAD,),
    "its route": (Term.ROUTE,),
    "staying put": (Term.STAYING,),
    "changing guns": (Term.DRAWING,),
    "giving up the action": (Term.RUNNING,),
    "getting up again": (Term.DOWN, Term.LYING_LOW),
}  # fmt: skip
"""The words under which terms are added up, for a player who asks why, and for a personality to scale."""
