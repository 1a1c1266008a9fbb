"""What the referee can do from the battle screen. Most of it is done to whoever is under the cursor."""

from collections.abc import Callable, Sequence
from functools import partial

from gunfight.data.errors import Mistake
from gunfight.data.names import slug, unknown
from gunfight.engine import rulings
from gunfight.engine.fight import Fight
from gunfight.engine.lineup import Recruit
from gunfight.engine.queries.fighters import fighter_at
from gunfight.engine.ruleset.offers import Loadout, Profile
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.components import Arms, Identity, Out, Position, Side
from gunfight.engine.state.world import Id
from gunfight.files.content.deployment import arms_for
from gunfight.files.content.skirmish import USUAL_LEVEL
from gunfight.match.log.status import round_title
from gunfight.match.replay import Replay
from gunfight.tui.battle.field_screen import FieldScreen
from gunfight.tui.battle.orders import Orders
from gunfight.tui.battle.turn_taking import TurnTaking
from gunfight.tui.parts.questions import Ask, Pick

Deed = Callable[[], object]


class RefereeTools:
    def __init__(self, screen: FieldScreen, turns: TurnTaking, orders: Orders) -> None:
        self._screen, self._turns, self._client, self._orders = screen, turns, turns.client, orders
        self.carried: Id | None = None

    @property
    def advice(self) -> str:
        keys, dice = self._screen.keys, "yours" if self._orders.by_hand else "automatic"
        if self.carried is not None:
            return f"Move the cursor, and press {keys['go']} to put them down there. {keys['back']} leaves them be."
        return f"Referee: {keys['referee']} for your tools, {keys['undo']} steps back. Dice are {dice}."

    def open(self) -> None:
        dice = "Let the game roll" if self._orders.by_hand else "Roll by hand: type, force or step through dice"
        self._pick(
            "The referee",
            [
                (dice, self._switch_dice),
                (
                    "Give the turn to the fighter under the cursor",
                    lambda: self._rule(rulings.give_turn, self._pointed()),
                ),
                ("Move them", self._pick_up),
                ("Heal them, or raise the fallen", lambda: self._rule(rulings.heal, self._pointed(fallen=True))),
                ("Re-arm them", self._ask_to_rearm),
                ("Add a fighter at the cursor", self._ask_to_add),
                ("Let the AI give the next command", self._ask_the_ai),
                ("Rewind to the start of a round", self._ask_to_rewind),
            ],
        )

    def put_down(self) -> None:
        self._rule(rulings.move, self.carried, self._client.selection.cursor)
        self.carried = None

    def step_back(self) -> None:
        match = self._client.match
        if not match.saved.moments[1:]:
            raise Illegal("This is the start of the fight.")
        self._rewind(len(match.saved.moments) - 2)

    @property
    def _fight(self) -> Fight:
        return self._client.match.saved.fight

    def _pick(self, title: str, deeds: Sequence[tuple[str, Deed]]) -> None:
        page = Pick(title, [(name, "") for name, _ in deeds])
        page.ask(self._screen.app, lambda index: self._screen.attempt(deeds[index][1]))

    def _rule(self, ruling: Callable[..., None], *about: object) -> None:
        self._client.match.rule(lambda fight: ruling(fight, *about))
        self._turns.carry_on()

    def _rewind(self, moment: int) -> None:
        self._client.match.rewind(moment)
        self._turns.carry_on()

    def _pointed(self, *, fallen: bool = False) -> Id:
        world, cell = self._fight.world, self._client.selection.cursor
        lying = (fighter for fighter, out in world.all(Out) if fallen and out.cell == cell)
        if (fighter := fighter_at(world, cell) or next(lying, None)) is None:
            raise Illegal("Put the cursor on a fighter first.")
        return fighter

    def _switch_dice(self) -> None:
        self._orders.by_hand = not self._orders.by_hand

    def _pick_up(self) -> None:
        self.carried = self._pointed()

    def _ask_the_ai(self) -> None:
        if self._client.match.ending:
            raise Illegal("The fight is over.")
        self._turns.consult(
            self._client.match.next_thought(),
            lambda decision: self._screen.attempt(partial(self._orders.give, decision.command)),
        )

    def _ask_for_arms(self, usual: str, sheet: object, then: Callable[[Arms], None]) -> None:
        rules = self._fight.rules

        def arm(written: str) -> None:
            names = [slug(name) for name in written.split(",") if name.strip()]
            if stray := next((name for name in names if name not in rules.stand_ins), None):
                raise Mistake(unknown("weapon", stray, rules.stand_ins))
            then(arms_for(rules, sheet, [rules.weapon(Loadout(name), sheet) for name in names]))

        page = Ask("Carrying what?", usual, f"With commas between: {', '.join(rules.stand_ins)}.")
        page.ask(self._screen.app, lambda text: self._screen.attempt(partial(arm, text)))

    def _ask_to_rearm(self) -> None:
        fighter, world = self._pointed(), self._fight.world
        carried = ", ".join(weapon.name for weapon in world.get(fighter, Arms).weapons[:-1])
        sheet: object = world.get(fighter, self._fight.rules.sheet_type)
        self._ask_for_arms(carried, sheet, partial(self._rule, rulings.rearm, fighter))

    def _ask_to_add(self) -> None:
        world, place = self._fight.world, Position(self._client.selection.cursor)
        sheet = self._fight.rules.sheet(Profile(level=USUAL_LEVEL), "", "")

        def add(side: Id, arms: Arms) -> None:
            number = 1 + sum(who.side == side for _, who in world.all(Identity))
            self._rule(rulings.add, side, Recruit(f"{world.get(side, Side).name} {number}", place, sheet, arms))

        sides = [(s.name, partial(self._ask_for_arms, "pistol", sheet, partial(add, n))) for n, s in world.all(Side)]
        self._pick("On which side?", sides)

    def _ask_to_rewind(self) -> None:
        match, starts = self._client.match, dict[int, int]()
        for moment, world in enumerate(Replay(match.saved).worlds):
            starts.setdefault(world.clock.round, moment)
        rounds = reversed(starts.items())
        self._pick(
            "Rewind to",
            [(round_title(self._client.selection.view, n).capitalize(), partial(self._rewind, at)) for n, at in rounds],
        )
