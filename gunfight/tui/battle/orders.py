"""The questions that can stand between choosing a command and playing it."""

from collections.abc import Mapping
from functools import partial

from gunfight.data.names import spoken
from gunfight.engine.attack.flow import RuleMistake
from gunfight.engine.queries.forecast import Forecast, forecast
from gunfight.engine.queries.legality import duel_picks
from gunfight.engine.ruleset.offers import Action
from gunfight.engine.state.commands import REAL_RISK, ActionKind, Attack, Command, Draw, EndTurn
from gunfight.engine.state.events import REFEREE
from gunfight.match.dice_by_hand import HandRolled
from gunfight.match.log.wording import risk
from gunfight.tui.battle.field_screen import FieldScreen
from gunfight.tui.battle.pages.dice import DicePage
from gunfight.tui.battle.pages.duel import duel_page
from gunfight.tui.battle.selection import Choice
from gunfight.tui.battle.turn_taking import TurnTaking
from gunfight.tui.parts.questions import Confirm, Pick


class Orders:
    def __init__(self, screen: FieldScreen, turns: TurnTaking) -> None:
        self._screen, self._turns, self._client = screen, turns, turns.client
        self.by_hand = False
        """Whether a referee is giving the dice."""

    def give(self, choice: Choice) -> None:
        match choice:
            case None:
                pass
            case list():
                self._ask_which(choice)
            case tuple():
                self._give_in_turn(choice)
            case _:
                self._give_with_care(choice)

    def take_action(self, name: str) -> None:
        self._screen.attempt(lambda: self.give(self._client.selection.named_action(name)))

    def _give_with_care(self, command: Command) -> None:
        seen = forecast(self._client.selection.view, command) if isinstance(command, Attack) else None
        if not seen or not (seen.endangers(REAL_RISK) or _pins_a_friend(seen)):
            self._roll(command)
            return
        name = self._client.scenery.tokens.name
        risks = [f"{name(friend)}: {risk(odds)}" for friend, odds in seen.friends_at_risk.items()]
        question = Confirm("That puts a friend or a civilian at risk", risks, "fire anyway", "hold fire")
        self._screen.app.push_screen(question, lambda yes: self._roll(command) if yes else None)

    def _give_in_turn(self, commands: tuple[Command, ...]) -> None:
        """A referee who types the dice gives them one at a time."""
        if self.by_hand and not all(isinstance(command, EndTurn) for command in commands):
            self._roll(commands[0])
        else:
            self._turns.play(*commands, last_look=not isinstance(commands[-1], EndTurn))

    def _ask_which(self, actions: list[Action]) -> None:
        options = [(spoken(action.name), _about(action)) for action in actions]
        Pick("Which?", options).ask(self._screen.app, lambda index: self.take_action(actions[index].name))

    def ask_for_the_draw(self) -> None:
        draws = [Draw(self._client.selection.actor, pick) for pick in duel_picks(self._client.selection.view.rules)]
        duel_page(self._client.selection).ask(self._screen.app, lambda index: self._roll(draws[index]))

    def _roll(self, command: Command) -> None:
        match = self._client.match
        try:
            rolled = HandRolled(match.saved.fight, command) if self.by_hand else None
        except RuleMistake as mistake:
            self._turns.halt_at(mistake)
            return
        if rolled and not rolled.finished:
            DicePage(match.view(REFEREE), rolled).ask(self._screen.app, partial(self._play, command))
        else:
            self._play(command, {})

    def _play(self, command: Command, faces: Mapping[int, int]) -> None:
        self._turns.play(command, faces=faces, last_look=not isinstance(command, EndTurn | Draw))


def _about(action: Action) -> str:
    if action.kind is ActionKind.RUN:
        straight = ", straight on and with a lowered guard" if action.straight else ""
        return f"Up to {action.after.turn.inches / 12:g} ft{straight}."
    return spoken(action.deed).capitalize() + "."


def _pins_a_friend(attack: Forecast) -> bool:
    """Such a pin costs a turn, even where cover keeps the friend from harm."""
    costs_a_turn = attack.view.rules.shared.suppression.takes_action
    return costs_a_turn and any(100 * odds.pin > REAL_RISK for odds in attack.friends_at_risk.values())
