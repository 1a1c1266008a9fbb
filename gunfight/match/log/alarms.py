"""Falls and routs, in a few words each, for the screen to make much of."""

from gunfight.engine.queries.fighters import is_civilian
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import ESCAPED, FLED, SURRENDERED
from gunfight.engine.state.events import Dropped, Event
from gunfight.match.log.lines import Line, Narrator

_ROUTS = FLED, SURRENDERED


def alarms(view: View, events: list[Event]) -> list[Line]:
    """Only the last word on each fighter is kept. The side's own losses come first, and a rout last."""
    latest = {event.fighter: event for event in events if isinstance(event, Dropped)}
    falls = sorted(latest.values(), key=lambda fall: (not view.is_own(fall.fighter), fall.how in _ROUTS))
    return [line for fall in falls if (line := alarm(view, fall))]


def alarm(view: View, fall: Dropped) -> Line | None:
    """Getting away is no loss, and neither is a civilian's running off."""
    if fall.how == ESCAPED or (fall.how in _ROUTS and is_civilian(view.world, fall.fighter)):
        return None
    narrator = Narrator(view)
    words = f"{narrator.subject(fall.fighter)} {narrator.fate(fall.how)}!"
    return Line(f"Rout: {words}" if fall.how in _ROUTS else words, narrator.suffering(fall.fighter))
