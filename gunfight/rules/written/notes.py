"""What the log and the shot card are told when a written rule, or one of its results, comes into play."""

from gunfight.data.names import spoken
from gunfight.engine.attack.tree import Note
from gunfight.rules.written.model import Block, Moment
from gunfight.rules.written.pattern import Placed


def note_of(placed: Placed, block: Block) -> Note | None:
    rule, title = placed.rule, spoken(placed.key)
    if block is not rule:
        brief = block.says.rstrip(".") or ", ".join(_effect_words(block, sometimes=True))
        return Note(placed.name, block.says or rule.says, told=True, effect=f"{title}: {brief}") if brief else None
    brief = ", ".join(_effect_words(rule, sometimes=rule.condition is not None))
    # A roll, a modifier or a change to the damage shows among the dice, and needs no line of its own.
    shows_in_the_dice = rule.roll is not None or rule.when in (Moment.ATTACK, Moment.HIT)
    told = bool(brief or (rule.says and not shows_in_the_dice))
    return Note(placed.name, rule.says, counted=True, told=told, effect=brief and f"{title}: {brief}")


def _effect_words(block: Block, *, sometimes: bool) -> list[str]:
    """What a block does, in a word or two each. A change to the damage is news only if it happens `sometimes`."""
    words = {
        f"a {block.becomes}": block.becomes,
        "damage": block.damage and sometimes,
        "harm": block.harm,
        "more hits": block.hits,
        "another attack": block.attack,
        "drop": block.drop,
        "pin": block.pin,
        "knocked down": block.knock_down,
        spoken(block.inflict or ""): block.inflict,
        "broken" if block.jam and block.jam.fault == "broken" else "jam": block.jam,
        "empty": block.unload,
        "stays up": block.hp,
        "no turn": block.skip,
    }
    return [word for word, happens in words.items() if happens]
