"""The log: one side's events as plain sentences, each with its dice and its rule behind it."""

from collections.abc import Iterator
from dataclasses import dataclass

from gunfight.data.names import coordinates, spoken
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.book import Book, Tag
from gunfight.engine.ruleset.offers import PINNED
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import PLAIN, ActionKind
from gunfight.engine.state.components import Side
from gunfight.match.log.exchange import Exchange, Result
from gunfight.match.log.lines import Line, Narrator, Tone
from gunfight.match.log.status import round_title, verdict
from gunfight.match.log.wording import listed


def story(view: View, events: list[e.Event]) -> list[Line]:
    """`view` supplies names, so it must be of the same side as the events and no older."""
    return list(_Teller(view).lines(events))


@dataclass
class _Run:
    """Like events that follow one another and share a sentence."""

    events: list[e.Event]


class _Teller(Narrator):
    def lines(self, events: list[e.Event]) -> Iterator[Line]:
        for passage in self.passages(events):
            if isinstance(passage, Exchange):
                yield from passage.lines()
            elif line := self.sentence(passage.events):
                yield line

    def passages(self, events: list[e.Event]) -> list[Exchange | _Run]:
        passages: list[Exchange | _Run] = []
        for event in events:
            last = passages[-1] if passages else None
            if isinstance(event, e.TurnBegan | e.LostSight):
                continue
            if isinstance(last, _Run) and _continues(last, event, self.book):
                last.events.append(event)
            elif isinstance(event, Result):
                if not isinstance(last, Exchange):
                    passages.append(last := Exchange(self.view, None))
                last.results.append(event)
            elif isinstance(event, e.Attacked | e.CheckBegan | e.Heard):
                exchange = Exchange(self.view, event)
                if not (isinstance(last, Exchange) and last.is_morale and exchange.is_morale):
                    passages.append(exchange)
            else:
                passages.append(_Run([event]))
        return passages

    def sentence(self, events: list[e.Event]) -> Line | None:
        rolls = [roll for roll in events if isinstance(roll, e.Rolled)]
        match event := events[0]:
            case e.RoundBegan():
                title = round_title(self.view, event.round).capitalize()
                return Line(title, Tone.HEADING, self.dice(rolls), self.rules("initiative") if rolls else ())
            case e.Drew():
                outcome = ", and is outguessed" if event.beaten else ""
                deed = "draws" if event.pick == PLAIN else f"picks the {event.pick}{outcome}"
                return Line(
                    f"{self.subject(event.fighter)} {deed}.",
                    Tone.NOTICE,
                    self.dice(rolls),
                    self.rules("duel", *(roll.rule for roll in rolls)),
                )
            case e.Stepped():
                x, y = next(step.cell for step in reversed(events) if isinstance(step, e.Stepped))
                return Line(f"{self.subject(event.fighter)} moves to {x},{y}.", Tone.QUIET)
            case e.StanceChanged():
                return Line(f"{self.subject(event.fighter)} {'goes down' if event.down else 'gets up'}.", Tone.QUIET)
            case e.DoorWorked():
                verb = "opens" if event.opened else "shuts"
                text = f"A door {verb}" if event.by is None else f"{self.subject(event.by)} {verb} the door"
                return Line(f"{text} at {coordinates(event.door)}.", Tone.QUIET)
            case e.Sighted():
                seen = [s.fighter for s in events if isinstance(s, e.Sighted) and self.view.is_enemy(s.fighter)]
                names = [self.name(fighter) for fighter in dict.fromkeys(seen)]
                return Line(f"{listed(names)} {'are' if names[1:] else 'is'} in sight.", Tone.NOTICE) if names else None
            case e.FoundFallen():
                return Line(f"{self.subject(event.fighter)} is found out of the fight.", Tone.NOTICE)
            case e.Acted():
                at = f" at {self.name(event.target)}" if event.kind is ActionKind.AIM else ""
                at = at or ("" if event.target is None else f" to {self.name(event.target)}")
                failed = ", and fails" if any(not roll.success for roll in rolls) else ""
                text = f"{self.subject(event.fighter)} {spoken(event.deed)}{at}{failed}."
                is_a_threat = event.target is not None and self.view.is_own(event.target)
                tone = Tone.NOTICE if is_a_threat else Tone.PLAIN
                return Line(text, tone, self.dice(rolls), self.rules(event.kind, event.deed, *(r.rule for r in rolls)))
            case e.Watching():
                text = f"{self.subject(event.fighter)} goes on overwatch ({spoken(event.mode)})."
                return Line(text, rules=self.rules("overwatch"))
            case e.Recovered():
                tone = Tone.QUIET if event.condition == PINNED else Tone.PLAIN
                return Line(f"{self.subject(event.fighter)} is no longer {spoken(event.condition)}.", tone)
            case e.Smoked():
                who = "Smoke bursts" if event.by is None else f"{self.subject(event.by)} throws smoke"
                return Line(f"{who} at {coordinates(event.center)}.", Tone.NOTICE, rules=self.rules("smoke"))
            case e.SmokeCleared():
                return Line("The smoke clears.", Tone.QUIET, rules=self.rules("smoke"))
            case e.PatchedUp():
                text = (
                    f"{self.subject(event.by)} patches up {self.name(event.fighter)}, who is back with {event.hp} hp."
                )
                tone = Tone.BAD if self.view.is_enemy(event.fighter) else Tone.GOOD
                return Line(text, tone, rules=self.rules("first aid"))
            case e.Held():
                side = self.view.world.get(event.side, Side).name
                text = f"A round at the objective for {side}: {event.rounds} of {event.needed}."
                return Line(
                    text, Tone.GOOD if event.side == self.view.home else Tone.BAD, rules=self.rules("objective")
                )
            case e.Ruled():
                return Line(event.ruling, Tone.NOTICE)
            case e.Ended():
                return Line(verdict(self.view, event.winner, event.cause), Tone.HEADING)
        raise AssertionError(f"{event} starts no sentence")


def _continues(run: _Run, event: e.Event, book: Book) -> bool:
    first = run.events[0]
    match first, event:
        case e.RoundBegan() | e.Drew() | e.Acted(), e.Rolled(rule=rule):
            return book.has(rule, Tag.ROUTINE)
        case e.Stepped(fighter=walker), e.Stepped(fighter=next_walker):
            return walker == next_walker
    return isinstance(first, e.Sighted) and isinstance(event, e.Sighted)
