import pytest
from arena import Arena, armed, only

from gunfight.engine.state import events as e
from gunfight.match.tally import tallies


class Faces:
    """These, and then ones."""

    def __init__(self, *faces):
        self.left = list(faces)

    def face(self, sides):
        return self.left.pop(0) if self.left else 1


def tally_after_a_cone(rules, *faces):
    arena = Arena(
        "A...Z",
        rules,
        ["morale.enabled=false"],
        A=armed("smg"),
        Z={"level": 9},
    )
    arena.fight.dice = Faces(*faces)
    events = arena.attack("A", (4, 0), "suppress")
    return tallies(arena.rules.book, arena.world, events)[arena.ids["A"]], only(e.Harmed, events)


@pytest.mark.parametrize(("rules", "save", "hits"), [("osr", 1, 1), ("osr", 20, 0), ("standard", 1, 1)])
def test_a_wound_from_suppressing_fire_is_a_hit_though_a_save_decided_it(rules, save, hits):
    tally, wounds = tally_after_a_cone(rules, save)
    assert (tally.hits, len(wounds), tally.luck) == (hits, hits, None)


def test_suppressing_fire_that_rolls_to_hit_is_counted_once():
    tally, wounds = tally_after_a_cone("d20", 1, 1, 19)
    assert (tally.hits, len(wounds)) == (1, 1)
    assert 0 < tally.luck < 1
