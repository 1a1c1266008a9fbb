"""Everyone known of, by side. It shows when the terminal is wide enough."""

from gunfight.data.names import counted, spoken
from gunfight.data.record import replace
from gunfight.engine.queries.fighters import is_pinned
from gunfight.engine.queries.first_aid import rounds_to_live
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Bleeding, Identity, Out, Position, Side
from gunfight.tui.battle.field.side_card import gun, health, orders, role_of
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.parts.card import Card, Need
from gunfight.tui.parts.text import Span, fitted, row, spread, width_of


def roster(view: View, tokens: Tokens, chosen: int | None, width: int) -> Card:
    card, world = Card(width), view.world
    for side, about in world.all(Side):
        members = [fighter for fighter, identity in world.all(Identity) if identity.side == side]
        if members:
            card.gap()
            card.add(row(fitted(about.name, width), "bold quiet"))
        for fighter in sorted(members, key=lambda f: tokens.label(f).zfill(2) if tokens.role(f) == "enemy" else ""):
            name = f" {world.get(fighter, Identity).name}"
            if world.find(fighter, Bleeding):
                left = [tokens.bleeding(fighter), Span(name, "bad")]
                spans = spread(
                    left, row(f" bleeding, {counted(rounds_to_live(world, fighter), 'round')}", "bad"), width
                )
                card.add([replace(span, click=f"fighter:{fighter}") for span in spans])
            elif out := world.find(fighter, Out):
                card.add(spread(row(f"† {name}", "faint"), row(out.how, "faint"), width), Need.USEFUL)
            elif not world.find(fighter, Position):
                left = [tokens.remembered(fighter), Span(name, "quiet")]
                state = row("pinned, unseen", "warn") if is_pinned(world, fighter) else row("unseen", "quiet")
                card.add(spread(left, state, width), Need.USEFUL)
            else:
                left = [tokens.token(fighter, chosen=fighter == chosen), Span(name, tokens.role(fighter))]
                role, bar = f" {spoken(role_of(view, fighter))}", health(view, fighter, 4 if view.rules.roles else 6)
                if role.strip() and width_of(left + bar) + len(role) <= width:
                    left.append(Span(role, "quiet"))
                spans = spread(left, bar, width)
                card.add([replace(span, click=f"fighter:{fighter}") for span in spans])
                doing = orders(view, fighter)[1:]
                if tokens.role(fighter) != "civilian":
                    under = row(fitted(", ".join(doing), width - 3), "warn") if doing else gun(view, fighter, width - 3)
                    need = Need.USEFUL if doing else Need.EXTRA
                    card.add([Span("   "), *(replace(s, ink=s.ink or "quiet") for s in under)], need)
    return card
