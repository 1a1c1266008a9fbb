"""The battle's field, laid out for a demonstration: the caption and the dice under a small map, and a tall card."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from gunfight.match.demos.showing import Showing
from gunfight.tui.battle.control import KeyNames
from gunfight.tui.battle.demo.narration import narration, rules_card
from gunfight.tui.battle.field import bars
from gunfight.tui.battle.field.layout import Field, text_width
from gunfight.tui.battle.field.marks import layers_for
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.field.side_card import side_card
from gunfight.tui.battle.selection import Selection
from gunfight.tui.parts.map_view import zoom_to_fit
from gunfight.tui.parts.text import Row, Span, spread, wrapped

_NARROW_CARD, _WIDE_CARD, _WIDE_SCREEN = 28, 40, 112
_LINES_OF_WORDS = 16
"""What the map leaves for the bars, the caption and the dice."""
_WIDEST_WORDS = 100


class Stage(Field):
    DEFAULT_CSS = """
    Stage #field-body { height: 1fr; }
    Stage #stage-left { width: 1fr; }
    """

    def compose(self) -> ComposeResult:
        left = Vertical(self.map, self.order, self.tail, id="stage-left")
        yield from (self.head, Horizontal(left, self.card, id="field-body"), self.foot)

    def arrange_for(self, width: int, height: int) -> None:
        self.card.styles.width = card = _WIDE_CARD if width >= _WIDE_SCREEN else _NARROW_CARD
        most_lines = max(self._board_size[1], min(height - _LINES_OF_WORDS, height // 2))
        zoom = zoom_to_fit(self._board_size, width - card, most_lines)
        self.map.styles.height = self._board_size[1] * zoom.lines

    def make_room_for(self, board_size: tuple[int, int]) -> bool:
        """Returns whether that is another size, so that `arrange_for` is due."""
        before, self._board_size = self._board_size, board_size
        return before != board_size

    def present(self, showing: Showing, selection: Selection, scenery: Scenery, keys: KeyNames, message: str) -> None:
        slide, (width, height) = showing.slide, self.tail.room
        layers = layers_for(selection, scenery) if slide.command else [scenery.signs, scenery.fighters]
        self.map.draw(scenery, layers, selection.cursor)
        self.head.show([_header(showing, keys, self.head.room[0])])
        self.order.show([bars.turn_order(slide.view, scenery.tokens, width)])
        card_width, card_height = text_width(self.card), self.card.room[1]
        card = side_card(selection, scenery, "", keys, card_width) if slide.command else rules_card(slide, card_width)
        self.card.show(card.rows(card_height))
        notice = wrapped(message, width, "warn", indent=" ")
        height -= len(notice)
        words = narration(slide, keys["log"], min(width - 1, _WIDEST_WORDS), height)[:height]
        self.tail.show([*words, *[[]] * (height - len(words)), *notice])


def _header(showing: Showing, keys: KeyNames, width: int) -> Row:
    place = f" {showing.demo.rules} · scene {showing.number + 1} of {len(showing.demo.scene)} · "
    stops = "".join("■" if at <= showing.at else "□" for at in range(len(showing.slides)))
    left = [Span(place, "quiet"), Span(showing.scene.name, "bold bright")]
    return spread(left, [Span(f" {stops} ", "key"), *bars.button("help", keys, "help")], width)
