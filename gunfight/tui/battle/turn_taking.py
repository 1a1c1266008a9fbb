"""The battle between the player's commands: animations, the AI's turns, and handing over the keyboard.

Its two pages are imported when they open, so that the first frame does not wait for them.
"""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar, cast

from rich.text import Text
from textual.worker import WorkType

from gunfight.data.errors import Mistake
from gunfight.engine.attack.flow import RuleMistake
from gunfight.engine.state.commands import Command, Illegal
from gunfight.engine.state.components import Side
from gunfight.engine.state.events import Drew, Event, RoundBegan
from gunfight.match.log.lines import Line, Tone
from gunfight.match.log.story import story
from gunfight.match.rule_reload import reload_rules
from gunfight.tui.battle.client import Client
from gunfight.tui.battle.field_screen import FieldScreen

T = TypeVar("T")
# Just the one, so that a thought that was called off never runs beside the next.
_AI_THREAD = ThreadPoolExecutor(1)


class TurnTaking:
    def __init__(self, screen: FieldScreen, client: Client, at_rest: Callable[[], None]) -> None:
        """`at_rest` is called whenever a human has a choice to make, or the fight is over."""
        self._screen, self._pace, self.client, self._at_rest = screen, screen.pace, client, at_rest
        self.leaving: asyncio.Event | None = None
        """While there is one, a hot-seat player is having a last look at what they did."""

    def consult(self, thought: Callable[[], T], then: Callable[[T], object]) -> None:
        """Ask the AI something without holding up the screen. Another key calls it off."""
        self._pace.begin(surprised=False)
        self._start(partial(self._consult, thought, then))

    def play(self, *commands: Command, faces: Mapping[int, int] | None = None, last_look: bool = False) -> None:
        try:
            seen = self.client.play(*commands, faces=faces)
        except RuleMistake as mistake:
            self.halt_at(mistake)
        else:
            self.unfold(seen, last_look=last_look)

    def unfold(self, seen: list[Event], *, last_look: bool = False) -> None:
        self._pace.begin(surprised=self.client.is_a_surprise(seen) or not self.client.is_seated)
        self._start(partial(self._play_on, seen, last_look))

    def carry_on(self) -> None:
        """The fight has been changed from outside its rules."""
        self.client.keep()
        if not self._pace.busy:
            self.unfold([])

    def heeds(self, when: float) -> bool:
        """Any key skips an animation. It counts as well only if nothing has surprised the player."""
        if self._pace.busy and not self._pace.halted:
            self._pace.hurry.set()
            if self._pace.surprised:
                return False
            self._screen.workers.cancel_node(self._screen)
            self._settle()
        return not self._pace.was_typed_ahead(when)

    def _start(self, work: Callable[[], Coroutine[None, None, None]]) -> None:
        """In place of whatever was running."""
        self._screen.run_worker(cast(WorkType[None], work), exclusive=True)

    async def _consult(self, thought: Callable[[], T], then: Callable[[T], object]) -> None:
        try:
            answer = await self._off_screen(thought)
        except RuleMistake as mistake:
            self.halt_at(mistake)
            return
        self._pace.finish()
        then(answer)

    async def _play_on(self, seen: list[Event], last_look: bool) -> None:
        try:
            await self._play_until_a_choice(seen, last_look)
        except RuleMistake as mistake:
            self.halt_at(mistake)

    def halt_at(self, mistake: RuleMistake) -> None:
        """The fight is as it was before the command that came to the mistake, and goes on once that is mended."""
        self.client.keep()
        if self.client.is_seated:
            self._screen.message = self._screen.explain(mistake)
            self._settle()
        else:
            # Behind a curtain, nothing may be shown.
            self._screen.app.exit(
                return_code=2, message=Text(f"{mistake}\nMend the house rules, then run 'gunfight resume'.")
            )

    async def _play_until_a_choice(self, seen: list[Event], last_look: bool) -> None:
        client, match = self.client, self.client.match
        await self._show(seen)
        if last_look and not client.has_the_turn and match.has_secrets:
            await self._wait_to_leave()
        is_stale = True
        while not match.ending and not match.awaits_human and not match.has_secrets:
            if is_stale:
                client.look()
                self._screen.redraw()
            await self._pace.unpaused()
            if not match.humans:
                self._pace.hurry.clear()
            seen = await self._let_the_ai_play()
            if is_stale := bool(seen) and not match.has_secrets:
                await self._show(seen)
        if not match.ending and not (client.has_the_turn and client.is_seated):
            await self._hand_over()
        self._settle()
        self._at_rest()

    async def _let_the_ai_play(self) -> list[Event]:
        """Only the thinking is done off the screen's thread, so no key ever meets a fight that is half changed."""
        decision = await self._off_screen(self.client.match.next_thought())
        return self.client.follow(decision)

    async def _let_the_ai_play_unseen(self) -> None:
        """No key works behind a curtain, so a rule that is at fault is read again, in case it was mended."""
        try:
            await self._let_the_ai_play()
        except RuleMistake as mistake:
            try:
                reload_rules(self.client.match)
            except (Mistake, Illegal):
                raise mistake from None

    async def _off_screen(self, thought: Callable[[], T]) -> T:
        answer = await asyncio.wrap_future(_AI_THREAD.submit(thought))
        self._stop_if_left()
        return answer

    def _stop_if_left(self) -> None:
        """Textual cancels a closed screen's workers a little late. Until then they could play on, or open a page."""
        if self._screen not in self._screen.app.screen_stack:
            raise asyncio.CancelledError

    async def _wait_to_leave(self) -> None:
        self.leaving = asyncio.Event()
        self.client.look()
        self._screen.redraw()
        await self.leaving.wait()
        self.leaving = None

    async def _hand_over(self) -> None:
        client, match = self.client, self.client.match
        client.is_seated = False
        if hidden := match.has_secrets:
            await self._play_on_behind_a_curtain()
        client.sit(match.acting, alone=hidden)
        selection, news = client.selection, story(client.selection.view, match.news(match.acting))
        # After a curtain, it is worth saying even that nothing was seen.
        has_news = any(line.tone is not Tone.HEADING for line in news) or (hidden and match.round > 1)
        is_opening = selection.is_duel or selection.is_placing
        if has_news and selection.view.world.setup.fog and not match.ending and not is_opening:
            await self._recap(f"{self._acting_side}: since your last turn", news)

    async def _play_on_behind_a_curtain(self) -> None:
        """Until the next player lifts it, or the fight is over."""
        from gunfight.tui.battle.pages.hand_over import Curtain

        match, lifted, curtain = self.client.match, asyncio.Event(), Curtain()
        await self._screen.app.push_screen(curtain, lambda _: lifted.set())
        self._screen.redraw()
        while not match.ending and not match.awaits_human:
            await self._let_the_ai_play_unseen()
        if match.ending:
            curtain.dismiss()
        else:
            curtain.hand_to(self._acting_side)
        await lifted.wait()

    async def _recap(self, title: str, lines: list[Line]) -> None:
        from gunfight.tui.battle.pages.hand_over import Recap

        self._screen.redraw()
        await self._screen.app.push_screen_wait(Recap(title, lines))

    @property
    def _acting_side(self) -> str:
        match = self.client.match
        return match.view(match.acting).world.get(match.acting, Side).name

    async def _show(self, seen: list[Event]) -> None:
        client = self.client
        focus = await self._screen.show_frames(client.scenery, client.match.view(client.player), seen)
        self._stop_if_left()
        if focus and not client.has_the_turn:
            client.selection.point_at(focus)
        if client.match.humans and any(isinstance(event, Drew) for event in seen):
            # The log is too short to hold a whole draw.
            client.look()
            shots: list[Event] = [event for event in seen if not isinstance(event, RoundBegan)]
            await self._recap("Draw!", story(client.selection.view, shots))

    def _settle(self) -> None:
        self._pace.finish()
        self.client.look()
        self._screen.redraw()
