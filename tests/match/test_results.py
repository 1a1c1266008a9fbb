from campaigning import fell, win
from playing import deployed

from gunfight.engine.queries.fighters import standing
from gunfight.match.autosave import Autosave
from gunfight.match.match import Match
from gunfight.match.results import best_results


def play(deployment, level, falls, **how):
    match = Match.start(deployment, 1, [level], **how)
    fell(match, standing(match.saved.fight.world, 0)[:falls])
    if not match.ending:
        win(match)
    Autosave().keep(match)


def test_the_best_result_is_kept_for_each_level():
    crossroads = deployed("crossroads")
    for level, falls in ("rookie", 2), ("rookie", 1), ("rookie", 4), ("rookie", 3), ("elite", 4):
        play(crossroads, level, falls)
    best = best_results(crossroads.scenario)
    assert {level: (result.won, result.fell) for level, result in best.items()} == {
        "rookie": (True, 1),
        "elite": (False, 4),
    }


def test_a_fight_that_was_watched_or_under_other_rules_does_not_count():
    play(deployed("crossroads"), "rookie", 0, watch=True)
    play(deployed("crossroads", "osr"), "rookie", 0)
    assert best_results(deployed("crossroads").scenario) == {}
