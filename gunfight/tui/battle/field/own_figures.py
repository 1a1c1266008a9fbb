"""The counters of a house-rules file, as the cards show them."""

from gunfight.engine.queries.fighters import combatant_of
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.world import Id, World


def own_figures(rules: Rules, world: World, fighter: Id) -> list[str]:
    """Those that written rules can change, as they stand, such as "stress 2" and "armor soak 1"."""
    if rules.written is None:
        return []
    counts = rules.written.figures_of(combatant_of(rules, world, fighter))
    return [f"{name.replace('.', ' ').replace('_', ' ')} {value}" for name, value in counts]
