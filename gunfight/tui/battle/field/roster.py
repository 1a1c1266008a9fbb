"""Everyone known of, by side. It shows when the terminal is wide enough."""

from gunfight.data.record import replace
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Identity, Out, Position, Side
from gunfight.tui.battle.field.side_card import gun, health, orders
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.parts.card import Card, Need
from gunfight.tui.parts.text import Span, fitted, row, spread


def roster(view: View, tokens: Tokens, chosen: int | None, width: int) -> Card:
    card, world = Card(width), view.world
    for side, about in world.all(Side):
        members = [fighter for fighter, identity in world.all(Identity) if identity.side == side]
        if members:
            card.add(row(fitted(about.name, width), "bold quiet"))
        for fighter in sorted(members, key=lambda f: tokens.label(f).zfill(2) if tokens.role(f) == "enemy" else ""):
            name = f" {world.get(fighter, Identity).name}"
            if out := world.find(fighter, Out):
                card.add(spread(row(f"† {name}", "faint"), row(out.how, "faint"), width), Need.USEFUL)
            elif not world.find(fighter, Position):
                left = [Span(f"{tokens.label(fighter)}?"[-2:], f"{tokens.role(fighter)} on bar"), Span(name, "quiet")]
                card.add(spread(left, row("unseen", "quiet"), width), Need.USEFUL)
            else:
                left = [tokens.token(fighter, chosen=fighter == chosen), Span(name, tokens.role(fighter))]
                spans = spread(left, health(view, fighter, 6), width)
                card.add([replace(span, click=f"fighter:{fighter}") for span in spans])
                doing = orders(view, fighter)[1:]
                if tokens.role(fighter) != "civilian":
                    under = row(fitted(", ".join(doing), width - 3), "warn") if doing else gun(view, fighter, width - 3)
                    card.add([Span("   "), *(replace(s, ink=s.ink or "quiet") for s in under)], Need.EXTRA)
        if members:
            card.gap()
    return card
