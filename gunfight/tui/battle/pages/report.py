"""The after-action report."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup

from gunfight.data.names import counted, spoken
from gunfight.engine.queries.fighters import conditions_of, fighting_sides, health_left
from gunfight.engine.queries.goals import civilians_hurt, escaped
from gunfight.engine.state.components import ESCAPED, Arms, Identity, Out, Position, Side
from gunfight.engine.state.events import REFEREE
from gunfight.engine.state.world import Id
from gunfight.grid.terrain import Cell
from gunfight.match.log.status import verdict
from gunfight.match.match import Match
from gunfight.match.rematch import score
from gunfight.match.tally import Tally, tallies, total_of
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.parts.dialog import Dialog
from gunfight.tui.parts.lettering import in_big_letters
from gunfight.tui.parts.map_preview import map_preview
from gunfight.tui.parts.preview import Preview
from gunfight.tui.parts.shell import shell_of
from gunfight.tui.parts.table import Table
from gunfight.tui.parts.text import Row, Span, clipped, fitted, gauge, row, width_of, wrapped
from gunfight.tui.parts.widgets import Flow, Label, Scroller

_FIGURES = "bullets", "hits", " luck", "damage", "friendly", "taken"
_LUCK = "Luck is the attack rolls that hit, less those that the odds promised."


class ReportPage(Dialog[str]):
    """It answers with the usual key for what was chosen."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "again", "rematch", id="report.again"),
        Binding("r", "next_bout", "next bout", id="report.again"),
        Binding("s", "change('s')", "swap", id="report.swap"),
        Binding("o", "change('o')", "other rules", id="report.rules"),
        Binding("p", "answer('p')", "replay", id="report.replay"),
        Binding("L", "answer('L')", "log", id="report.log"),
        Binding("m", "answer('m')", "menu", id="report.menu"),
        Binding("escape", "answer('escape')", "field", id="menu.back"),
    ]

    def __init__(self, match: Match, player: int) -> None:
        assert match.ending is not None
        self._match, self._ending, self._view = match, match.ending, match.view(player)
        self._counts, self._series = tallies(self._view.rules.book, self._view.world, match.events()), score(match)
        if self._ending.winner is None:
            title, self._banner = "A draw", ("draw", "key")
        elif player == REFEREE:
            title, self._banner = "The fight is over", ("the end", "key")
        elif self._ending.winner == player:
            title, self._banner = "You win", ("victory", "good")
        else:
            title, self._banner = "You lose", ("defeat", "bad")
        super().__init__(title)
        self._verdict, self._fighters, self._victims, self._lasting = Label(id="verdict"), Table(), Table(), Table()
        self._drawn_for: object = None

    def body(self) -> ComposeResult:
        tables = VerticalGroup(self._fighters, Label(_LUCK, id="luck"), self._victims, self._lasting, id="tables")
        (field := Preview()).depict(partial(map_preview, self._view.world.board, marks=self._where_they_ended()))
        yield Scroller(self._verdict, HorizontalGroup(tables, field))

    def on_mount(self) -> None:
        self.draw()

    def on_resize(self) -> None:
        self.call_later(self.redraw)

    def draw(self) -> None:
        is_wide, scale = self.has_class("-wide"), self.has_class("-tall") + self.has_class("-lofty")
        if self._drawn_for == (is_wide, scale):
            return
        self._drawn_for = is_wide, scale
        self._verdict.update(Flow(partial(self._heading, scale if is_wide else min(scale, 1))))
        sides = [cells for side, _ in self._view.world.all(Side) for cells in self._side(side, is_wide)]
        self._fighters.fill(("", "", *_FIGURES), sides, figures=_FIGURES)
        room = (20, 73) if is_wide else (12, 60)
        _list_in(self._victims, ("Who hit whom", "and for how much"), self._who_hit_whom(), room)
        _list_in(self._lasting, ("What lasts", ""), self._what_lasts(), room, "warn")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        goes_on = self._series is not None and not self._series.is_decided
        return {"next_bout": goes_on, "again": not goes_on, "change": not goes_on}.get(action, True)

    def action_answer(self, key: str) -> None:
        self.dismiss(key)

    def action_again(self) -> None:
        self.dismiss("r")

    action_change, action_next_bout = action_answer, action_again

    def _heading(self, scale: int, width: int) -> list[Row]:
        view, world, saved, (word, ink) = self._view, self._view.world, self._match.saved, self._banner
        letters = in_big_letters(word, scale, ascii_only=shell_of(self).is_ascii) if scale else []
        rows = [row(line, ink) for line in letters] + [[]] * bool(scale)
        rows += wrapped(verdict(view, self._ending.winner, self._ending.cause), width, "bold bright")
        if series := self._series:
            standing = ", ".join(f"{world.get(s, Side).name} {series.wins[s]}" for s in fighting_sides(world))
            over = "The match is decided" if series.is_decided else f"First to {series.wins_needed}"
            rows += wrapped(f"{over}: {standing}.", width, "bold key")
        length = counted(world.clock.round, "round")
        rows += wrapped(f"{saved.title} under {view.rules.name}, seed {saved.seed}: {length}.", width, "quiet")
        return [[Span(" " * ((width - width_of(spans)) // 2)), *spans] for spans in rows]

    def _side(self, side: Id, is_wide: bool) -> list[list[Row]]:
        """Its totals, and then a row for each of its fighters."""
        world, room = self._view.world, 20 if is_wide else 12
        members = [(fighter, who.name) for fighter, who in world.all(Identity) if who.side == side]
        role = Tokens(self._view).role(members[0][0]) if members else "quiet"
        standing = sum(not world.find(fighter, Out) for fighter, _ in members) + escaped(world, side)
        total = total_of([self._counts[fighter] for fighter, _ in members])
        name = row(fitted(world.get(side, Side).name, room), f"bold {role}")
        rows = [
            [
                name,
                row(fitted(f"{standing} of {len(members)} left", 25 if is_wide else 12), role),
                *_figures(total, role),
            ]
        ]
        for fighter, called in members:
            cells = _figures(self._counts[fighter])
            rows.append([row(clipped(f" {called}", room)), self._state(fighter, is_wide), *cells])
        return rows

    def _state(self, fighter: Id, is_wide: bool) -> Row:
        rules, world = self._view.rules, self._view.world
        out = world.find(fighter, Out)
        is_lost = out is not None and out.how != ESCAPED
        left, ink = (0, "bad") if is_lost else (max(0, health_left(rules, world, fighter)), "good")
        bar = [*gauge(left, max(left, rules.health(world.get(fighter, rules.sheet_type))), 12), Span(" ")]
        return [*(bar if is_wide else []), Span(clipped(out.how, 12) if out else f"{left} hp", ink)]

    def _where_they_ended(self) -> dict[Cell, Span]:
        world, tokens, marks = self._view.world, Tokens(self._view), {}
        for fighter, out in world.all(Out):
            marks[out.cell] = Span("† ", f"bold {tokens.role(fighter)} on lit")
        for fighter, place in world.all(Position):
            marks[place.cell] = Span(
                tokens.label(fighter) + "▴▾"[place.down], f"bold token on {tokens.role(fighter)}-paper"
            )
        return marks

    def _who_hit_whom(self) -> Iterator[tuple[str, str]]:
        world = self._view.world
        for fighter, who in world.all(Identity):
            victims = self._counts[fighter].victims.most_common()
            yield who.name, ", ".join(f"{world.get(victim, Identity).name} {damage}" for victim, damage in victims)

    def _what_lasts(self) -> Iterator[tuple[str, str]]:
        world = self._view.world
        for fighter, who in world.all(Identity):
            held, guns = conditions_of(world, fighter), world.get(fighter, Arms).weapons
            lasting = [spoken(condition.name) for condition in held if condition.turns is None and not condition.chosen]
            lasting += [f"{spoken(gun.name)} {gun.fault}" for gun in guns if gun.fault]
            yield who.name, ", ".join(dict.fromkeys(lasting))
        for side, about in world.all(Side):
            hurt = civilians_hurt(world, side)
            yield about.name, f"{counted(len(hurt), 'civilian')} hurt" if hurt else ""


def _figures(tally: Tally, ink: str = "") -> list[Row]:
    luck = 0 if tally.luck is None else f"{tally.luck:+.1f}"
    figures = tally.bullets, tally.hits, luck, tally.dealt, tally.friendly, tally.taken
    return [row(str(figure), ink) if figure else row("·", "faint") for figure in figures]


def _list_in(
    table: Table, headings: tuple[str, str], said: Iterable[tuple[str, str]], room: tuple[int, int], ink: str = ""
) -> None:
    """A name, and beside it as many rows as its words take. A table with nothing to say is hidden."""
    left, right = room
    rows = [
        [row(fitted(name * (not number), left)), [*spans, Span(" " * (right - width_of(spans)))]]
        for name, words in said
        for number, spans in enumerate(wrapped(words, right, ink))
    ]
    table.fill(headings, rows)
    table.display = bool(rows)
