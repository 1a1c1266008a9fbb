"""The battle between the player's commands: animations, the AI's turns, and handing over the keyboard."""

import asyncio

from textual import work

from gunfight.engine.components import Side
from gunfight.engine.events import Drew, Event, RoundBegan
from gunfight.match.lines import Tone
from gunfight.match.story import story
from gunfight.tui.battle.hand_over import Curtain, Recap
from gunfight.tui.battle.seat import Seat
from gunfight.tui.battle.stage import Stage


class TurnTaking(Stage):
    def __init__(self, seat: Seat) -> None:
        super().__init__(seat.desk.view.world.board)
        self.seat = seat
        self.leaving: asyncio.Event | None = None
        """While there is one, a hot-seat player is having a last look at what they did."""

    def turn_opened(self) -> None:
        """The fight is at rest: a human has a choice to make, or it is over."""

    def unfold(self, seen: list[Event], *, last_look: bool = False) -> None:
        self.pace.begin(surprised=self.seat.is_a_surprise(seen) or not self.seat.is_seated)
        self._play_on(seen, last_look)

    def heeds(self, when: float) -> bool:
        """Any key skips an animation. It counts as well only if nothing has surprised the player."""
        if self.pace.busy and not self.pace.paused:
            self.pace.hurry.set()
            if self.pace.surprised:
                return False
            self.workers.cancel_node(self)
            self._settle()
        return not self.pace.was_typed_ahead(when)

    @work(exclusive=True)
    async def _play_on(self, seen: list[Event], last_look: bool) -> None:
        seat, match = self.seat, self.seat.match
        await self._show(seen)
        if last_look and not seat.has_the_turn and match.has_secrets:
            await self._wait_to_leave()
        is_stale = True
        while not match.ending and not match.awaits_human and not match.has_secrets:
            if is_stale:
                seat.look()
                self.redraw()
            await self.pace.unpaused()
            if not match.humans:
                self.pace.hurry.clear()
            seen = seat.play(await asyncio.to_thread(match.think))
            if is_stale := bool(seen) and not match.has_secrets:
                await self._show(seen)
        if not match.ending and not (seat.has_the_turn and seat.is_seated):
            await self._hand_over()
        self._settle()
        self.turn_opened()

    async def _wait_to_leave(self) -> None:
        self.leaving = asyncio.Event()
        self.seat.look()
        self.redraw()
        await self.leaving.wait()
        self.leaving = None

    async def _hand_over(self) -> None:
        seat, match = self.seat, self.seat.match
        seat.is_seated, lifted, curtain = False, asyncio.Event(), Curtain()
        if hidden := match.has_secrets:
            await self.app.push_screen(curtain, lambda _: lifted.set())
            self.redraw()
            while not match.ending and not match.awaits_human:
                seat.play(await asyncio.to_thread(match.think))
        name = match.view(match.acting).world.get(match.acting, Side).name
        if hidden:
            if match.ending:
                curtain.dismiss()
            else:
                curtain.hand_to(name)
            await lifted.wait()
        seat.sit(match.acting)
        news = story(seat.desk.view, match.news(match.acting))
        is_first = match.acting not in match.saved.caught_up and all(line.tone is Tone.HEADING for line in news)
        if not match.ending and not seat.desk.is_duel and seat.desk.view.world.terms.fog and not is_first:
            self.redraw()
            await self.app.push_screen_wait(Recap(f"{name}: since your last turn", news))

    async def _show(self, seen: list[Event]) -> None:
        seat = self.seat
        focus = await self.show_frames(seat.desk.view, seat.match.view(seat.player), seen)
        if focus and not seat.has_the_turn:
            seat.desk.point_at(focus)
        if seat.match.humans and any(isinstance(event, Drew) for event in seen):
            # The log is too short to hold a whole draw.
            seat.look()
            self.redraw()
            shots: list[Event] = [event for event in seen if not isinstance(event, RoundBegan)]
            await self.app.push_screen_wait(Recap("Draw!", story(seat.desk.view, shots)))

    def _settle(self) -> None:
        self.pace.finish()
        self.seat.look()
        self.redraw()
