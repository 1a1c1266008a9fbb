import pytest
from campaigning import Job, begin, begun, deal, fell, fighter, first_with, road

from gunfight.campaign.aftermath import price_of_retreat, retreat
from gunfight.campaign.auto import play_run
from gunfight.campaign.jobs import FOES, SQUAD, deployment_of, offers, start_job
from gunfight.campaign.market import deals
from gunfight.campaign.promotion import promote, promotions
from gunfight.campaign.run import Gun
from gunfight.campaign.squad import is_over, is_won, new_run, shares
from gunfight.campaign.story import story
from gunfight.data.errors import Mistake
from gunfight.data.record import replace
from gunfight.engine.queries.fighters import standing
from gunfight.engine.state.components import BLEEDING, Arms, Blame, Position, Weapon, Wounds
from gunfight.engine.systems.perception import look


def test_the_seed_decides_the_squad_and_the_jobs():
    first, again, other = ((run := new_run(road(), seed, "idle"), offers(road(), run)) for seed in (5, 5, 6))
    assert first == again != other


def test_a_stop_offers_different_jobs_and_the_riskier_has_more_foes():
    jobs = offers(road(), begun(stop=2))
    assert [offer.risk_name for offer in jobs] == ["light", "fair", "hard"]
    assert len({offer.kind for offer in jobs}) == 3
    assert [len(offer.guns) - offer.job.foes for offer in jobs] == [2, 3, 4]


def test_the_kind_of_job_that_was_just_done_is_not_offered_next():
    for seed in range(5):
        job = Job(begun(seed=seed))
        assert job.offer.kind not in [offer.kind for offer in offers(road(), job.won())]


def test_a_dash_marks_no_place_but_its_way_out():
    world = Job(begun(), kind="dash").world
    assert world.board.marked("2")
    assert not world.board.marked("*")


def test_the_last_fight_starts_with_the_leader_out_of_sight_and_guards_outside_the_hall():
    job = Job(begun(stop=6))
    assert fighter(job.match, job.offer.leader) not in job.match.view(SQUAD).enemies
    assert [job.world.get(foe, Position).cell for foe in standing(job.world, FOES)][:2] == [(21, 7), (16, 4)]


def test_the_briefing_offers_a_retreat_only_if_the_run_would_go_on():
    runs = begun(), begun(goodwill=1), begun(stop=6)
    briefings = [deployment_of(road(), run, offers(road(), run)[0]).briefing for run in runs]
    assert ["you can retreat" in briefing for briefing in briefings] == [True, False, False]


def test_late_markets_sell_no_handguns():
    sold = {one.item for seed in range(20) for one in deals(road(), begun(seed=seed, stop=5)) if one.kind == "gun"}
    assert sold == {"shotgun", "smg", "rifle", "assault-rifle", "machine-gun"}


def test_the_story_tells_three_wins_that_went_alike_in_three_ways():
    road_so_far = story(road(), begun(stop=3))[1]
    assert len(set(road_so_far.removesuffix(".").split(". "))) == 3


def test_the_stock_is_shared_evenly_as_far_as_the_guns_have_room():
    run = begun(rounds=50)
    guns = "smg", "rifle", "smg", "musket"
    run = replace(run, squad=tuple(replace(m, gun=Gun(gun)) for m, gun in zip(run.squad, guns, strict=True)))
    assert [shares(road(), run)[member.name] for member in run.squad] == [16, 15, 16, 3]


def test_only_the_rounds_that_were_fired_are_gone():
    job = Job(begun(rounds=43))
    arms = job.world.get(job.ids[0], Arms)
    assert sum(job.world.get(one, Arms).held.rounds for one in job.ids) == 43
    job.world.put(job.ids[0], arms.replacing(0, replace(arms.held, loaded=arms.held.loaded - 7)))
    assert job.won().rounds == 36


def test_with_no_rounds_the_sidearm_is_in_hand():
    job = Job(begun(rounds=0))
    assert {job.world.get(one, Arms).held.name for one in job.ids} == {"holdout"}


def test_a_win_pays_and_brings_back_the_best_gun_on_the_field():
    job = Job(run := begun())
    after = job.won()
    assert (after.money, after.goodwill, after.promotions) == (run.money + job.offer.pay, run.goodwill, 1)
    assert after.spares == (Gun(max(job.offer.guns, key=road().gun_prices.get)),)
    assert after.squad[0].kills == len(job.offer.guns)


def test_a_gun_that_was_picked_up_comes_home_even_from_a_retreat():
    job = Job(run := begun())
    arms = job.world.get(job.ids[0], Arms)
    job.world.put(job.ids[0], replace(arms, weapons=(*arms.weapons, Weapon("machine-gun", 9))))
    retreat(job.match)
    after = job.settled()
    assert (after.spares, after.rounds) == ((Gun("machine-gun"),), run.rounds + 9)


def test_a_gun_that_was_borrowed_from_a_fallen_friend_is_not_doubled():
    job = Job(run := first_with(begun(), gun=Gun("machine-gun")))
    lender, borrower = (job.world.get(one, Arms) for one in job.ids[:2])
    job.world.put(job.ids[0], lender.replacing(0, Weapon("fists")))
    job.world.put(job.ids[1], replace(borrower, weapons=(*borrower.weapons, lender.held)))
    after = job.won()
    assert (after.squad[0].gun, after.rounds) == (Gun("machine-gun"), run.rounds)
    assert Gun("machine-gun") not in after.spares


def test_each_bystander_costs_pay_and_goodwill():
    job = Job(run := begun(), kind="arrest")
    job.world.put(SQUAD, Blame((fighter(job.match, "Local 1"), fighter(job.match, "Local 2"))))
    after = job.won()
    assert (after.money, after.goodwill) == (run.money + job.offer.pay - 200, run.goodwill - 2)


