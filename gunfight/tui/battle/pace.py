"""The screen's sense of time: animations that any key hurries, pausing, and keys that came too soon."""

import asyncio
from contextlib import suppress

from textual.message import Message

REFLEX_SECONDS = 0.25
"""Keys pressed this soon after a surprise were meant for what came before it."""


def _now() -> float:
    """By the clock that stamps keys and clicks. Which clock that is depends on the system."""
    return Message().time


class Pace:
    def __init__(self) -> None:
        self.busy = False
        """Whether an animation or the AI is still running."""
        self.halted = False
        """Whether a pause has taken hold. Until it has, the AI may still be changing the fight."""
        self.surprised = False
        self.hurry, self._running = asyncio.Event(), asyncio.Event()
        self._running.set()
        self._deaf_until = 0.0

    @property
    def paused(self) -> bool:
        return not self._running.is_set()

    def begin(self, *, surprised: bool) -> None:
        self.busy, self.halted, self.surprised = True, False, surprised
        self.hurry.clear()

    def finish(self) -> None:
        if self.surprised:
            self._deaf_until = _now() + REFLEX_SECONDS
        self.busy = self.surprised = self.halted = False

    def was_typed_ahead(self, when: float) -> bool:
        return when < self._deaf_until

    def toggle_pause(self) -> None:
        if self.paused:
            self._running.set()
        else:
            self._running.clear()

    async def unpaused(self) -> None:
        self.halted = self.paused
        await self._running.wait()
        self.halted = False

    async def linger(self, seconds: float) -> None:
        # Not `wait_for`: under Python 3.11 it swallows a cancellation that comes together with the hurry.
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.hurry.wait()
