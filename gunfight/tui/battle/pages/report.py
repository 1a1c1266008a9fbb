"""The after-action report."""

from gunfight.data.names import counted, spoken
from gunfight.engine.queries.fighters import conditions_of, fighting_sides, health_left
from gunfight.engine.queries.goals import civilians_hurt
from gunfight.engine.state.components import Arms, Identity, Out, Side
from gunfight.engine.state.events import REFEREE
from gunfight.engine.state.world import Id
from gunfight.match.log.status import verdict
from gunfight.match.match import Match
from gunfight.match.rematch import score
from gunfight.match.tally import tallies
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.parts.page import Page
from gunfight.tui.parts.text import Row, Span, fitted, row, wrapped

_COLUMNS = "bullets", "hits", "luck", "damage", "friendly", "taken"
_STATE_WIDTH = 13


class ReportPage(Page[str]):
    """It answers with the key that closed it."""

    def __init__(self, match: Match, player: int) -> None:
        assert match.ending is not None
        self._match, self._ending, self._view = match, match.ending, match.view(player)
        self._counts, self._series = tallies(self._view.rules.book, self._view.world, match.events()), score(match)
        won = "You win" if self._ending.winner == player else "You lose"
        title = "A draw" if self._ending.winner is None else "The fight is over" if player == REFEREE else won
        goes_on = self._series is not None and max(self._series.wins) < self._series.wins_needed
        again = {"r": ("r", "rematch"), "s": ("s", "swap"), "o": ("o", "other rules")}
        keys = {"r": ("r", "next bout")} if goes_on else again
        keys |= {"p": ("p", "replay"), "m": ("m", "menu"), "escape": ("Esc", "field"), "L": ("", "")}
        super().__init__(title, keys)

    def press(self, key: str) -> None:
        self.dismiss(key)

    def body(self, width: int, height: int) -> list[Row]:
        view, world, saved = self._view, self._view.world, self._match.saved
        rows = wrapped(verdict(view, self._ending.winner, self._ending.cause), width, "key")
        if series := self._series:
            standing = ", ".join(f"{world.get(s, Side).name} {series.wins[s]}" for s in fighting_sides(world))
            over = (
                "The match is decided" if max(series.wins) >= series.wins_needed else f"First to {series.wins_needed}"
            )
            rows += wrapped(f"{over}: {standing}.", width, "bold bright")
        length = counted(world.clock.round, "round")
        rows += wrapped(f"{saved.title} under {view.rules.name}, seed {saved.seed}: {length}.", width, "quiet")
        for side, _ in world.all(Side):
            rows += [row(), *self._side(side, width)]
        rows += wrapped("Luck is hits less the hits that the odds promised.", width, "quiet")
        rows += [row(), row("Who hit whom, for how much", "bold quiet")]
        for fighter, who in world.all(Identity):
            hit = [
                f"{world.get(victim, Identity).name} {sum_}" for victim, sum_ in self._counts[fighter].victims.items()
            ]
            rows += wrapped(f"{who.name}: {', '.join(hit)}", width, hang="  ") if hit else []
        return rows

    def _side(self, side: Id, width: int) -> list[Row]:
        view, world = self._view, self._view.world
        members = [(fighter, who.name) for fighter, who in world.all(Identity) if who.side == side]
        name_width = max(4, width - _STATE_WIDTH - sum(len(column) + 2 for column in _COLUMNS))
        heading = fitted(world.get(side, Side).name, name_width + _STATE_WIDTH)
        role = Tokens(view).role(members[0][0]) if members else "quiet"
        rows = [[Span(heading, f"bold {role}"), Span("".join(f"  {column}" for column in _COLUMNS), "quiet")]]
        for fighter, name in members:
            out, tally = world.find(fighter, Out), self._counts[fighter]
            state = out.how if out else f"{max(0, health_left(view.rules, world, fighter))} hp"
            luck = f"{tally.hits - tally.expected:+.1f}" if tally.expected else 0
            figures = tally.bullets, tally.hits, luck, tally.dealt, tally.friendly, tally.taken
            cells = (f"{figure or '·':>{len(column) + 2}}" for figure, column in zip(figures, _COLUMNS, strict=True))
            ink = "bad" if out and out.how != "escaped" else "good"
            rows.append(
                [Span(fitted(name, name_width)), Span(fitted(f" {state}", _STATE_WIDTH), ink), Span("".join(cells))]
            )
            held = conditions_of(world, fighter)
            lasting = dict.fromkeys(spoken(c.name) for c in held if c.turns is None and not c.chosen)
            lasting |= {
                f"{spoken(gun.name)} {gun.fault}": None for gun in world.get(fighter, Arms).weapons if gun.fault
            }
            rows += wrapped(", ".join(lasting), width, "warn", indent="  ")
        if hurt := civilians_hurt(world, side):
            rows += wrapped(f"{counted(len(hurt), 'civilian')} hurt", width, "bad", indent="  ")
        return rows