def test_after_a_win_the_dead_stay_dead_and_the_fallen_and_the_badly_hurt_are_wounded():
    job = Job(run := begun())
    killer = standing(job.world, FOES)[0]
    fell(job.match, job.ids[:1], by=killer)
    fell(job.match, job.ids[1:2], BLEEDING)
    job.world.put(job.ids[2], Wounds(9))
    job.world.put(job.ids[3], Wounds(8))
    after = job.won()
    assert [member.wounds for member in after.squad] == [1, 1, 0]
    assert [death.member.name for death in after.dead] == [run.squad[0].name]
    assert run.squad[0].gun in after.spares
    assert f"{run.squad[0].name} was killed by" in " ".join(story(road(), after))


def test_a_fall_with_two_wounds_kills():
    job = Job(first_with(begun(), wounds=2))
    fell(job.match, job.ids[:1], BLEEDING)
    assert [death.how for death in job.won().dead] == ["died of a third wound"]


def test_a_retreat_costs_just_what_it_said_it_would():
    job = Job(run := begun(), kind="showdown")
    begin(job.match)
    x, y = job.world.get(standing(job.world, FOES)[0], Position).cell
    job.world.put(job.ids[1], Position((x - 1, y)))
    fell(job.match, job.ids[:1], BLEEDING)
    job.match.rule(look)
    left, seen, *_ = (member.name for member in run.squad)
    assert price_of_retreat(road(), run, job.match) == [
        "You get no pay, and lose 1 goodwill.",
        f"{left} is left behind, and dies.",
        f"{seen} is in the enemy's sight, and takes a wound.",
    ]
    retreat(job.match)
    after = job.settled()
    assert (after.money, after.goodwill, after.promotions, after.spares) == (run.money, run.goodwill - 1, 0, ())
    assert [member.wounds for member in after.squad] == [1, 0, 0]
    assert after.rounds == run.rounds - shares(road(), run)[left]


def test_the_run_ends_with_the_last_goodwill():
    job = Job(begun(goodwill=1))
    retreat(job.match)
    after = job.settled()
    assert is_over(road(), after)
    assert not is_won(road(), after)
    assert "no town would hire them" in story(road(), after)[0]


def test_the_last_fight_is_won_by_killing_the_leader_and_goodwill_brings_a_volunteer():
    assert len(standing(Job(begun(stop=6, goodwill=3)).world, SQUAD)) == 4
    job = Job(begun(stop=6, goodwill=4))
    assert len(standing(job.world, SQUAD)) == 5
    fell(job.match, [fighter(job.match, job.offer.leader)])
    after = job.settled()
    assert is_won(road(), after)
    assert len(after.squad) == 4
    assert story(road(), after)[0] == f"{job.offer.leader} is finished, and the road is open. Nobody was buried."


def test_a_promotion_gives_one_of_two_members_a_level_and_a_trait():
    run = begun(stop=1, promotions=1)
    choices = promotions(road(), run)
    assert (len({choice.member for choice in choices}), len({choice.trait for choice in choices})) == (2, 4)
    after = promote(road(), run, choices[3])
    assert [(m.name, m.level, m.traits) for m in after.squad if m.level > 2] == [
        (choices[3].member, 3, (choices[3].trait,))
    ]
    assert not promotions(road(), after)


def test_the_market_takes_money_and_refuses_what_cannot_be_paid_for():
    run = first_with(begun(money=170, rounds=0), wounds=2)
    after = deal(deal(run, "Heal"), "Buy 20 bullets")
    assert (after.money, after.rounds, after.squad[0].wounds) == (10, 20, 1)
    with pytest.raises(Mistake, match=r"\$90 short"):
        deal(after, "Heal")


def test_a_spare_gun_is_sold_once_or_changes_hands():
    run = begun(money=0, spares=(Gun("machine-gun"),))
    sold = deal(run, "Spare", member="")
    assert (sold.money, sold.spares) == (210, ())
    given = deal(run, "Spare", member=run.squad[0].name)
    assert (given.money, given.squad[0].gun, given.spares) == (0, Gun("machine-gun"), (Gun("smg"),))


def test_a_stop_has_one_recruit_and_only_for_an_empty_place():
    run = begun(money=1000)
    assert not any(one.title.startswith("Hire") for one in deals(road(), run))
    after = deal(replace(run, squad=run.squad[:2]), "Hire")
    assert (len(after.squad), after.money) == (3, 800)
    assert after.squad[2].name not in [member.name for member in run.squad]
    assert not any(one.title.startswith("Hire") for one in deals(road(), after))


@pytest.mark.parametrize("kind", ["showdown", "raid", "stand", "dash", "arrest"])
def test_every_kind_of_job_starts_everyone_on_a_cell_of_their_own(kind):
    run, job = begun(stop=3), road().written.jobs[kind]
    for ground in job.grounds:
        offer = replace(offers(road(), run)[2], job=job, ground=ground)
        sizes = [len(squad.recruits) for squad in deployment_of(road(), run, offer).lineup.squads]
        assert sizes == [4, len(offer.guns), *[job.civilians] * bool(job.civilians)]


def test_the_plain_choices_carry_a_run_to_its_end():
    def by_decree(campaign, run, offer, level):
        match = start_job(campaign, run, offer, level)
        fell(match, standing(match.saved.fight.world, FOES))
        return match

    run = play_run(road(), 3, "idle", "idle", "raid", by_decree)
    assert is_won(road(), run)
    assert sum(len(member.traits) for member in run.squad) == sum(member.level - 2 for member in run.squad) > 0
