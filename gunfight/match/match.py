"""A fight with its players: the one loop that the screens and the lab both drive."""

from collections.abc import Sequence
from dataclasses import replace

from gunfight.ai import levels
from gunfight.ai.player import Memory, Mind
from gunfight.data.errors import Mistake
from gunfight.dice.source import SeededDice
from gunfight.engine import referee
from gunfight.engine.commands import Command, Illegal
from gunfight.engine.components import Control, Side
from gunfight.engine.events import REFEREE, Attacked, Entry, Event, FoundFallen, Sighted, told_to
from gunfight.engine.muster import open_fight
from gunfight.engine.view import View, revealed_view
from gunfight.engine.world import Ending, Id, World
from gunfight.files.deployment import Deployment
from gunfight.files.saves import Saved


class Match:
    def __init__(self, saved: Saved) -> None:
        self.saved = saved
        self._fight = saved.fight
        self._minds = {side: Mind(memory, saved.seed, side) for side, memory in saved.memories.items()}
        self._undo: list[tuple[World, int, Id]] = []

    @classmethod
    def start(
        cls,
        deployment: Deployment,
        seed: int,
        ai: Sequence[str] = (levels.DEFAULT_LEVEL,),
        *,
        watch: bool = False,
    ) -> "Match":
        """`ai` gives levels to the AI's sides in order, and the last serves for the rest.

        With `watch`, the AI plays the humans' sides too.
        """
        muster = deployment.muster
        if watch:
            squads = [
                replace(squad, side=replace(squad.side, control=Control.AI))
                if squad.side.control is Control.HUMAN
                else squad
                for squad in muster.squads
            ]
            muster = replace(muster, squads=tuple(squads))
        sides = [side for side, squad in enumerate(muster.squads) if squad.side.control is Control.AI]
        if len(ai) > max(1, len(sides)):
            raise Mistake(f"--ai gives {len(ai)} levels, but the AI plays {len(sides)} of this fight's sides")
        memories = {side: Memory(ai[min(place, len(ai) - 1)]) for place, side in enumerate(sides)}
        fight = open_fight(muster, SeededDice(seed))
        return cls(Saved(deployment.title, deployment.briefing, seed, deployment.spec, fight, memories))

    @property
    def ending(self) -> Ending | None:
        return self._fight.world.clock.ending

    @property
    def acting(self) -> Id:
        return self._fight.world.clock.side

    @property
    def awaits_human(self) -> bool:
        return not self.ending and self.acting not in self._minds

    @property
    def humans(self) -> list[Id]:
        return [side for side, about in self._fight.world.all(Side) if about.control is Control.HUMAN]

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    def view(self, side: Id) -> View:
        """Once the fight is over, nothing is hidden."""
        fight = self._fight
        return revealed_view(fight.rules, fight.world, side) if self.ending else fight.view(side)

    def events(self, side: Id = REFEREE) -> list[Event]:
        return told_to(side, self._fight.log)

    def play(self, command: Command) -> list[Entry]:
        """Raises `Illegal` for a command that cannot be carried out."""
        fight, side = self._fight, self.acting
        before, drawn = (fight.world.copy(), len(fight.log), command.actor), fight.dice.drawn
        entries = referee.play(fight, command)
        # Blind fire counts even when it rolls nothing, or undo would tell whether someone was there.
        learned = any(isinstance(event, Sighted | FoundFallen | Attacked) for event in told_to(side, entries))
        same_turn = self.awaits_human and self.acting == side and before[0].clock.round == fight.world.clock.round
        if same_turn and not learned and fight.dice.drawn == drawn:
            self._undo.append(before)
        else:
            self._undo.clear()
        return entries

    def think(self) -> Command:
        """The AI's next command, for the side that is to act."""
        return levels.choose(self.view(self.acting), self._minds[self.acting])

    def play_out(self) -> None:
        """Let the AI play until a human is to act, or the fight is over."""
        while not self.ending and not self.awaits_human:
            referee.play(self._fight, self.think())

    def undo(self) -> Id:
        """Take back the last command, and say whose it was."""
        if not self._undo:
            raise Illegal("Nothing to undo: a roll, a sighting or the enemy's turn cannot be taken back.")
        self._fight.world, length, actor = self._undo.pop()
        del self._fight.log[length:]
        return actor
