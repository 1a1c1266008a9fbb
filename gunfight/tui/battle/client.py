"""The match as one player has it before them: their selection, their log, and the map as they know it."""

from collections import defaultdict
from collections.abc import Mapping

from gunfight.engine.queries.fighters import side_of
from gunfight.engine.queries.legality import refusal
from gunfight.engine.state.commands import Command
from gunfight.engine.state.components import Out
from gunfight.engine.state.events import REFEREE, Drew, Dropped, Event, RoundBegan, Sighted, perceived_by
from gunfight.engine.state.world import Id
from gunfight.match.autosave import Autosave
from gunfight.match.log.alarms import alarms
from gunfight.match.log.story import story
from gunfight.match.match import Decision, Match
from gunfight.tui.battle.field.overlays import OVERLAYS
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.field.traces import traces_of
from gunfight.tui.battle.march import March
from gunfight.tui.battle.selection import Selection


class Client:
    def __init__(self, match: Match, autosave: Autosave | None) -> None:
        self.match, self.autosave = match, autosave
        self.player = match.acting if match.awaits_human else next(iter(match.humans), REFEREE)
        self._marches: dict[Id, March] = defaultdict(March)
        self.selection = Selection(match.view(self.player), march=self._marches[self.player])
        self._briefing_is_new = match.round <= 1
        self._onlookers: set[Id] = set()
        """The players who are watching the screen, and so will need no recap of what it shows."""
        self._note_what_is_news()
        self.is_seated = len(match.humans) < 2
        """Whether it is known who is at the keyboard. Until it is, nothing may be shown."""
        self._overlay = 0
        self.look()

    @property
    def has_the_turn(self) -> bool:
        return self.match.awaits_human and self.match.acting == self.player

    @property
    def briefing(self) -> str:
        """For the card, which shows it to its reader until their first command in the fight itself."""
        return self.match.briefing(self.player) if self._briefing_is_new else ""

    @property
    def trouble(self) -> str:
        return self.autosave.trouble if self.autosave else ""

    @property
    def farewell(self) -> str:
        kept = self.autosave is not None and self.autosave.holds_a_fight
        return self.trouble or ("The fight is saved. 'gunfight resume' goes on with it." if kept else "")

    def sit(self, player: int, *, alone: bool) -> None:
        """A new selection, since the last player's cursor is a secret too. `alone`: the others look away."""
        self.player, self.is_seated = player, True
        self.selection = Selection(self.match.view(player), march=self._marches[player])
        self._onlookers = {player} if alone else self._onlookers | {player}
        self._note_what_is_news()
        self.look()

    def play(self, *commands: Command, faces: Mapping[int, int] | None = None) -> list[Event]:
        """What this player perceived. The selection is left as it was until `look`, so that it can be animated.

        Later commands are dropped if an earlier one turns out to rule them out, as a walk that is cut short can.
        """
        match, known = self.match, len(self.match.events(self.player))
        if self.briefing and not self.selection.is_placing:
            self._briefing_is_new = False
        seen = perceived_by(self.player, match.play(commands[0], faces))
        for command in commands[1:]:
            if not self.has_the_turn or refusal(match.view(self.player), command):
                break
            seen += perceived_by(self.player, match.play(command, faces))
        self._news_from = known
        self._catch_up_the_onlookers(seen)
        self.keep()
        return seen

    def _note_what_is_news(self) -> None:
        self._news_from = len(self.match.events(self.player)) - len(self.match.news(self.player))

    def _catch_up_the_onlookers(self, seen: list[Event]) -> None:
        """Everyone watches a duel's draw. After that, they watch until there is something to hide."""
        is_the_draw = any(isinstance(event, Drew) for event in seen)
        if is_the_draw:
            self._onlookers = set(self.match.humans)
        if is_the_draw or not self.match.has_secrets:
            self.match.catch_up(self._onlookers)
        if self.match.has_secrets:
            self._onlookers.clear()

    def follow(self, decision: Decision) -> list[Event]:
        """Like `play`, for a command of the AI's."""
        round_before = self.match.round
        if not self.match.humans:
            self._news_from = len(self.match.events(self.player))
        seen = perceived_by(self.player, self.match.follow(decision))
        # The AI would give the same commands again, so a save after each of hundreds would only slow it.
        if self.match.awaits_human or self.match.ending or self.match.round != round_before:
            self.keep()
        return seen

    def is_a_surprise(self, seen: list[Event]) -> bool:
        """Whether keys typed ahead were meant for a situation that is gone."""
        view = self.match.view(self.player)
        sighted = any(isinstance(event, Sighted) and view.is_enemy(event.fighter) for event in seen)
        return sighted or not self.has_the_turn or any(isinstance(event, RoundBegan) for event in seen)

    def undo(self) -> None:
        actor = self.match.undo()
        self.keep()
        self.look()
        self.selection.choose(actor)

    def look(self) -> None:
        """Catch up with the fight."""
        view = self.match.view(self.player)
        self.selection.update(view)
        self.lines = story(view, self.match.events(REFEREE if view.revealed else self.player))
        # Falls, routs and the trails of the others stay on the screen until the player's next command.
        events = self.match.events(self.player)
        falls = [event for event in events[self._news_from :] if isinstance(event, Dropped)]
        still_out = [fall for fall in falls if view.world.find(fall.fighter, Out)]
        self.alarms = alarms(view, [*still_out]) if self.match.humans else []
        self._traces = traces_of(events, self._news_from, lambda fighter: side_of(view.world, fighter) != self.player)
        self._scenery: tuple[object, Scenery] | None = None

    def keep(self) -> None:
        if self.autosave:
            self.autosave.keep(self.match)

    def next_overlay(self) -> None:
        self._overlay = (self._overlay + 1) % len(OVERLAYS)

    @property
    def scenery(self) -> Scenery:
        selection, overlay = self.selection, OVERLAYS[self._overlay]
        shows = selection.fighter, overlay, overlay and selection.fighter is not None and selection.mode
        if self._scenery is None or self._scenery[0] != shows:
            shading = overlay(selection) if overlay else None
            self._scenery = shows, Scenery(selection.view, selection.fighter, shading, self._traces)
        return self._scenery[1]
