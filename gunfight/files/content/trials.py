"""Trying written rules out before a fight, since some mistakes show only once there are numbers to go on."""

from collections.abc import Iterable

from gunfight.data.errors import FileMistake
from gunfight.engine.attack.flow import RuleMistake
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.components import Arms
from gunfight.files.content.deployment import Deployment


def try_out_rules(rules: Rules, source: str, fighters: Iterable[tuple[object, Arms]] = ()) -> None:
    """Raises a `FileMistake` for a rule that divides by zero, or whose odds are too much work."""
    if rules.written is None:
        return
    from gunfight.rules.written.trials import try_out

    try:
        try_out(rules, fighters)
    except RuleMistake as mistake:
        raise FileMistake(source, [("", str(mistake))]) from mistake


def try_out_deployment(deployment: Deployment) -> None:
    """With the fighters who are about to play by them."""
    lineup, spec = deployment.lineup, deployment.spec
    recruits = [recruit for squad in lineup.squads if squad.side.fights for recruit in squad.recruits]
    try_out_rules(lineup.rules, spec.source or spec.name, [(recruit.sheet, recruit.arms) for recruit in recruits])


def doubts_about(rules: Rules) -> list[tuple[str, str]]:
    """Each place in the written rules that looks like a slip, though it may be meant."""
    if rules.written is None:
        return []
    from gunfight.rules.written.ruleset import doubts

    return doubts(rules)
