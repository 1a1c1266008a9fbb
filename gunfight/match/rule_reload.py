"""Reading a fight's house rules again, while it goes on."""

from pathlib import Path

from gunfight.data.errors import FileMistake, Mistake
from gunfight.engine import rulings
from gunfight.engine.lineup import populate
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import DEFAULT_RULES, differences, load_rules, with_settings
from gunfight.files.content.trials import try_out_deployment
from gunfight.match.match import Match

_MOST_TOLD = 6


def reload_rules(match: Match) -> None:
    """Raises a `Mistake` or `Illegal`, and leaves the fight on its old rules, unless the new ones can be played."""
    try:
        _reload(match)
    except FileMistake as mistake:
        # The screen has two rows for the message, which a long path would fill.
        raise FileMistake(Path(mistake.source).name, mistake.problems) from mistake


def _reload(match: Match) -> None:
    saved, old = match.saved, match.saved.spec
    if old.source in ("", DEFAULT_RULES):
        raise Mistake(f"{old.name} is built in. To change it, play under a house-rules file that extends it")
    spec = with_settings(load_rules(old.source), old.settings, from_a_save=True)
    if spec.lineage[0] != old.lineage[0]:
        raise Mistake(f"this fight began under {old.lineage[0]}, and cannot go on under {spec.lineage[0]}")
    changes = [str(difference) for difference in differences(old, spec)]
    if not changes:
        raise Mistake(f"{Path(old.source).name} has not changed")
    try_out_deployment(deployment := deploy(saved.scenario, spec))
    lineup = deployment.lineup
    sheets = dict(populate(lineup).all(lineup.rules.sheet_type))
    told = "; ".join(changes[:_MOST_TOLD]) + (f"; and {len(changes) - _MOST_TOLD} more" if changes[_MOST_TOLD:] else "")
    match.rule(lambda fight: rulings.change_rules(fight, lineup.rules, sheets, told))
    saved.spec = spec
