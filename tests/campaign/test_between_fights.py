"""Each ruleset's own rules for the time between fights, and the traits under every ruleset."""

import pytest
from campaigning import Job, begun, deal, first_with, road

from gunfight.campaign.jobs import deployment_of, offers, setting_out
from gunfight.campaign.market import deals
from gunfight.campaign.promotion import Promotion, promote
from gunfight.campaign.run import Gun
from gunfight.campaign.squad import rules_for
from gunfight.data.record import replace
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Arms, Condition, Conditions
from gunfight.engine.state.events import Attacked, Spent
from gunfight.files.content.house_rules import builtin_rules


def first_recruit(run, rules):
    return deployment_of(road(rules), run, offers(road(rules), run)[0]).lineup.squads[0].recruits[0]


def after_a_fault(rules, fault):
    job = Job(begun(rules, money=500), rules)
    arms = job.world.get(job.ids[0], Arms)
    job.world.put(job.ids[0], arms.replacing(0, replace(arms.held, fault=fault)))
    return job.won()


def after_a_condition(rules, name):
    job = Job(begun(rules), rules)
    job.world.put(job.ids[0], Conditions((Condition(name, None),)))
    return job.won()


def test_d20_a_gun_that_was_fired_is_neglected_until_it_is_cleaned():
    job = Job(begun("d20"), "d20")
    shot = Attacked(job.ids[0], None, (0, 0), (1, 1), "smg", "single", 1, Shape.SHOT, (), ())
    job.match.rule(lambda fight: fight.emit(shot))
    run = job.won()
    assert [member.gun.marks for member in run.squad] == [("neglected",), (), (), ()]
    assert "neglected" in first_recruit(run, "d20").arms.held.fittings
    assert "neglected" not in first_recruit(deal(run, "Clean", "d20"), "d20").arms.held.fittings


def test_d20_a_gunsmith_is_paid_for_each_try_and_succeeds_as_often_as_the_market_says():
    tries = [deal(begun("d20", seed), "Make a silencer", "d20") for seed in range(60)]
    silenced = [run for run in tries if run.squad[0].gun.marks]
    assert {run.money for run in tries} == {40}
    assert 18 <= len(silenced) <= 36
    assert "silencer" in first_recruit(silenced[0], "d20").arms.held.fittings


def test_d20_a_gunsmith_converts_only_a_pistol_to_full_auto():
    runs = (first_with(begun("d20", seed), gun=Gun("pistol")) for seed in range(8))
    assert {deal(run, "Convert", "d20").squad[0].gun for run in runs} == {Gun("pistol"), Gun("smg")}
    assert not any(one.item == "converted" for one in deals(road("d20"), begun("d20")))


def test_d20_special_rounds_last_one_job_and_fit_no_shotgun():
    run = next(run for seed in range(9) if (run := deal(begun("d20", seed), "Poison", "d20")).squad[0].gun.marks)
    assert first_recruit(run, "d20").arms.held.ammo == "poison"
    assert not Job(run, "d20").won().squad[0].gun.marks
    run = first_with(run, gun=Gun("shotgun"))
    assert run.squad[0].name not in [one.member for one in deals(road("d20"), run) if one.item == "poisoned"]


def test_d20_hard_foes_have_mercury_which_wounds_later_unless_it_is_treated():
    run = begun("d20", stop=4)
    hard = replace(offers(road("d20"), run)[2], guns=("smg", "smg"))
    foes = deployment_of(road("d20"), run, hard).lineup.squads[1].recruits
    assert [foe.arms.held.ammo for foe in foes] == ["mercury", "ball"]
    run = after_a_condition("d20", "poisoned by mercury")
    assert (run.squad[0].wounds, setting_out(road("d20"), run).squad[0].wounds) == (0, 2)
    assert setting_out(road("d20"), deal(run, "Treat mercury", "d20")).squad[0].wounds == 0


def test_dcc_guns_have_the_articles_prices():
    assert (road("dcc").gun_prices["assault-rifle"], road("dcc").gun_prices["pistol"]) == (500, 250)
    assert road("osr").gun_prices["pistol"] == 150


def test_dcc_the_cases_from_a_won_field_are_rebuilt_at_half_price():
    job = Job(begun("dcc"), "dcc")
    job.match.rule(lambda fight: fight.emit(Spent(job.ids[0], 12)))
    run = job.won()
    after = deal(run, "Rebuild cases", "dcc")
    assert (after.rounds - run.rounds, run.money - after.money, after.cases) == (12, 18, 0)


def test_dcc_a_recruit_is_a_novice_until_trained_or_promoted():
    run = deal(replace(begun("dcc", money=400), squad=()), "Hire", "dcc")
    trained = deal(run, "Train", "dcc")
    promoted = promote(road("dcc"), run, Promotion(run.squad[0].name, ""))
    assert [first_recruit(one, "dcc").sheet.novice for one in (run, trained, promoted)] == [True, False, False]
    assert run.rounds - trained.rounds == 34


def test_dcc_a_gut_wound_kills_on_the_road_unless_it_is_treated():
    run = after_a_condition("dcc", road("dcc").spec.table["criticals"]["11"]["lasting"].format(3))
    assert [death.member.name for death in setting_out(road("dcc"), run).dead] == [run.squad[0].name]
    assert not setting_out(road("dcc"), deal(run, "Treat a gut", "dcc")).dead


@pytest.mark.parametrize(
    ("rules", "fault", "service"), [("dcc", "ruined", "Rebuild a"), ("fengshui", "damaged", "Repair")]
)
def test_a_broken_gun_stays_at_home_until_it_is_mended(rules, fault, service):
    run = after_a_fault(rules, fault)
    assert first_recruit(run, rules).arms.held.name == "holdout"
    assert first_recruit(deal(run, service, rules), rules).arms.held.name == "smg"


def test_a_mere_jam_is_cleared_on_the_road():
    assert after_a_fault("fengshui", "jammed").squad[0].gun == Gun("smg")


def test_classic_six_shots_zero_a_scope_and_six_more_bring_it_back():
    run = first_with(begun("classic"), gun=Gun("rifle", ("scope",)))
    short = deal(run, "Zero a scope, short", "classic")
    medium = deal(short, "Zero a scope, medium", "classic")
    assert first_recruit(short, "classic").arms.held.fittings == ("scope", "zeroed-short")
    assert first_recruit(medium, "classic").arms.held.fittings == ("scope",)
    assert (short.rounds, medium.rounds) == (run.rounds - 6, run.rounds - 12)


@pytest.mark.parametrize("rules", builtin_rules())
def test_traits_and_wounds_are_written_rules_under_every_ruleset(rules):
    traits = tuple(road(rules).written.traits)
    run = first_with(begun(rules), traits=traits, wounds=2)
    assert {*traits, "wounds"} <= {
        name.removesuffix(" rule") for name in rules_for(road(rules), run.squad).build().written.names
    }
    job = Job(first_with(run, traits=("fleet",)), rules)
    given = [dict(job.world.get(one, job.match.saved.fight.rules.sheet_type).attributes.given) for one in job.ids[:2]]
    assert given == [{"fleet": 1, "wounds": 2}, {}]
