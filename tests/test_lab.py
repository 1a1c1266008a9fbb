from playing import deployed

from gunfight.files.scenarios import load_scenario
from gunfight.lab.batch import run_batch, run_fight


def test_any_fight_of_a_batch_is_the_fight_of_its_seed_for_any_number_of_jobs():
    scenario, ready = load_scenario("crossroads"), deployed("crossroads")
    batch = list(run_batch(scenario, ready.spec, range(40, 56), ["greedy"], jobs=2))
    assert batch == [run_fight(ready, ["greedy"], seed) for seed in range(40, 56)]
