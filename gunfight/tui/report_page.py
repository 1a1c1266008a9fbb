"""The end-of-fight report."""

from gunfight.engine.components import Conditions, Identity, Out, Side
from gunfight.engine.events import REFEREE
from gunfight.engine.fighters import health_left
from gunfight.match.match import Match
from gunfight.match.story import verdict
from gunfight.match.tally import tallies
from gunfight.match.wording import counted, spoken
from gunfight.tui.pages import Page
from gunfight.tui.text import Row, Span, fitted, row, wrapped
from gunfight.tui.tokens import Tokens

_COLUMNS = "bullets", "hits", "damage", "dropped", "friendly", "taken"


class ReportPage(Page[str]):
    """It answers with the key that closed it."""

    def __init__(self, match: Match, player: int) -> None:
        assert match.ending is not None
        self._match, self._ending, self._view = match, match.ending, match.view(player)
        won = "You win" if self._ending.winner == player else "You lose"
        title = "A draw" if self._ending.winner is None else "The fight is over" if player == REFEREE else won
        super().__init__(title, {"escape": ("Esc", "see the field"), "L": ("L", "log"), "q": ("q", "quit")})

    def press(self, key: str) -> None:
        self.dismiss(key)

    def body(self, width: int, height: int) -> list[Row]:
        view, world, saved = self._view, self._view.world, self._match.saved
        counts, tokens = tallies(world, self._match.events()), Tokens(view)
        rows = wrapped(verdict(view, self._ending.winner, self._ending.cause), width, "key")
        length = counted(world.clock.round, "round")
        facts = f"{saved.title} under {view.rules.name}, seed {saved.seed}: {length}."
        rows += wrapped(facts, width, "quiet")
        name_width = max(4, width - 12 - sum(len(column) + 2 for column in _COLUMNS))
        for side, about in world.all(Side):
            members = [(fighter, who.name) for fighter, who in world.all(Identity) if who.side == side]
            heading = Span(fitted(about.name, name_width + 12), f"bold {tokens.role(members[0][0])}")
            rows += [row(), [heading, Span("".join(f"  {column}" for column in _COLUMNS), "quiet")]]
            for fighter, name in members:
                out, tally = world.find(fighter, Out), counts[fighter]
                state = out.how if out else f"{health_left(view.rules, world, fighter)} hp"
                figures = tally.bullets, tally.hits, tally.dealt, tally.dropped, tally.friendly, tally.taken
                cells = (
                    f"{figure or '·':>{len(column) + 2}}" for figure, column in zip(figures, _COLUMNS, strict=True)
                )
                rows.append(
                    [
                        Span(fitted(name, name_width)),
                        Span(f" {state:11}", "bad" if out else "good"),
                        Span("".join(cells)),
                    ]
                )
                conditions = world.find(fighter, Conditions) or Conditions(())
                if lasting := [spoken(c.name) for c in conditions.held if c.turns is None]:
                    rows += wrapped(", ".join(dict.fromkeys(lasting)), width, "warn", indent="  ")
        return rows
