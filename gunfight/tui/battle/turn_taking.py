"""The battle between the player's commands: animations, the AI's turns, and handing over the keyboard."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from textual import work

from gunfight.engine.components import Side
from gunfight.engine.events import Drew, Event, RoundBegan
from gunfight.match.lines import Tone
from gunfight.match.story import story
from gunfight.tui.battle.pages.hand_over import Curtain, Recap
from gunfight.tui.battle.seat import Seat
from gunfight.tui.battle.stage import Stage

T = TypeVar("T")
# Just the one, so that a thought that was called off never runs beside the next.
_AI_THREAD = ThreadPoolExecutor(1)


class TurnTaking(Stage):
    def __init__(self, seat: Seat) -> None:
        super().__init__(seat.desk.view.world.board)
        self.seat, self.message = seat, ""
        self.leaving: asyncio.Event | None = None
        """While there is one, a hot-seat player is having a last look at what they did."""

    def turn_opened(self) -> None:
        """The fight is at rest: a human has a choice to make, or it is over."""

    def say(self, message: str) -> None:
        self.message = message
        self.redraw()

    def consult(self, thought: Callable[[], T], then: Callable[[T], object]) -> None:
        """Ask the AI something without holding up the screen. Another key calls it off."""
        self.pace.begin(surprised=False)
        self._consult(thought, then)

    def unfold(self, seen: list[Event], *, last_look: bool = False) -> None:
        self.pace.begin(surprised=self.seat.is_a_surprise(seen) or not self.seat.is_seated)
        self._play_on(seen, last_look)

    def heeds(self, when: float) -> bool:
        """Any key skips an animation. It counts as well only if nothing has surprised the player."""
        if self.pace.busy and not self.pace.halted:
            self.pace.hurry.set()
            if self.pace.surprised:
                return False
            self.workers.cancel_node(self)
            self._settle()
        return not self.pace.was_typed_ahead(when)

    @work(exclusive=True)
    async def _consult(self, thought: Callable[[], T], then: Callable[[T], object]) -> None:
        answer = await self._off_screen(thought)
        self.pace.finish()
        then(answer)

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
            seen = await self._let_the_ai_play()
            if is_stale := bool(seen) and not match.has_secrets:
                await self._show(seen)
        if not match.ending and not (seat.has_the_turn and seat.is_seated):
            await self._hand_over()
        self._settle()
        self.turn_opened()

    async def _let_the_ai_play(self) -> list[Event]:
        """Only the thinking is done off the screen's thread, so no key ever meets a fight that is half changed."""
        decision = await self._off_screen(self.seat.match.next_thought())
        return self.seat.follow(decision)

    async def _off_screen(self, thought: Callable[[], T]) -> T:
        answer = await asyncio.wrap_future(_AI_THREAD.submit(thought))
        self._stop_if_left()
        return answer

    def _stop_if_left(self) -> None:
        """Textual cancels a closed screen's workers a little late. Until then they could play on, or open a page."""
        if self not in self.app.screen_stack:
            raise asyncio.CancelledError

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
                await self._let_the_ai_play()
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
        focus = await self.show_frames(seat.scenery, seat.match.view(seat.player), seen)
        self._stop_if_left()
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
